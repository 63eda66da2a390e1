"""A d20 campaign: a fight that is won, one that is run from, and one that waits for the party's moves."""

from api.demo.group import Group
from projections.models.views import show_fight
from tracker.application.service import Service
from tracker.rules.codec import Json

_SURVIVORS: list[Json] = [
    {"name": "Mei", "combat": 14, "weapons": [{"name": "machete"}], "items": {"bandage": 2, "smoke": 1}},
    {"name": "Olu", "weapons": [{"name": "pistol", "ammo": 12}, {"name": "knife"}], "items": {"medkit": 1}},
    {"name": "Inès", "unarmed": True, "reaction": "counter", "weapons": [{"name": "bat"}], "items": {"food": 2}},
    {"name": "Dan", "max_endurance": 12, "weapons": [{"name": "axe"}], "items": {"adrenaline": 1}},
]


def play_d20(service: Service) -> Group:
    group = Group(service, name="Night Shift", rules="d20", date="2031-11-02T22:00")
    for sheet in _SURVIVORS:
        group.seat(sheet)
    place = {"description": "The hospital's loading bay"}
    group.give("start_fight", party=group.able(), enemies=[{"kind": "shambler", "count": 5}], place=place)
    group.play_out()
    group.give("rest", hours=1)
    _run_from_the_brutes(group)
    group.give("rest", hours=2)
    if party := group.able():
        enemies = [{"kind": "shambler", "count": 3}, {"kind": "crawler", "count": 2, "distance": 1}]
        group.give("start_fight", party=party, enemies=enemies, place={"description": "The pharmacy", "noise": True})
    return group


def _run_from_the_brutes(group: Group) -> None:
    place = {"description": "The stairwell", "flee_modifier": 4}
    enemies = [{"kind": "brute", "count": 2, "distance": 2}]
    fight = group.give("start_fight", party=group.able(), enemies=enemies, place=place).fight
    while fight and not fight.outcome and fight.board.round < 10:
        moves = show_fight(group.campaign.book, fight)["moves"]
        flights = [move for move in moves if move["action"] == "flee" and not move["refused"]]
        fight = (group.give("flee", **flights[0]["body"]) if flights else group.give("advance")).fight
    group.play_out()
