"""Tries tests on mutants. A kill counts only if that test, run alone, fails with the mutant and passes without it."""

import gc
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr
from dataclasses import asdict, dataclass, field
from functools import partial
from importlib import import_module
from io import StringIO
from pathlib import Path
from typing import Literal

import pytest

from benchmarks.mutants.changes import Module, Mutant
from benchmarks.mutants.choosing import Chooser, file_of
from benchmarks.mutants.forks import Child, Outcome, forked, in_pairs, limit_time, with_tests
from benchmarks.mutants.loading import Functions, Mutator, rewrite_on_import
from benchmarks.mutants.state import State

Fate = Literal["killed", "survived", "unreached", "undecided"]
Attempt = Callable[[Mutant | None, Sequence[str]], list[Outcome]]

_IMPORT = "the import"
_LONGEST_TEST = 10
_CACHED = {"codec", "edition", "loading", "namesakes", "registry", "rulebook", "shapes", "values", "versions"}
"""Modules whose work is kept, so their mutants go before any of it is done."""


@dataclass
class History:
    killer: str | None = None
    spared_by: list[str] = field(default_factory=list)


class Trials:
    def __init__(self, modules: Sequence[Module], files: Sequence[str], state: State) -> None:
        self._modules, self._files, self._state = modules, files, state
        self._chooser = Chooser(modules, files, state)
        self._histories = {key: History(**value) for key, value in state.all("mutant").items()}
        self._alone: dict[str, float | None] = {}
        # A run with fewer tests must keep the kills of the others.
        surveys = (survey for file, survey in state.all("survey").items() if Path(file).exists())
        known = {_IMPORT, *(test for survey in surveys for test in survey["tests"])}
        for mutant in (mutant for module in modules for unit in module.units for mutant in unit.mutants):
            history = self._histories.setdefault(mutant.key, History())
            self._chooser.spared(mutant, history.spared_by)
            if history.killer and history.killer in known:
                self._chooser.killed(mutant, history.killer)
            else:
                history.killer = None  # That test is gone.

    def fate(self, mutant: Mutant) -> Fate:
        history = self._histories[mutant.key]
        if history.killer:
            return "killed"
        if self._untried(mutant):
            return "undecided"
        return "survived" if history.spared_by else "unreached"

    def run(self, mutants: Sequence[Mutant], budget: float, wait: Callable[[], None]) -> bool:
        """Gives each living mutant `budget` CPU seconds of tests that it has not met. Imports the code under test."""
        living = [mutant for mutant in mutants if self.fate(mutant) == "undecided"]
        early = [mutant for mutant in living if self._chooser.needs_new_import(mutant.unit)]
        later = [mutant for mutant in living if not self._chooser.needs_new_import(mutant.unit)]

        def try_all(some: Sequence[Mutant], attempt: Attempt) -> None:
            gc.freeze()
            for mutant in some:
                wait()
                self._try(mutant, budget, attempt)

        def work(items: dict[str, pytest.Item]) -> None:
            for module in self._modules:
                for value in vars(import_module(module.name)).values():
                    if hasattr(value, "cache_clear"):  # Collecting the tests has filled it.
                        value.cache_clear()
            attempt = partial(self._swapped_in, items, Functions())
            try_all([mutant for mutant in later if mutant.unit.path.stem in _CACHED], attempt)
            self._warm_up(items)
            try_all([mutant for mutant in later if mutant.unit.path.stem not in _CACHED], attempt)

        try_all(early, self._imported_anew)
        self._alone.clear()
        return with_tests(self._files, work) if later else True

    def _warm_up(self, items: dict[str, pytest.Item]) -> None:
        """Otherwise each fork would build the rulebooks, which takes far longer than most tests."""
        firsts = {file_of(test): item for test, item in reversed(items.items())}
        for item in firsts.values():
            if self._chooser.cost.get(item.nodeid, 1) < 0.3 and not getattr(item, "fixturenames", True):
                item.ihook.pytest_runtest_protocol(item=item, nextitem=None)

    def _untried(self, mutant: Mutant) -> list[str]:
        met = set(self._histories[mutant.key].spared_by)
        return [test for test in self._chooser.tests_for(mutant) if test not in met]

    def _try(self, mutant: Mutant, budget: float, attempt: Attempt) -> None:
        history, tests = self._histories[mutant.key], list[str]()
        for test in self._chooser.in_order(mutant, self._untried(mutant)):
            budget -= self._chooser.cost[test]
            if tests and budget < 0:
                break
            tests.append(test)
        while tests and not history.killer and (outcomes := attempt(mutant, tests)):
            last = outcomes[-1]
            for outcome in outcomes:
                self._chooser.took(outcome.test, outcome.seconds)
            if last.result in ("failed", "overran") and self._is_a_kill(mutant, outcomes, attempt):
                history.killer, history.spared_by = last.test, []
                self._chooser.killed(mutant, last.test)
            else:
                history.spared_by += [outcome.test for outcome in outcomes]
                self._chooser.spared(mutant, (outcome.test for outcome in outcomes))
                tests = tests[tests.index(last.test) + 1 :]
        self._state.put("mutant", mutant.key, asdict(history))

    def _is_a_kill(self, mutant: Mutant, outcomes: list[Outcome], attempt: Attempt) -> bool:
        test = outcomes[-1].test
        if test == _IMPORT:
            return True
        if test not in self._alone:
            self._alone[test] = next((one.seconds for one in attempt(None, [test]) if one.result == "passed"), None)
        if (seconds := self._alone[test]) is None:
            return False
        self._chooser.took(test, seconds)
        if len(outcomes) == 1 and outcomes[0].result == "failed":
            return True
        return any(one.result in ("failed", "overran") for one in attempt(mutant, [test]))

    def _run(self, items: dict[str, pytest.Item], tests: Sequence[str], child: Child, *, mutated: bool) -> None:
        for item, then in in_pairs([items[test] for test in tests if test in items]):
            limit = 0.5 + 4 * self._chooser.cost[item.nodeid] if mutated else _LONGEST_TEST
            child.send(Outcome(item.nodeid, "passed", child.run(item, then, limit)))

    def _swapped_in(
        self, items: dict[str, pytest.Item], functions: Functions, mutant: Mutant | None, tests: Sequence[str]
    ) -> list[Outcome]:
        def work(child: Child) -> None:
            if mutant:
                functions.swap_in(mutant)
            self._run(items, tests, child, mutated=mutant is not None)

        return forked(work)

    def _imported_anew(self, mutant: Mutant | None, tests: Sequence[str]) -> list[Outcome]:
        def work(child: Child) -> None:
            if mutant:
                (module,) = (one for one in self._modules if one.path == mutant.unit.path)
                rewrite_on_import([module], Mutator(mutant))
            limit_time(_LONGEST_TEST)
            # These files were collected in the survey, so only the mutant can be why they no longer are.
            with redirect_stderr(StringIO()):
                collected = with_tests(sorted(set(map(file_of, tests))), partial(run, child))
            if mutant and not collected:
                child.send(Outcome(_IMPORT, "failed"))

        def run(child: Child, items: dict[str, pytest.Item]) -> None:
            self._run(items, tests, child, mutated=mutant is not None)

        return forked(work)
