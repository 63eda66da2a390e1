"""Checks the database, the disk, Redis and the backups."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from api.doctor.finding import Finding
from tracker.application.backups.record import last_backup
from tracker.application.installation import check_backup
from tracker.config import SECRET_FILE, SQLITE_FILE, Config, ConfigError
from tracker.keys import installed_beacon_check
from tracker.store import Store, StoreRefused, Unavailable
from tracker.store.encryption import is_encrypted

LITTLE_ROOM = 500 << 20
_SYNCED = ("onedrive", "dropbox", "google drive", "cloudstorage", "mobile documents", "icloud", "nextcloud")


def storage(config: Config, store: Store) -> Iterator[Finding]:
    try:
        store.database.execute("UPDATE reckon_meta SET value = value WHERE name = 'format'")
    except Unavailable as error:
        yield Finding("storage", "problem", f"The database takes no writes. {error}")
    else:
        yield from _postgres(store) if config.database_url else _sqlite(config.data)
    if config.redis_url:
        yield _redis(config.redis_url)
    if os.name == "posix":
        for path in (config.data / SECRET_FILE, config.data / SQLITE_FILE):
            if path.exists() and path.stat().st_mode & 0o044 and config.data.stat().st_mode & 0o011:
                yield Finding("storage", "problem", f"Other users can read {path}. Run: chmod 700 {config.data}")
    if not installed_beacon_check():
        lacking = "This machine lacks the package py-arkworks-bls12381, so it cannot play or check beacon dice."
        yield Finding("storage", "note", lacking)


def _sqlite(data: Path) -> Iterator[Finding]:
    free = shutil.disk_usage(data).free
    told = f"SQLite {sqlite3.sqlite_version} in {data}, with {free >> 20:,} MB free."
    if free < LITTLE_ROOM:
        yield Finding("storage", "problem", f"{told} Make room: on a full disk, play stops.")
    else:
        yield Finding("storage", "ok", told)
    if any(part.lower().startswith(_SYNCED) for part in data.resolve().parts):
        synced = "seems to be in a folder that a cloud service copies, which can damage an open database"
        yield Finding("storage", "note", f"{data} {synced}. Stop the server, move it, and start with --data.")


def _postgres(store: Store) -> Iterator[Finding]:
    [(version, fsync)] = store.database.query("SELECT current_setting('server_version'), current_setting('fsync')")
    if fsync == "off":
        yield Finding("storage", "problem", "PostgreSQL has fsync off, so a power cut can destroy it. Turn that on.")
    else:
        yield Finding("storage", "ok", f"PostgreSQL {version}.")


def _redis(url: str) -> Finding:
    from projections.engine.redis_link import RedisLink

    try:
        link = RedisLink(url, "doctor")
        try:
            with link.calling() as client:
                client.eval("return 1", 0)
        finally:
            link.close()
    except ConfigError as error:
        return Finding("storage", "problem", str(error))
    except Unavailable as error:
        return Finding("storage", "problem", f"Play goes on, but more slowly, until Redis is back. {error}")
    return Finding("storage", "ok", "Redis answers.")


def backups(config: Config, store: Store, now: float) -> Iterator[Finding]:
    last = last_backup(store)
    if last.trouble:
        yield Finding("backups", "problem", f"The latest try failed. {last.trouble}")
    if not config.backup_hours:
        yield Finding("backups", "note", "RECKON_BACKUP_HOURS is off, so this server takes none by itself.")
    if last.taken is None or last.file is None:
        if config.backup_hours and not last.trouble:
            yield Finding("backups", "note", "There is none yet. One is taken a minute after the first campaign.")
        return
    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(last.taken))
    if config.backup_hours and now - last.taken > 2 * config.backup_hours * 3_600:
        yield Finding("backups", "note", f"None since {when}. They are taken only while a server runs.")
    yield from _file(config, Path(last.file), when)


def _file(config: Config, path: Path, when: str) -> Iterator[Finding]:
    if not path.exists():
        if config.database_url:
            yield Finding("backups", "note", f"The latest, of {when}, is not at {path}. Another server may have it.")
        else:
            yield Finding("backups", "problem", f"The latest is no longer at {path}. Run: reckon backup")
        return
    try:
        encrypted = is_encrypted(path)
        if encrypted and not config.backup_passphrase:
            yield Finding("backups", "note", f"The latest, of {when}, needs RECKON_BACKUP_PASSPHRASE to be checked.")
            return
        check_backup(path, config.backup_passphrase)
    except (StoreRefused, OSError) as error:
        yield Finding("backups", "problem", f"{path}: {error} Take a new one with: reckon backup")
        return
    yield Finding(
        "backups", "ok", f"The latest, of {when}, is whole and {'' if encrypted else 'not '}encrypted: {path}"
    )
    if not config.database_url and path.stat().st_dev == config.data.stat().st_dev:
        advice = "Copy them elsewhere now and then, or set RECKON_BACKUP_DIR."
        yield Finding("backups", "note", f"They are on the same disk as the campaigns. {advice}")
