"""What a witness may send, and when; and what an audit makes of it."""

import pytest

from tests.audit.forger import Forger
from tests.audit.moves import file_of, move
from tests.audit.stories import audited
from tests.audit.tables import failure
from tests.rules.campaign.refusals import WHY, refused, told
from tests.support.party import SET_UP, party
from tests.support.signing import PlayerKey
from tests.support.witness import Witness
from tracker.rules.campaign import witnessing


def owed(witness):
    (request,) = witness.look().send
    return request


def refusal(witness, path, body):
    return told(lambda: witness.send(path, body))


def test_nothing_is_taken_twice(table):
    game, witness = table.game, table.honest
    for then in (table.ask, lambda: game.give("end", **WHY), table.settle):
        path, body = owed(witness)
        witness.send(path, body)
        assert refusal(witness, path, body) == "not_now"
        then()


def test_a_link_needs_a_throw_and_a_cosignature_an_end(table):
    signed = {"cosignature": owed(table.honest).body["cosignature"]}
    assert refusal(table.honest, "fights/1/link", {**signed, "throw": 1, "link": "5a" * 32}) == "not_now throw"
    assert refusal(table.honest, "fights/1/cosign", signed) == "not_now"


@pytest.mark.parametrize(
    ("forged", "told_so"),
    [
        ({"size": 5}, "stale_checkpoint cosignature.size"),
        ({"root": "00" * 32}, "malformed cosignature.root"),
        ({"time": 5}, "malformed cosignature.signature"),
    ],
)
def test_a_wrong_cosignature(table, forged, told_so):
    path, body = owed(table.honest)
    assert refusal(table.honest, path, {**body, "cosignature": body["cosignature"] | forged}) == told_so


def test_only_a_serving_witness_answers_or_is_dropped(table):
    game, request, latecomer = table.game, owed(table.honest), Witness(table.game, "Late")
    game.give("drop_witness", member=table.honest.member, **WHY)
    for witness in (table.honest, latecomer):
        assert refusal(witness, *request) == "not_now"
        assert refused(game, "drop_witness", member=witness.member, **WHY) == "not_now member"
        assert not witness.answer()


def test_a_fight_with_other_dice_has_no_witness_to_drop():
    game = party()
    game.give("start_fight", **SET_UP)
    assert refused(game, "drop_witness", member="m1", **WHY) == "not_now"


def test_a_key_serves_one_member(table):
    twin = PlayerKey(table.game.signer.campaign, table.puppet.member, "Wanda")
    assert refusal(table.puppet, "witnesses", twin.enrolment()) == "not_now key"


def test_a_witness_with_another_key_owes_only_its_enrolment(table):
    table.honest.send("witnesses", PlayerKey(table.game.signer.campaign, table.honest.member, "Other").enrolment())
    table.game.give("end", **WHY)
    table.game.give("start_fight", **SET_UP)
    assert [request.path for request in table.honest.look().send] == ["fights/1/cosign", "witnesses"]


def test_the_last_witness_that_a_fight_takes(table, monkeypatch):
    table.game.give("end", **WHY)
    monkeypatch.setattr(witnessing, "MAX_WITNESSES", 1)
    assert refused(table.game, "start_fight", **SET_UP) == "not_now"
    monkeypatch.setattr(witnessing, "MAX_WITNESSES", 2)
    assert table.game.give("start_fight", **SET_UP)


def test_a_wrong_link_that_the_host_took_is_a_fault_of_the_dice(table):
    table.ask()
    table.honest.answer()
    forger = Forger(table.game, 1)
    index = forger.find("command_given", command="link")
    args = forger.events[index]["data"]["args"] | {"link": "5a" * 32}
    problem = failure(audited(forger.changed(index, args=args)))
    assert (problem.n, problem.check) == (forger.first + index, "dice")


def test_no_fight_of_a_file_that_fails_is_blind(table):
    table.play_out()
    table.game.give("roll", dice="d6")
    forger = Forger(table.game)
    verdict = audited(forger.changed(forger.find("roll_made"), total=7), trust=[table.honest.key])
    assert [fight.standing for fight in verdict.fights] == ["lawful"]


def test_a_cosignature_from_before_a_move_is_shown_under_the_old_id(table):
    game, old = table.game, table.game.signer.campaign
    table.play_out()
    move(game)
    (fight,) = audited(file_of(game)).fights
    assert [one.cosignature.split()[0] for one in fight.witnesses] == [f"reckon/{old}"] * 2


def test_a_link_and_an_end_need_their_cosignatures_too(table):
    for then in (table.ask, lambda: table.game.give("end", **WHY)):
        then()
        path, body = owed(table.honest)
        forged = {**body, "cosignature": body["cosignature"] | {"time": 5}}
        assert refusal(table.honest, path, forged) == "malformed cosignature.signature"


def test_a_fight_that_is_over_takes_no_anchor_and_drops_nobody(table):
    path, body = owed(table.honest)
    assert refusal(table.honest, path, {**body, "signature": "5a" * 64}) == "malformed signature"
    table.game.give("end", **WHY)
    assert refusal(table.honest, path, body) == "not_now"
    assert refused(table.game, "drop_witness", member=table.honest.member, **WHY) == "not_now"


@pytest.mark.parametrize("command", ["end", "rewind", "drop_witness"])
def test_whatever_interrupts_a_throw_that_was_asked_for_abandons_it(table, command):
    size = table.game.state.size
    table.ask()
    args = {"end": {}, "rewind": {"to": size}, "drop_witness": {"member": table.puppet.member}}[command]
    table.game.give(command, **args, **WHY)
    assert (table.game.fight().panel.abandoned, table.game.fight().chain.throws) == (1, 1)


def test_a_player_with_a_key_is_no_witness():
    game = party(dice="witnessed")
    game.give("add_member", name="Paula")
    game.give("change_key", member="m2", **PlayerKey(game.signer.campaign, "m2").enrolment())
    assert refused(game, "start_fight", **SET_UP) == "not_now"
