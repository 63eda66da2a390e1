"""GET /verifier.html: the verifier as a download, or a page that says how to get it."""

import threading
from html import escape
from pathlib import Path
from string import Template

from flask import Blueprint, Response, request, send_file

from api.verifier import pyodide, stock
from api.verifier.stock import FILE
from tracker.language.catalogue import LANGUAGES, catalogue
from tracker.language.phrases import say

DOWNLOAD = "reckon-verifier.html"
_MISSING = Path(__file__).parent / "page" / "missing.html"
_SENTENCES = {
    "title": say("The offline verifier"),
    "what": say("It is one file that checks a fight's proof in your browser. This server has no copy yet."),
    "players": say("If you play"),
    "ask": say("Ask whoever runs this server to add it, and send them the address of this page."),
    "elsewhere": say("A copy from any other server works too. A copy is only as good as that server."),
    "hosts": say("If you host"),
    "why": say("The server builds it at its start, if it can fetch Pyodide through npm. Its log says why it did not."),
    "how": say("Install npm, and run this with the server's data directory. The file is then offered here at once."),
    "offline": say(
        "Without npm, add --registry with a registry's address, or --package with a copy of {file}.", file=pyodide.NAME
    ),
}


def offer(data: Path) -> Blueprint:
    """A request never makes the server fetch anything: it builds only from a package that is here already."""
    blueprint, built = Blueprint("verifier", __name__), data.absolute() / FILE
    fresh, building = threading.Event(), threading.Lock()

    @blueprint.get(f"/{FILE}")
    def verifier() -> Response:
        with building:
            # Once in each run, so that an updated server does not hand out an older release's rules.
            if not (fresh.is_set() and built.is_file()):
                package = stock.package_for(built)
                if not (package and stock.write(built, package)):
                    return _missing()
                fresh.set()
        return send_file(built, as_attachment=True, download_name=DOWNLOAD, max_age=0)

    return blueprint


def _missing() -> Response:
    lang = request.accept_languages.best_match(LANGUAGES, "en")
    words = {name: escape(catalogue(lang).words(phrase)) for name, phrase in _SENTENCES.items()}
    page = Template(_MISSING.read_text(encoding="utf-8")).substitute(words, lang=lang)
    policy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
    headers = {"Content-Security-Policy": policy, "Cache-Control": "no-store"}
    return Response(page, headers=headers, mimetype="text/html")
