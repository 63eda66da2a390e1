import io
import json
from functools import partial

import pytest
from click.testing import CliRunner

from api.cli.verify import verify
from tests.audit import matrix
from tests.audit.forger import Forger
from tests.audit.stories import PLAYERS, Story, audited
from tests.support.party import SET_UP, play_out
from tracker.audit import examine
from tracker.audit.parallel import Doubt, shared_steps
from tracker.audit.report import caveats
from tracker.keys import check_ed25519


def test_it_is_blind_only_for_a_reader_who_trusts_a_witness(table):
    assert table.verdict(table.honest).fights[0].not_blind == "no_anchor"
    table.play_out()
    trusting, stranger = table.verdict(table.honest), table.verdict()
    assert (trusting.standing, trusting.checks["history"]) == ("blind", "proved")
    assert (stranger.standing, stranger.checks["history"]) == ("lawful", "unproved")
    shown = [(one.key, one.trusted, one.cosigned_end) for one in trusting.fights[0].witnesses]
    assert shown == [(table.honest.key, True, True), (table.puppet.key, False, True)]


def test_the_verdict_says_at_its_top_when_no_trusted_witness_signed_the_end(table):
    table.settle()
    assert any("is still open" in said for said in caveats(table.verdict(table.honest)))
    table.game.give("end", reason="Night falls.")
    table.puppet.answer()
    assert any("confirmed a fight's end" in said for said in caveats(table.verdict(table.honest)))
    table.honest.answer()
    assert not any("witness" in said for said in caveats(table.verdict(table.honest)))


def test_a_receipt_for_the_end_is_enough_though_cosignatures_follow(table):
    table.play_out()
    receipt = table.game.checkpoint(table.game.fight().ended_at).receipt()
    assert {audited(table.game.file(fight), receipt).checks["history"] for fight in (1, None)} == {"proved"}


def test_an_export_has_the_lowest_standing_of_its_fights(table):
    table.play_out()
    assert table.verdict(table.honest, fight=None).standing == "blind"
    table.game.give("configure", dice="sealed")
    table.game.give("start_fight", party=[table.game.add("Eva", **_STRONG)], zombies=[{"count": 1}])
    play_out(table.game)
    verdict = table.verdict(table.honest, fight=None)
    assert [verdict.standing, *(fight.standing for fight in verdict.fights)] == ["lawful", "blind", "lawful"]


_STRONG = {"speed": 9, "attack": 9, "defence": 9, "max_stamina": 90}


def test_an_edit_without_the_key_accuses_nobody(table):
    table.play_out()
    file = table.game.file(1)
    link = next(one.event.link for one in table.game.records if one.event.kind == "link_given")
    root = json.loads(file.splitlines()[0])["frontier"][0]
    for text in (link, root, table.game.signer.campaign, table.honest.key):
        verdict = audited(file.replace(text.encode(), text[::-1].encode(), 1), trust=[table.honest.key])
        assert verdict.checks == {"log": "failed", "rules": "unproved", "dice": "unproved", "history": "unproved"}
        assert verdict.standing == "failed"


def test_another_history_cannot_borrow_the_cosignatures(table):
    table.play_out()
    forger = Forger(table.game, 1)
    verdict = audited(forger.changed(forger.find("command_given", command="advance"), at=1), trust=[table.honest.key])
    assert verdict.checks["rules"] == "failed" and "history" in verdict.problems[0].message


def _with_a_bad_signature(table):
    table.play_out()
    forger = Forger(table.game)
    index = len(forger.events) - 2
    args = forger.events[index]["data"]["args"]
    return forger.changed(index, args={"cosignature": {**args["cosignature"], "time": 7}}), index + 1


def test_signatures_that_are_checked_afterwards_give_the_same_verdict(table, monkeypatch):
    monkeypatch.setattr("tracker.audit.signing._LOOSE_BYTES", 1_000)
    forged, n = _with_a_bad_signature(table)
    for file, standing in ((table.game.file(), "blind"), (forged, "failed")):
        found = examine(io.BytesIO(file))
        answers = {claim: check_ed25519(*claim) for claim in found.each_signature()}
        verdict = found.verdict(lambda *claim, answers=answers: answers[claim], trust=[table.honest.key])
        assert verdict == audited(file, trust=[table.honest.key], check_beacon=None)
        assert verdict.standing == standing
    assert [(problem.n, problem.check) for problem in verdict.problems] == [(n, "rules")]


def test_several_cores_check_signatures_too(table):
    forged, _ = _with_a_bad_signature(table)
    shared = partial(examine, player=partial(shared_steps, cores=1, stretch_bytes=4_000), check_signature=check_ed25519)
    verdict = shared(io.BytesIO(table.game.file())).verdict(check_ed25519, trust=[table.honest.key])
    assert verdict == audited(table.game.file(), trust=[table.honest.key], check_beacon=None)
    with pytest.raises(Doubt):
        shared(io.BytesIO(forged))


def test_verify_takes_trust(table, tmp_path):
    table.play_out()
    (path := tmp_path / "proof.jsonl").write_bytes(table.game.file(1))
    run = partial(CliRunner().invoke, verify)
    both = ["--trust", "5a" * 32, "--trust", table.honest.key.upper(), "--state", str(tmp_path)]
    assert json.loads(run([str(path), "--json", *both]).stdout)["standing"] == "blind"
    said = run([str(path), *both]).stdout
    assert "Nobody could foresee" in said.splitlines()[0]
    assert table.verdict().fights[0].witnesses[0].fingerprint in said
    refused = run([str(path), "--trust", "acorn album"])
    assert refused.exit_code == 2 and "64 hex digits" in refused.output


@pytest.mark.parametrize("rules", PLAYERS)
@pytest.mark.parametrize("seed", [20, 21])
def test_honest_play_alarms_no_witness_and_is_blind_unless_a_throw_or_a_witness_was_given_up(rules, seed):
    story = Story(rules, "witnessed", seed)
    game, trusted = story.play(200), story.witnesses[0]
    trusted.answer()
    export = audited(game.file(member=None), trust=[trusted.key])
    assert export.problems == []
    for fight in export.fights:
        panel = game.fight(fight.fight).panel
        kept = not panel.abandoned and panel.seats[0].link and not panel.seats[0].dropped
        alone = audited(game.file(fight.fight, member="m2"), trust=[trusted.key])
        assert fight.standing == alone.standing == ("blind" if kept else "lawful")
    assert game.folded() == game.state


@pytest.mark.parametrize("rules", PLAYERS)
def test_a_forgery_is_caught_or_is_a_stated_limit(rules):
    counts = matrix.run(rules, "witnessed", seed=2, commands=80, every=17)
    assert not [outcome for outcome in counts if outcome.startswith("HOLE")]
    assert counts["caught: rules"] > 100


def test_every_change_to_what_witnesses_logged_is_caught(table):
    table.ask()
    table.honest.answer()
    table.game.give("drop_witness", member=table.puppet.member, reason="Asleep.")
    table.honest.answer()
    table.game.give("end", reason="Night falls.")
    table.honest.answer()
    new = {"enrol", "anchor", "link", "cosign", "drop_witness", "key_enrolled", "witnesses_named", "throw_abandoned"}
    new |= {"witness_anchored", "link_given", "end_cosigned", "witness_dropped"}
    forger, tried, passed = Forger(table.game), set(), set()
    for forgery in matrix.forgeries(forger, None, 1):
        if (sort := matrix.sort_of(forger.events[forgery.index])) in new:
            tried.add(sort)
            if (forged := forgery.make()) != forger.honest and audited(forged).ok:
                passed.add((sort, forgery.how, matrix.field_of(forgery.path)))
    assert tried == new
    # Nothing signs the very last command's time, or shows that the file is the latest.
    assert passed == {("cosign", "field changed", "data.at"), ("cosign", "command dropped", "")}


def test_two_fights_wait_side_by_side(table):
    game = table.game
    game.give("start_fight", **{**SET_UP, "party": [game.add("Eva", **_STRONG)]})
    table.settle()
    for number in (1, 2):
        game.give("advance", fight=number)
    assert [request.path for request in table.honest.look().send] == ["fights/1/link", "fights/2/link"]
    table.settle()
    assert [table.verdict(table.honest, fight=number).standing for number in (1, 2)] == ["blind", "blind"]
