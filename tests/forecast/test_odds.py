from collections import Counter

import pytest

from tests.rules.horde.table import ANA, BEN, CEM, DIA, Table, malformed, not_now, someone
from tests.support.d20_player import D20Player
from tests.support.game import Game
from tests.support.horde_player import HordePlayer
from tracker.forecast.odds import Forecast, forecast
from tracker.forecast.shares import Share
from tracker.forecast.situations import moments, proposed
from tracker.forecast.sizing import Search

FOUR = ["c1", "c2", "c3", "c4"]
HERO = {"name": "Mei", "max_life": 40, "max_endurance": 10, "combat": 12, "climbing": 10}


def situation(game, **set_up):
    return proposed(game.book, game.state, game.book.codec.load(game.book.commands["start_fight"], set_up))


def odds(game, runs=200, **set_up):
    return forecast(situation(game, **set_up), runs).as_json()


def odds_at_each_moment(game, number=1):
    return [
        (one.as_json(), forecast(one.situation, 30).as_json()) for one in moments(game.book, game.events_of(number))
    ]


@pytest.mark.parametrize(
    ("times", "runs", "low", "high"), [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611), (29, 29, 0.883, 1)]
)
def test_intervals_are_wilsons(times, runs, low, high):
    assert Share(times, runs).interval() == pytest.approx((low, high), abs=1e-4)


def test_odds_that_can_be_worked_out_by_hand():
    # The zombie's one chance fells Olu 7 times in 10, and then bites 1 time in 2. Otherwise Olu kills it.
    table = Table(someone(attack=4, defence=4, max_stamina=8), bite_die=2)
    found = odds(table, 4_000, party=["c1"], zombies=[{"count": 1, "attack": 8}])
    (olu,) = found["characters"]
    for share, exact in ((found["win"], 0.3), (olu["down"], 0.7), (olu["bitten"], 0.35), (olu["dead"], 0)):
        assert share["low"] <= exact <= share["high"]
    assert (found["won"] + found["lost"], found["rounds"]) == (4_000, 1)


@pytest.mark.parametrize(
    ("rules", "sheets", "foes"),
    [
        ("horde", [ANA, DIA], {"zombies": [{"count": 11}]}),
        ("d20", [HERO, HERO], {"enemies": [{"kind": "shambler", "count": 2}]}),
    ],
)
def test_the_forecast_agrees_with_fights_really_played_by_its_tactics(rules, sheets, foes):
    really = Counter()
    for seed in range(150):
        game = Game(rules, seed=seed, settings={"bite_die": 3})
        party = [game.add(**sheet) for sheet in sheets]
        foreseen = situation(game, party=party, **foes)
        game.give("start_fight", party=party, **foes)
        while not game.fight().outcome:
            action = game.book.rules.tactic(game.fight().board)
            game.give(action.command, **game.book.codec.dump(action))
        really.update(won=game.fight().outcome == "won", bitten=game.sheet("c1")["bitten"])
    found = forecast(foreseen, 600)
    for times, share in ((really["won"], found.win.times / 600), (really["bitten"], found.bitten["c1"] / 600)):
        low, high = Share(times, 150).interval(3)
        assert low <= share <= high
        assert 0 < times < 150


def test_the_figures_are_the_same_on_every_machine():
    assert odds(Table(ANA, BEN, CEM, DIA), party=FOUR, zombies=[{"count": 22}])["won"] == 25


def test_a_fight_that_never_ends_is_undecided_and_not_won():
    found = odds(Table(someone(armour=500)), 20, party=["c1"], zombies=[{"count": 1, "attack": 0}])
    assert (found["undecided"], found["won"], found["lost"], found["rounds"]) == (20, 0, 0, 100)
    assert "undecided" in found["note"]


def test_a_huge_fight_gets_fewer_runs_and_says_so():
    huge = situation(Table(someone(armour=1_000)), party=["c1"], zombies=[{"count": 10_000, "attack": 1_000}])
    found = Forecast(huge, 1_000).play(work=5_000)
    assert found.work < 2 * 5_000
    assert found.as_json()["runs"] == found.as_json()["undecided"] == 1
    assert "too large" in found.as_json()["note"]


def test_a_set_up_is_refused_as_the_real_one_would_be_and_changes_nothing():
    table = Table(ANA, BEN, CEM, dice="sealed", secret_bites=True, bite_die=2)
    table.rule("c2", fate="dead")
    table.meet(3, ["c3"])
    with malformed("party"):
        odds(table, party=["c9"], zombies=[{"count": 1}])
    with not_now("party"):
        odds(table, party=["c2"], zombies=[{"count": 1}])
    assert odds(table, party=["c1", "c3"], zombies=[{"count": 1}])["won"] == 200
    assert table.state == table.folded()


def test_a_fights_odds_are_those_forecast_for_it_whatever_its_dice_and_bites():
    found = []
    for seed, dice in enumerate(("sealed", "sealed", "table", "cut")):
        game = Game("horde", seed=seed, dice=dice, settings={"bite_die": 2, "secret_bites": seed == 1})
        set_up = {"party": [game.add(**ANA, infection_hours=seed or None), game.add(**DIA)], "zombies": [{"count": 11}]}
        found.append(odds(game, 30, **set_up))
        game.give("start_fight", **set_up)
        game.give("advance")
        found.append(odds_at_each_moment(game)[0][1])
    assert all(one == found[0] for one in found)


def test_a_reinforcement_has_odds_of_its_own():
    table = Table(ANA, BEN, CEM, DIA).meet(12)
    table.advance()
    table.give("reinforce", zombies=[{"count": 30}], reason="The noise draws more.")
    (first, before), (second, after) = odds_at_each_moment(table)
    assert (first["moment"], before["won"], after["won"]) == ("set_up", 30, 0)
    assert (second["moment"], second["round"], second["reason"]) == ("reinforce", 1, "The noise draws more.")


@pytest.mark.parametrize("player", [HordePlayer, D20Player])
@pytest.mark.parametrize("seed", range(8))
def test_every_choice_of_any_fight_has_odds_that_add_up(player, seed):
    game = player(seed).campaign(fights=2)
    for number in (1, 2):
        chosen = [
            one for one in game.events_of(number) if getattr(one.event, "command", "") in ("start_fight", "reinforce")
        ]
        found = odds_at_each_moment(game, number)
        assert [moment["n"] for moment, _ in found] == [one.n for one in chosen]
        for _, one in found:
            assert one["won"] + one["lost"] + one["escaped"] + one["undecided"] == one["runs"] == 30
            assert all(fate["dead"]["count"] <= fate["down"]["count"] for fate in one["characters"])


@pytest.mark.parametrize(("chance", "count"), [(80, 21), (5, 22)])
def test_the_search_finds_the_edge_of_the_cliff(chance, count):
    table = Table(ANA, BEN, CEM, DIA)
    found = Search(table.book, table.state, {"party": FOUR}, chance=chance, runs=200).answer()
    assert found["forecast"] == odds(table, party=FOUR, zombies=[{"count": found["count"]}])
    assert (
        found["forecast"]["won"] >= 2 * chance > odds(table, party=FOUR, zombies=[{"count": found["count"] + 1}])["won"]
    )
    assert (found["count"], found["at_limit"]) == (count, False)


def test_the_search_says_when_one_is_too_many_and_when_no_horde_is():
    weak, strong = Table(someone()), Table(*[someone(speed=1_000, attack=1_000)] * 41)
    answers = [Search(one.book, one.state, {"party": one.ids}, chance=80, runs=50).answer() for one in (weak, strong)]
    assert [(answer["count"], answer["at_limit"]) for answer in answers] == [(0, False), (10_000, True)]
