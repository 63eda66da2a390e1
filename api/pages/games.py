"""Tells the pages which games there are, and what their fields and commands are, so that forms can be made."""

import json
from functools import cache
from pathlib import Path

from api.http import reply_schemas
from api.routes.addresses import address_of
from tracker.rules.campaign.statements import is_signable
from tracker.rules.campaign.versions import commands_of
from tracker.rules.codec import Codec, Json
from tracker.rules.commands import Action, Command
from tracker.rules.registry import games, rulebook, version_with
from tracker.rules.rulebook import Rulebook
from tracker.rules.shapes import Shape, fields_of, shape_of
from tracker.rules.values import Between, CharacterId, Length, Typed

_FOLDERS = Path(__file__).parent / "static" / "games"
_CHARACTER = shape_of(CharacterId).limits
_EVERY_FIGHT = [name for name, field in reply_schemas.Fight().fields.items() if field.required]


def games_json() -> bytes:
    """By name, each as its newest version has it. `since` is the first version with a field or a command."""
    return _games_json(tuple(map(rulebook, games())))


@cache
def _games_json(books: tuple[Rulebook, ...]) -> bytes:
    return json.dumps({book.rules.name: _game(book) for book in books}, separators=(",", ":")).encode()


def _game(book: Rulebook) -> Json:
    rules, shared = book.rules, {one.command for one in commands_of(book.version)}
    own = [one for one in book.commands.values() if one.command not in shared and address_of(rules.name, one).path]
    paths = {one.command: address_of(rules.name, one).path for one in book.commands.values() if is_signable(one)}
    return {
        "own_pages": (_FOLDERS / rules.name / "index.js").is_file(),
        "about": _summary(type(rules)),
        "settings": _fields(rules.settings, book.codec),
        "sheet": _fields(rules.sheet, book.codec),
        "orders": rules.sheet.ORDERS,
        "foe_groups": rules.foe_groups,
        "commands": {one.command: _command(one, book) for one in own},
        "signable": {path: name for name, path in paths.items() if path},
        "shared_fight_fields": [*_EVERY_FIGHT, "receipt", "public_checks"],
    }


def _command(command: type[Command], book: Rulebook) -> Json:
    return {
        "path": address_of(book.rules.name, command).path,
        "about": _summary(command),
        "giver": command.giver,
        "aside": issubclass(command, Action) and command.aside,
        "since": version_with(book.rules.name, command.command),
        "fields": _fields(command, book.codec),
    }


def _summary(cls: type) -> str:
    # A dataclass with no docstring is given its signature for one.
    written = cls.__doc__ or ""
    return "" if written.startswith(f"{cls.__name__}(") else written.partition("\n")[0]


def _fields(cls: type, codec: Codec) -> list[Json]:
    return [
        {
            "name": field.name,
            "required": field.required,
            **({"default": field.default} if type(field.default) in (int, bool, str) else {}),
            **_shape(field.shape, codec),
        }
        for field in fields_of(cls)
        if not field.shape.internal
    ]


def _shape(shape: Shape, codec: Codec) -> Json:
    told: Json = {"form": "character" if shape.limits == _CHARACTER else shape.form, "since": shape.since}
    for limit in shape.limits:
        if isinstance(limit, Between | Length):
            told |= {"low": limit.low, "high": limit.high}
        elif isinstance(limit, Typed):
            told |= {"lines": limit.lines}
    if shape.choices:
        told["choices"] = [{"name": one, "since": shape.choice_since(one)} for one in shape.choices]
    if shape.form in ("object", "some"):
        told["fields"] = _fields(codec.bindings.get(shape.cls, shape.cls), codec)
    elif shape.item and not shape.key:
        told["item"] = _shape(shape.item, codec)
    return told
