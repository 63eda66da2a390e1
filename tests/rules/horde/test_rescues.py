"""H12, and who rescues."""

import pytest

from tests.rules.horde.table import ANA, BEN, CEM, DIA, Table, every, malformed, not_now, only, refused, someone
from tracker.rules.refusal import NotYours

ASK = someone(rescue="ask")


def c1_fails(*allies, **settings):
    """A zombie's one chance, on c1, who fails to fend it off."""
    table = Table(someone(), *allies, **settings)
    guard = sum(ally["defence"] for ally in allies if ally.get("stamina", 1) > 0)
    table.meet_one_chance(guard + 4).advance(1, 10)
    return table


def test_a_failed_rescuer_takes_the_bite():
    table = Table(ANA, BEN, CEM, DIA).meet(15)
    table.advance(3, 7, 4, 4)
    table.give("rescue", who="c3", faces=[9])
    attempt = only("rescue_attempted", table.give("rescue", who="c1", faces=[5]))
    assert (attempt.who, attempt.target, attempt.saved) == ("c1", "c3", False)
    bite = only("bitten", table.give("decline", who="c2"))
    assert (bite.who, bite.hours) == ("c1", 30)
    assert [sheet["stamina"] for sheet in table.sheets()] == [12, 24, 20, 12]


def test_after_a_good_rescue_nobody_is_hit_but_the_rescuer_is_worn():
    table = c1_fails({**ASK, "defence": 5})
    assert not every("stamina_changed", table.give("rescue", who="c2", faces=[4]))
    assert (table.sheet("c2")["defence"], table.waiting) == (4, ("advance",))


def test_players_are_asked_and_npcs_never_rescue_unless_told():
    table = Table(ANA, {**BEN, "npc": True}, {**CEM, "npc": True, "rescue": "auto"})
    assert [sheet["rescue"] for sheet in table.sheets()] == ["ask", "never", "auto"]


def test_the_highest_guard_on_auto_tries_at_once_and_the_roster_breaks_a_tie():
    table = c1_fails(ASK, *(someone(rescue="auto", defence=defence) for defence in (2, 3, 3)))
    attempts = every("rescue_attempted", table.give("faces", faces=[10, 10, 10]))
    assert [attempt.who for attempt in attempts] == ["c4", "c5", "c3"]
    assert table.waiting == ("rescue", "c2")


@pytest.mark.parametrize(("least", "waiting"), [(3, ("faces", "c2")), (4, ("advance",))])
def test_auto_holds_only_from_the_least_guard_on_and_is_not_asked_below_it(least, waiting):
    assert c1_fails(someone(rescue="auto", defence=3, rescue_min_guard=least)).waiting == waiting


def test_anyone_eligible_may_rescue_whatever_their_order_and_even_after_declining():
    table = c1_fails(ASK, ASK, someone())
    table.give("decline", who="c2")
    assert table.waiting == ("rescue", "c3")
    table.give("rescue", who="c4", faces=[10])
    assert table.waiting == ("rescue", "c2", "c3")  # A decline holds for one window.
    table.give("decline", who="c2")
    assert only("rescue_attempted", table.give("rescue", who="c2", faces=[1])).saved


def test_only_those_who_are_waited_for_can_decline():
    table = c1_fails(ASK, ASK, someone())
    table.give("decline", who="c2")
    for who in ("c1", "c2", "c4"):
        with not_now("who"):
            table.give("decline", who=who)


def test_the_fallen_former_targets_and_bystanders_cannot_rescue():
    table = c1_fails(ASK, ASK, someone(stamina=0, rescue="ask"))
    table.add(**ANA)
    table.give("rescue", who="c2", faces=[10])
    for who in ("c1", "c2", "c4", "c5"):
        with not_now("who"):
            table.give("rescue", who=who)
    with malformed("who"):
        table.give("rescue", who="c99")


def test_nobody_rescues_an_enemy():
    table = Table(someone(attack=1, speed=1), ASK, ASK).duel()
    table.advance(1, 10)
    assert table.waiting == ("rescue", "c3")
    with not_now("who"):
        table.give("rescue", who="c1")


def test_the_moderator_passes_for_all_and_cannot_advance_instead():
    table = c1_fails(ASK, ASK)
    with not_now():
        table.advance()
    assert only("stamina_changed", table.give("pass")).who == "c1"
    for name, args in (("pass", {}), ("rescue", {"who": "c2"}), ("decline", {"who": "c2"})):
        with not_now():
            table.give(name, **args)


def test_a_player_answers_only_for_their_own_character():
    table = c1_fails(ASK, ASK)
    table.give("add_member", name="Kim", role="player", characters=["c2"])
    for name, args in (("decline", {"who": "c3"}), ("pass", {})):
        with refused(NotYours):
            table.give(name, by="m2", **args)
    table.give("decline", by="m2", who="c2")
    assert table.waiting == ("rescue", "c3")


def test_new_orders_hold_from_the_next_window_on():
    table = c1_fails(ASK, ASK)
    table.give("give_orders", character="c3", rescue="auto")
    assert table.waiting == ("rescue", "c2", "c3")
    assert only("rescue_declared", table.give("rescue", who="c2", faces=[10])[1:]).auto


def test_each_window_has_one_deadline_and_then_the_hit_lands():
    table = c1_fails(ASK, ASK, ASK, wait_seconds=60)
    table.now += 30
    table.give("decline", who="c2")
    assert table.shown()["waiting"]["due"] == table.now + 30
    table.give("rescue", who="c3", faces=[10])
    assert table.shown()["waiting"]["due"] == table.now + 60
    table.now += 60
    assert only("stamina_changed", table.give("timeout", by="timeout")).who == "c3"
    assert table.shown()["waiting"]["due"] is None


def test_a_rescuer_is_shown_their_exact_odds():
    moves = c1_fails({**ASK, "defence": 7}, ASK, someone(defence=20), someone(stamina=0)).shown()["moves"]
    saved = {move["who"]: move["odds"].get("saved", {}).get("faces") for move in moves if move["action"] == "rescue"}
    assert saved == {"c2": 6, "c3": 1, "c4": 10, "c5": None}


def test_a_ruling_that_fells_the_last_one_asked_lets_the_hit_land():
    assert only("hit_landed", c1_fails(ASK).rule("c2", set={"stamina": 0})).who == "c1"


def test_a_ruling_that_kills_the_target_drops_the_chance():
    table = c1_fails(ASK)
    events = table.rule("c1", fate="dead")
    assert only("chance_dropped", events).target == "c1"
    assert (table.sheet("c1")["stamina"], table.waiting) == (20, ("advance",))


def test_someone_raised_during_a_window_may_rescue_but_is_not_waited_for():
    table = c1_fails(ASK, someone(stamina=0, rescue="ask"))
    table.rule("c3", set={"stamina": 5})
    assert table.waiting == ("rescue", "c2")
    assert only("rescue_attempted", table.give("rescue", who="c3", faces=[1])).saved


def test_a_ruling_that_fells_the_attackers_ends_the_fight_before_the_hit():
    table = Table(someone(attack=1, speed=1), ASK, ASK).duel()
    table.advance(1, 10)
    assert not every("hit_landed", table.rule("c1", set={"stamina": 0}))
    assert table.shown()["status"] == "lost"


def test_a_rescuers_die_is_the_same_whoever_tried_or_declined_before():
    table = Table(*[ASK] * 4, dice="sealed", die=100).meet_one_chance()
    table.advance()
    size, (_, first, second, _) = table.shown()["size"], table.waiting
    face = only("rescue_attempted", table.give("rescue", who=first)).face
    table.give("rewind", to=size, reason="A slip of the finger.")
    table.give("decline", who=first)
    table.give("rescue", who=second)
    assert only("rescue_attempted", table.give("rescue", who=first)).face == face
