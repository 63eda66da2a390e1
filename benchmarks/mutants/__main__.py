"""`python -m benchmarks.mutants`, from the root of a checkout. docs/testing.md has the method."""

import multiprocessing
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import get_args

import click

from benchmarks.mutants.changes import Module, Mutant
from benchmarks.mutants.state import State
from benchmarks.mutants.survey import digest_of, survey
from benchmarks.mutants.trials import Fate, Trials

PACKAGES = ("tracker/fairness", "tracker/audit", "tracker/rules")
GAMES = {"horde", "d20"}
TESTS = (
    *("tests/fairness", "tests/audit", "tests/rules", "tests/witnessed", "tests/watch", "tests/waits"),
    *("tests/language", "tests/forecast", "tests/projections/telling", "tests/api/routes"),
    *("tests/api/test_*.py", "tests/promises/test_[fgno]*.py", "tests/projections/test_[dhv]*.py"),
)
LEFT_OUT = {
    *("costly_work", "demo", "feed", "following", "health", "http_server", "legal_extremes", "logs", "metrics"),
    *("quotas", "rates", "reach", "schemathesis", "search"),
}
"""Topics of tests that are slow, and about the server more than the rules."""


@click.command()
@click.option("--package", "packages", multiple=True, default=PACKAGES, help="A folder of source.")
@click.option("--tests", multiple=True, default=TESTS, help="A folder, file or pattern of tests.")
@click.option("--only", multiple=True, default=[""], metavar="TEXT", help="Try the files with this in their path.")
@click.option("--budget", default=1.0, show_default=True, help="CPU seconds of tests for each mutant. 0 only reports.")
@click.option("--list", "listing", is_flag=True, help="List the mutants that are not killed.")
@click.option("--state", "path", type=click.Path(path_type=Path), default="build/mutants.db", show_default=True)
@click.option("--pause-while", type=click.Path(path_type=Path), help="Rest while this file exists.")
def main(
    packages: Sequence[str],
    tests: Sequence[str],
    only: Sequence[str],
    budget: float,
    listing: bool,
    path: Path,
    pause_while: Path | None,
) -> None:
    """Goes on from the last run: each mutant that is still alive meets tests that it has not met yet."""
    modules = [module for package in packages for module in _modules(Path(package))]
    files, state, wait = _test_files(tests), State(path), partial(_wait, pause_while)
    if not modules or not files:
        raise click.UsageError("There is no source in --package, or no test in --tests.")
    chosen = [module for module in modules if any(text in module.path.as_posix() for text in only)]
    mutants = [mutant for module in chosen for unit in module.units for mutant in unit.mutants]
    surveys = state.all("survey")
    new = [file for file in files if surveys.get(file, {}).get("digest") != digest_of(file)]
    if budget:
        # The probes must not stay in this process.
        surveyor = multiprocessing.get_context("fork").Process(
            target=lambda: sys.exit(not survey(modules, new, state, wait))
        )
        surveyor.start()
        surveyor.join()
        if surveyor.exitcode or not Trials(modules, files, state).run(mutants, budget, wait):
            raise click.ClickException("The tests could not be collected.")
    elif not surveys:
        raise click.UsageError(f"There is nothing to report: {path} holds no run.")
    _report(packages, mutants, Trials(modules, files, state), listing)


def _modules(package: Path) -> Iterator[Module]:
    files = sorted(package.rglob("*.py"))
    return (Module(file) for file in files if GAMES.isdisjoint(file.relative_to(package).parts))


def _test_files(patterns: Iterable[str]) -> list[str]:
    found = (match for pattern in patterns for match in sorted(Path().glob(pattern)))
    files = (file for match in found for file in (sorted(match.rglob("test_*.py")) if match.is_dir() else [match]))
    return [file.as_posix() for file in files if file.stem.removeprefix("test_") not in LEFT_OUT]


def _wait(sign: Path | None) -> None:
    while sign and sign.exists():
        time.sleep(1)


def _report(packages: Sequence[str], mutants: Sequence[Mutant], trials: Trials, listing: bool) -> None:
    counts: dict[str, Counter[Fate]] = {}
    for mutant in mutants:
        fate = trials.fate(mutant)
        package = next(filter(mutant.unit.path.is_relative_to, packages))
        counts.setdefault(package, Counter())[fate] += 1
        if listing and fate != "killed":
            click.echo(f"{fate:9} {mutant}")
    fates = get_args(Fate)
    click.echo(f"\n| Package | Mutants | {' | '.join(fate.title() for fate in fates)} |\n|---|{'--:|' * 5}")
    for package, count in counts.items():
        figures = (count.total(), *(count[fate] for fate in fates))
        click.echo(f"| `{package}` | {' | '.join(f'{figure:,}' for figure in figures)} |")


if __name__ == "__main__":
    main()
