"""Takes a backup into the backup folder, reads it back, and deletes those that are no longer needed."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from tracker.application.backups.record import BackupRecord, note_backup
from tracker.application.installation import Incomplete, back_up, check_backup, store_of
from tracker.config import SQLITE_FILE, Config
from tracker.owner_only import make_private_folder
from tracker.store import StoreRefused
from tracker.store.backup import Contents, Progress

NEWEST_KEPT = 3
ROOM_FOR_PLAY = 100 << 20
"""Bytes that a backup must leave free."""
_DAY = 86_400
_TIME = "[0-9]" * 4 + "-[0-9][0-9]-[0-9][0-9]-" + "[0-9]" * 6


def folder_of(config: Config) -> Path:
    return config.backup_dir or config.data / "backups"


def take(config: Config, now: float, progress: Progress) -> tuple[Path, Contents]:
    """Nothing is deleted until the new backup has passed its check."""
    if not config.database_url and not (config.data / SQLITE_FILE).exists():
        raise StoreRefused(f"The database in {config.data} is gone.")
    folder = folder_of(config)
    if not config.backup_dir:
        make_private_folder(folder)
    elif not folder.is_dir():  # It may be on a disk that is not plugged in.
        raise StoreRefused(f"There is no directory {folder}, which RECKON_BACKUP_DIR names.")
    with store_of(config) as store:
        # Another installation's backups, and those from before a restore, have another name and are left alone.
        name = f"reckon-{store.installation[:8]}"
        earlier = sorted(folder.glob(f"{name}-{_TIME}.backup"))
        _clear_drafts(folder, name)
        if shutil.disk_usage(folder).free < ROOM_FOR_PLAY + sum(one.stat().st_size for one in earlier[-1:]):
            raise StoreRefused(f"The disk of {folder} is too full for another backup.")
        path = folder / f"{name}-{time.strftime('%Y-%m-%d-%H%M%S', time.gmtime(now))}.backup"
        contents = _write(config, path, folder / f"{name}.incomplete", progress)
        note_backup(store, BackupRecord(int(now), str(path.absolute())))
    for old in outdated(sorted({*earlier, path}), config.backup_days):
        if old != path:  # After the clock was put back, it does not look like the newest.
            old.unlink(missing_ok=True)
    return path, contents


def _write(config: Config, path: Path, incomplete: Path, progress: Progress) -> Contents:
    unchecked = path.with_name(f".{path.name}-unchecked")
    try:
        contents = back_up(config, unchecked, progress)
        check_backup(unchecked, config.backup_passphrase)
        unchecked.replace(path)
    except Incomplete as partial:
        partial.path = partial.path.replace(incomplete)
        raise
    finally:
        unchecked.unlink(missing_ok=True)
    incomplete.unlink(missing_ok=True)
    return contents


def outdated(backups: list[Path], days: int) -> list[Path]:
    """All but the newest few, and the last of each of the latest days that have one. `backups` are in order."""
    last_of_day = {path.name.rpartition("-")[0]: path for path in backups}
    kept = {*backups[-NEWEST_KEPT:], *list(last_of_day.values())[-days:]}
    return [path for path in backups if path not in kept]


def _clear_drafts(folder: Path, name: str) -> None:
    """Those that a crash has left."""
    for draft in folder.glob(f".*{name}-{_TIME}.backup-*"):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - _DAY:
                draft.unlink()
