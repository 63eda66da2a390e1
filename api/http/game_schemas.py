"""Describes, for OpenAPI, the fields that a game adds to a fight and to the library."""

from typing import Any, NamedTuple

from marshmallow import INCLUDE, Schema, fields

from tracker.rules.shapes import Shape, fields_of

_PLAIN: dict[str, type[fields.Field[Any]]] = {"int": fields.Integer, "bool": fields.Boolean, "str": fields.String}


class Part(Schema):
    """Unlike a `Reply`, it has no name in the document, so two games' parts cannot clash."""

    class Meta:
        unknown = INCLUDE


class Shown(NamedTuple):
    """A game's `SHOWN`, in `api/routes/games/`. Its sheets and settings are described from their classes."""

    fight: type[Schema] = Part
    combatant: type[Schema] = Part
    waiting: type[Schema] = Part
    move: type[Schema] = Part
    library: type[Schema] = Part


def like(cls: type, /, **more: fields.Field[Any]) -> type[Schema]:
    """With a field for each of a dataclass's, so that a new one is described with no more work.

    None is required: which are there depends on the version of the rules.
    """
    derived = {field.key: _field(field.shape) for field in fields_of(cls)}
    return type(cls.__name__, (Part,), {**derived, **more})


def by_name(about: str, value: type[Schema] | type[fields.Field[Any]], **options: Any) -> fields.Dict:
    values = fields.Nested(value) if issubclass(value, Schema) else value()
    return fields.Dict(values=values, metadata={"description": about}, **options)


def _field(shape: Shape) -> fields.Field[Any]:
    notes = {"description": f"Since version {shape.since} of the rules."} if shape.since > 1 else {}
    options: dict[str, Any] = {"allow_none": shape.optional, "metadata": notes}
    if shape.form == "choice":
        notes["description"] = f"One of `{'`, `'.join(shape.choices)}`. {notes.get('description', '')}".strip()
        return fields.String(**options)
    if shape.form == "object":
        return fields.Nested(like(shape.cls), **options)
    if shape.item:
        item = _field(shape.item)
        return fields.Dict(values=item, **options) if shape.form == "dict" else fields.List(item, **options)
    return _PLAIN.get(shape.form, fields.Raw)(**options)
