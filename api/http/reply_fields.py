"""What the schema of a reply is built from: its base class, its kinds of field, a page and a receipt."""

from functools import cache
from typing import Any

from marshmallow import INCLUDE, Schema, fields


def whole(about: str = "", **options: Any) -> fields.Integer:
    return fields.Integer(**_options(about, options))


def text(about: str = "", **options: Any) -> fields.String:
    return fields.String(**_options(about, options))


def flag(about: str = "", **options: Any) -> fields.Boolean:
    return fields.Boolean(**_options(about, options))


def anything(about: str = "", **options: Any) -> fields.Dict:
    return fields.Dict(**_options(about, options))


def one(schema: type[Schema], about: str = "", **options: Any) -> fields.Nested:
    return fields.Nested(schema, **_options(about, options))


def several(item: type[Schema] | type[fields.Field[Any]], about: str = "", **options: Any) -> fields.List[Any]:
    return fields.List(fields.Nested(item) if issubclass(item, Schema) else item, **_options(about, options))


def _options(about: str, options: dict[str, Any]) -> dict[str, Any]:
    """A field is always there unless `required=False`, and never null unless `allow_none=True`."""
    return {"required": True, "metadata": {"description": about} if about else {}, **options}


class Reply(Schema):
    class Meta:
        unknown = INCLUDE  # Later releases may add fields.


@cache
def page_of(item: type[Schema]) -> type[Schema]:
    following = fields.Raw(required=True, allow_none=True, metadata={"description": "Pass it as `after`."})
    return type(f"{item.__name__}Page", (Reply,), {"items": several(item), "next": following})


@cache
def with_receipt(reply: type[Schema]) -> type[Schema]:
    if "receipt" in reply().fields:
        return reply
    return type(f"{reply.__name__}Written", (reply,), {"receipt": text("Keep it: it fixes the past up to here.")})
