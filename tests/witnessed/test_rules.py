import pytest

from tests.support.party import SET_UP, party
from tests.support.witness import Witness
from tracker.rules.campaign.signatures import RECENT, StaleCheckpoint
from tracker.rules.refusal import Malformed, NeedsUpgrade, NotNow, NotYours

WHY = {"reason": "Asleep."}


def kinds(events):
    return [event.kind for event in events]


def asked(game):
    return [one.event.pause.throw for one in game.records if one.event.kind == "dice_awaited"]


def test_version_1_has_no_witnesses():
    with pytest.raises(NeedsUpgrade):
        party(version=1, dice="witnessed")
    with pytest.raises(NeedsUpgrade):
        party(version=1).give("add_member", name="Wanda", role="witness")


def test_a_fight_takes_those_who_have_enrolled_and_hold_a_token():
    game = party(dice="witnessed")
    game.give("add_member", name="Not yet", role="witness")
    with pytest.raises(NotNow, match="need a witness"):
        game.give("start_fight", **SET_UP)
    kept, revoked = Witness(game), Witness(game, "Gone")
    game.give("change_member", member=kept.member, name="Renamed")
    game.give("revoke_token", member=revoked.member)
    game.give("start_fight", **SET_UP)
    late = Witness(game, "Late")
    assert [one["key"] for one in game.shown()["witnesses"]] == [kept.key]
    assert not late.answer()


@pytest.mark.parametrize(
    ("command", "args"),
    [
        ("roll", {"dice": "d6"}),
        ("cut", {"cut": "5a" * 16}),
        ("discuss_dispute", {"dispute": 1, "text": "No."}),
        ("reissue_token", {"member": "m2"}),
        ("rescue", {"who": "c1"}),
        ("advance", {}),
    ],
)
def test_a_witness_gives_only_its_own_commands(table, command, args):
    with pytest.raises(NotYours):
        table.game.give(command, by=table.honest.member, **args)


@pytest.mark.parametrize(
    ("command", "args"),
    [
        ("change_member", {"member": "m2", "role": "player"}),
        ("change_member", {"member": "m4", "role": "witness"}),
        ("change_member", {"member": "m2", "characters": ["c1"]}),
        ("add_member", {"name": "Both", "role": "witness", "characters": ["c1"]}),
        ("hand_over", {"member": "m2"}),
        ("delegate", {"character": "c1", "to": "m2"}),
    ],
)
def test_no_change_of_seat_makes_a_witness_a_player(table, command, args):
    table.game.give("add_member", name="Paula")
    with pytest.raises(NotNow, match="witness"):
        table.game.give(command, **args)


def test_nobody_can_enrol_a_key_that_is_not_theirs(table):
    enrolled = next(one.event.args for one in table.game.records if getattr(one.event, "command", "") == "enrol")
    with pytest.raises(Malformed, match="does not hold"):
        table.game.give("enrol", by=table.puppet.member, **enrolled)


def test_a_key_of_small_order_is_refused_though_its_signature_holds_for_any_message(table):
    neutral = "01" + "00" * 31
    with pytest.raises(Malformed, match="does not hold"):
        table.game.give("enrol", by=table.puppet.member, key=neutral, signature=neutral + "00" * 32)


def test_no_throw_is_asked_for_until_every_anchor_is_in(table):
    table.game.give("advance")
    table.honest.answer()
    assert table.waiting == {"for": "witness", "who": ["m3"], "due": None}
    assert not table.honest.answer()
    table.puppet.answer()
    assert table.waiting == {"for": "witness", "who": ["m2", "m3"], "throw": 1, "due": None}


def test_the_last_link_opens_the_throw_with_all_links_in_the_named_order(table):
    table.ask()
    (second,), (first,) = table.puppet.look().send, table.honest.look().send
    assert kinds(table.puppet.send(*second)) == ["link_given"]
    with pytest.raises(NotNow, match="already"):
        table.puppet.send(*second)
    opened = table.honest.send(*first)[1]
    assert (opened.throw, opened.outside) == (1, first.body["link"] + second.body["link"])


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"link": "5a" * 32}, "link"),
        ({"throw": 2}, "throw"),
        ({"cosignature": {"root": "5a" * 32}}, "cosignature.root"),
        ({"cosignature": {"size": 10**6}}, "cosignature.root"),
        ({"cosignature": {"time": 1}}, "cosignature.signature"),
    ],
)
def test_a_bad_link_is_refused(table, change, field):
    table.ask()
    ((path, body),) = table.honest.look().send
    wrong = {**body, **change, "cosignature": {**body["cosignature"], **change.get("cosignature", {})}}
    with pytest.raises((Malformed, NotNow)) as refusal:
        table.honest.send(path, wrong)
    assert refusal.value.field == field


def test_an_anchor_is_signed_for_one_fight(table):
    ((path, body),) = table.honest.look().send
    table.game.give("end", **WHY)
    table.game.give("start_fight", **SET_UP)
    fresh = table.honest.look().send[0]
    assert fresh.path != path and fresh.body["anchor"] != body["anchor"]
    with pytest.raises(Malformed, match="does not hold"):
        table.honest.send(fresh.path, {**body, "cosignature": fresh.body["cosignature"]})


def test_a_cosignature_reaches_the_asking_and_is_recent(table):
    before = table.honest.look().send[0].body["cosignature"]
    table.ask()
    ((path, body),) = table.honest.look().send
    with pytest.raises(StaleCheckpoint, match="must reach"):
        table.honest.send(path, {**body, "cosignature": before})
    table.game.give("roll", dice=f"{RECENT}d6")
    with pytest.raises(StaleCheckpoint, match="events old"):
        table.honest.send(path, body)
    table.play_out()
    assert table.verdict(table.honest).standing == table.verdict(table.honest, fight=None).standing == "blind"


@pytest.mark.parametrize(
    ("command", "args"),
    [
        ("advance", {}),
        ("ruling", {"character": "c4", "set": {"defence": 0}, **WHY}),
        ("secret_ruling", {"character": "c4", "infection_hours": 1, **WHY}),
        ("give_orders", {"character": "c1", "rescue": "never"}),
        ("withdraw", {"who": "c1", **WHY}),
        ("reinforce", {"zombies": [{"count": 1}], **WHY}),
        ("deadline", {"seconds": 1}),
        ("repair", {"character": "c1"}),
    ],
)
def test_nothing_changes_between_the_honest_link_and_the_puppets(table, command, args):
    table.ask()
    table.honest.answer()
    with pytest.raises(NotNow):
        table.game.give(command, **args)


@pytest.mark.parametrize("how", ["drop_witness", "rewind", "end"])
def test_a_throw_that_is_not_opened_is_never_asked_again_and_nobody_gets_blind(table, how):
    game, start = table.game, table.game.state.size
    table.ask()
    table.honest.answer()
    args = {"drop_witness": {"member": table.puppet.member}, "rewind": {"to": start}, "end": {}}[how]
    assert kinds(game.give(how, **args, **WHY))[0] == "throw_abandoned"
    if how == "end":
        game.give("rewind", to=start, **WHY)
    table.play_out()
    assert asked(game) == list(range(1, len(asked(game)) + 1)) and len(asked(game)) > 2
    for fight in (1, None):
        verdict = table.verdict(table.honest, table.puppet, fight=fight)
        assert (verdict.standing, verdict.fights[0].not_blind) == ("lawful", "throw_abandoned")
        assert [one.command for one in verdict.discretion if one.over_waiting_throw] == [how]


@pytest.mark.parametrize("before_its_anchor", [True, False])
def test_dropping_a_witness_while_no_throw_waits_affects_only_those_who_trust_it(table, before_its_anchor):
    if before_its_anchor:
        table.game.give("advance")
        table.honest.answer()
    else:
        table.settle()
    table.game.give("drop_witness", member=table.puppet.member, **WHY)
    table.play_out()
    assert table.verdict(table.honest).standing == "blind"
    verdict = table.verdict(table.puppet)
    assert (verdict.standing, verdict.fights[0].not_blind) == ("lawful", "witness_dropped")
    assert [flag.character for flag in verdict.flags if flag.kind == "witness_dropped"] == SET_UP["party"]


def test_with_no_witness_left_the_fight_goes_on_and_can_be_rewound_to_a_wait(table):
    table.ask()
    waited = table.game.state.size
    for witness in (table.honest, table.puppet):
        table.game.give("drop_witness", member=witness.member, **WHY)
    faces = [one.event for one in table.game.records if one.event.kind == "die_rolled"]
    again = table.game.give("rewind", to=waited, **WHY)
    assert faces and [one for one in again if one.kind == "die_rolled"] == faces
    table.play_out()
    assert table.verdict(table.honest).standing == "lawful"


def test_a_fight_that_is_opened_again_goes_on_with_the_same_chains_and_its_new_end_is_cosigned(table):
    start = table.game.state.size
    table.play_out()
    table.game.give("rewind", to=start, **WHY)
    table.play_out()
    verdict = table.verdict(table.honest)
    assert verdict.standing == "blind" and "rewind" in {flag.kind for flag in verdict.flags}
    assert kinds(one.event for one in table.game.records).count("end_cosigned") == 4
