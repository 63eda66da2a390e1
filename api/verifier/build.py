"""Puts the page, our Python sources and the Pyodide package into one file.

Nothing is compressed again, dated or minified. So one release always builds the same bytes, two copies can be
compared by their hash, and a sceptic can read the sources in the file itself.
"""

import json
from base64 import b64encode
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from string import Template

from api.pages.catalogues import LANGUAGES, for_scripts
from api.verifier import pyodide

_HERE = Path(__file__).parent
_ROOT = _HERE.parent.parent
_BUNDLED = ("tracker/audit", "tracker/fairness", "tracker/language", "tracker/rules", "projections/telling")
_SCRIPTS = ("words.js", "showing.js", "flags.js", "trusting.js", "vault.js", "witness.js", "page.js")
# Pyodide's loader and the worker come from blobs, or in WebKit from data URLs, that the page makes of its own content.
# Only a witness connects. Any other page first adds a second policy, which forbids that for good.
_POLICY = (
    "default-src 'none'; script-src {script} blob: data: 'wasm-unsafe-eval'; worker-src blob:; style-src {style}; "
    "connect-src http: https:; base-uri 'none'; form-action 'none'"
)


def build(package: bytes) -> bytes:
    script, style = "\n".join(map(_part, _SCRIPTS)), _part("style.css")
    words = {language: for_scripts(language) for language in LANGUAGES}
    page = Template(_part("index.html")).substitute(
        policy=_POLICY.format(script=_allowed(script), style=_allowed(style)),
        script=script,
        style=style,
        worker=_part("worker.js"),
        serving="\n".join(map(_part, ("vault.js", "serving.js"))),
        words=_embedded(words),
        sources=_embedded(sources()),
        package=b64encode(package).decode(),
        release=version("dead-reckoning"),
        pyodide=pyodide.VERSION,
    )
    return page.encode()


def sources() -> dict[str, str]:
    """Each file that the browser's Python is given, by its path."""
    paths = [path for folder in _BUNDLED for kind in ("py", "po") for path in (_ROOT / folder).rglob(f"*.{kind}")]
    paths += [_ROOT / "tracker/__init__.py", _ROOT / "projections/__init__.py"]
    return {path.relative_to(_ROOT).as_posix(): _text(path) for path in paths} | {
        name: _text(_HERE / name) for name in ("browser.py", "tab.py")
    }


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _part(name: str) -> str:
    return _text(_HERE / "page" / name)


def _allowed(inline: str) -> str:
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"


def _embedded(value: object) -> str:
    """JSON that cannot end the element that holds it."""
    return json.dumps(value, indent=0, sort_keys=True).replace("<", "\\u003c")
