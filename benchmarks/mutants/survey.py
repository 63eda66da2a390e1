"""Runs each test once on the unchanged code, to learn its cost and which mutants it could notice."""

import ast
import gc
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial
from hashlib import sha256
from importlib import import_module
from pathlib import Path

import pytest

from benchmarks.mutants import probes
from benchmarks.mutants.changes import Module
from benchmarks.mutants.choosing import file_of, function_of
from benchmarks.mutants.forks import Child, Outcome, forked, in_pairs, with_tests
from benchmarks.mutants.state import State

_SLOWEST = 2.5
"""CPU seconds for one test, and for all the cases of one test function. What takes longer is left out."""


def digest_of(file: str) -> str:
    return sha256(Path(file).read_bytes()).hexdigest()


def sources_of(file: str) -> dict[str, str]:
    """A hash of each test function, with its cases."""
    functions = (node for node in ast.parse(Path(file).read_bytes()).body if isinstance(node, ast.FunctionDef))
    return {f"{file}::{node.name}": sha256(ast.dump(node).encode()).hexdigest()[:10] for node in functions}


def forget(state: State, functions: Collection[str]) -> None:
    """What these tests did to any mutant."""
    for key, history in state.all("mutant").items() if functions else ():
        killer = None if function_of(history["killer"] or "") in functions else history["killer"]
        kept = {
            "killer": killer,
            "spared_by": [one for one in history["spared_by"] if function_of(one) not in functions],
        }
        if kept != history:
            state.put("mutant", key, kept)


def survey(modules: Sequence[Module], files: Sequence[str], state: State, wait: Callable[[], None]) -> bool:
    """Leaves probes in this process's code. Returns whether the tests could be collected."""
    units = {unit.digest: unit.name for module in modules for unit in module.units}
    sources = {file: sources_of(file) for file in files}
    earlier = {file: one["sources"] for file, one in state.all("survey").items() if file in sources}
    forget(state, {name for file, known in earlier.items() for name, _ in known.items() - sources[file].items()})
    probes.install(modules)
    for module in modules:
        import_module(module.name)
    state.put("import", "touched", sorted(probes.touched))

    def work(items: dict[str, pytest.Item]) -> None:
        by_file = defaultdict(list)
        for test, item in items.items():
            by_file[file_of(test)].append(item)
        gc.freeze()
        for file in files:
            wait()
            outcomes = _survey_file(by_file[file])
            passed = {one.test: [one.seconds, one.touched] for one in outcomes if one.result == "passed"}
            found = {"digest": digest_of(file), "sources": sources[file], "units": units, "tests": passed}
            state.put("survey", file, found)
            print(f"{file}: {len(passed)} of {len(by_file[file])} tests are used", flush=True)
            for one in outcomes:
                if one.result in ("failed", "lost"):
                    print(f"  {one.result} on unchanged code: {one.test}", flush=True)

    return with_tests(files, work) if files else True


def _survey_file(items: list[pytest.Item]) -> list[Outcome]:
    outcomes: list[Outcome] = []
    while items and (more := forked(partial(_run, items))):
        outcomes += more
        if more[-1].result == "passed":
            break
        stopped = more[-1].test
        rest = items[[item.nodeid for item in items].index(stopped) :]
        items = [item for item in rest if function_of(item.nodeid) != function_of(stopped)]
    return outcomes


def _run(items: list[pytest.Item], child: Child) -> None:
    spent: dict[str, float] = defaultdict(float)
    for item, then in in_pairs(items):
        if spent[function_of(item.nodeid)] > _SLOWEST:
            child.send(Outcome(item.nodeid, "overran"))
            return
        probes.touched.clear()
        seconds = child.run(item, then, _SLOWEST)
        child.send(Outcome(item.nodeid, "passed", seconds, list(probes.touched)))
        spent[function_of(item.nodeid)] += seconds
