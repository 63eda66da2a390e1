"""The server's own copy of the verifier, in its data directory."""

import logging
import re
import threading
from base64 import b64decode
from contextlib import suppress
from pathlib import Path

from api.verifier import pyodide
from api.verifier.build import build
from tracker.config import Config
from tracker.whole_file import whole_file

FILE = "verifier.html"
_EMBEDDED = re.compile(rb'id="package">([A-Za-z0-9+/=]+)<')

log = logging.getLogger(__name__)


def stock_in_background(config: Config) -> None:
    """For a server's start. It fetches Pyodide only if this machine has no copy."""
    threading.Thread(target=_stock, args=(config,), name="verifier", daemon=True).start()


def _stock(config: Config) -> None:
    path = config.data / FILE
    if package_for(path):
        return
    advice = f"To get one, run: reckon verifier --data {config.data}"
    if not config.fetch_verifier:
        log.info("Players are offered no offline verifier, since RECKON_FETCH_VERIFIER is off. %s", advice)
        return
    try:
        package = pyodide.obtain()
    except pyodide.NoPyodide as why:
        log.warning("Players are offered no offline verifier. %s Once that is mended: %s", why, advice)
    else:
        if write(path, package):
            log.info("Fetched Pyodide, and built the offline verifier for players.")


def package_for(path: Path) -> bytes | None:
    """With no network: from the cache, or out of the verifier that an earlier run or release left at `path`."""
    if kept := pyodide.cached():
        return kept
    with suppress(OSError, ValueError, pyodide.NoPyodide):
        if found := _EMBEDDED.search(path.read_bytes()):
            return pyodide.checked(b64decode(found[1]), str(path))
    return None


def write(path: Path, package: bytes) -> bool:
    try:
        with whole_file(path) as file:
            file.write(build(package))
    except OSError as why:
        log.warning("Cannot write the verifier to %s: %s.", path, why.strerror)
        return False
    return True
