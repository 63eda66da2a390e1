"""The one pinned Pyodide package: fetched once from an npm registry, checked against its hash, and kept."""

import os
import re
import shutil
import subprocess
from base64 import b64encode
from contextlib import suppress
from hashlib import sha512
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from platformdirs import user_cache_path

from tracker.certificates import system_trust
from tracker.whole_file import whole_file

VERSION = "314.0.8"
INTEGRITY = "sha512-74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
"""As `npm view pyodide@VERSION dist.integrity` prints it."""
SIZE = 6_487_361
NAME = f"pyodide-{VERSION}.tgz"

_NPMRC_REGISTRY = re.compile(r"""^\s*registry\s*=\s*["']?([^\s"']+)""", re.MULTILINE)
_BY_HAND = f"Name a registry with --registry, or fetch {NAME} elsewhere and give it with --package."


class NoPyodide(Exception):
    """The message says what went wrong, and what to do."""


def cache_file() -> Path:
    return user_cache_path("dead-reckoning", appauthor=False) / NAME


def cached() -> bytes | None:
    with suppress(NoPyodide):
        return _read(cache_file())
    return None


def obtain(*, package: Path | None = None, registry: str | None = None) -> bytes:
    """From `package` if one is given, or else from the cache, or else from the registry."""
    if package is None and (kept := cached()):
        return kept
    tarball = _read(package) if package else _download(registry or npm_registry())
    with suppress(OSError), whole_file(cache_file()) as file:  # Without a cache, the next build fetches it again.
        file.write(tarball)
    return tarball


def npm_registry() -> str:
    """Looks where npm does: in the environment, then in this folder's .npmrc, then in the user's. Then asks npm."""
    environ = {name.lower(): value for name, value in os.environ.items()}
    if named := environ.get("npm_config_registry"):
        return named
    for npmrc in (".npmrc", environ.get("npm_config_userconfig") or "~/.npmrc"):
        with suppress(OSError, RuntimeError):
            if found := _NPMRC_REGISTRY.findall(Path(npmrc).expanduser().read_text("utf-8-sig", "replace")):
                return os.path.expandvars(str(found[-1]))
    if npm := shutil.which("npm"):
        with suppress(OSError, subprocess.SubprocessError):
            return subprocess.check_output([npm, "config", "get", "registry"], encoding="utf-8", timeout=60).strip()
    raise NoPyodide(f"No npm registry is set, and there is no npm to ask for one. Install npm. Or: {_BY_HAND}")


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return checked(file.read(SIZE + 1), str(path))
    except OSError as why:
        raise NoPyodide(f"Cannot read {path}: {why.strerror}.") from None


def _download(registry: str) -> bytes:
    if not registry.startswith(("https://", "http://")) or "@" in registry:
        raise NoPyodide(f"The registry's address must start with https://, and hold no password. {_BY_HAND}")
    url = f"{registry.rstrip('/')}/pyodide/-/{NAME}"
    try:
        with urlopen(url, timeout=60, context=system_trust()) as reply:
            return checked(reply.read(SIZE + 1), url)
    except (OSError, HTTPException, ValueError) as why:
        raise NoPyodide(f"Cannot fetch {url}: {getattr(why, 'reason', why)}. {_BY_HAND}") from None


def checked(tarball: bytes, source: str) -> bytes:
    if f"sha512-{b64encode(sha512(tarball).digest()).decode()}" != INTEGRITY:
        raise NoPyodide(f"{source} is not the npm package of Pyodide {VERSION}: its hash is not the pinned one.")
    return tarball
