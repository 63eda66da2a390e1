"""A host who alters the server, and logs statements that an honest one would refuse."""

import json
from unittest.mock import patch

import pytest

from tests.audit import matrix
from tests.audit.forger import Forger
from tests.audit.stories import PLAYERS, Story, audited
from tests.audit.tables import failure
from tests.fairness.test_known_answers import KNOWN
from tests.support.game import Game
from tests.support.signing import PlayerKey
from tracker.fairness.statements import statement_message
from tracker.keys import Signer
from tracker.rules.shapes import changed

SHEET = {"speed": 5, "attack": 5, "defence": 0, "max_stamina": 90, "rescue": "ask"}


def until_asked(game):
    while "c1" not in (waiting := game.shown()["waiting"])["who"]:
        game.give("pass" if waiting["for"] == "rescue" else "advance")


@pytest.fixture
def game():
    game = Game("horde", settings={"bite_die": 0})
    party = [game.add(name, **SHEET) for name in ("Ana", "Ben")]
    game.give("add_member", name="Paula", characters=["c1"])
    key = PlayerKey(game.signer.campaign, "m2")
    game.give("change_key", by="m2", member="m2", **key.enrolment())
    game.keys["m2"] = key
    game.give("start_fight", party=party, zombies=[{"count": 200}])
    until_asked(game)
    return game


def last_command(game):
    return next(record for record in reversed(game.records) if record.event.kind == "command_given")


@pytest.mark.parametrize("how", ["repeated", "another command", "another's key", "another past"])
def test_a_wrong_statement_fails_the_rules_at_its_command(game, how):
    game.give("decline", by="m2", who="c1")
    earlier = last_command(game).event.signed
    until_asked(game)
    size, root, sent = game.state.size, game.checkpoint().root.hex(), {"who": "c1"}
    hers, hosts = game.keys["m2"], PlayerKey(game.signer.campaign, "m2", "the host's")
    seal = {
        "repeated": {},
        "another command": hers.seal("rescue", 1, sent, size, root),
        "another's key": hosts.seal("decline", 1, sent, size, root),
        "another past": hers.seal("decline", 1, sent, size, "00" * 32),
    }[how]
    with (
        patch("tracker.rules.campaign.execute.insist_on_statement"),
        patch.object(game, "_statement", lambda *_: changed(earlier, **seal)),
    ):
        game.give("decline", by="m2", **sent)
    for fight in (None, 1):
        verdict = audited(game.file(fight))
        assert (failure(verdict).check, failure(verdict).n, verdict.signers) == ("rules", last_command(game).n, [])


@pytest.mark.parametrize("signed", [True, False])
def test_a_lone_proof_holds_a_player_to_the_key_that_the_joining_records(game, signed):
    hosts = PlayerKey(game.signer.campaign, "m2", "the host's")
    game.keys = {"m2": hosts} if signed else {}
    game.state.members["m2"] = changed(game.state.members["m2"], key=hosts.key if signed else None)
    game.give("decline", by="m2", who="c1")
    assert [failure(audited(game.file(fight))).n for fight in (None, 1)] == [last_command(game).n] * 2


def test_a_statement_must_give_the_logged_command(game):
    game.give("give_orders", by="m2", character="c1", rescue="never")
    forger = Forger(game)
    command, made = forger.events[-2:]
    forged = [
        json.loads(json.dumps(one).replace('"rescue": "never"', '"rescue": "auto"', 1)) for one in (command, made)
    ]
    assert forged[0]["data"]["signed"] == command["data"]["signed"]
    assert "What was signed" in failure(audited(forger.signed([*forger.events[:-2], *forged]))).message


@pytest.mark.parametrize("signs", [True, False])
def test_only_a_signed_move_clears_flags(game, signs):
    game.give("end", reason="Enough.")
    if not signs:
        game.keys.clear()
    game.give("start_fight", party=["c1", "c2"], zombies=[{"count": 12}])
    until_asked(game)
    game.give("decline", by="m2", who="c1")
    while waiting := game.shown()["waiting"]:
        game.give("pass" if waiting["for"] == "rescue" else "advance")
    assert ("abandoned" in {flag.kind for flag in game.state.characters["c1"].slate.standing()}) is not signs


@pytest.mark.parametrize(("rules", "seed"), [("horde", 1), ("d20", 2)])
def test_the_tamper_matrix_finds_no_hole_in_signed_play(rules, seed):
    counts = matrix.run(rules, "signed", seed, commands=80, every=17)
    assert not [outcome for outcome in counts if outcome.startswith("HOLE")]


@pytest.mark.parametrize("rules", PLAYERS)
def test_honest_signed_play_is_never_accused(rules):
    game = Story(rules, "signed", 20).play(200)
    assert {"key_enrolled", "key_removed"} <= {record.event.kind for record in game.records}
    assert any(one.signed for one in audited(game.file()).signers)
    for fight in (None, *range(1, game.state.fights_started + 1)):
        assert audited(game.file(fight, member=None, through=game.state.size)).problems == []


def test_the_known_statement():
    known = KNOWN["statement"]
    message = statement_message(KNOWN["campaign"], "m2", "rescue", 3, {"who": "c1"}, 412, "ab" * 32)
    text = f'{{"by":"m2","campaign":"{KNOWN["campaign"]}","command":"rescue","fight":3,"root":"{"ab" * 32}",'
    text += '"sent":{"who":"c1"},"size":412}'
    assert message == b"reckon/v1/statement\0" + len(text).to_bytes(4, "big") + text.encode()
    assert (message.hex(), Signer(bytes(32)).sign(message).hex()) == (known["message"], known["signature"])
