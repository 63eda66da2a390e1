"""Fights in which one witness is ahead of the other, and files in which a cosignature must count for nothing."""

import pytest

from tests.audit.forger import Forger
from tests.audit.stories import audited
from tests.audit.tables import SHEET, failure
from tests.rules.campaign.refusals import WHY, kinds, refused
from tests.support.party import SET_UP, party
from tests.support.witness import Witness
from tests.witnessed.test_witness import SECRET, backup
from tracker.audit.witness import Unusable
from tracker.fairness import dice
from tracker.fairness.canonical import withheld_line
from tracker.fairness.logfile import checkpoint_line
from tracker.fairness.merkle import leaf_hash
from tracker.rules.refusal import NotNow
from tracker.rules.shapes import changed


def test_one_trusted_witness_who_has_anchored_is_enough(table):
    table.honest.answer()
    assert table.verdict().fights[0].not_blind == "no_trusted_witness"
    verdict = table.verdict(table.honest, table.puppet)
    assert (verdict.standing, verdict.witnessed) == ("blind", table.game.state.size - 2)


def test_a_key_may_be_pasted_in_groups(table):
    table.honest.answer()
    assert audited(table.game.file(1), trust=[bytes.fromhex(table.honest.key).hex(" ", 4)]).standing == "blind"


def test_a_cosignature_confirms_no_file_that_fails(table):
    table.settle()
    table.game.give("end", **WHY)
    table.settle()
    forger = Forger(table.game, 1)
    unsigned = forger.honest.rpartition(b'{"checkpoint"')[0] + checkpoint_line("Signed, the host.")
    for file in (unsigned, forger.changed(len(forger.events) - 1, size=1)):
        verdict = audited(file, trust=[table.honest.key])
        assert (verdict.ok, verdict.witnessed, verdict.checks["history"]) == (False, 0, "unproved")


def test_a_throw_waits_for_the_last_anchor_and_an_anchor_on_its_way_stays_good(table):
    (sent,) = table.honest.look().send
    table.game.give("advance")
    assert kinds(table.honest.send(*sent)) == ["witness_anchored"]
    (sent,) = table.puppet.look().send
    assert kinds(table.puppet.send(*sent)) == ["witness_anchored", "dice_awaited"]


def test_dropping_one_witness_asks_for_nothing_while_another_owes_its_anchor(table):
    table.game.give("advance")
    assert kinds(table.game.give("drop_witness", member=table.puppet.member, **WHY)) == ["witness_dropped"]


@pytest.mark.parametrize("answered", [False, True])
@pytest.mark.parametrize("command", ["drop_witness", "resume"])
def test_going_on_without_a_witness_is_over_a_waiting_throw_only_if_one_waits(table, command, answered):
    table.ask()
    if answered:
        table.settle()
    if command == "resume":
        table.game.give("declare_restore", **WHY)
    table.game.give(command, **({} if command == "resume" else {"member": table.puppet.member, **WHY}))
    verdict = audited(table.game.file())
    assert (verdict.discretion[-1].over_waiting_throw, verdict.throws) == (not answered, [])


def test_a_wrong_link_after_an_abandoned_throw_is_held_against_the_anchor(table):
    table.ask()
    table.game.give("drop_witness", member=table.puppet.member, **WHY)
    table.honest.answer()
    forger = Forger(table.game, 1)
    message = failure(audited(forger.changed(forger.find("throw_opened"), link="5a" * 32))).message
    assert "opens throw 2 with a link that does not hash to the anchor" in message


def test_no_throw_follows_the_last_of_the_chain_when_that_is_abandoned(table):
    table.game.give("drop_witness", member=table.puppet.member, **WHY)
    table.honest.answer()
    fight = table.game.state.fights[1]
    fight.chain = changed(fight.chain, throws=dice.THROWS - 1)
    table.game.give("advance")
    with pytest.raises(NotNow, match="all of its 4,096 throws"):
        table.game.give("drop_witness", member=table.honest.member, **WHY)


def test_an_enrolment_with_a_wrong_signature_names_that_field(table):
    wrong = {"key": table.puppet.key, "signature": "5a" * 64}
    assert refused(table.game, "enrol", by=table.honest.member, **wrong) == "malformed signature"


def test_a_witness_owes_nothing_to_a_fight_with_other_dice_and_need_not_fetch_the_one_that_has_just_ended():
    witness = Witness(game := party())
    game.give("start_fight", **SET_UP)
    assert not witness.look().send
    game.give("end", **WHY)
    assert not witness.look().send
    fetched, added = witness.fetched, game.give("name_fight", name="The first")
    assert not witness.look().send
    assert witness.fetched == fetched + 1 + len(added)


def test_a_shorter_history_that_differs_is_an_alarm():
    witness = Witness(game := party())
    restore = backup(game)
    game.give("roll", dice="9d6")
    witness.look()
    restore()
    game.give("roll", dice="d6")
    assert witness.look().alarm.kind == "two_histories"


def test_a_check_is_not_withheld_from_a_witness_by_the_command_that_reveals_it():
    witness = Witness(game := party(seed=2, settings=SECRET))
    who = game.add("Eva", **{**SHEET, "defence": 1, "max_stamina": 3})
    game.give("start_fight", party=[who], zombies=[{"count": 60, "attack": 1}, {"count": 30, "attack": 9}])
    size = witness.look().size
    assert {"bite_checked", "character_died"} <= set(kinds(game.give("advance")))
    secret = [one for one in game.records[size:] if one.event.secret]
    hidden = {game.book.line(one): withheld_line(one.n, leaf_hash(game.book.line(one))) for one in secret}
    with pytest.raises(Unusable, match="one of them is withheld"):
        witness.look([hidden.get(line, line) for line in witness.lines(size, game.state.size)])
