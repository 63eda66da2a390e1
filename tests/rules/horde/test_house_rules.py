"""The house numbers, giants, gear and remedies, with the manual's examples. Then all of them at random."""

from io import BytesIO

import pytest

from projections.telling.replay import replay
from tests.rules.horde.table import ANA, BEN, CEM, DIA, Table, every, malformed, not_now, only, someone
from tests.rules.horde.test_any_play import Restarting
from tests.support.horde_player import HordePlayer
from tracker.audit import audit
from tracker.forecast.odds import forecast
from tracker.forecast.situations import proposed
from tracker.keys import check_ed25519
from tracker.language.catalogue import LANGUAGES

LIBRARY = (
    {"name": "Axe", "attack": 3},
    {"name": "Shotgun", "attack": 2, "targets": 3, "ammunition": "Shells"},
    {"name": "Œuf piégé", "attack": 9, "targets": 5, "ammunition": "Œuf piégé"},
    {"name": "Vest", "armour": 2},
    {"name": "Helmet", "armour": 1},
    {"name": "Serum", "cures": True},
    {"name": "Antibiotics", "buys_hours": 12},
)
GIANT = [{"count": 1, "stamina": 40, "name": "Giant"}]


def stocked(*sheets, **settings):
    table = Table(**settings)
    for entry in LIBRARY:
        table.give("define_item", **entry)
    table.ids = [table.add(**sheet) for sheet in sheets]
    return table


def proved(table, fight=1):
    return audit(BytesIO(table.file(fight)), check_signature=check_ed25519).checks["rules"] == "proved"


def sums(table, kind):
    return [(step.text, step.sum) for step in replay(BytesIO(table.file(1)), "en") if step.kind == kind]


def test_a_tie_in_speed_rolls_the_die_of_the_setting():
    table = Table(someone(), someone(), tie_die=6).duel()
    assert only("order_decided", table.advance(6)).first == "opponents"
    assert only("order_decided", Table(someone(), someone(), tie_die=1).duel().advance()).first == "party"


def test_a_standoff_brings_as_many_chances_as_the_setting_says():
    table = Table(someone(defence=9), standoff_chances=2).meet_one_chance()
    table.advance()
    assert len(every("defence_rolled", table.advance(1, 1))) == 2


@pytest.mark.parametrize(("wear", "left"), [(0, 7), (3, 4), (9, 0)])
def test_a_rescue_wears_by_the_setting(wear, left):
    table = Table(ANA, BEN, CEM, DIA, rescue_wear=wear).meet(15)
    table.advance(3, 7, 4, 4)
    table.give("rescue", who="c3", faces=[1])
    assert table.sheet("c3")["defence"] == left


def test_a_night_lasts_and_heals_by_the_settings():
    table = Table(someone(max_stamina=21, stamina=1), night_hours=6, rest_heals=50)
    with malformed("hours"):
        table.give("rest", hours=5)
    assert only("stamina_changed", table.give("rest", hours=6)).after == 12


def test_a_giant_outlasts_a_round_and_keeps_its_wound():
    table = Table(ANA, BEN, CEM, DIA, stamina_counts=True).meet(GIANT)
    table.advance()
    assert (table.shown()["zombies"], table.shown()["wound"], table.shown()["warnings"]) == (1, 28, [])
    assert not table.shown()["standoff"]
    assert sums(table, "zombies_killed")[0][0].endswith("1 is left. The next one has 12 of 40 stamina.")
    assert only("zombies_killed", table.advance()).clause == "H2"


def test_what_is_left_of_a_strike_goes_to_the_next_group():
    table = Table(someone(speed=9, attack=25, defence=30), stamina_counts=True).meet([{"count": 2}, *GIANT])
    killed = only("zombies_killed", table.advance())
    assert (killed.killed, killed.wound) == (2, 20)


@pytest.mark.parametrize("attack", [0, 1, 4, 5, 25, 60])
def test_standard_zombies_die_alike_whether_stamina_counts_or_not(attack):
    def struck(counts):
        table = Table(someone(speed=99, attack=attack, defence=99), stamina_counts=counts).meet(15)
        killed = only("zombies_killed", table.advance())
        return killed.killed, killed.wound

    assert struck(True) == struck(False)


def test_the_best_weapon_is_used_while_its_ammunition_lasts():
    table = stocked({**ANA, "speed": 99, "defence": 99, "items": {"axe": 1, "Shotgun": 1, "Shells": 1}}).meet(20)
    assert table.shown()["totals"]["party"]["attack"] == 27
    assert [only("zombies_killed", table.advance()).strike for _ in range(2)] == [27, 10]
    assert table.sheet("c1")["items"] == {"Axe": 1, "Shotgun": 1}
    assert [sum for _, sum in sums(table, "weapon_used")] == [
        "attack 7 + 2 = 9; 9 × 3 enemies = 27; Shells 1 → 0",
        "attack 7 + 3 = 10",
    ]
    assert proved(table)


def test_a_weapon_reaches_no_more_enemies_than_there_are():
    table = stocked({**ANA, "items": {"Axe": 1, "Shotgun": 1, "Shells": 1}}, stamina_counts=True).meet(GIANT)
    assert only("weapon_used", table.advance()).item == "Axe"


def test_an_order_saves_ammunition_and_a_rewind_brings_it_back():
    table = stocked({**ANA, "speed": 99, "defence": 99, "items": {"Œuf piégé": 1}}).meet(24)
    start = table.shown()["size"]
    assert only("zombies_killed", table.advance()).strike == 80
    assert table.sheet("c1")["items"] == {}
    table.give("rewind", to=start, reason="Too soon.")
    table.give("give_orders", character="c1", saves_ammunition=True)
    assert only("zombies_killed", table.advance()).strike == 7
    assert table.sheet("c1")["items"] == {"Œuf piégé": 1}
    assert proved(table)


def test_against_humans_more_targets_give_more_chances_and_a_hit_costs_one_blow():
    foe = someone(defence=3, npc=True)
    table = stocked({**ANA, "items": {"Shotgun": 1, "Shells": 1}}, foe, foe, foe).duel()
    events = table.advance(1, 9)
    counted = only("margin_counted", events)
    assert (counted.attack, counted.margin, counted.blows, counted.chances) == (27, 18, 9, 2)
    assert only("hit_landed", events).attack == 9


def test_each_kind_of_armour_counts_once_and_does_not_wear():
    table = stocked(someone(defence=1, items={"Vest": 2, "Helmet": 1})).meet_one_chance(attack=8)
    rolled = only("defence_rolled", table.advance(3))
    assert (rolled.guard, rolled.fended, table.shown()["combatants"][0]["guard"]) == (4, True, 3)


def test_a_fight_keeps_its_entries_and_takes_up_those_of_a_ruling():
    table = stocked(someone(speed=99, defence=99, items={"Axe": 1})).meet(20)
    table.give("define_item", name="AXE", attack=50)
    table.rule("c1", set={"items": {"Axe": 1, "Vest": 1}})
    assert only("zombies_killed", table.advance()).strike == 3
    assert table.shown()["combatants"][0]["guard"] == 101
    assert proved(table) and proved(table, None)


def test_an_entry_that_cannot_work_is_refused():
    with malformed("ammunition"):
        Table().give("define_item", name="Vest", armour=2, ammunition="Plates")
    with malformed("buys_hours"):
        Table().give("define_item", name="Serum", cures=True, buys_hours=3)


def test_remedies_buy_time_and_cure():
    table = stocked({**BEN, "items": {"Serum": 1, "Antibiotics": 1, "Axe": 1}}, {**ANA, "infection_hours": 30})
    table.give("use_item", character="c1", item="antibiotics", target="c2")
    assert table.infections()[0]["minutes_left"] == 42 * 60
    table.give("use_item", character="c1", item="Serum", target="c2")
    assert (table.infections(), table.sheet("c1")["items"]) == ([], {"Axe": 1})
    for item in ("Serum", "Axe"):
        with not_now("item"):
            table.give("use_item", character="c1", item=item)
    assert proved(table, None)


def test_who_is_down_treats_only_themselves():
    table = stocked(someone(stamina=0, items={"Serum": 1}), ANA)
    with not_now("target"):
        table.give("use_item", character="c1", item="Serum", target="c2")
    assert only("infection_treated", table.give("use_item", character="c1", item="Serum"))


@pytest.mark.parametrize("item", ["Serum", "Antibiotics"])
def test_a_remedy_shows_no_secret_bite(item):
    def seen(**secret):
        table = stocked({**ANA, "items": {item: 1}}, dice="sealed")
        table.give("secret_ruling", character="c1", reason="A scratch.", **secret)
        return table.give("use_item", character="c1", item=item), table.sheet("c1", None), table.infections(None)

    assert seen(infection_hours=5) == seen(cure=True)


def test_the_forecast_follows_gear_giants_and_judged_fights():
    def odds(zombies, items=None, **settings):
        table = stocked(*({**one, "items": items or {}} for one in (ANA, BEN, CEM, DIA)), **settings)
        start = table.book.codec.load(table.book.commands["start_fight"], {"party": table.ids, "zombies": zombies})
        return forecast(proposed(table.book, table.state, start), 30).as_json()

    horde = [{"count": 18}]
    assert odds([{"count": 26}])["won"] < odds([{"count": 26}], {"Shotgun": 1, "Shells": 9})["won"]
    assert (odds(GIANT)["rounds"], odds(GIANT, stamina_counts=True)["rounds"]) == (1, 2)
    plain = odds(horde, bite_die=2)
    assert any(one["bitten"] != one["dead"] for one in plain["characters"])
    assert odds(horde, bite_die=2, rescue_by="moderator", bite_hours_by="moderator") == plain


class HousePlayer(HordePlayer):
    def settings(self):
        choice = self.random.choice
        return super().settings() | {
            "rescue_by": choice(("die", "moderator")),
            "bite_hours_by": choice(("formula", "moderator")),
            "stamina_counts": choice((True, False)),
            "tie_die": choice((1, 2, 6)),
            "standoff_chances": choice((1, 3)),
            "rescue_wear": choice((0, 1, 3)),
            "rest_heals": choice((0, 25, 100)),
            "night_hours": choice((1, 8)),
        }

    def things(self):
        names = ["Shells", *(entry["name"] for entry in LIBRARY)]
        return {name: self.random.randint(1, 3) for name in self.random.sample(names, self.random.randint(0, 4))}

    def sheet(self):
        return super().sheet() | {"items": self.things()}

    def zombies(self, most):
        return [*super().zombies(3 * most), *GIANT[: self.random.randint(0, 1)]]

    def _meddlings(self, fight, sheets):
        choice, between = self.random.choice, self.random.randint
        who = choice([one["id"] for one in fight["combatants"] if one["status"] != "dead"])
        entry = {"name": choice(LIBRARY)["name"], "attack": between(1, 5), "targets": between(1, 3)}
        found = [
            ("define_item", entry | {"armour": between(0, 2), "ammunition": choice((None, "Shells"))}),
            ("ruling", {"character": who, "reason": "A find.", "set": {"items": self.things()}}),
            ("give_orders", {"character": who, "saves_ammunition": choice((True, False))}),
        ]
        if fight["waiting"]["for"] == "bite_hours":
            found.append(("bite_hours", {"who": fight["waiting"]["target"], "hours": between(1, 99)}))
        return [*super()._meddlings(fight, sheets), *found]

    def play_fight(self, game):
        """Every fight must be over within a bounded number of commands."""
        for _ in range(3_000):
            if (fight := game.shown())["status"] != "open":
                break
            name, args = self.command(fight, game.sheets())
            game.give(name, **args)
        assert fight["status"] != "open"
        entries = game.state.library
        for sheet in game.sheets():
            for name in sheet["items"] if sheet["status"] == "able" else ():
                if (entry := entries.entry(name)) and entry.treats:
                    game.give("use_item", character=sheet["id"], item=name)


class Stocked(Restarting):
    def __init__(self, *args, **campaign):
        super().__init__(*args, **campaign)
        for entry in LIBRARY:
            self.give("define_item", **entry)


@pytest.mark.parametrize("seed", range(12))
def test_under_any_house_rules_every_fight_ends_verifies_and_is_told(seed):
    secret = {"secret_bites": True, "bite_die": 2} if seed % 3 == 2 else {}
    dice = "sealed" if seed % 3 else "table"
    game = HousePlayer(seed).campaign(fights=2, dice=dice, settings=secret, game_class=Stocked)
    assert game.folded() == game.state
    for fight in (None, 1, 2):
        verdict = audit(BytesIO(game.file(fight)), check_signature=check_ed25519)
        assert verdict.checks["rules"] == "proved", verdict.problems
    steps = replay(BytesIO(game.file()), sorted(LANGUAGES)[seed // 3 % 3])
    assert not [step for step in steps if "{" in f"{step.text} {step.sum}"]
