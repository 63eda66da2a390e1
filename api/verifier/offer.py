"""GET /verifier.html: the verifier as a download, or a page that says how to get it."""

import logging
import threading
from pathlib import Path

from flask import Blueprint, Response, send_file

from api.verifier import pyodide
from api.verifier.build import build
from tracker.whole_file import whole_file

FILE = "verifier.html"
DOWNLOAD = "reckon-verifier.html"
_MISSING = Path(__file__).parent / "page" / "missing.html"

log = logging.getLogger(__name__)


def offer(data: Path) -> Blueprint:
    """A request never makes the server fetch anything: it builds only from a package that is cached already."""
    blueprint, built = Blueprint("verifier", __name__), data.absolute() / FILE
    fresh, building = threading.Event(), threading.Lock()

    @blueprint.get(f"/{FILE}")
    def verifier() -> Response:
        with building:
            # Once in each run, so that an upgraded server does not hand out an older release's rules.
            if not (fresh.is_set() and built.is_file()) and _rebuilt(built):
                fresh.set()
        if built.is_file():
            return send_file(built, as_attachment=True, download_name=DOWNLOAD, max_age=0)
        policy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
        headers = {"Content-Security-Policy": policy, "Cache-Control": "no-store"}
        return Response(_MISSING.read_bytes(), headers=headers, mimetype="text/html")

    return blueprint


def _rebuilt(path: Path) -> bool:
    package = pyodide.cached()
    if package is None:
        return False
    try:
        with whole_file(path) as file:
            file.write(build(package))
    except OSError as why:
        log.warning("Cannot write the verifier to %s: %s.", path, why.strerror)
        return False
    return True
