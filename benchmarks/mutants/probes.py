"""The unchanged code, with probes that note which mutants could have made a difference."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from benchmarks.mutants.changes import Module, Mutant
from benchmarks.mutants.loading import rewrite_on_import

T = TypeVar("T")

touched: set[str] = set()
"""Mutants' keys."""
_left_sides: dict[str, object] = {}


def install(modules: Sequence[Module]) -> None:
    probes = {"reached": touched.add, "true": _true, "false": _false, "left": _left, "right": _right}
    for name, probe in probes.items():
        setattr(builtins, f"_probe_{name}", probe)
    rewrite_on_import(modules, _Prober(modules).visit)


def _true(key: str, value: T) -> T:
    if value:
        touched.add(key)
    return value


def _false(key: str, value: T) -> T:
    if not value:
        touched.add(key)
    return value


def _left(key: str, value: T) -> T:
    _left_sides[key] = value
    return value


def _right(key: str, value: T) -> T:
    if _left_sides[key] == value:
        touched.add(key)
    return value


def _probe(name: str, mutant: Mutant, *value: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(f"_probe_{name}", ast.Load()), [ast.Constant(mutant.key), *value], [])


class _Prober(ast.NodeTransformer):
    def __init__(self, modules: Sequence[Module]) -> None:
        self._at: dict[ast.AST, list[Mutant]] = defaultdict(list)
        for mutant in (mutant for module in modules for unit in module.units for mutant in unit.mutants):
            self._at[mutant.change.node].append(mutant)

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        mutants = self._at.get(node, [])
        if isinstance(node, ast.stmt) and mutants:
            return ast.If(ast.Constant(True), [*(ast.Expr(_probe("reached", one)) for one in mutants), node], [])
        return _probed(node, mutants) if isinstance(node, ast.expr) else node


def _probed(node: ast.expr, mutants: list[Mutant]) -> ast.expr:
    probed = node
    for mutant in mutants:
        _, _, when, link = mutant.change
        if when == "tie":
            assert isinstance(node, ast.Compare)
            sides = [node.left, *node.comparators]
            sides[link : link + 2] = _probe("left", mutant, sides[link]), _probe("right", mutant, sides[link + 1])
            node.left, *node.comparators = sides
        elif when == "reached":
            probed = ast.BoolOp(ast.Or(), [_probe(when, mutant), probed])
        else:
            probed = _probe(when, mutant, probed)
    return probed
