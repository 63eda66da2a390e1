"""The OpenAPI document and its page, which works with no network."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import flask_swagger_ui
from flask import Blueprint, Response, send_from_directory

from api.http.responses import reply
from api.http.routing import PREFIX, Routes
from tracker.rules.codec import Json

_OURS = Path(__file__).parent / "docs_page"
_SWAGGER = Path(flask_swagger_ui.__file__).parent / "dist"
# Swagger UI styles its elements inline, and draws its icons from data URLs.
_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'"
# Windows would take these from its registry, where they are often wrong.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}


def docs(resources: Sequence[Routes]) -> Blueprint:
    blueprint = Blueprint("docs", __name__, url_prefix=PREFIX)

    @cache
    def described() -> Json:
        from api.http.openapi import document  # Slow to import, and most servers are never asked.

        return document(resources)

    @blueprint.get("/openapi.json")
    def openapi() -> Response:
        return reply(described())

    @blueprint.get("/docs/", strict_slashes=False)
    @blueprint.get("/docs/<name>")
    def page(name: str = "index.html") -> Response:
        folder = _OURS if name in ("index.html", "start.js") else _SWAGGER
        response = send_from_directory(folder, name, mimetype=_TYPES.get(Path(name).suffix))
        response.headers["Content-Security-Policy"] = _POLICY
        return response

    return blueprint
