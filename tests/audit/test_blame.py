"""Rare files, each of which must accuse the host, or must not."""

import json

import pytest

from tests.audit.forger import Forger
from tests.audit.moves import file_of, move
from tests.audit.stories import audited
from tests.audit.tables import begun, failure, fought, play_round, table
from tests.audit.test_particulars import enrol
from tests.rules.campaign.refusals import WHY
from tracker.audit import archive, log_check
from tracker.audit.batches import Batch
from tracker.audit.fault import laid_to_a_gap
from tracker.audit.lone_flags import overheard
from tracker.audit.report import headline, report
from tracker.audit.signing import Signatures
from tracker.audit.verdict import Problem
from tracker.fairness.consistency import prove
from tracker.fairness.logfile import LogFile, checkpoint_line
from tracker.fairness.merkle import Frontier, leaf_hash

SECRET = {"settings": {"secret_bites": True, "bite_die": 2}}


def stated(verdict, *topics):
    return [topic for topic in topics if any(topic in limit for limit in verdict.limits)]


def until_a_check_of(game, who):
    size = game.state.size
    while not (checks := [one.n for one in game.records[size:] if one.event.secret and one.event.who == who]):
        play_round(game)
    return checks[0]


def test_a_continuation_that_names_no_real_version_is_not_excused_as_newer_rules():
    game = table()
    move(game)
    forger = Forger(game)
    index = forger.find("command_given", command="continue_campaign")
    forged = forger.changed(index, args=forger.events[index]["data"]["args"] | {"version": 0})
    header = file_of(game).partition(b"\n")[0]
    assert failure(audited(header + b"\n" + forged.partition(b"\n")[2]))[:2] == (index + 1, "rules")


def test_the_old_servers_last_receipt_matches_the_moved_campaign():
    game = table()
    last = game.checkpoint().receipt()
    move(game, consent=False)
    assert [reading.status for reading in audited(file_of(game), last).receipts] == ["matches"]


def test_many_receipts_match_in_any_order():
    game = begun()
    receipts = [game.checkpoint(size).receipt() for size in (9, 2, 17, 8, 16)]
    assert {reading.status for reading in audited(game.file(), *receipts).receipts} == {"matches"}


def test_a_proof_that_has_settled_some_receipts_asks_for_them_again_with_the_rest():
    game, other = fought(rounds=0), table(name="Another")
    other.give("roll", dice="30d6")
    leaves = [leaf_hash(game.book.line(record)) for record in game.records]

    def subtree(start, end):
        (tree := Frontier()).extend(leaves[start:end])
        return tree.root()

    size, note = game.state.size, game.checkpoint().note(game.signer.public_key)
    closing = checkpoint_line(note, {"proofs": prove([2, 8, size + 1], size, subtree)})
    file = b"\n".join([*game.file(1).splitlines()[:-1], closing])
    receipts = [one.checkpoint(n).receipt() for one, n in ((game, 2), (game, 3), (other, 8), (other, size + 1))]
    verdict = audited(file, *receipts)
    assert [reading.status for reading in verdict.receipts] == ["matches", "outside", "disagrees", "outside"]
    assert f"the campaign had only {size} events" in verdict.receipts[-1].message
    assert verdict.limits[-1].endswith(f"proof?size=2&size=3&size=8&size={size + 1}")
    assert failure(audited(file.replace(b"Dawn.", b"Dusk.", 1))).check == "log"


@pytest.mark.parametrize("recent", [3, 1_000])
def test_the_oldest_and_the_newest_root_that_a_signature_may_name_are_known(monkeypatch, recent):
    monkeypatch.setattr(log_check, "RECENT", recent)
    game = begun()
    lines = iter(game.file().splitlines(keepends=True))

    class Trickle:
        def read(self, _):
            return next(lines, b"")

    file = LogFile(Trickle())
    check = log_check.LogCheck(file.header, ())
    roots = {
        size: batch.signing.root(size)
        for batch in check.batches(check.through(file), Signatures(None))
        for size in (max(batch.first - 1 - recent, 0), batch.first - 1)
    }
    assert roots == {size: game.checkpoint(size).root for size in roots}
    assert game.fight().first - 1 in roots


def test_a_rewind_to_a_withheld_event_verifies(monkeypatch):
    monkeypatch.setattr(archive, "_LOOSE_BYTES", 0)
    game = begun()
    game.give("secret_ruling", character="c1", cure=True, **WHY)
    size = game.state.size
    game.give("end", **WHY)
    game.give("rewind", to=size, **WHY)
    assert [audited(game.file(fight, member=None)).standing for fight in (None, 1)] == ["lawful", "lawful"]


def test_a_check_under_a_new_pepper_may_be_withheld_after_a_reveal_in_the_same_fight():
    game = begun(**SECRET)
    game.give("reveal", character="c1")
    game.give("withdraw", who="c1", **WHY)
    game.give("reinforce", party=["c1"], **WHY)
    until_a_check_of(game, "c1")
    verdict = audited(game.file(member="m3"))
    assert verdict.standing == "lawful" and verdict.pending


@pytest.mark.parametrize("away", [False, True])
def test_in_version_1_no_check_is_withheld_in_the_fight_of_a_reveal(away):
    game = begun(version=1, **SECRET)
    if away:
        game.give("withdraw", who="c1", **WHY)
    game.give("reveal", character="c1")
    if away:
        game.give("reinforce", party=["c1"], **WHY)
    n = until_a_check_of(game, "c1")
    assert failure(audited(Forger(game).withheld(n - 1)))[:2] == (n, "log")


def test_a_new_token_takes_no_key_from_a_player_in_a_proof():
    game = table()
    game.keys["m2"] = enrol(game, "m2")
    game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
    game.give("reissue_token", by="m2", member="m2")
    game.give("give_orders", by="m2", character="c1", rescue="ask")
    assert audited(game.file(1)).standing == "lawful"


def test_a_wrong_event_of_a_proofs_last_choice_is_not_taken_for_a_cut():
    game = begun()
    game.give("ruling", character="c1", set={"speed": 4}, **WHY)
    forger = Forger(game, 1)
    assert failure(audited(forger.changed(len(forger.events) - 1, after={"speed": 5}))).check == "rules"


def test_a_proof_fails_as_a_whole_for_a_wrong_event_after_the_end():
    game = fought(rounds=0)
    game.give("narrate", who="c1", text="Afterwards.")
    forger = Forger(game, 1, through=game.state.size)
    verdict = audited(forger.changed(forger.find("narrated"), more=1))
    assert [fight.standing for fight in verdict.fights] == ["failed"]


def test_a_wrong_result_of_the_right_face_is_the_rules_fault():
    game = begun(**SECRET)
    n = until_a_check_of(game, "c1")
    problem = failure(audited(Forger(game).changed(n - 1, bitten=not game.records[n - 1].event.bitten)))
    assert (problem.check, "hidden or added" in problem.message) == ("rules", False)


def test_a_secret_ruling_needs_a_salt_and_a_secret_roll_a_commitment():
    game = table()
    game.give("secret_ruling", character="c1", cure=True, **WHY)
    game.give("roll", dice="d6", secret=True)
    forger = Forger(game)
    ruling, roll = forger.find("infection_ruled_in_secret"), forger.find("secret_roll_made")
    assert failure(audited(forger.changed(ruling, salt="")))[:2] == (ruling + 1, "rules")
    assert failure(audited(forger.changed(roll, commitment="?")))[:2] == (roll + 1, "dice")


def test_a_wrong_link_is_named_before_a_secret_roll_that_the_rules_refuse():
    game = table()
    game.give("roll", dice="d6", secret=True)
    forger = Forger(game)
    link, roll = forger.find("throw_opened"), forger.events[-1]
    opening = roll["data"]["opening"] | {"terms": {"dice": "no dice"}}
    forger.events[-1] = roll | {"data": roll["data"] | {"opening": opening}}
    assert failure(audited(forger.changed(link, link="5a" * 32)))[:2] == (link + 1, "dice")


def test_an_action_in_no_fight_is_refused():
    forger = Forger(fought(rounds=0))
    index = forger.find("command_given", command="end")
    event = {name: value for name, value in forger.events[index].items() if name != "fight"}
    assert "There is no fight" in failure(audited(forger.replaced(index, event))).message


def test_no_wrong_event_but_a_death_is_laid_to_a_withheld_secret():
    wrong = Problem(9, "rules", "Wrong.", json.dumps({"kind": "stamina_changed", "data": {"who": "c1"}}))
    assert laid_to_a_gap(wrong, 9, {"c1": 5}) == wrong


@pytest.mark.parametrize("fight", [None, 1])
@pytest.mark.parametrize(
    ("honest", "altered"),
    [
        (b'},"fight":1,"kind":"command_given"', b'},"data":7,"fight":1,"kind":"command_given"'),
        (b'"kind":"roll_made"', b'"kind":"\x81"'),
        (b'"total":', b'"\\ud800":1,"total":'),
    ],
    ids=["data twice", "a kind in no encoding", "half of a surrogate pair"],
)
def test_an_odd_line_fails_log_in_words_that_can_be_printed(fight, honest, altered):
    game = begun()
    game.give("roll", dice="d6")
    game.give("end", **WHY)
    verdict = audited(game.file(fight).replace(honest, altered))
    assert {problem.check for problem in verdict.problems} == {"log"}
    assert all(line.isprintable() for line in report(verdict))
    assert [problem.n for problem in verdict.problems] == sorted(problem.n for problem in verdict.problems)


def test_lines_that_begin_with_no_command_change_no_seat_in_a_proof():
    game = table()
    seated = next(record for record in game.records if record.event.kind == "member_seated")
    for line in (game.book.line(seated), b"{}"):
        assert overheard(game.book, Batch(seated.n, [line])) == []


def test_the_limits_say_why_a_file_was_not_audited_to_its_end():
    topics, forger = ("not a whole log", "stopped at", "still open"), Forger(begun(), 1)
    unsigned = forger.honest.rpartition(b'{"checkpoint"')[0] + checkpoint_line("Signed, the host.")
    assert stated(audited(unsigned), *topics) == ["not a whole log"]
    assert stated(audited(forger.changed(len(forger.events) - 1, more=1)), *topics) == ["stopped at"]


def test_the_limits_miss_a_receipt_and_not_a_beacon_that_was_checked():
    game = begun(dice="beacon")
    play_round(game)
    assert stated(audited(game.file()), "No receipt vouches", "cannot check the beacon") == ["No receipt vouches"]


def test_a_campaign_with_real_dice_and_no_fight_yet_is_lawful_with_its_dice_unproved():
    verdict = audited(table(dice="table").file())
    assert (verdict.standing, verdict.checks["dice"]) == ("lawful", "unproved")


def test_an_exports_report_is_about_the_campaign_while_any_fight_is_open():
    game = table()
    quiet = list(report(verdict := audited(game.file())))
    assert quiet[-1] == headline(verdict) and "typed in" not in quiet[0]
    assert f"Campaign {verdict.campaign}, events 1 to {verdict.last}" in quiet
    for who in ("c1", "c2"):
        game.give("start_fight", party=[who], zombies=[{"count": 8}])
    game.give("end", **WHY)
    assert "so far" in headline(audited(game.file()))


def test_the_json_of_a_problem_has_only_the_lines_that_it_has():
    verdict = audited(table().file().replace(b'"first":1', b'"first":2'))
    assert verdict.as_json()["problems"][0].keys() == {"n", "check", "message"}


def test_two_chains_for_free_rolls_cannot_share_an_anchor():
    forger = Forger(table())
    first = forger.find("chain_committed")
    problem = failure(audited(forger.changed(first + 1, anchor=forger.events[first]["data"]["anchor"])))
    assert problem[:2] == (first + 2, "dice")
