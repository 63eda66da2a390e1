"""D1 to D4, and D17 to D20."""

import pytest

from projections.models.views import show_sheet
from tests.rules.d20.table import MISS, Table, armed, foe
from tracker.rules.d20.bestiary import MAX_ENEMIES
from tracker.rules.events import evolve
from tracker.rules.refusal import NotYours

GUN = armed("pistol", ammo=9)


@pytest.mark.parametrize(
    ("kind", "first", "starts"),
    [
        ("shambler", None, "party"),
        ("runner", None, "enemies"),
        ("runner", "party", "party"),
        ("shambler", "enemies", "enemies"),
    ],
)
def test_who_starts_depends_on_the_enemies_unless_it_is_an_ambush(kind, first, starts):
    assert Table().start({}, foe(), foe(kind), first=first).when == (1, starts)


def test_a_round_is_one_turn_of_each_side():
    table = Table().start({}, foe("runner"))
    table.advance(MISS)
    assert table.when == (1, "party")
    table.do("protect", "c1")
    assert table.when == (2, "enemies")


def test_the_party_acts_in_any_order_once_each():
    table = Table().start([{}, {"life": 0}, {}])
    assert table.waits == ("action", ["c1", "c3"])
    table.do("protect", "c3")
    assert "no action left" in table.refusal("protect", who="c3").message
    assert "is down" in table.refusal("protect", who="c2").message
    assert "party's turn" in table.refusal("approach", who="e1").message
    assert table.waits == ("action", ["c1"])


def test_either_side_can_close_the_distance_but_not_a_crippled_enemy():
    table = Table().start({}, foe(distance=2), foe("crawler", distance=1))
    table.do("approach", "c1", target="e1")
    table.do("approach", "e1")
    assert table["e1"]["distance"] == 0
    assert "crippled" in table.refusal("approach", who="e2").message
    assert table.advance()["enemy_waited"].cause == "crippled"
    assert "already" in table.refusal("approach", who="c1", target="e1").message


@pytest.mark.parametrize(
    ("action", "args"), [("protect", {}), ("flee", {}), ("use", {"item": "food"}), ("improvise", {"text": "Moans."})]
)
def test_only_an_intelligent_enemy_has_all_five_actions(action, args):
    table = Table().start({}, foe(items={"food": 1}), foe("raider", items={"food": 1}), first="enemies")
    assert "not intelligent" in table.refusal(action, who="e1", **args).message
    table.give(action, who="e2", **args)
    assert table.discretion == "enemy_move"


def test_a_player_cannot_move_an_enemy_and_a_chosen_target_shows():
    table = Table().start({}, first="enemies")
    table.give("add_member", name="Pia", role="player", characters=["c1"])
    with pytest.raises(NotYours):
        table.give("attack", by="m2", who="e1", target="c1", weapon="teeth")
    table.attack("e1", "c1", "teeth", MISS)
    assert table.discretion == "chosen_target"


def test_advance_finishes_one_turn_alone_and_shows_when_it_skips_a_player():
    table = Table().start([{}, {"npc": True}])
    assert table.advance()["turn_advanced"].skipped == ("c1", "c2")
    assert (table.when, table.discretion) == ((1, "enemies"), "turn_skipped")
    table.advance(1, MISS)
    table.do("protect", "c1")
    table.advance()
    assert table.discretion is None


def test_a_soldier_shoots_until_empty_then_closes_in_with_the_knife():
    weapons = [{"name": "knife"}, {"name": "crossbow"}, {"name": "pistol", "ammo": 1}]
    table = Table().start({}, foe("soldier", weapons=weapons, distance=1))
    assert table.advance(MISS)["attack_declared"].weapon == "pistol"
    table.advance()
    assert table.advance()["approached"].after == 0
    table.advance()
    assert table.advance(MISS)["attack_declared"].weapon == "knife"


def test_reach_narrows_the_targets_and_then_makes_enemies_wait():
    table = Table(reach=1).start([{}, {}], foe(count=3), first="enemies")
    events = table.give("advance", faces=[1, MISS, MISS])
    declared = [event for event in events if event.kind == "attack_declared"]
    assert [(one.target, one.candidates) for one in declared] == [("c1", ("c1", "c2")), ("c2", ("c2",))]
    assert [one.targeting(None) for one in declared] == [("c1", ("c1", "c2")), None]
    assert [event.who for event in events if event.kind == "enemy_waited"] == ["e3"]


def test_chosen_attacks_count_toward_reach_but_are_not_limited_by_it():
    table = Table(reach=1).start({}, foe(count=3), foe("soldier"))
    table.attack("e1", "c1", "teeth", MISS)
    table.attack("e2", "c1", "teeth", MISS)
    events = table.advance(MISS)
    assert (events["enemy_waited"].who, events["attack_declared"].who) == ("e3", "e4")


def test_reach_0_is_no_limit():
    Table(reach=0).start({}, foe(count=5), first="enemies").advance(*[MISS] * 5)


def test_the_enemies_turn_goes_on_after_a_reaction():
    table = Table().start({"reaction": "ask"}, foe(count=2), first="enemies")
    table.advance(5)
    assert table.waits == ("reaction", ["c1"])
    assert "to react" in table.refusal("advance").message
    table.do("react", "c1", 1, MISS, reaction="dodge")
    assert table.when == (1, "party")


def test_a_lure_draws_every_zombie_past_reach_for_one_turn_but_fools_no_raider():
    table = Table().start([{}, GUN], foe(count=3), foe("raider"))
    table.attack("c2", "e1", "pistol", MISS, lure=True)
    table.advance()
    events = table.give("advance", faces=[MISS] * 4)
    assert [event.target for event in events if event.kind == "attack_declared"] == ["c2", "c2", "c2", "c1"]
    assert table.shown()["lure"] is None


def test_the_latest_lure_holds_and_only_while_its_shooter_is_able():
    table = Table(bite_die=0).start([GUN, {**GUN, "life": 1, "reaction": "take"}, {}], foe(count=2))
    table.attack("c1", "e1", "pistol", MISS, lure=True)
    table.attack("c2", "e1", "pistol", MISS, lure=True)
    table.advance()
    assert table.advance(5, 5, 2, MISS)["attack_declared"].candidates == ("c1", "c3")


@pytest.mark.parametrize(("faces", "enemies"), [((3,), 1), ((2, 4), 5)])
def test_noise_draws_shamblers_at_or_under_the_number_of_shots(faces, enemies):
    table = Table().start([GUN, GUN, armed("crossbow", ammo=1)], noise=True)
    table.attack("c1", "e1", "pistol", MISS)
    table.attack("c2", "e1", "pistol", MISS)
    table.attack("c3", "e1", "crossbow", MISS, *faces)
    assert table.waits == ("action", [f"e{n}" for n in range(1, enemies + 1)])
    assert table[f"e{enemies}"]["distance"] == (2 if enemies > 1 else 0)


def test_the_shot_that_wins_the_fight_draws_nobody():
    table = Table().start(GUN, noise=True)
    table.attack("c1", "e1", "pistol", 5, 10)
    assert table.status == "won"


def test_neither_noise_nor_the_moderator_can_pass_the_limit_on_enemies():
    table = Table().start(GUN, foe(count=MAX_ENEMIES - 1), noise=True)
    table.attack("c1", "e1", "pistol", MISS, 1, 4)
    assert len(table.shown()["combatants"]) == MAX_ENEMIES + 1
    assert table.refusal("reinforce", enemies=[foe()], reason="More.").field == "enemies"


def test_a_turn_too_long_for_one_command_waits_for_another_advance(monkeypatch):
    monkeypatch.setattr("tracker.rules.campaign.fight_play.MAX_EVENTS_A_COMMAND", 4)
    table = Table(reach=0).start({}, foe(count=2), first="enemies")
    assert "advance_paused" in table.advance(MISS)
    assert table.waits == ("action", ["e2"])
    table.advance(MISS)
    assert table.when == (1, "party")


@pytest.mark.parametrize(("test", "face", "passed"), [(10, 10, True), (10, 11, False), (20, 20, True), (0, 1, False)])
def test_in_version_1_an_improvisation_is_paid_down_to_0_and_no_face_is_special(test, face, passed):
    table = Table(version=1).start({"endurance": 2})
    tested = table.do("improvise", "c1", face, text="Topples a shelf.", cost=3, test=test)["improvisation_tested"]
    assert (tested.passed, table["c1"]["endurance"]) == (passed, 0)
    assert tested.trial() == ("c1", test, 20, passed)


def test_the_moderator_rules_on_what_the_shelf_did():
    table = Table().start({}, foe(count=3))
    table.do("enemy_ruling", enemy="e1", reason="Pinned.", set={"life": 4, "crippled": True}, stun=True)
    assert table.discretion == "enemy_ruling"
    table.do("enemy_ruling", enemy="e2", reason="Falls off the roof.", drive_off=True)
    table.advance()
    assert (table["e1"]["life"], table["e1"]["crippled"], table.waits) == (4, True, ("action", ["e3"]))
    assert table.rule("e1", life=0)["life_changed"].cause == "ruling"
    table.rule("e3", life=0)
    assert table.status == "won"


def test_a_hidden_character_rejoins_in_a_later_turn_and_is_not_waited_for():
    table = Table().start([{}, {}])
    table.do("flee", "c1", 1, then="hide")
    assert "turn in which they hid" in table.refusal("rejoin", who="c1").message
    table.advance()
    assert "enemies' turn" in table.refusal("rejoin", who="c1").message
    table.advance(MISS)
    assert table.waits == ("action", ["c2"])
    table.do("rejoin", "c1")
    assert (table["c1"]["status"], table.waits) == ("able", ("action", ["c2"]))


@pytest.mark.parametrize(("version", "then", "status"), [(2, "hide", "hidden"), (1, "leave", "fled")])
def test_a_runners_own_sheet_says_where_they_are_until_the_fight_ends(version, then, status):
    table = Table(version=version).start([{}, {}])
    table.do("flee", "c1", 1, then=then)
    assert table.sheet("c1")["status"] == status
    table.do("end", reason="Night falls.")
    assert table.sheet("c1")["status"] == "able"


def test_a_sheet_can_be_shown_after_every_event_of_its_owners_arrival():
    table, seen = Table().start({}), set()
    state = table.book.blank()
    for record in table.records:
        evolve(state, record)
        seen |= {show_sheet(table.book, state, who, secrets=True)["status"] for who in state.characters}
    assert seen == {"able"}


def test_someone_stunned_on_the_way_into_hiding_may_rejoin_and_is_still_stunned():
    table = Table().start([{"reaction": "take"}, {}], foe("raider"))
    table.do("flee", "c1", 11, 1, 1, then="hide")
    table.advance()
    table.advance(MISS)
    table.do("rejoin", "c1")
    assert (table["c1"]["status"], table["c1"]["stunned"]) == ("able", True)


@pytest.mark.parametrize(
    ("first", "who", "target", "field"), [("party", "c1", "e1", "target"), ("enemies", "e1", "c1", "who")]
)
def test_a_blow_across_a_distance_is_refused_in_the_name_of_the_enemy_who_stands_off(first, who, target, field):
    refusal = Table().start({}, foe(distance=2), first=first).refusal("attack", who=who, target=target, weapon="fists")
    assert (refusal.field, "e1 is at distance 2" in refusal.message) == (field, True)


@pytest.mark.parametrize(("then", "outcome"), [("hide", "escaped"), ("leave", "escaped"), (None, "lost")])
def test_the_fight_ends_when_nobody_in_the_party_is_able(then, outcome):
    table = Table().start([{}, {}])
    table.do("flee", "c1", 1, then=then) if then else table.rule("c1", life=0)
    table.rule("c2", life=0)
    assert table.status == outcome
    assert [sheet["status"] for sheet in table.sheets()] == ["able" if then else "down", "down"]


def test_newcomers_act_from_the_next_turn_of_their_side_to_begin():
    table = Table().start({})
    table.do("reinforce", party=[table.add("Late")], enemies=[foe()], reason="They meet.")
    assert table.waits == ("action", ["c1"])
    table.advance()
    table.do("reinforce", enemies=[foe()], reason="One more.")
    assert table.waits == ("action", ["e1", "e2"])
    table.advance(1, MISS, 2, MISS)
    assert table.waits == ("action", ["c1", "c2"])


def test_a_ruling_that_is_taken_back_costs_no_action_and_gives_no_second():
    table = Table().start([{}, {}, {}])
    table.do("protect", "c1")
    for life in (0, 50):
        table.rule("c1", life=life)
        table.rule("c2", life=life)
    assert table.waits == ("action", ["c2", "c3"])


def test_a_deadline_dodges_or_does_nothing_but_never_hurries_the_moderator():
    table = Table("sealed", wait_seconds=60).start({"reaction": "ask"}, foe(combat=100, count=2))
    table.now += 60
    assert table.do("timeout", by="timeout")["turn_advanced"].skipped == ("c1",)
    assert table.shown()["waiting"]["due"] is None
    table.advance()
    assert table.shown()["waiting"]["due"] == table.now + 60
    table.now += 60
    assert table.do("timeout", by="timeout")["reaction_chosen"].reaction == "dodge"
