from itertools import product

import pytest

from tests.audit import matrix
from tests.audit.cheats import CHEATS, RollsAgainAfterARewind, SwapsTheCutOrRound, SwapsThePepper
from tests.audit.stories import MODES, PLAYERS, Story, audited
from tests.audit.tables import failure

TABLES = list(product(PLAYERS, MODES))


@pytest.mark.parametrize(("rules", "mode"), TABLES)
def test_a_forgery_is_caught_or_is_a_stated_limit(rules, mode):
    counts = matrix.run(rules, mode, seed=TABLES.index((rules, mode)), commands=80, every=17)
    assert not [outcome for outcome in counts if outcome.startswith("HOLE")]
    assert counts["caught: rules"] > 100


@pytest.mark.parametrize(("rules", "mode"), TABLES)
@pytest.mark.parametrize("seed", [20, 21])
def test_an_honest_log_is_never_accused(rules, mode, seed):
    game = Story(rules, mode, seed).play(150)
    receipt = game.checkpoint().receipt()
    proved = {"log": "proved", "rules": "proved", "dice": "unproved" if mode == "table" else "proved"}
    for member, through in (("m1", None), ("m2", game.state.size), (None, None)):
        for fight in (None, *range(1, game.state.fights_started + 1)):
            verdict = audited(game.file(fight, member=member, through=through), receipt)
            reaches = verdict.last == game.state.size
            assert verdict.problems == []
            assert verdict.checks == proved | {"history": "proved" if reaches else "unproved"}


def can_happen(cheat, mode):
    if mode == "table":
        return "dice" not in cheat.caught_by
    return mode != "sealed" or cheat is not SwapsTheCutOrRound


@pytest.mark.parametrize(
    ("cheat", "rules", "mode"),
    [(cheat, *table) for cheat, table in product(CHEATS, TABLES) if can_happen(cheat, table[1])],
)
def test_a_server_that_cheats_once_and_plays_on_is_caught_at_that_event(cheat, rules, mode):
    # Even seeds have secret bites. Not every story meets what a cheat needs, such as a die called for again.
    for seed in range(0, 40, 2):
        story = Story(rules, mode, seed, cheat)
        for _ in range(150 if cheat in (SwapsThePepper, RollsAgainAfterARewind) else 60):
            if not story.game.at:
                story.step()
        if story.game.at:
            break
    game = story.game
    assert game.at
    story.play(3)
    verdict = audited(game.file())
    assert verdict.checks["log"] == "proved"
    assert failure(verdict).n == game.at
    assert failure(verdict).check in cheat.caught_by
