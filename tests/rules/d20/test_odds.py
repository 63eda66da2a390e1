"""Each listed move is played with all twenty faces, and what really happens is counted."""

from collections import Counter
from copy import copy

import pytest

from tests.rules.d20.table import Table, foe
from tests.support.d20_player import D20Player

OUTCOME = {
    "hit_rolled": lambda event: "hit" if event.hit else "miss",
    "dodge_rolled": lambda event: event.result,
    "flight_rolled": lambda event: event.result,
    "climb_rolled": lambda event: event.result,
}


def first_roll(game, move, face):
    what_if = copy(game)
    what_if.records, what_if._fights = [], {}
    return next(event for event in what_if.give(move["action"], faces=[face], **move["body"]) if event.kind in OUTCOME)


def test_the_listed_odds_are_what_all_twenty_faces_give():
    seen = Counter()
    for seed in range(60):
        player = D20Player(seed, meddling=0)
        game = player.campaign(fights=0, dice="table")
        for _ in range(3):
            game.give("add_character", **player.sheet())
        game.give("start_fight", **player.set_up(game.sheets()))
        while (fight := game.shown())["status"] == "open" and fight["round"] < 4:
            for move in fight["moves"]:
                rolled = (move["action"], move.get("way"), move.get("number"), str(move["odds"]))
                if "number" in move and rolled not in seen:
                    seen[rolled] += 1
                    rolls = [first_roll(game, move, face) for face in range(1, 21)]
                    counted = Counter(OUTCOME[event.kind](event) for event in rolls)
                    assert counted == Counter({outcome: odds["faces"] for outcome, odds in move["odds"].items()})
                    assert {odds["of"] for odds in move["odds"].values()} == {20}
                    assert {event.trial().good_faces for event in rolls} == {sum(e.trial().succeeded for e in rolls)}
            name, args = player.command(fight)
            game.give(name, **args)
    assert {(action, way) for action, way, *_ in seen} == {
        ("attack", None),
        ("react", None),
        ("pass", None),
        ("flee", "test"),
        ("flee", "climb"),
    }


@pytest.mark.parametrize(("sheet", "faces"), [({"endurance": 5}, (5, 5, 10)), ({"max_endurance": 18}, (18, 2, 0))])
def test_the_odds_of_a_flight_at_the_table(sheet, faces):
    odds = Table().start(sheet).move("flee", "c1")["odds"]
    assert (odds["clean"]["faces"], odds["narrow"]["faces"], odds["failed"]["faces"]) == faces


def test_a_crowd_of_identical_enemies_shares_its_moves():
    moves = Table().start({}, foe(count=300), foe("runner", distance=1)).shown()["moves"]
    assert [(move["action"], move["who"], len(move.get("also", ()))) for move in moves] == [
        ("advance", None, 0),
        ("attack", "e1", 299),
        ("attack", "e1", 299),
        ("approach", "e301", 0),
    ]
