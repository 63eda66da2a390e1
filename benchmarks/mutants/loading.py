"""Changed code is put into this process only. No source file is ever written."""

import ast
import gc
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, FunctionType

from benchmarks.mutants.changes import Module, Mutant, Unit

Rewrite = Callable[[ast.Module], ast.Module]


class _Loader(SourceFileLoader):
    tree: ast.Module

    def get_code(self, fullname: str) -> CodeType:
        return compile(ast.fix_missing_locations(self.tree), self.path, "exec")


class _Finder(MetaPathFinder):
    def __init__(self, modules: Iterable[Module], rewrite: Rewrite) -> None:
        self._modules, self._rewrite = {module.name: module for module in modules}, rewrite

    def find_spec(self, fullname: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if (module := self._modules.get(fullname)) is None:
            return None
        loader = _Loader(fullname, str(module.path.resolve()))
        loader.tree = self._rewrite(module.tree)
        return spec_from_file_location(fullname, loader.path, loader=loader)


def rewrite_on_import(modules: Sequence[Module], rewrite: Rewrite) -> None:
    assert not any(module.name in sys.modules for module in modules)
    sys.meta_path.insert(0, _Finder(modules, rewrite))


class Mutator(ast.NodeTransformer):
    """Changes the tree in place, so it is for forked processes."""

    def __init__(self, mutant: Mutant) -> None:
        self._change = mutant.change

    def visit(self, node: ast.AST) -> ast.AST:
        return ast.copy_location(self._change.new, node) if node is self._change.node else self.generic_visit(node)

    def __call__(self, tree: ast.Module) -> ast.Module:
        self.visit(tree)
        return tree


class Functions:
    """Those that are imported now, under whatever decorators."""

    def __init__(self) -> None:
        self._at: dict[tuple[str, str, int], list[FunctionType]] = defaultdict(list)
        gc.unfreeze()  # Frozen objects are not listed.
        for one in gc.get_objects():
            if type(one) is FunctionType:
                self._at[one.__code__.co_filename, one.__code__.co_name, one.__code__.co_firstlineno].append(one)

    def of(self, unit: Unit) -> list[FunctionType]:
        if not isinstance(unit.node, ast.FunctionDef):
            return []
        first = min((node.lineno for node in unit.node.decorator_list), default=unit.node.lineno)
        return self._at.get((str(Path.cwd() / unit.path), unit.node.name, first), [])

    def swap_in(self, mutant: Mutant) -> None:
        unit, functions = mutant.unit, self.of(mutant.unit)
        node: ast.stmt = unit.node
        if isinstance(node, ast.FunctionDef) and functions[0].__code__.co_freevars:
            # `super()` needs its class, and the code must have that cell even if the mutant drops the call.
            node.body.append(ast.Expr(ast.Name("__class__", ast.Load())))
        for name in reversed(unit.classes):
            node = ast.ClassDef(name, [], [], [node], [])
        tree = ast.fix_missing_locations(Mutator(mutant)(ast.Module([node], [])))
        code = compile(tree, functions[0].__code__.co_filename, "exec")
        for name in (*unit.classes, functions[0].__code__.co_name):
            code = next(one for one in code.co_consts if isinstance(one, CodeType) and one.co_name == name)
        for function in functions:
            function.__code__ = code
