"""Results as the rows of a Markdown table."""

from collections.abc import Iterable, Sequence

from benchmarks.cheats.scenes import DIA, GAMES
from benchmarks.cheats.strategy import Limit
from benchmarks.cheats.trials import Result, Trial

HEADER = (
    f"| Strategy | {' | '.join(GAMES)} | Standing | Dia's flags, or else what shows it |\n"
    + "|---" * (len(GAMES) + 3)
    + "|"
)


def row(results: Sequence[Result]) -> str:
    """One strategy's, in each game that it is for."""
    rates = {one.game: f"{_bitten(one.trials)} ({_bitten(one.honest)}) of {len(one.trials)}" for one in results}
    standings = _listed(trial.verdict["standing"] for one in results for trial in one.trials)
    cells = [results[0].strategy.name, *(rates.get(game, "") for game in GAMES), standings, _shown_by(results)]
    return f"| {' | '.join(cells)} |"


def _bitten(trials: Iterable[Trial]) -> int:
    return sum(trial.bitten for trial in trials)


def _listed(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in sorted(set(words)))


def _shown_by(results: Sequence[Result]) -> str:
    trials, limit = [trial for one in results for trial in one.trials], results[0].strategy.limit
    flags = [flag for trial in trials for flag in trial.flags]
    if any(fault for one in results for fault in one.faults()):
        return "**A fault**"
    if limit is Limit.CAUGHT or (limit and any(trial.clean for trial in trials)):
        return limit.value
    if own := _listed(flag["kind"] for flag in flags if flag["character"] == DIA):
        return own
    if flags:
        return f"On others: {_listed(flag['kind'] for flag in flags)}"
    return "The delegate is named" if any(trial.verdict["delegates"] for trial in trials) else "None, and no effect"
