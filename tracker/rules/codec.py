"""Dataclasses to JSON and back, and copies of them, by functions made once for each class."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar, cast

from tracker.rules.loading import Loaders
from tracker.rules.shapes import Field, Shape, assemble, assembler, fields_of
from tracker.rules.things import escaped, unescaped

T = TypeVar("T")
Json = dict[str, Any]
Way = Literal["dump", "show", "revive", "clone"]
Convert = Callable[[Any], Any]
Parts = list[tuple[str, Convert]]
"""The fields of a class that need converting."""


class Codec:
    """`bindings` says which of a rule set's classes stands for each abstract one, such as `Sheet`."""

    def __init__(self, bindings: Mapping[type, type], version: int = 1) -> None:
        self.bindings, self.version = bindings, version
        self._loaders = Loaders(bindings, version)
        self._made: dict[Way, dict[type, Convert]] = {"dump": {}, "show": {}, "revive": {}, "clone": {}}
        self._dumpers, self._showers = self._made["dump"], self._made["show"]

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
        shown: Json = (self._showers.get(type(value)) or self.converter("show", type(value)))(value)
        return shown

    def clone(self, value: T) -> T:
        """Copies what is mutable, and shares frozen dataclasses."""
        return cast(T, self.converter("clone", type(value))(value))

    def converter(self, way: Way, cls: type) -> Convert:
        made = self._made[way]
        if cls not in made:
            made[cls] = self._for_class(way, self.bindings.get(cls, cls))
        return made[cls]

    def _parts(self, way: Way, cls: type) -> Parts:
        found = ((field.name, self._for_shape(way, field.shape)) for field in fields_of(cls))
        return [(name, convert) for name, convert in found if convert]

    def _for_class(self, way: Way, cls: type) -> Convert:
        parts = self._parts(way, cls)
        fields = fields_of(cls)
        later = [field for field in fields if field.shape.since > 1]
        if way == "clone":
            return lambda value: assemble(cls, _converted(value.__dict__, parts))
        if way == "revive":
            return _reviver(cls, parts, later)
        if keys := {field.name: field.key for field in fields if field.key != field.name}:
            return lambda value: {keys.get(k, k): v for k, v in _converted(vars(value), parts).items() if v is not None}
        if later and way == "show":
            return _shower(cls, parts, self.version)
        if not (parts or later or any(field.shape.optional for field in fields)):
            return vars
        return _dumper(fields, parts)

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
        return (lambda value: collect(map(item, value))) if item else collect


def _reviver(cls: type, parts: Parts, later: Sequence[Field]) -> Convert:
    """Of the fields that JSON leaves out, a plain default is found on the class. One from a factory is put in."""
    factories = [(field.name, field.factory) for field in later if field.factory]
    if not (parts or factories):
        return assembler(cls)

    def revive(data: Json) -> Any:
        fields = _converted(data, parts)
        for name, factory in factories:
            if name not in fields:
                fields[name] = factory()
        return assemble(cls, fields)

    return revive


def _dumper(fields: Sequence[Field], parts: Parts) -> Convert:
    """It looks only at the fields that may be left out or need converting, since every event comes through here."""
    optional = [field.name for field in fields if field.shape.optional or field.shape.form == "any"]
    later = [(field.name, field.default) for field in fields if field.shape.since > 1 and not field.shape.optional]

    def dump(value: object) -> Json:
        dumped = value.__dict__.copy()
        for name in optional:
            if name in dumped and dumped[name] is None:
                del dumped[name]
        for name, default in later:
            if name in dumped and dumped[name] == default:
                del dumped[name]
        for name, convert in parts:
            if name in dumped:
                dumped[name] = convert(dumped[name])
        return dumped

    return dump


def _shower(cls: type, parts: Parts, version: int) -> Convert:
    """A revived value lacks the fields that its JSON left out, so the class's defaults come first."""
    fields = fields_of(cls)
    defaults = {field.name: getattr(cls, field.name, None) for field in fields}
    too_new = [field.name for field in fields if field.shape.since > version]
    known = [field for field in fields if field.shape.since <= version]
    optional = [field.name for field in known if field.shape.optional or field.shape.form == "any"]

    def show(value: object) -> Json:
        shown = defaults | value.__dict__
        for name in too_new:
            del shown[name]
        for name in optional:
            if shown[name] is None:
                del shown[name]
        return _converted(shown, parts)

    return show


def _converted(fields: Mapping[str, Any], parts: Parts) -> Json:
    result = {**fields}
    for name, convert in parts:
        if (value := result.get(name)) is not None:
            result[name] = convert(value)
    return result
