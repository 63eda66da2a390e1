"""Declares routes. One declaration gives a route's address, permission, schemas and OpenAPI entry."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from flask import Blueprint, Response, g, request
from marshmallow import Schema

from api.http.apart import Apart, answered
from api.http.call import Call, Who
from api.http.responses import reply
from api.http.runtime import Runtime
from tracker.language.phrases import Term, say
from tracker.rules.codec import Json
from tracker.rules.refusal import NoSuch
from tracker.rules.values import Between

PREFIX = "/api/v1"
NUMBERED = ("fight", "dispute", "event", "roll")
"""The parts of a path that are numbers."""
_PART = re.compile(r"\{(\w+)\}")

Handler = Callable[..., Json | Response]
"""Takes the `Call`, then the parts of the path by name, but for the campaign."""
Count = Annotated[int, Between(0, 2**53 - 1)]
PageSize = Annotated[int, Between(1, 2**53 - 1)]
MAX_PAGE = 1_000


@dataclass(frozen=True, kw_only=True)
class Paging:
    """The query of a list whose cursor is a number."""

    after: Count = 0
    limit: PageSize = 200

    @property
    def size(self) -> int:
        """A larger limit than we serve is no fault: the reply's `next` leads to the rest."""
        return min(self.limit, MAX_PAGE)


@dataclass(frozen=True, kw_only=True)
class Route:
    method: str
    path: str
    """Under /campaigns/{campaign}, unless it starts with a slash; then under /api/v1."""
    handler: Handler
    name: str
    about: str
    who: Who
    gives: type[Schema] | str
    """The reply's schema, or its media type if it is no JSON."""
    status: int = 200
    query: type | None = None
    bodies: Sequence[Schema] = ()
    """The JSON that it takes: one schema, or one for each rule set."""
    extra: Json | None = None
    """Merged into its OpenAPI operation, for a body that is no JSON."""
    costly: bool = False
    """It counts against the stricter rate limit."""
    apart: Apart | None = None

    @property
    def address(self) -> str:
        return PREFIX + (self.path if self.path.startswith("/") else f"/campaigns/{{campaign}}/{self.path}".rstrip("/"))

    @property
    def parts(self) -> list[str]:
        return _PART.findall(self.address)


class Routes:
    """The routes of one resource."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.routes: list[Route] = []

    def add(self, method: str, path: str, **declared: Any) -> Callable[[Handler], Handler]:
        """Takes the other fields of `Route`. The handler's name and docstring are the operation's."""

        def declare(handler: Handler) -> Handler:
            named = {"name": getattr(handler, "__name__", ""), "about": handler.__doc__ or "", **declared}
            self.routes.append(Route(method=method, path=path, handler=handler, **named))
            return handler

        return declare

    def get(self, path: str, *, who: Who = "reader", **declared: Any) -> Callable[[Handler], Handler]:
        return self.add("GET", path, who=who, **declared)

    def post(self, path: str, *, who: Who, **declared: Any) -> Callable[[Handler], Handler]:
        return self.add("POST", path, who=who, **declared)

    def blueprint(self, runtime: Runtime) -> Blueprint:
        blueprint = Blueprint(self.name, __name__)
        for route in self.routes:
            rule = _PART.sub(r"<\1>", route.address)
            blueprint.add_url_rule(rule, route.name, View(route, runtime), methods=[route.method])
        return blueprint


def numbered(parts: dict[str, Any]) -> dict[str, Any]:
    """The parts of a path, with those that are numbers read as such."""
    for name, text in parts.items():
        if name in NUMBERED:
            if not (text.isascii() and text.isdigit() and len(text) < 16):
                raise NoSuch(say("There is no such {name}.", name=Term("word", name)))
            parts[name] = int(text)
    return parts


@dataclass(frozen=True)
class View:
    """What Flask calls. A hook finds the request's `Route` as `app.view_functions[request.endpoint].route`."""

    route: Route
    runtime: Runtime

    def __call__(self, **parts: Any) -> Response:
        route = self.route
        campaign = None if route.path.startswith("/") else parts.pop("campaign")
        call = Call(self.runtime, request._get_current_object(), route.who, campaign)  # type: ignore[attr-defined]
        parts = numbered(parts)
        g.campaign, g.fight = campaign and call.campaign, parts.get("fight")
        if route.apart:
            return answered(call, route.apart, partial(self._answer, call, parts), charged=route.costly)
        return self._answer(call, parts)

    def _answer(self, call: Call, parts: dict[str, Any]) -> Response:
        route = self.route
        result = route.handler(call, **parts)
        return result if isinstance(result, Response) else reply(result, route.status)
