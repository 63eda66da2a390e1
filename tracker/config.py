"""A server's settings, read from the environment, and the two secrets that it makes for itself."""

import os
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from tracker.whole_file import whole_file

DEFAULT_DATA = Path("reckon-data")
SECRET_FILE = "secret"
HOST_TOKEN_FILE = "host-token"
SQLITE_FILE = "reckon.sqlite3"
MARKER_FILE = "database-expected"
"""In the data directory, so that the loss of a database is not taken for a first start."""


class ConfigError(Exception):
    """A setting is missing or wrong. The message names it, and never quotes a secret."""


@dataclass(frozen=True)
class Config:
    data: Path
    secret: str = field(repr=False)
    host_token: str = field(repr=False)
    database_url: str | None = field(default=None, repr=False)
    redis_url: str | None = field(default=None, repr=False)
    beacon_url: str = "https://api.drand.sh"
    public_url: str | None = None
    """Where players reach this server, for links in posts."""
    webhook_hosts: tuple[str, ...] = ("discord.com", "discordapp.com", "ptb.discord.com", "canary.discord.com")
    rate_reads: str = "60000/minute"
    """Like the next two, a rate for each caller, or "off"."""
    rate_writes: str = "30000/minute"
    rate_costly: str = "600/minute"
    """Audits, exports, forecasts and imports."""
    trusted_proxy: str | None = None
    """The address whose X-Forwarded-For and X-Forwarded-Proto are believed, or "*"."""
    threads: int = 16
    fetch_verifier: bool = True
    """Whether a start may fetch Pyodide, to build the offline verifier."""
    campaign_megabytes: int | None = 2_000
    """Like the next two, a quota, or None for none."""
    member_megabytes: int | None = 100
    dispute_comments: int | None = 500
    push_hosts: tuple[str, ...] = (
        "fcm.googleapis.com",
        "updates.push.services.mozilla.com",
        "*.push.apple.com",
        "*.notify.windows.com",
    )
    """The push services of Chrome, Firefox, Safari and Edge."""
    backup_hours: int = 3
    """Between the backups that the server takes by itself. With 0 it takes none."""
    backup_days: int = 14
    backup_dir: Path | None = None
    backup_passphrase: str | None = field(default=None, repr=False)


def load_config(data: Path | None = None, environ: Mapping[str, str] = os.environ, *, create: bool = True) -> Config:
    """Read the settings. A secret that isn't set is read from `data`, and made there on the first start.

    Without `create`, as for a backup, nothing is made: a mistyped directory is an error, not a new installation.
    """
    data = data or DEFAULT_DATA
    settings = read_settings(environ)
    if not create:
        if "database_url" not in settings and not (data / SQLITE_FILE).exists():
            mistyped = f"There is no installation in {data}. Name its directory with --data."
            raise ConfigError(loss_of_database(data) or mistyped)
        if not (data / HOST_TOKEN_FILE).exists():
            settings.setdefault("host_token", secrets.token_hex(32))
    if "secret" not in settings:
        if "database_url" in settings:
            raise ConfigError(
                "RECKON_DATABASE_URL is set but RECKON_SECRET is not. Every server on one database must be given "
                'the same secret; make one with: python3 -c "import secrets; print(secrets.token_hex(32))"'
            )
        if (data / SQLITE_FILE).exists() and not (data / SECRET_FILE).exists():
            raise ConfigError(
                f"{data} holds campaigns but not their master secret. "
                f"Set RECKON_SECRET as it was before, or put the file {data / SECRET_FILE} back."
            )
        settings["secret"] = _kept(data / SECRET_FILE)
    if "host_token" not in settings:
        settings["host_token"] = _kept(data / HOST_TOKEN_FILE)
    return Config(data, **settings)


def loss_of_database(data: Path) -> str | None:
    """What to tell the host, if `data` had a SQLite database and has it no more."""
    path = data / SQLITE_FILE
    if not (data / MARKER_FILE).exists() or (path.exists() and path.stat().st_size):
        return None
    return (
        f"The database {path} is missing or empty. Put it back, or restore a backup with `reckon restore`. "
        f"To begin again with no campaigns, delete {data / MARKER_FILE}."
    )


def read_settings(environ: Mapping[str, str]) -> dict[str, Any]:
    """The fields of `Config` that the environment sets: `threads` is RECKON_THREADS, and blank is unset."""
    settings: dict[str, Any] = {}
    for name in Config.__dataclass_fields__.keys() - {"data"}:
        variable = f"RECKON_{name.upper()}"
        if text := as_typed(environ.get(variable, "")).strip():
            try:
                settings[name] = _parse(name, text)
            except ValueError as error:
                raise ConfigError(f"{variable} {error}.") from None
    return settings


def as_typed(text: str) -> str:
    """Reads as UTF-8 what an ASCII locale could not, in a variable or an argument."""
    return text.encode(errors="surrogateescape").decode(errors="surrogateescape")


def _parse(name: str, text: str) -> object:
    match name:
        case "database_url":
            return _url(text, "postgresql", "postgres")
        case "redis_url":
            return _url(text, "redis", "rediss", "unix")
        case "beacon_url" | "public_url":
            return _url(text, "https", "http").rstrip("/")
        case "push_hosts" if text.lower() == "off":
            return ()
        case "webhook_hosts" | "push_hosts":
            return tuple(text.lower().replace(",", " ").split())
        case "threads":
            if not (text.isascii() and text.isdigit() and 2 <= int(text) <= 1000):
                raise ValueError("must be a whole number from 2 to 1000")
            return int(text)
        case "campaign_megabytes" | "member_megabytes" | "dispute_comments":
            if text.lower() == "off":
                return None
            if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text)):
                raise ValueError("must be a whole number from 1 to 999999999, or off")
            return int(text)
        case "backup_hours" if text.lower() == "off":
            return 0
        case "backup_hours" | "backup_days":
            if not (text.isascii() and text.isdigit() and len(text) < 5 and int(text)):
                raise ValueError(f"must be a whole number from 1 to 9999{', or off' if name == 'backup_hours' else ''}")
            return int(text)
        case "backup_dir":
            return Path(os.path.expanduser(text))  # noqa: PTH111
        case "backup_passphrase" if len(text) < 12:
            raise ValueError("must have 12 characters or more")
        case "fetch_verifier":
            if text.lower() not in ("on", "off"):
                raise ValueError("must be on or off")
            return text.lower() == "on"
        case "host_token" if not (text.isascii() and text.isprintable()):
            raise ValueError("must be plain ASCII, since it is sent in a header")
    return text


def _url(text: str, *schemes: str) -> str:
    with suppress(ValueError):
        if "://" in text and urlsplit(text).scheme in schemes:
            return text
    raise ValueError(f"must be a URL that starts with {schemes[0]}://")


def _kept(path: Path) -> str:
    try:
        if not path.exists():
            keep(path, secrets.token_hex(32), replace=False)
        value = read_kept(path)
    except OSError as error:
        raise ConfigError(f"Cannot keep a secret in {path}: {error}") from error
    if not value:
        raise ConfigError(f"{path} is empty. Put back what it held; a new one would not open these campaigns.")
    return value


def read_kept(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace").strip()


def keep(path: Path, value: str, *, replace: bool) -> None:
    with whole_file(path, private=True, replace=replace) as file:
        file.write(f"{value}\n".encode())
