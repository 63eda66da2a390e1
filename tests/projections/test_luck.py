from itertools import product
from math import prod

import pytest

from projections.models import tails
from projections.models.luck import Ledger
from projections.models.luck_report import luck_report
from tests.rules.horde.table import Table, every, someone
from tests.support.d20_player import D20Player
from tests.support.horde_player import HordePlayer
from tracker.rules.campaign.infection_events import Withheld


def report(game, fight=None):
    records = game.events_of(fight) if fight else game.records
    return luck_report(Ledger(game.book, one_fight=bool(fight)).read(records))


def counts(figure):
    return figure["count"], figure["expected"], figure["actual"]


def targets(count, **options):
    """Each has a guard of 6 that never wears, and meets one harmless chance a round."""
    table = Table(*[someone(armour=6, max_stamina=10_000)] * count, bite_die=0, **options)
    return table.meet_one_chance(6 * count + 4)


@pytest.mark.parametrize("successes", range(1, 9))
def test_a_tail_is_the_sum_over_every_way_the_dice_could_fall(successes):
    tries = {(1, 10): 3, (7, 10): 2, (1, 2): 2, (10, 10): 1, (0, 20): 1}
    chances = [good / sides for (good, sides), count in tries.items() for _ in range(count)]
    weights = [
        (sum(falls), prod(chance if fell else 1 - chance for chance, fell in zip(chances, falls, strict=True)))
        for falls in product((0, 1), repeat=len(chances))
    ]
    low, high = (sum(weight for got, weight in weights if sign * got >= sign * successes) for sign in (-1, 1))
    assert tails.two_sided(tries, successes) == pytest.approx(min(2 * low, 2 * high, 1))


@pytest.mark.parametrize("successes", [640, 655, 700, 745, 760])
def test_the_normal_curve_takes_over_where_it_is_close(successes, monkeypatch):
    tries = {(1, 10): 1_000, (6, 20): 2_000}
    approximate = tails.two_sided(tries, successes)
    monkeypatch.setattr(tails, "EXACT_UP_TO", 10_000)
    assert approximate == pytest.approx(tails.two_sided(tries, successes), rel=0.1)


def test_rolls_rescues_and_draws_are_counted_against_their_own_chances():
    table = Table(someone(armour=4), someone(armour=8, rescue="auto")).meet_one_chance(16)
    table.advance(1, 9, 2)
    table.advance(1, 3)
    first, second = report(table)["characters"]
    assert (counts(first["rolls"]), counts(first["targeted"])) == ((2, 0.6, 1), (2, 1, 2))
    assert (counts(second["rolls"]), counts(second["targeted"])) == ((1, 0.7, 1), (2, 1, 0))
    assert first["targeted"]["p"] == 0.5
    assert "typed" in report(table)["method"]


def test_before_any_die_there_is_nothing_to_say():
    assert report(targets(2))["characters"] == []


def test_a_run_of_bad_luck_is_unusual_alone_but_not_in_a_large_group():
    alone, group = targets(1), targets(8)
    for turn in range(6):
        alone.advance(10)
        for target in range(1, 9):
            group.advance(target, 10 if target == 1 or turn % 2 else 1)
    (lonely,), (one_of_many, *_) = report(alone)["characters"], report(group)["characters"]
    assert lonely["rolls"]["p"] == one_of_many["rolls"]["p"] == pytest.approx(2 / 2**6, abs=1e-4)
    assert (lonely["unusual"], one_of_many["unusual"]) == (True, False)
    assert "no surprise" in one_of_many["verdict"]


def test_loaded_dice_are_found_and_only_their_victim_is_named():
    table, faces = targets(4), HordePlayer(1).random
    for _ in range(400):
        target = faces.randint(1, 4)
        table.advance(target, max(faces.randint(1, 10) for _ in range(2 if target == 3 else 1)))
    assert [one["id"] for one in report(table)["characters"] if one["unusual"]] == ["c3"]


def test_a_loaded_target_die_is_found():
    table, faces = targets(4), HordePlayer(1).random
    for _ in range(300):
        table.advance(faces.choice((1, 2, 2, 3, 4)), faces.randint(1, 10))
    assert report(table)["characters"][1]["verdict"].startswith("Was picked more often")
    assert report(table)["characters"][1]["unusual"]


@pytest.mark.parametrize("player", [HordePlayer, D20Player])
def test_fair_play_raises_an_alarm_in_at_most_one_campaign_of_twenty(player):
    reports = [report(player(seed, meddling=0).campaign(fights=4)) for seed in range(80)]
    assert sum(one["looked_at"] for one in reports) > 400
    assert sum(any(line["unusual"] for line in one["characters"]) for one in reports) <= 4


def test_a_die_shown_again_after_a_rewind_counts_once_even_while_it_is_taken_back():
    table = targets(2, dice="sealed")
    start = table.shown()["size"]
    for _ in range(5):
        table.advance()
    before = report(table)
    table.give("rewind", to=start, reason="Once more.")
    assert report(table) == before
    for _ in range(5):
        table.advance()
    assert report(table) == report(table, 1) == before
    table.advance()
    assert sum(one["rolls"]["count"] for one in report(table)["characters"]) == 6


def test_a_typing_error_that_was_mended_does_not_count_until_that_is_taken_back():
    table = targets(1)
    start = table.shown()["size"]
    table.advance(10)
    mistyped = table.shown()["size"]
    table.give("rewind", to=start, reason="It was a 1.")
    table.advance(1)
    assert counts(report(table)["characters"][0]["rolls"]) == (1, 0.5, 1)
    table.give("rewind", to=mistyped, reason="No, a 10.")
    assert counts(report(table)["characters"][0]["rolls"]) == (1, 0.5, 0)


def test_secret_bites_are_no_part_of_it():
    table = Table(someone(), someone(), dice="sealed", secret_bites=True, bite_die=2).meet(6)
    assert every("bite_checked", table.advance())
    seen = [one._replace(event=Withheld(who="c1", bite=True)) if one.event.secret else one for one in table.records]
    assert luck_report(Ledger(table.book).read(seen)) == report(table)


@pytest.mark.parametrize("player", [HordePlayer, D20Player])
def test_a_campaigns_counts_are_the_sum_of_its_fights(player):
    game = player(3).campaign()
    fights = [line for number in (1, 2, 3) for line in report(game, number)["characters"]]
    assert fights
    for line in report(game)["characters"]:
        for figure in ("rolls", "targeted"):
            assert line[figure]["actual"] == sum(one[figure]["actual"] for one in fights if one["id"] == line["id"])
