"""Derives marshmallow schemas from the dataclasses of commands and queries, and reads requests with them."""

import json
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any, ClassVar, TypeVar

from marshmallow import Schema, ValidationError, fields

from api.http.responses import ApiError
from tracker.language.phrases import in_english, said, then
from tracker.rules.codec import Codec, Json
from tracker.rules.refusal import Malformed, of_field
from tracker.rules.shapes import Field, Shape, fields_of
from tracker.rules.things import ThingName
from tracker.rules.values import Between, Length, Limit, Matches, Typed

T = TypeVar("T")
PLAIN = Codec({})
"""For dataclasses that belong to no rule set."""
MAX_FAULTS_SHOWN = 20
# In lists, because marshmallow formats a bare string, and so makes it plain.
_REQUIRED, _NOT_NULL = [said("Is required.")], [said("Must not be null.")]


class _Request(Schema):
    error_messages: ClassVar = {"unknown": said("Unknown field.")}  # type: ignore[misc]


class _Strict(fields.Field[Any]):
    """Takes nothing but its own JSON type, and checks the rules' limits before it looks inside a list."""

    json_type: type
    wanted: str
    limits: tuple[Limit, ...] = ()
    choices: tuple[str, ...] = ()

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        if type(value) is not self.json_type:
            raise ValidationError(said("Must be {wanted}.", wanted=self.wanted))
        if self.choices and value not in self.choices:
            raise ValidationError(said("Must be one of: {choices}.", choices=", ".join(self.choices)))
        try:
            for limit in self.limits:
                limit.check(value)
        except Malformed as refusal:
            raise ValidationError(refusal.message) from None
        return super()._deserialize(value, *args, **kwargs)


class _Integer(_Strict, fields.Integer):
    json_type, wanted = int, said("a whole number")


class _Boolean(_Strict, fields.Boolean):
    json_type, wanted = bool, said("true or false")


class _String(_Strict, fields.String):
    json_type, wanted = str, said("text")


class _Thing(_String):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        return super()._deserialize(plain_name(value) if isinstance(value, str) else value, *args, **kwargs)


def plain_name(typed: str) -> str:
    """A thing's name as the rules take it. A Mac writes an accent as a character of its own."""
    return " ".join(unicodedata.normalize("NFC", typed[:1_000]).split())


class _List(_Strict, fields.List[Any]):
    json_type, wanted = list, said("a list")


class _Dict(_Strict, fields.Dict):
    json_type, wanted = dict, said("an object")

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            loaded = super()._deserialize(value, *args, **kwargs)
        except ValidationError as error:
            if not isinstance(error.messages, dict):
                raise
            # marshmallow files an entry's faults under "key" and "value", which are no part of its path.
            entries = error.messages.items()
            raise ValidationError({name: one.get("key") or one["value"] for name, one in entries}) from None
        if len(loaded) < len(value):
            raise ValidationError(said("One thing is named twice."))
        return loaded


class _Nested(_Strict, fields.Nested):
    json_type, wanted = dict, said("an object")


@cache
def schema_for(
    cls: type, codec: Codec = PLAIN, *, title: str = "", also: type | None = None, without: tuple[str, ...] = ()
) -> Schema:
    """`also` adds the fields of a second dataclass; `without` leaves out those that the path fills."""
    declared = [*fields_of(cls), *(fields_of(also) if also else ())]
    return _schema(title or cls.__name__, [field for field in declared if field.name not in without], codec)


def _schema(name: str, declared: list[Field], codec: Codec, *, partial: bool = False) -> Schema:
    made: dict[str, Any] = {}
    for field in declared:
        if not field.shape.internal:
            default = {"default": field.default} if not partial and type(field.default) in (int, bool, str) else {}
            made[field.key] = _field(field.shape, codec, required=field.required and not partial, notes=default)
    return _Request.from_dict(made, name=name)()


def _field(shape: Shape, codec: Codec, *, required: bool = False, notes: Json | None = None) -> fields.Field[Any]:
    options: Json = {
        "required": required,
        "allow_none": shape.optional,
        "metadata": {**(notes or {}), **dict(_described(shape))},
        "error_messages": {"required": _REQUIRED, "null": _NOT_NULL},
    }
    made: _Strict
    if shape.form in ("object", "some"):
        cls = codec.bindings.get(shape.cls, shape.cls)
        made = _Nested(_schema(cls.__name__, list(fields_of(cls)), codec, partial=shape.form == "some"), **options)
    elif (key := shape.key_in(codec.version)) and shape.item:
        made = _Dict(keys=_field(key, codec), values=_field(shape.item, codec), **options)
    elif shape.item:
        made = _List(_field(shape.item, codec), **options)
    elif any(isinstance(limit, ThingName) for limit in shape.limits):
        made = _Thing(**options)
    elif shape.form == "any":
        return fields.Raw(**options)
    else:
        made = {"int": _Integer, "bool": _Boolean}.get(shape.form, _String)(**options)
    made.limits, made.choices = shape.limits, shape.choices
    return made


def _described(shape: Shape) -> Iterator[tuple[str, Any]]:
    """The limits in OpenAPI's words."""
    if shape.choices:
        yield "enum", [*shape.choices, *([None] if shape.optional else [])]
    for limit in shape.limits:
        if isinstance(limit, Between):
            yield from {"minimum": limit.low, "maximum": limit.high}.items()
        elif isinstance(limit, Length):
            unit = "Properties" if shape.form == "dict" else "Items"
            yield from {f"min{unit}": limit.low, f"max{unit}": limit.high}.items()
        elif isinstance(limit, Typed):
            yield from {"minLength": int(not limit.blank), "maxLength": limit.high}.items()
        elif isinstance(limit, Matches):
            yield from {"pattern": f"^(?:{limit.pattern})$", "description": limit.wanted}.items()


def parse_json(body: bytes) -> Json:
    """An empty body is an empty object."""
    try:
        parsed = json.loads(body, object_pairs_hook=_no_repeats) if body.strip() else {}
    except RecursionError:
        raise Malformed(said("The body is nested too deeply.")) from None
    except json.JSONDecodeError as error:
        raise Malformed(said("The body is not JSON: {error}.", error=str(error))) from None
    except ValueError:
        raise Malformed(said("The body is not UTF-8, or holds a number that is far too long.")) from None
    if not isinstance(parsed, dict):
        raise Malformed(said("The body must be a JSON object."))
    return parsed


def _no_repeats(pairs: list[tuple[str, Any]]) -> Json:
    found: Json = {}
    for name, value in pairs:
        if name in found:
            raise Malformed(said("Is given twice."), name[:60])
        found[name] = value
    return found


def validated(schema: Schema, data: Mapping[str, Any]) -> Json:
    """Raises a 422 that names every field at fault."""
    try:
        loaded: Json = schema.load(data)
    except ValidationError as error:
        faults = list(islice(_faults(error.messages, ""), MAX_FAULTS_SHOWN))
        message = in_english(then(*(of_field(path, then(*causes)) for path, causes in faults)))
        raise ApiError(422, Malformed.code, message, dict(faults)) from None
    return loaded


def _faults(messages: Any, path: str) -> Iterator[tuple[str, list[str]]]:
    if not isinstance(messages, dict):
        yield path, list(messages)
        return
    for name, inner in messages.items():
        yield from _faults(inner, f"{path}.{str(name)[:60]}".removeprefix("."))


def from_query(cls: type[T], query: Mapping[str, list[str]]) -> T:
    """Reads a query string. Parameters that it doesn't know are passed over, as caches and links add their own."""
    data: Json = {}
    kind: type = cls
    for field in fields_of(kind):
        if texts := query.get(field.name):
            item = field.shape.item
            data[field.name] = [_typed(item, text) for text in texts] if item else _typed(field.shape, texts[-1])
    return PLAIN.load(cls, validated(schema_for(kind), data))


def _typed(shape: Shape, text: str) -> object:
    if shape.form == "int" and len(text) < 30 and text.isascii() and text.removeprefix("-").isdigit():
        return int(text)
    if shape.form == "bool":
        return {"true": True, "1": True, "false": False, "0": False}.get(text.lower(), text)
    return text
