"""Dataclasses to JSON and back, and copies of them, by functions made once for each class."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any, Literal, TypeVar, cast

from tracker.rules.loading import Loaders
from tracker.rules.shapes import Shape, assemble, fields_of
from tracker.rules.things import escaped, unescaped

T = TypeVar("T")
Json = dict[str, Any]
Way = Literal["dump", "show", "revive", "clone"]
Convert = Callable[[Any], Any]


class Codec:
    """`bindings` says which of a rule set's classes stands for each abstract one, such as `Sheet`."""

    def __init__(self, bindings: Mapping[type, type], version: int = 1) -> None:
        self.bindings, self.version = bindings, version
        self._loaders = Loaders(bindings, version)
        self._made: dict[Way, dict[type, Convert]] = {"dump": {}, "show": {}, "revive": {}, "clone": {}}
        self._dumpers = self._made["dump"]

    def load(self, cls: type[T], data: Any) -> T:
        """Checks every type and limit, then calls the class's own `validate`, if it has one."""
        return cast(T, self._loaders.of(cls)(data))

    def revive(self, cls: type[T], data: Json) -> T:
        """Undoes `dump` with no checks: for what this program wrote itself."""
        return cast(T, self.converter("revive", cls)(data))

    def dump(self, value: object) -> Json:
        """For the log. Leaves out what is None, and a `Since` field at its default. Don't change the result."""
        dumped: Json = (self._dumpers.get(type(value)) or self.converter("dump", type(value)))(value)
        return dumped

    def show(self, value: object) -> Json:
        """For a reply: like `dump`, but with the defaults of all the fields that this version has."""
        return cast(Json, self.converter("show", type(value))(value))

    def clone(self, value: T) -> T:
        """Copies what is mutable, and shares frozen dataclasses."""
        return cast(T, self.converter("clone", type(value))(value))

    def converter(self, way: Way, cls: type) -> Convert:
        made = self._made[way]
        if cls not in made:
            made[cls] = self._for_class(way, self.bindings.get(cls, cls))
        return made[cls]

    def _parts(self, way: Way, cls: type) -> list[tuple[str, Convert]]:
        found = ((field.name, self._for_shape(way, field.shape)) for field in fields_of(cls))
        return [(name, convert) for name, convert in found if convert]

    def _for_class(self, way: Way, cls: type) -> Convert:
        parts = self._parts(way, cls)
        later = {field.name: field for field in fields_of(cls) if field.shape.since > 1}
        if way == "clone":
            return lambda value: assemble(cls, _converted(vars(value), parts))
        if way == "revive":
            # A plain default is found on the class. One that a factory makes has to be put in.
            made = {name: field.default for name, field in later.items() if not hasattr(cls, name)}
            if made:
                return lambda data: assemble(cls, deepcopy(made) | _converted(data, parts))
            if parts:
                return lambda data: assemble(cls, _converted(data, parts))
            return lambda data: assemble(cls, {**data})
        if keys := {field.name: field.key for field in fields_of(cls) if field.key != field.name}:
            return lambda value: {keys.get(k, k): v for k, v in _converted(vars(value), parts).items() if v is not None}
        if later and way == "show":
            names = [field.name for field in fields_of(cls) if field.shape.since <= self.version]
            return lambda value: _converted({k: v for k in names if (v := getattr(value, k)) is not None}, parts)
        if later:
            unset = {name: field.default for name, field in later.items()}
            return lambda value: _converted(
                {k: v for k, v in vars(value).items() if v is not None and (k not in unset or v != unset[k])}, parts
            )
        if not parts and not any(field.shape.optional for field in fields_of(cls)):
            return vars
        return lambda value: _converted({k: v for k, v in vars(value).items() if v is not None}, parts)

    def _for_shape(self, way: Way, shape: Shape) -> Convert | None:
        """None where the value can be used as it is."""
        if shape.form in ("object", "some"):
            cls = self.bindings.get(shape.cls, shape.cls)
            if way == "clone" and (shape.form == "some" or vars(cls)["__dataclass_params__"].frozen):
                return None
            if shape.form == "object":
                return self.converter(way, cls)
            parts = self._parts(way, cls)
            return lambda value: _converted(value, parts)
        if shape.item is None:
            return None
        item = self._for_shape(way, shape.item)
        if shape.by_thing and way in ("dump", "revive"):
            spell = escaped if way == "dump" else unescaped
            return (lambda value: spell({k: item(v) for k, v in value.items()})) if item else spell
        if shape.form == "dict":
            return (lambda value: {k: item(v) for k, v in value.items()}) if item else dict
        collect = tuple if shape.form == "tuple" else list
        return (lambda value: collect([item(v) for v in value])) if item else collect


def _converted(fields: Mapping[str, Any], parts: list[tuple[str, Convert]]) -> Json:
    result = {**fields}
    for name, convert in parts:
        if (value := result.get(name)) is not None:
            result[name] = convert(value)
    return result
