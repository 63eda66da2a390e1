"""Which tests to try on a mutant, the likeliest to kill it for their cost first."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from math import sqrt
from pathlib import Path

from benchmarks.mutants.changes import Module, Mutant, Unit
from benchmarks.mutants.state import State


def file_of(test: str) -> str:
    return test.partition("::")[0]


def function_of(test: str) -> str:
    return test.partition("[")[0]


class Chooser:
    def __init__(self, modules: Sequence[Module], files: Sequence[str], state: State) -> None:
        self.cost: dict[str, float] = {}
        self._units = [unit for module in modules for unit in module.units]
        self._texts = {file: Path(file).read_text(encoding="utf-8") for file in files}
        self._at_import = {_digest(key) for key in state.all("import")["touched"]}
        self._touching: dict[str, list[str]] = defaultdict(list)
        self._kills: Counter[tuple[object, str]] = Counter()
        self._misses: Counter[tuple[object, str]] = Counter()
        self._killers: dict[str, list[str]] = defaultdict(list, state.all("killers"))
        """By the name of a unit, so they outlast a change to it."""
        self._state = state
        for file, survey in state.all("survey").items():
            if file in files:
                self._learn(survey["units"], survey["tests"])

    def _learn(self, known: dict[str, str], tests: dict[str, tuple[float, list[str]]]) -> None:
        """Code that changed after the survey gets the tests that reached its name, or else its module."""
        names = set(map(_short, known.values()))
        changed = [unit for unit in self._units if unit.digest not in known]
        for test, (seconds, keys) in tests.items():
            self.cost[test] = seconds
            for key in keys:
                self._touching[key].append(test)
            reached = {known[_digest(key)] for key in keys} if changed else set()
            reached = {*map(_short, reached), *map(_module, reached)}
            for unit in changed:
                if (_short(unit.name) if _short(unit.name) in names else _module(unit.name)) in reached:
                    self._touching[unit.digest].append(test)

    def needs_new_import(self, unit: Unit) -> bool:
        return isinstance(unit.node, ast.Assign) or unit.digest in self._at_import

    def took(self, test: str, seconds: float) -> None:
        """Alone, a test pays for the fixtures that it shared in the survey."""
        if test in self.cost:
            self.cost[test] = max(self.cost[test], seconds)

    def killed(self, mutant: Mutant, test: str) -> None:
        self._kills.update([(mutant.unit.name, test), (mutant.unit.path, file_of(test))])
        if test not in (killers := self._killers[mutant.unit.name]):
            killers.append(test)
            self._state.put("killers", mutant.unit.name, killers)

    def spared(self, mutant: Mutant, tests: Iterable[str]) -> None:
        self._misses.update((mutant.unit.path, file_of(test)) for test in tests)

    def tests_for(self, mutant: Mutant) -> list[str]:
        unit = mutant.unit
        return self._of(mutant) or (self._of_its_readers(unit) if self.needs_new_import(unit) else [])

    def in_order(self, mutant: Mutant, tests: Sequence[str]) -> list[str]:
        unit = mutant.unit

        @cache
        def chance(file: str) -> float:
            is_namesake = any(part in file for part in unit.path.with_suffix("").parts[2:])
            return (self._kills[unit.path, file] + (5 if is_namesake else 1)) / (self._misses[unit.path, file] + 10)

        @cache
        def price(test: str) -> float:
            # A long test notices more, so its cost counts for less than it is.
            return sqrt(self.cost[test] + 0.005) / chance(file_of(test)) / (1 + 3 * self._kills[unit.name, test])

        # The cases of one function, and the tests of one file, tend to notice the same things.
        seen: Counter[str] = Counter()
        prices = {}
        for test in sorted(tests, key=price):
            seen.update([function_of(test), file_of(test)])
            prices[test] = price(test) * (seen[function_of(test)] + seen[file_of(test)] / 4)
        return sorted(prices, key=lambda test: (test not in self._killers[unit.name], prices[test]))

    def _of(self, mutant: Mutant) -> list[str]:
        return self._touching[mutant.key] + self._touching[mutant.unit.digest]

    def _of_its_readers(self, unit: Unit) -> list[str]:
        """No test touches what runs on import. So take those that name it, and the cheapest of each nearby case."""
        readers = [one for one in self._units if one is not unit and _short(unit.name) in _names(one)]
        near = readers or [one for one in self._units if one.path == unit.path]
        cases = (self._of(mutant) for one in near for mutant in one.mutants)
        cheapest = {test for tests in cases for test in sorted(tests, key=self.cost.__getitem__)[:2]}
        naming = {file for file, text in self._texts.items() if f"{unit.path.stem}.{_short(unit.name)}" in text}
        return sorted(cheapest | {test for test in self.cost if file_of(test) in naming})


def _digest(key: str) -> str:
    return key.partition(".")[0]


def _module(name: str) -> str:
    return name.partition(":")[0]


def _short(name: str) -> str:
    return name.partition(":")[2]


def _names(unit: Unit) -> Iterable[str]:
    return (node.id for node in ast.walk(unit.node) if isinstance(node, ast.Name))
