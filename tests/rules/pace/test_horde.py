"""P1 and P4 to P6 in the horde rules, with typed dice."""

import pytest

from projections.telling.orders import read_back
from tests.audit.stories import audited
from tests.rules.horde.table import ANA, BEN, CEM, DIA, Table, every, malformed, not_now, only, someone
from tests.support.game import Game
from tracker.rules.campaign.running import MAX_IN_A_ROW
from tracker.rules.refusal import NeedsUpgrade

FAILS, HOLDS = 10, 1
SECOND = 2


def pair(**orders):
    """Whoever the d2 picks has no guard. The zombie gets two chances a round."""
    table = Table(someone(), someone(), bite_die=orders.pop("bite_die", 0), wait_seconds=60)
    table.give("give_orders", character="c1", **orders)
    return table


def attacked(table):
    return table.meet([{"count": 2}], zombie_defence=1_000)


def stepped_in(events):
    return [(event.who, event.target) for event in every("rescue_declared", events)]


def flags(table, fight=1):
    verdict = audited(table.file(fight, member=None))
    assert verdict.problems == []
    return {(flag["kind"], flag["character"]) for flag in verdict.as_json()["flags"]}


def test_the_manuals_example():
    table = Table(ANA, BEN, CEM, DIA, runs_by_itself=True)
    table.give("give_orders", character="c1", rescue="auto", rescue_whom=["c4"], rescue_min_guard=5)
    table.give("give_orders", character="c2", rescue="never")
    table.give("give_orders", character="c3", rescue="auto", rescue_per_round=1)
    table.give("give_orders", character="c4", rescue="never")
    assert read_back(table.book, table.state, "c1")["text"] == "I step in for Dia, if my guard is at least 5."
    assert read_back(table.book, table.state, "c3")["text"] == "I step in for anyone, at most once a round."
    events = table.meet(15).advance(4, 9, 3, 4, 9, 2)
    assert stepped_in(events) == [("c3", "c4"), ("c1", "c4")]
    assert [event.round for event in every("round_started", events)] == [1, 2, 3]
    assert [event.in_a_row for event in every("ran_on", events)] == [1, 2]
    assert table.shown()["status"] == "won"


@pytest.mark.parametrize(("whom", "rescues"), [([], True), (["c2"], True), (["c3"], False)])
def test_only_those_named_are_rescued(whom, rescues):
    table = Table(someone(), someone(), someone(), bite_die=0)
    table.give("give_orders", character="c1", rescue="auto", rescue_whom=whom)
    events = table.meet_one_chance(party=["c1", "c2"]).advance(SECOND, FAILS, *[HOLDS] * rescues)
    assert stepped_in(events) == [("c1", "c2")] * rescues
    assert len(every("hit_landed", events)) == (not rescues)


def test_the_count_of_rescues_begins_anew_with_each_round():
    table = attacked(pair(rescue="auto", rescue_per_round=1))
    for _ in range(2):
        events = table.advance(SECOND, FAILS, HOLDS, SECOND, FAILS)
        assert (stepped_in(events), only("hit_landed", events).who) == ([("c1", "c2")], "c2")


def test_the_conditions_spare_a_player_the_asking_but_not_the_choice():
    table = Table(someone(rescue="ask"), someone(), someone(rescue="ask"), bite_die=0)
    table.give("give_orders", character="c1", rescue_whom=["c3"])
    table.meet_one_chance().advance(SECOND, FAILS)
    assert table.waiting == ("rescue", "c3")
    assert only("rescue_attempted", table.give("rescue", who="c1", faces=[HOLDS])).saved


def test_ask_first_asks_once_a_round_and_then_follows_the_orders():
    table = attacked(pair(rescue="ask_first"))
    for _ in range(2):
        table.advance(SECOND, FAILS)
        assert table.waiting == ("rescue", "c1")
        events = table.give("decline", who="c1", faces=[SECOND, FAILS, HOLDS])
        assert (only("hit_landed", events).who, only("rescue_declared", events).auto) == ("c2", True)


@pytest.mark.parametrize("by", ["timeout", "m1"])
@pytest.mark.parametrize(
    ("orders", "rescues"), [({}, True), ({"rescue_min_guard": 1}, False), ({"rescue": "ask"}, False)]
)
def test_a_passed_deadline_follows_the_orders_and_so_does_the_moderators_pass(by, orders, rescues):
    table = pair(**{"rescue": "ask_first", **orders})
    table.give("add_member", name="Pat", characters=["c1"])
    table.meet_one_chance().advance(SECOND, FAILS)
    table.now += 60
    events = table.give("timeout" if by == "timeout" else "pass", by=by)
    assert stepped_in(events) == [("c1", "c2")] * rescues
    assert bool(every("rescue_left_to_orders", events)) == rescues
    assert ("timed_out" if by == "timeout" else "steered", "c1") in flags(table)


@pytest.mark.parametrize(("rescue", "once_bitten", "rescues"), [("auto", "never", False), ("never", "always", True)])
def test_a_bite_changes_the_orders_at_once_and_a_cure_or_a_rewind_changes_them_back(rescue, once_bitten, rescues):
    table = attacked(pair(rescue=rescue, rescue_bitten=once_bitten, bite_die=1))
    start = table.shown()["size"]
    events = table.advance(1, FAILS, SECOND, FAILS, *[HOLDS] * rescues)
    assert every("bitten", events)[0].who == "c1"
    assert bool(stepped_in(events)) == rescues
    table.rule("c1", cure=True)
    assert bool(stepped_in(table.advance(SECOND, FAILS))) != rescues
    table.give("rewind", to=start, reason="Once more.")
    assert bool(stepped_in(table.advance(SECOND, FAILS))) != rescues
    flags(table)


@pytest.mark.parametrize(("known", "rescues"), [("openly", True), ("in secret", False), ("revealed", True)])
def test_a_bite_from_before_the_fight_counts_if_everyone_knows_of_it_and_a_lone_proof_agrees(known, rescues):
    table = pair(rescue_bitten="always")
    table.give("give_orders", character="c1", rescue="never")
    table.give("ruling" if known == "openly" else "secret_ruling", character="c1", infection_hours=9, reason="A nip.")
    if known == "revealed":
        table.give("reveal", character="c1")
    table.meet_one_chance()
    table.give("reveal", character="c1")
    assert bool(stepped_in(table.advance(SECOND, FAILS))) == rescues
    flags(table)
    flags(table, None)


@pytest.mark.parametrize(
    ("stamina", "bite_die", "faces", "cause"),
    [(20, 2, [FAILS, 1], "bite"), (2, 0, [FAILS], "death"), (20, 2, [FAILS, 2], None), (20, 2, [HOLDS], None)],
)
def test_a_bite_or_a_death_stops_the_next_round(stamina, bite_die, faces, cause):
    table = Table(someone(max_stamina=stamina), someone(), bite_die=bite_die, runs_by_itself=True).meet_one_chance()
    assert table.waiting == ("advance",)
    events = table.advance(1, *faces)
    assert [event.cause for event in every("run_stopped", events)] == [cause] * bool(cause)
    assert (table.waiting, table.shown()["round"]) == ((("advance",), 1) if cause else (("faces",), 2))
    if cause:
        assert every("ran_on", table.advance(*[SECOND] * (cause == "bite"), HOLDS))


def test_the_moderator_can_hold_the_next_round_to_reinforce():
    table = Table(someone(rescue="ask"), someone(), bite_die=0, runs_by_itself=True).meet_one_chance()
    table.advance(SECOND, FAILS)
    table.give("hold")
    with not_now():
        table.give("hold")
    assert only("run_stopped", table.give("decline", who="c1")).cause == "moderator"
    table.give("reinforce", zombies=[{"count": 1}], reason="Another.")
    with not_now():
        Table(someone()).meet(1).give("hold")


def test_a_fight_that_nobody_can_win_stops_at_the_limit():
    table = Table(someone(armour=99), dice="sealed", bite_die=0, runs_by_itself=True).meet_one_chance()
    for rounds in (MAX_IN_A_ROW + 1, 2 * MAX_IN_A_ROW + 2):
        assert only("run_stopped", table.advance()).cause == "limit"
        assert table.shown()["round"] == rounds


def test_a_round_too_long_for_one_command_does_not_run_on(monkeypatch):
    monkeypatch.setattr("tracker.rules.campaign.fight_play.MAX_EVENTS_A_COMMAND", 12)
    table = Table(someone(armour=99), dice="sealed", bite_die=0, runs_by_itself=True).meet_one_chance()
    assert len(table.advance()) < 24
    assert table.waiting == ("advance",)


def test_orders_by_the_moderator_are_flagged_and_the_players_own_are_not():
    table = Table(someone(), someone())
    for who in table.ids:
        table.give("add_member", name=who, characters=[who])
    table.give("give_orders", by="m2", character="c1", rescue="auto", rescue_whom=["c1"])
    table.give("give_orders", character="c2", rescue_bitten="always")
    assert flags(table.meet(1)) == {("played_by_another", "c2")}


def test_an_npc_who_rescues_only_some_is_a_flag_for_the_others():
    table = Table(someone(npc=True), someone(), someone(), someone())
    for who in table.ids[1:]:
        table.give("add_member", name=who, characters=[who])
    table.give("give_orders", character="c1", rescue="auto", rescue_whom=["c2"])
    assert flags(table.meet(1, party=["c1", "c2", "c3"])) == {("steered", "c3")}


def test_bad_orders_are_refused():
    table = Table(someone())
    with malformed("rescue_whom"):
        table.give("give_orders", character="c1", rescue_whom=["c9"])
    old = Game("horde", version=1)
    old.add(**someone())
    for orders in ({"rescue": "ask_first"}, {"rescue_whom": []}, {"rescue_per_round": 1}, {"rescue_bitten": "never"}):
        with pytest.raises(NeedsUpgrade):
            old.give("give_orders", character="c1", **orders)
    with pytest.raises(NeedsUpgrade):
        old.give("configure", settings={"runs_by_itself": True})
