"""The pages: one shell, its modules, their catalogues and the games' schemas. All else comes from the API."""

from pathlib import Path

from flask import Blueprint, Response, abort, request, send_from_directory

from api.pages.catalogues import LANGUAGES, catalogue_json
from api.pages.games import games_json

STATIC = Path(__file__).parent / "static"

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "manifest-src 'self'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",  # A campaign's address is all that keeps it from strangers.
    "Cache-Control": "no-cache",
}
# Windows takes these from its registry, which often calls a script plain text; a browser then refuses to run it.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_TYPES |= {".png": "image/png", ".webmanifest": "application/manifest+json"}


def pages() -> Blueprint:
    blueprint = Blueprint("pages", __name__)

    @blueprint.get("/")
    @blueprint.get("/c/<campaign>", strict_slashes=False)
    @blueprint.get("/c/<campaign>/fights/<int:fight>", strict_slashes=False)
    def shell(**_: object) -> Response:
        """The same for every address, so it gives away nothing of a campaign that is for members only."""
        return asset("index.html")

    @blueprint.get("/static/<path:name>")
    def asset(name: str) -> Response:
        return send_from_directory(STATIC, name, mimetype=_TYPES.get(Path(name).suffix) or abort(404))

    @blueprint.get("/service-worker.js")
    def service_worker() -> Response:
        """A worker serves only the pages below its own address."""
        return asset("app/service-worker.js")

    @blueprint.get("/catalogues/<language>.json")
    def catalogue(language: str) -> Response:
        if language not in LANGUAGES:
            abort(404)
        return _json(catalogue_json(language))

    @blueprint.get("/games.json")
    def games() -> Response:
        return _json(games_json())

    @blueprint.after_request
    def guard(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return blueprint


def _json(body: bytes) -> Response:
    response = Response(body, mimetype="application/json")
    response.add_etag()
    response.make_conditional(request)
    return response
