"""The mutants of a module: which node is replaced by what, and when that can make a difference."""

import ast
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

When = Literal["reached", "true", "false", "tie"]
"""What must happen at the node, in unchanged code, before the mutant can behave differently."""

_BORDERS: dict[type, type] = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
_OPERATORS: dict[type, type] = {
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.FloorDiv, ast.FloorDiv: ast.Mult, ast.Div: ast.Mult},
    **{ast.Mod: ast.FloorDiv, ast.LShift: ast.RShift, ast.RShift: ast.LShift},
    **{ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd},
}
_CALLS = {"min": "max", "max": "min", "any": "all", "all": "any", "sorted": "list", "reversed": "list"}
_WORDING = {"say", "said", "count", "Term", "joined", "then", "fields"}
_EMPTY = {"None", "0", "''", "b''", "()", "[]", "{}", "set()"}
_NO_CODE = {"annotation", "returns", "decorator_list", "pattern", "format_spec"}


class Change(NamedTuple):
    node: ast.expr | ast.stmt
    new: ast.expr | ast.stmt
    when: When = "reached"
    link: int = 0
    """Which comparison of a chain must be a tie."""


@dataclass
class Unit:
    """A function, a method, or a constant of a module."""

    path: Path
    classes: tuple[str, ...]
    node: ast.FunctionDef | ast.Assign
    name: str
    digest: str
    mutants: list["Mutant"] = field(default_factory=list)


@dataclass
class Mutant:
    key: str
    """The same for as long as the unit's code is."""
    unit: Unit
    change: Change

    def __str__(self) -> str:
        node, new, when, _ = self.change
        becomes = f"never {when}" if when in ("true", "false") else ast.unparse(new)
        return f"{self.unit.path}:{node.lineno}: {ast.unparse(node):.100}  ->  {becomes:.100}"


class Module:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = ".".join(path.with_suffix("").parts).removesuffix(".__init__")
        self.tree = ast.parse(path.read_bytes())
        self.units = list(self._units(self.tree.body, ()))

    def _units(self, body: list[ast.stmt], classes: tuple[str, ...]) -> Iterator[Unit]:
        for node in body:
            if isinstance(node, ast.ClassDef):
                yield from self._units(node.body, (*classes, node.name))
            elif isinstance(node, ast.FunctionDef) and node.name != "__repr__":
                yield self._unit(node, classes, node.name, _changes_within(node))
            elif isinstance(node, ast.Assign) and not classes and _is_a_number(node.value):
                larger = ast.BinOp(node.value, ast.Add(), ast.Constant(1))
                yield self._unit(node, classes, ast.unparse(node.targets[0]), iter([Change(node.value, larger)]))

    def _unit(
        self, node: ast.FunctionDef | ast.Assign, classes: tuple[str, ...], name: str, changes: Iterator[Change]
    ) -> Unit:
        name = f"{self.name}:{'.'.join((*classes, name))}"
        unit = Unit(self.path, classes, node, name, sha256(f"{name} {ast.dump(node)}".encode()).hexdigest()[:10])
        unit.mutants = [Mutant(f"{unit.digest}.{index}", unit, change) for index, change in enumerate(changes)]
        return unit


def _is_a_number(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_a_number(node.left) or _is_a_number(node.right)
    return isinstance(node, ast.Constant) and type(node.value) is int


def _changes_within(parent: ast.AST) -> Iterator[Change]:
    for role, value in ast.iter_fields(parent):
        if role in _NO_CODE or (role == "args" and isinstance(value, ast.arguments)):
            continue
        for node in value if isinstance(value, list) else [value]:
            if isinstance(node, ast.Assert) or (isinstance(node, ast.Constant) and _is_wording(node, parent)):
                continue
            if isinstance(node, ast.stmt):
                yield from _of_statement(node)
            elif isinstance(node, ast.expr):
                yield from _of_truth(node, parent, role)
                yield from _of_expression(node)
            if isinstance(node, ast.AST):
                yield from _changes_within(node)


def _is_wording(node: ast.Constant, parent: ast.AST) -> bool:
    if not isinstance(node.value, str):
        return False
    in_a_phrase = isinstance(parent, ast.Call) and ast.unparse(parent.func) in _WORDING
    return in_a_phrase or isinstance(parent, ast.JoinedStr | ast.Expr) or " " in node.value


def _of_statement(node: ast.stmt) -> Iterator[Change]:
    match node:
        case ast.Expr(value=ast.Call()) | ast.AugAssign() | ast.Delete():
            yield Change(node, ast.Pass())
        case ast.Assign(targets=[ast.Attribute() | ast.Subscript()]):
            yield Change(node, ast.Pass())
        case ast.Expr(value=ast.Yield() | ast.YieldFrom()):
            yield Change(node, ast.Expr(ast.YieldFrom(ast.Tuple([], ast.Load()))))
        case ast.Continue():
            yield Change(node, ast.Break())
        case ast.Break():
            yield Change(node, ast.Continue())


def _of_truth(node: ast.expr, parent: ast.AST, role: str) -> Iterator[Change]:
    """A condition, or a part of one, that is always true or always false."""
    always = Change(node, ast.BoolOp(ast.Or(), [node, ast.Constant(True)]), "false")
    never = Change(node, ast.BoolOp(ast.And(), [node, ast.Constant(False)]), "true")
    if isinstance(parent, ast.BoolOp):
        if ast.unparse(node) not in _EMPTY:
            yield always if isinstance(parent.op, ast.And) else never
    elif role in ("test", "ifs") and not isinstance(parent, ast.While):
        # The mutants of its parts are finer than these, and a guard that always refuses fails any test.
        joins = type(node.op) if isinstance(node, ast.BoolOp) else None
        if joins is not ast.Or:
            yield never
        if joins is not ast.And and not (isinstance(parent, ast.If) and isinstance(parent.body[-1], ast.Raise)):
            yield always
    elif isinstance(node, ast.Compare) or (isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)):
        yield never
        if not isinstance(parent, ast.While):
            yield always


def _of_expression(node: ast.expr) -> Iterator[Change]:
    match node:
        case ast.Compare(ops=operators):
            for link, operator in enumerate(operators):
                if other := _BORDERS.get(type(operator)):
                    moved = copy(node)
                    moved.ops = [*operators[:link], other(), *operators[link + 1 :]]
                    yield Change(node, moved, "tie", link)
        case ast.BinOp(op=operator) if type(operator) in _OPERATORS:
            yield Change(node, ast.BinOp(node.left, _OPERATORS[type(operator)](), node.right))
        case ast.Call(func=ast.Name(id=name)) if name in _CALLS:
            keywords = [] if name == "sorted" else node.keywords
            yield Change(node, ast.Call(ast.Name(_CALLS[name], ast.Load()), node.args, keywords))
        case ast.Constant(value=bool(value)):
            yield Change(node, ast.Constant(not value))
        case ast.Constant(value=int(value) | float(value)):
            yield Change(node, ast.Constant(value + 1))
        case ast.Constant(value=str(value)):
            yield Change(node, ast.Constant(value + "X"))
        case ast.Constant(value=bytes(value)):
            yield Change(node, ast.Constant(value + b"X"))
