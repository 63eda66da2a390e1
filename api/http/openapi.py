"""The OpenAPI document, made from the routes' own declarations."""

import inspect
import json
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from typing import Any

from apispec import APISpec
from apispec.ext.marshmallow import MarshmallowPlugin
from marshmallow import Schema

from api.http import reply_schemas
from api.http.game_schemas import Shown
from api.http.reply_fields import Reply
from api.http.request_schemas import schema_for
from api.http.routing import NUMBERED, Route, Routes
from api.per_game import of_game
from tracker.rules.codec import Json
from tracker.rules.registry import games, rulebook, versions
from tracker.rules.shapes import fields_of

ABOUT = """\
Run zombie-survival campaigns, and check that their fights kept the rules.

**Tokens.** The host's token creates a campaign. Within it, writes need a member's. Anyone who has a campaign's id
may read its public side, unless it is for members only.

**Twice is once.** Repeat a write with the same `Idempotency-Key` and you get the first result. Send `expect`, the
`size` of the fight or campaign as you last saw it, and you get a 409 if that has moved on.

**Receipts.** Every write answers with one. Keep them: they prove that the past has not been rewritten.

**Rule sets.** Where a body or a reply has several forms, yours is titled with the campaign's `rules`.
"""
_WHO = {
    "anyone": "Anyone may call it.",
    "host": "Needs the host's token.",
    "reader": "Anyone who has the campaign's id may call it, unless the campaign is for members only.",
    "member": "Needs a member's token. A player acts only for their own or delegated characters.",
    "moderator": "Needs a moderator's token.",
}
_ERRORS = {
    400: "The request is not valid HTTP.",
    401: "No valid token.",
    403: "Not yours to do.",
    404: "No such thing in the path.",
    409: "Not allowed now; or, with the code `newer_rules`, the campaign needs a later release; or, with "
    "`damaged`, the host must repair a stored event.",
    413: "Past a size limit.",
    422: "Malformed; `fields` says where.",
    429: "Too many requests; see `Retry-After`.",
    503: "The database is out of reach; see `Retry-After`.",
}
_LANG = {
    "in": "query",
    "name": "lang",
    "description": "The language of the reply's sentences. With one, they name fields and characters for people.",
    "schema": {"type": "string"},
}
_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Makes it safe to send this write again.",
    "schema": {"type": "string", "pattern": "^[!-~]{1,200}$"},
}
_PREFER = {
    "name": "Prefer",
    "in": "header",
    "description": "With `return=minimal`, `combatants` and `moves` are empty, the game's own fields are left out, "
    "and `events` says what the command did.",
    "schema": {"type": "string", "pattern": "^[!-~]{1,200}$", "examples": ["return=representation"]},
}
# With made-up values for these, the docs page's every example would be refused.
_ENVELOPE = {
    "signed": {"description": "Optional: your key's signature on this command.", "examples": [None]},
    "expect": {"description": "The `size` that you last saw; a 409 if it has moved on.", "examples": [None]},
    "faces": {"description": "With real dice: their faces, in the order that they are called for.", "examples": [None]},
}


def document(resources: Iterable[Routes]) -> Json:
    plugin = MarshmallowPlugin(schema_name_resolver=_component_name)  # type: ignore[arg-type]
    spec = APISpec("Dead Reckoning", version("dead-reckoning"), "3.1.0", [plugin], info={"description": ABOUT})
    spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})
    for status, meaning in _ERRORS.items():
        spec.components.response(f"Error{status}", {"description": meaning, **_json(reply_schemas.Error)})
    for resource in resources:
        for route in resource.routes:
            spec.path(route.address, operations={route.method.lower(): _operation(plugin, route)})
    described = spec.to_dict()
    _show_rule_sets(plugin, described["components"]["schemas"])
    _show_own_fields(plugin, described["components"]["schemas"])
    return described


def _show_rule_sets(plugin: MarshmallowPlugin, components: Json) -> None:
    """A sheet, a combatant and the settings each hold the fields of one rule set or another."""
    sheets: list[Json] = []
    settings: list[Json] = []
    for book in (rulebook(game, number) for game in games() for number in versions(game)):
        for forms, cls, noun in ((sheets, book.rules.sheet, "Sheet"), (settings, book.rules.settings, "Settings")):
            name = f"{book.rules.name.capitalize()}{noun}V{book.version}"
            later = tuple(field.name for field in fields_of(cls) if field.shape.since > book.version)
            title = book.rules.name + (f", version {book.version}" if book.version > 1 else "")
            schema = schema_for(cls, book.codec, without=later)
            components[name] = {**_as_shown(_described(plugin, schema)), "title": title}
            forms.append({"$ref": f"#/components/schemas/{name}"})
    for name in components.keys() & _family(reply_schemas.Sheet, reply_schemas.Combatant, reply_schemas.Submission):
        components[name]["anyOf"] = sheets
    for name in components.keys() & _family(reply_schemas.Campaign, reply_schemas.Fight):
        components[name]["properties"]["settings"]["anyOf"] = settings


def _show_own_fields(plugin: MarshmallowPlugin, components: Json) -> None:
    """What each game adds to a fight, to its parts and to the library."""
    for part in Shown._fields:
        noun, forms = part.capitalize(), []
        for game in games():
            schema = getattr(of_game("api.routes.games", game, "SHOWN", Shown()), part)
            components[f"{game.capitalize()}{noun}"] = {**_described(plugin, schema()), "title": game}
            forms.append({"$ref": f"#/components/schemas/{game.capitalize()}{noun}"})
        for name in components.keys() & _family(getattr(reply_schemas, noun)):
            components[name] |= {"allOf": [{"anyOf": forms}]} if "anyOf" in components[name] else {"anyOf": forms}


def _family(*classes: type) -> set[str]:
    return {name for cls in classes for name in (cls.__name__, *_family(*cls.__subclasses__()))}


def _as_shown(taken: Json) -> Json:
    """A request's schema as a reply's: defaults are filled in, and later releases may add fields."""
    shown = {name: value for name, value in taken.items() if name != "default" and value is not False}
    if "items" in shown:
        shown["items"] = _as_shown(shown["items"])
    if "properties" in shown:
        shown["properties"] = {name: _as_shown(field) for name, field in shown["properties"].items()}
        shown["required"] = [name for name, field in shown["properties"].items() if type(field.get("type")) is str]
    return shown


def _component_name(schema: Any) -> str | None:
    """Replies are named components. Requests stand in place, since each rule set has its own."""
    cls = schema if isinstance(schema, type) else type(schema)
    return cls.__name__ if issubclass(cls, Reply) else None


def _json(schema: object) -> Json:
    return {"content": {"application/json": {"schema": schema}}}


def _operation(plugin: MarshmallowPlugin, route: Route) -> Json:
    summary, _, more = inspect.cleandoc(route.about).partition("\n")
    gives = {"content": {route.gives: {}}} if isinstance(route.gives, str) else _json(route.gives)
    operation: Json = {
        "operationId": route.name,
        "tags": [_tag(route)],
        "summary": summary,
        "description": f"{more.strip()}\n\n{_WHO[route.who]}".strip(),
        "security": {"anyone": [], "reader": [{}, {"token": []}]}.get(route.who, [{"token": []}]),
        "parameters": [
            *(_part(name) for name in route.parts),
            *([{"in": "query", "schema": schema_for(route.query)}] if route.query else []),
            *([] if hasattr(route.query, "lang") else [dict(_LANG)]),
            *([dict(_KEY)] if route.method == "POST" and route.who in ("host", "member", "moderator") else []),
            *([dict(_PREFER)] if route.method == "POST" and _gives_a_fight(route) else []),
        ],
        "responses": {
            str(route.status): {"description": "Done.", **gives},
            **{str(status): f"Error{status}" for status in _ERRORS},
        },
    }
    if route.bodies:
        operation["requestBody"] = {"required": True, **_json(_forms(plugin, route.bodies))}
    extra = route.extra or {}
    return _merged(operation, {**extra, "parameters": [*operation["parameters"], *extra.get("parameters", [])]})


def _gives_a_fight(route: Route) -> bool:
    return isinstance(route.gives, type) and issubclass(route.gives, reply_schemas.Fight)


def _merged(base: Json, extra: Json) -> Json:
    """A copy at every depth, since apispec resolves schemas in place."""
    added = {
        name: _merged(base.get(name, {}), value) if isinstance(value, dict) else value for name, value in extra.items()
    }
    return {**base, **added}


def _tag(route: Route) -> str:
    first = route.path.lstrip("/").split("/")[0]
    return first if first in ("characters", "fights", "members", "disputes", "library", "host") else "campaign"


def _part(name: str) -> Json:
    schema = {"type": "integer", "minimum": 1} if name in NUMBERED else {"type": "string", "minLength": 1}
    return {"name": name, "in": "path", "required": True, "schema": schema}


def _described(plugin: MarshmallowPlugin, schema: Schema) -> Json:
    assert plugin.converter
    described: Json = plugin.converter.schema2jsonschema(schema)  # type: ignore[no-untyped-call]
    return described


def _forms(plugin: MarshmallowPlugin, bodies: Sequence[Schema]) -> Json:
    forms: dict[str, Json] = {}
    for body in bodies:
        form = {**_described(plugin, body), "additionalProperties": False}
        form["properties"] = {name: {**field, **_ENVELOPE.get(name, {})} for name, field in form["properties"].items()}
        forms.setdefault(json.dumps(form, sort_keys=True), {**form, "title": type(body).__name__})
    return {"anyOf": list(forms.values())} if len(forms) > 1 else {**form}
