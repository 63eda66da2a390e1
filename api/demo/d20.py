"""A d20 campaign: a fight that is won, one that is run from, and a sealed ambush on a second group."""

from api.demo.group import Group
from projections.models.views import show_fight
from tracker.application.drafts import Draft
from tracker.application.service import Service
from tracker.rules.codec import Json

_SURVIVORS: list[Json] = [
    {"name": "Mei", "combat": 14, "weapons": [{"name": "machete"}], "items": {"bandage": 2, "smoke": 1}},
    {"name": "Olu", "weapons": [{"name": "pistol", "ammo": 12}, {"name": "knife"}], "items": {"medkit": 1}},
    {"name": "Inès", "unarmed": True, "reaction": "counter", "weapons": [{"name": "bat"}], "items": {"food": 2}},
    {"name": "Dan", "max_endurance": 12, "weapons": [{"name": "axe"}], "items": {"adrenaline": 1}},
]
_SCOUTS: list[Json] = [
    {"name": "Sam", "weapons": [{"name": "axe"}], "items": {"street map": 1}},
    {"name": "Yara", "combat": 13, "weapons": [{"name": "machete"}], "items": {"torch": 1}},
]
_AMBUSH: Json = {
    "name": "The pharmacy",
    "enemies": [{"kind": "shambler", "count": 2}, {"kind": "crawler", "count": 2, "distance": 1}],
    "place": {"description": "Between the shelves", "noise": True},
}


def play_d20(service: Service) -> Group:
    group = Group(service, name="Night Shift", rules="d20", date="2031-11-02T22:00")
    for sheet in _SURVIVORS:
        group.seat(sheet)
    enemies = [{"kind": "shambler", "count": 5}]
    group.give("start_fight", name="The hospital's loading bay", party=group.able(), enemies=enemies)
    group.play_out()
    group.give("loot", shares=[{"item": "tinned peaches", "count": 9}, {"item": "bandage", "count": 3}])
    group.give("rest", hours=1, ration="tinned peaches")
    _run_from_the_brutes(group)
    group.give("rest", hours=2)
    _send_out_scouts(group)
    return group


def _send_out_scouts(group: Group) -> None:
    scouts = [group.seat(sheet) for sheet in _SCOUTS]
    ambush = Draft(id="", name=_AMBUSH["name"], fight={**_AMBUSH, "party": scouts})
    draft = group.preparation().add(ambush).id
    group.follow(group.preparation().seal(draft, expect=None, once=None))
    group.give("transfer", **{"from": "stash"}, to=scouts[0], item="bandage")
    group.give("form_group", name="Scouts", characters=scouts)
    group.give("advance_clock", group="g2", hours=3)
    group.give("roll", dice="1d20", characters=scouts, against="climbing", reason="Over the pharmacy's fence")
    group.follow(group.preparation().play(draft, party=None, faces=None, expect=None, once=None))


def _run_from_the_brutes(group: Group) -> None:
    place = {"description": "The way down is clear", "flee_modifier": 4}
    enemies = [{"kind": "brute", "count": 2, "distance": 2}]
    fight = group.give("start_fight", name="The stairwell", party=group.able(), enemies=enemies, place=place).fight
    while fight and not fight.outcome and fight.board.round < 10:
        moves = show_fight(group.campaign.book, fight)["moves"]
        flights = [move for move in moves if move["action"] == "flee" and not move["refused"]]
        fight = (group.give("flee", **flights[0]["body"]) if flights else group.give("advance")).fight
    group.play_out()
