"""Turns JSON that nobody vouches for into dataclasses, or says which field is wrong and why."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from tracker.language.phrases import Phrase, say
from tracker.rules.refusal import Malformed, NeedsUpgrade, Refusal
from tracker.rules.shapes import Shape, assemble, fields_of
from tracker.rules.things import unescaped

Loader = Callable[[Any], Any]
EXPECTED: dict[str, tuple[tuple[type, ...], Phrase]] = {
    "int": ((int,), say("a whole number")),
    "bool": ((bool,), say("true or false")),
    "str": ((str,), say("text")),
    "choice": ((str,), say("text")),
    "tuple": ((list, tuple), say("a list")),
    "list": ((list, tuple), say("a list")),
    "dict": ((dict,), say("an object")),
    "object": ((dict,), say("an object")),
    "some": ((dict,), say("an object")),
}


class Loaders:
    """`bindings` says which of a rule set's classes stands for each abstract one, such as `Sheet`."""

    def __init__(self, bindings: Mapping[type, type], version: int) -> None:
        self._bindings, self._version = bindings, version
        self._made: dict[type, Loader] = {}

    def of(self, cls: type) -> Loader:
        if cls not in self._made:
            self._made[cls] = self.of_shape(Shape("object", cls=cls))
        return self._made[cls]

    def of_shape(self, shape: Shape) -> Loader:
        if shape.since > self._version:
            return partial(_too_new, shape.since)
        if shape.form == "any":
            return lambda value: value
        accepted, wanted = EXPECTED[shape.form]
        convert, checks = self._converter(shape), [limit.check for limit in shape.limits]

        def load(value: Any) -> Any:
            if type(value) not in accepted:
                if value is None and shape.optional:
                    return None
                raise Malformed(say("Must be {wanted}.", wanted=wanted))
            for check in checks:
                check(value)
            return convert(value) if convert else value

        return load

    def _converter(self, shape: Shape) -> Loader | None:
        if shape.form == "choice":
            return partial(self._choice, shape)
        if shape.form in ("object", "some"):
            return self._fields(self._bindings.get(shape.cls, shape.cls), whole=shape.form == "object")
        if shape.item is None:
            return None
        item = self.of_shape(shape.item)
        if keys := shape.key_in(self._version):
            key, spell = self.of_shape(keys), _things if shape.by_thing and self._version > 1 else dict
            return lambda value: {_part(key, k, _shown(k)): _part(item, v, k) for k, v in spell(value).items()}
        collect = tuple if shape.form == "tuple" else list
        return lambda value: collect([_part(item, v, index) for index, v in enumerate(value)])

    def _choice(self, shape: Shape, value: str) -> str:
        if value not in shape.choices:
            raise Malformed(say("Must be one of: {choices}.", choices=", ".join(shape.choices)))
        if shape.later_choices and (since := shape.choice_since(value)) > self._version:
            raise NeedsUpgrade(since)
        return value

    def _fields(self, cls: type, *, whole: bool) -> Loader:
        fields = [field for field in fields_of(cls) if whole or not field.shape.internal]
        loaders = {field.key: (field.name, self.of_shape(field.shape)) for field in fields}
        required = [field.name for field in fields if field.required and whole]
        make, check = _maker(cls), getattr(cls, "validate", None)

        def convert(data: dict[str, Any]) -> Any:
            values = {}
            for key, value in data.items():
                if key not in loaders:
                    raise Malformed(say("Unknown field."), _shown(key))
                name, load = loaders[key]
                try:
                    values[name] = load(value)
                except Refusal as refusal:
                    raise refusal.within(key) from None
            for name in required:
                if name not in values:
                    raise Malformed(say("Is required."), name)
            if not whole:
                return values
            made = make(values)
            if check:
                check(made)
            return made

        return convert


def _maker(cls: type) -> Callable[[dict[str, Any]], Any]:
    """Does without a frozen class's slow `__init__`, where that would only fill in plain defaults."""
    if hasattr(cls, "__post_init__") or any(field.factory for field in fields_of(cls)):
        return lambda values: cls(**values)
    defaults = {field.name: field.default for field in fields_of(cls)}
    return lambda values: assemble(cls, defaults | values)


def _part(load: Loader, value: Any, name: str | int) -> Any:
    try:
        return load(value)
    except Refusal as refusal:
        raise refusal.within(name) from None


def _things(by_key: dict[str, Any]) -> dict[str, Any]:
    by_thing = unescaped(by_key)
    if len(by_thing) < len(by_key):
        raise Malformed(say("One thing is named twice."))
    return by_thing


def _too_new(since: int, value: Any) -> Any:
    raise NeedsUpgrade(since)


def _shown(key: str) -> str:
    """A stranger's key, fit to be quoted in a message."""
    return key[:60].encode("utf-8", "replace").decode()
