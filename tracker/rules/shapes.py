"""Reads a dataclass's annotations as a shape, from which its checks, its JSON and its schema all derive."""

import dataclasses
import types
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from tracker.rules.things import ByThing, Thing
from tracker.rules.values import Internal, Limit, Opaque, Since, Some

T = TypeVar("T")
Form = Literal["int", "bool", "str", "choice", "tuple", "list", "dict", "object", "some", "any"]
_PLAIN: dict[Any, Form] = {int: "int", bool: "bool", str: "str", Any: "any"}
_new, _set = object.__new__, object.__setattr__


@dataclass(frozen=True)
class Shape:
    form: Form
    optional: bool = False
    internal: bool = False
    limits: tuple[Limit, ...] = ()
    choices: tuple[str, ...] = ()
    item: "Shape | None" = None
    key: "Shape | None" = None
    cls: type = object
    since: int = 1
    """The first version of the rules that has this field."""
    later_choices: tuple[Since, ...] = ()
    by_thing: bool = False

    def key_in(self, version: int) -> "Shape | None":
        return shape_of(Thing) if self.by_thing and version > 1 else self.key

    def choice_since(self, choice: str) -> int:
        return next((mark.version for mark in self.later_choices if choice in mark.choices), 1)


@dataclass(frozen=True)
class Field:
    name: str
    shape: Shape
    required: bool
    default: Any
    factory: Callable[[], Any] | None = None
    """What makes its default, if that must not be shared."""

    @property
    def key(self) -> str:
        """Its name in JSON. A command's `from_` is `from`, which Python keeps for itself."""
        return self.name.removesuffix("_")


def shape_of(hint: Any) -> Shape:
    origin, args = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return Shape("any") if Opaque in args else _marked(shape_of(args[0]), args[1:])
    if origin in (Union, types.UnionType):
        (inner,) = (arg for arg in args if arg is not type(None))
        return dataclasses.replace(shape_of(inner), optional=True)
    if origin is Literal:
        return Shape("choice", choices=args)
    if origin in (tuple, list):
        return Shape("tuple" if origin is tuple else "list", item=shape_of(args[0]))
    if origin is dict:
        return Shape("dict", key=shape_of(args[0]), item=shape_of(args[1]))
    if hint in _PLAIN:
        return Shape(_PLAIN[hint])
    if isinstance(hint, TypeVar):
        return shape_of(hint.__bound__)
    if dataclasses.is_dataclass(origin or hint):
        return Shape("object", cls=origin or hint)
    raise TypeError(f"{hint!r} cannot be written to the log")


def _marked(shape: Shape, marks: tuple[Any, ...]) -> Shape:
    for mark in marks:
        if isinstance(mark, Limit):
            shape = dataclasses.replace(shape, limits=(*shape.limits, mark))
        elif isinstance(mark, Some):
            shape = dataclasses.replace(shape, form="some", cls=mark.of)
        elif isinstance(mark, Since) and mark.choices:
            shape = dataclasses.replace(shape, later_choices=(*shape.later_choices, mark))
        elif isinstance(mark, Since):
            shape = dataclasses.replace(shape, since=mark.version)
        elif mark is ByThing:
            shape = dataclasses.replace(shape, by_thing=True)
        elif mark is Internal:
            shape = dataclasses.replace(shape, internal=True)
    return shape


@cache
def fields_of(cls: type) -> tuple[Field, ...]:
    hints = get_type_hints(cls, include_extras=True)
    found = []
    for field in dataclasses.fields(cls):
        factory = None if field.default_factory is dataclasses.MISSING else field.default_factory
        default = factory() if factory else field.default
        shape = shape_of(hints[field.name])
        if shape.optional and default is not None:
            raise TypeError(f"{cls.__name__}.{field.name} must default to None, which JSON leaves out")
        if shape.since > 1 and default is dataclasses.MISSING:
            raise TypeError(f"{cls.__name__}.{field.name} needs a default, which earlier versions play with")
        found.append(Field(field.name, shape, default is dataclasses.MISSING, default, factory))
    return tuple(found)


def assemble(cls: type[T], fields: dict[str, Any]) -> T:
    """Makes an instance from fields known to be right, several times quicker than its `__init__`. It keeps `fields`."""
    made = _new(cls)
    _set(made, "__dict__", fields)
    return made


def assembler(cls: type[T]) -> Callable[[Mapping[str, Any]], T]:
    """`assemble` for one class. It copies the fields."""

    def assembled(fields: Mapping[str, Any]) -> T:
        made = _new(cls)
        _set(made, "__dict__", {**fields})
        return made

    return assembled


def changed(original: T, /, **fields: Any) -> T:
    """`dataclasses.replace`, at a fraction of its cost."""
    made = _new(type(original))
    # Python copies and reads a plain dict much faster than the one that it would give the instance.
    _set(made, "__dict__", {**original.__dict__, **fields})
    return made
