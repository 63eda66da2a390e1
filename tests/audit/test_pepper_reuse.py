"""In version 1, a pepper that a reveal has published hides nothing any more, however its owner comes back."""

import pytest

from tests.audit.forger import Forger
from tests.audit.stories import audited
from tests.audit.tables import SHEET, table
from tests.support.http import Site
from tracker.application.visibility import public_checks

WHY = {"reason": "For the story."}
SECRET = {"secret_bites": True, "bite_die": 2}
LEAVE = ("withdraw", {"who": "c1", "fight": 1, **WHY})
TRAIN, REVEAL = ("ruling", {"character": "c1", "set": {"attack": 4}, **WHY}), ("reveal", {"character": "c1"})
ELSEWHERE = ("start_fight", {"party": ["c1"], "zombies": [{"count": 1}]})
WAYS = {
    "a change and a reveal": [LEAVE, TRAIN, REVEAL],
    "a death and a return": [
        LEAVE,
        TRAIN,
        *(("ruling", {"character": "c1", "fate": fate, **WHY}) for fate in ("dead", "alive")),
    ],
    "a reveal in another fight": [LEAVE, ELSEWHERE, REVEAL, ("end", {"fight": 2, **WHY})],
    "a second reveal": [REVEAL, LEAVE, ELSEWHERE, REVEAL, ("end", {"fight": 2, **WHY})],
    "a reveal while the fight is closed": [LEAVE, TRAIN, ("end", {"fight": 1, **WHY}), REVEAL, ("rewind", {})],
}


def played(steps, party=("c1", "c2")):
    """Ana joins fight 1 after these steps, and stays until she is bitten. Returns the game and her checks since."""
    game = table(version=1, settings=SECRET)
    game.give("start_fight", party=list(party), zombies=[{"count": 8}])
    sizes = []
    for name, args in steps:
        game.give(name, **({"fight": 1, "to": sizes[0], **WHY} if name == "rewind" else args))
        sizes.append(game.state.size)
    told = public_checks(game.state, 1)
    game.give("reinforce", fight=1, party=["c1"], **WHY)
    back, checks = game.state.size, []
    while not any(check.event.bitten for check in checks):
        game.give("advance", fight=1)
        checks = [one for one in game.records[back:] if one.event.kind == "bite_checked" and one.event.who == "c1"]
    return game, checks, told


@pytest.mark.parametrize("steps", WAYS.values(), ids=WAYS)
def test_later_checks_and_their_timer_are_public_and_files_that_withhold_them_still_verify(steps):
    game, checks, told = played(steps)
    assert told == ["c1"]
    assert all(map(game.viewer(None).sees, checks))
    assert game.state.characters["c1"].infection(secrets=False)
    for fight in (None, 1):
        assert audited(game.file(fight, member=None)).checks["rules"] == "proved"
        older = Forger(game, fight)
        assert audited(older.withheld(checks[-1].n - older.first)).checks["rules"] == "proved"


def test_a_reveal_before_she_first_joins_leaves_her_new_pepper_secret():
    game, checks, told = played([REVEAL], party=["c2"])
    assert told == public_checks(game.state, 1) == []
    assert not any(map(game.viewer(None).sees, checks))
    assert not game.state.characters["c1"].infection(secrets=False)


def test_the_rules_still_take_a_secret_cure_of_such_a_bite_and_no_reader_expects_a_death():
    game, _, _ = played(WAYS["a change and a reveal"])
    game.give("end", fight=1, **WHY)
    game.give("secret_ruling", character="c1", cure=True, **WHY)
    assert not game.state.characters["c1"].infection(secrets=False)
    game.give("advance_clock", hours=1000)
    assert game.state.status("c1") != "dead"
    assert [audited(game.file(member=member)).checks["rules"] for member in ("m1", None)] == ["proved"] * 2


def test_the_fight_says_so_before_she_is_brought_back(tmp_path):
    with Site(tmp_path) as site:
        moderator = site.campaign(settings=SECRET)
        for name in ("Ana", "Ben"):
            moderator.post("characters", {"name": name, **SHEET})
        moderator.post("fights", {"party": ["c1", "c2"], "zombies": [{"count": 8}]})
        moderator.post("fights/1/withdraw", {"who": "c1", **WHY})
        assert "public_checks" not in moderator.get("fights/1")
        moderator.post("characters/c1/reveal")
        assert moderator.get("fights/1")["public_checks"] == ["c1"]
