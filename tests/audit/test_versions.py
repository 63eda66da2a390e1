"""Unknown rules accuse nobody and excuse nothing. Under known ones, anything unknown is a forgery."""

import io
from functools import partial

import pytest
from click.testing import CliRunner

from api.cli import reckon
from tests.audit.forger import Forger
from tests.audit.stories import audited
from tests.audit.tables import begun, failure, fought, play_round
from tests.support.relay import check_our_beacon
from tracker.audit import Unreadable, examine
from tracker.audit.parallel import examine_in_parallel, shared_steps
from tracker.keys import check_ed25519

COMMANDS = ["verify", "verify --cores 2", "replay"]


def upgraded():
    """A fight under each version, and late words in the first while the second is open."""
    game = fought(version=1)
    game.upgrade()
    game.give("start_fight", party=["c1", "c2"], zombies=[{"count": 8}])
    game.give("narrate", fight=1, by="m2", who="c1", text="So it went.")
    play_round(game)
    return game


def from_the_future(game, kind, fight=None, *, news=True, **named):
    """Signed by the campaign. After the event that names the rules come things that no release knows."""
    forger, named = Forger(game, fight), named or {"version": 99}
    events, index = list(forger.events), forger.find(kind)
    events[index] = {**events[index], "data": {**events[index]["data"], **named}}
    if kind == "campaign_upgraded":
        events[index - 1] = {**events[index - 1], "data": {**events[index - 1]["data"], "args": named}}
    return forger.signed([*events, {"data": {}, "kind": "moon_rose", "n": events[-1]["n"] + 1}] if news else events)


@pytest.fixture(scope="module")
def game():
    return upgraded()


@pytest.fixture(
    params=[
        ("campaign_created", None, {}),
        ("campaign_created", None, {"rules": "chess"}),
        ("campaign_upgraded", None, {}),
        ("fight_started", 2, {}),
        ("fight_started", 2, {"rules": "chess"}),
    ],
    ids=str,
)
def newer(request, game):
    kind, fight, named = request.param
    return from_the_future(game, kind, fight, **named)


def run(command, file, tmp_path, *more):
    (path := tmp_path / "file").write_bytes(file)
    result = CliRunner().invoke(reckon, [*command.split(), str(path), *more], catch_exceptions=False)
    return result.exit_code, result.output


def test_an_upgraded_campaign_verifies_whole_and_fight_by_fight(game):
    receipt = game.checkpoint().receipt()
    for fight in (None, 1, 2):
        assert set(audited(game.file(fight, through=game.state.size), receipt).checks.values()) == {"proved"}
    shared = partial(shared_steps, cores=2, stretch_bytes=1)
    found = examine(io.BytesIO(game.file()), [receipt], check_beacon=check_our_beacon, player=shared)
    assert found.verdict(check_ed25519) == audited(game.file(), receipt)


@pytest.mark.parametrize("command", [*COMMANDS, "luck"])
def test_unknown_rules_need_a_newer_release(newer, tmp_path, command):
    code, said = run(command, newer, tmp_path)
    assert (code, "needs a newer release" in said, "FAILED" in said) == (2, True, False), said


def test_a_receipt_that_agrees_does_not_make_them_readable(game):
    with pytest.raises(Unreadable, match="version 99 of the horde rules"):
        audited(from_the_future(game, "campaign_upgraded"), game.checkpoint(9).receipt())


def test_an_altered_file_still_fails_log(newer):
    verdict = audited(newer.replace(b"So it went.", b"So it goes."))
    assert list(verdict.checks.values()) == ["failed", "unproved", "unproved", "unproved"]


def test_several_cores_list_nothing_from_beyond_unknown_rules(game):
    file, receipt = from_the_future(game, "campaign_upgraded", news=False), game.checkpoint().receipt()
    found = examine_in_parallel(lambda: io.BytesIO(file), [receipt], cores=2, check_beacon=check_our_beacon)
    assert found.unknown and found.verdict(check_ed25519) == audited(file, receipt)


def test_a_receipt_that_disagrees_still_fails_history(game, newer):
    verdict = audited(newer, game.checkpoint().receipt())
    assert list(verdict.checks.values()) == ["proved", "unproved", "unproved", "failed"]
    assert any("needs a newer release" in limit for limit in verdict.limits)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_says_so(game, tmp_path, command):
    newer = from_the_future(game, "campaign_upgraded")
    assert run(command, newer.replace(b"So it went.", b"So it goes."), tmp_path)[0] == 1
    if command != "replay":
        code, said = run(command, newer, tmp_path, "--receipt", game.checkpoint().receipt(), "--state", str(tmp_path))
        assert (code, "two histories" in said) == (1, True), said


def test_a_forgery_before_the_upgrade_is_still_named(game):
    forger = Forger(game)
    die, upgrade = forger.find("die_rolled"), forger.find("command_given", command="upgrade")
    events = list(forger.events)
    for index, data in ((die, {"face": 0}), (upgrade, {"args": {"version": 99}})):
        events[index] = {**events[index], "data": {**events[index]["data"], **data}}
    assert failure(audited(forger.signed(events)))[:2] == (die + 1, "dice")


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("fight", [None, 1])
def test_under_known_rules_anything_unknown_is_a_forgery(version, fight):
    game = begun(version=version)
    play_round(game)
    forger = Forger(game, fight)
    command, event = forger.find("command_given", command="advance"), forger.find("round_started")
    for forged in (
        forger.changed(command, command="howl"),
        forger.changed(command, args={"loudly": True}),
        forger.changed(command, moon="full"),
        forger.changed(command, command="upgrade", args={"version": 99}),
        forger.changed(event, moon="full"),
        forger.replaced(event, {**forger.events[event], "kind": "moon_rose"}),
    ):
        assert failure(audited(forged)).check == "rules"


def test_an_upgrade_to_unknown_rules_cannot_cut_an_open_fight_short():
    game = begun()
    game.give("advance_clock", minutes=1)
    forger = Forger(game)
    forged = forger.changed(
        forger.find("command_given", command="advance_clock"), command="upgrade", args={"version": 99}
    )
    assert failure(audited(forged)).check == "rules"


@pytest.mark.parametrize("forgery", [{"by": "m2", "role": "player"}, {"args": {"version": 1}}, {"discretion": "pass"}])
def test_an_upgrade_is_checked_like_any_command(game, forgery):
    forger = Forger(game)
    index = forger.find("command_given", command="upgrade")
    assert failure(audited(forger.changed(index, **forgery)))[:2] == (index + 1, "rules")


@pytest.mark.parametrize("command", [*COMMANDS, "luck", "odds --fight 1", "odds --fight 2"])
def test_every_command_reads_an_upgraded_campaign(game, tmp_path, command):
    code, said = run(command, game.file(), tmp_path)
    assert code == 0, said
