import pytest

from tests.audit.tables import SHEET, table
from tests.rules.campaign.refusals import WHY, refused
from tracker.rules.campaign import sealing

SET_UP = {"party": ["c1", "c3"], "zombies": [{"count": 8}]}
SALT = "5a" * 32


@pytest.fixture
def game():
    game = table()
    game.give("unveil", characters=[{"name": "Guide", "npc": True, **SHEET}])
    return game


def seal(game, *, any_party=False, **changes):
    start = game.book.codec.load(game.book.commands["start_fight"], SET_UP | changes)
    encounter = start.encounter(game.book.codec, game.state, any_party=any_party)
    game.give("seal_draft", commitment=sealing.commitment_to(encounter, SALT))
    return {"seal": game.state.size, "salt": SALT, "any_party": any_party}


def test_only_npcs_are_unveiled(game):
    assert refused(game, "unveil", characters=[{"name": "Eva", **SHEET}]) == "malformed npc"


def test_a_seal_counts_the_others_that_stood_and_went(game):
    withdrawn, played, ours, _ = (seal(game, name=name) for name in "ABCD")
    game.give("withdraw_seal", seal=withdrawn["seal"])
    assert refused(game, "start_fight", **SET_UP, name="A", opening=withdrawn) == "not_now seal"
    game.give("start_fight", **SET_UP, name="B", opening=played)
    game.give("end", **WHY)
    (opened,) = (one for one in game.give("start_fight", **SET_UP, name="C", opening=ours) if one.kind == "seal_opened")
    assert (opened.seal.n, opened.seal.others, opened.seal.withdrawn, opened.seal.played) == (ours["seal"], 1, 1, 1)


def test_a_seal_fixes_an_npcs_sheet_and_not_a_players(game):
    opening = seal(game)
    game.give("ruling", character="c1", set={"speed": 4}, **WHY)
    game.give("ruling", character="c3", set={"speed": 4}, **WHY)
    assert refused(game, "start_fight", **SET_UP, opening=opening) == "not_now"
    game.give("ruling", character="c3", set={"speed": SHEET["speed"]}, **WHY)
    assert game.give("start_fight", **SET_UP, opening=opening)


def test_a_seal_fixes_the_party_unless_it_leaves_it_out(game):
    fixed, free, others = seal(game, party=["c9"]), seal(game, any_party=True), SET_UP | {"party": ["c2"]}
    assert refused(game, "start_fight", **others, opening=fixed) == "not_now"
    assert game.give("start_fight", **others, opening=free)


def test_a_draft_is_sealed_once_and_only_so_many_at_a_time(game, monkeypatch):
    monkeypatch.setattr(sealing, "MAX_SEALS", 2)
    game.give("seal_draft", commitment="aa" * 32)
    assert refused(game, "seal_draft", commitment="aa" * 32) == "not_now"
    game.give("seal_draft", commitment="bb" * 32)
    assert refused(game, "seal_draft", commitment="cc" * 32) == "not_now"


def test_what_a_seal_commits_to(game):
    start = game.book.codec.load(game.book.commands["start_fight"], SET_UP)
    encounter = start.encounter(game.book.codec, game.state, any_party=False)
    assert encounter["set_up"]["party"] == [
        "c1",
        {"name": "Guide", "sheet": game.book.codec.dump(game.state.sheet("c3"))},
    ]
