"""Backs up and restores an installation: its database and its secrets."""

import secrets
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from tracker.application.repository import Repository
from tracker.config import HOST_TOKEN_FILE, SECRET_FILE, SQLITE_FILE, Config, keep, read_kept, read_settings
from tracker.keys import Keyring, token_digest
from tracker.rules.registry import NewerRules
from tracker.store import Damaged, Store, StoreRefused, Unavailable, open_store
from tracker.store.backup import Backup, Contents, Progress, write_backup
from tracker.store.connecting import connect
from tracker.store.encryption import decrypting, encrypting, is_encrypted
from tracker.whole_file import whole_file


def store_of(config: Config) -> Store:
    return open_store(config.data, config.database_url, Keyring(config.secret).fingerprint())


def public_name(store: Store) -> str:
    """Tells one installation from another, and gives nothing away."""
    return token_digest(store.installation)[:16]


class Incomplete(StoreRefused):
    """A backup was written, but without the campaigns that are damaged."""

    def __init__(self, path: Path, contents: Contents, damage: Iterable[Damaged]) -> None:
        self.path, self.contents = path, contents
        findings = "".join(f"{one.finding}\n" for one in damage)
        super().__init__(f"{findings}Whatever is damaged was left out of this backup. {Damaged.RECOVERY}")


def back_up(config: Config, path: Path, progress: Progress) -> Contents:
    """The file appears whole or not at all, for its owner alone. It may replace only another backup.

    An `Incomplete` one replaces none, since that may be the last good copy of what is damaged.
    """
    if path.exists() and not _replaceable(path):
        raise StoreRefused(f"{path} exists and is not a backup, so it was left as it is.")
    if not path.parent.is_dir():
        raise StoreRefused(f"There is no directory {path.parent}.")
    now, draft = int(time.time()), path.with_name(f".{path.name}-{secrets.token_hex(6)}")
    try:
        with (
            store_of(config) as store,
            whole_file(draft, private=True) as stored,
            encrypting(stored, config.backup_passphrase) as file,
        ):
            damaged = _damaged_tails(store, Repository(store, Keyring(config.secret)))
            contents = write_backup(store.database, file, config.secret, config.host_token, now, progress, damaged)
        if damaged and path.exists():
            path = path.with_name(f"{path.name}.incomplete")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    if damaged:
        raise Incomplete(path, contents, damaged.values())
    return contents


def check_backup(path: Path, passphrase: str | None) -> None:
    """Raises `StoreRefused` if the file is damaged, or is no backup."""
    with path.open("rb") as file:
        Backup(decrypting(file, passphrase)).check()


def _damaged_tails(store: Store, campaigns: Repository) -> dict[str, Damaged]:
    damaged = {}
    for listed in store.every_campaign():
        try:
            campaigns.check_unhashed(listed.id)
        except Damaged as damage:
            damaged[listed.id] = damage
        except NewerRules:
            pass
    return damaged


def _replaceable(path: Path) -> bool:
    if not path.is_file():
        return False
    if is_encrypted(path):
        return True
    with path.open("rb") as file:
        try:
            Backup(file)
        except StoreRefused:
            return path.stat().st_size == 0
    return True


@contextmanager
def _over_old_file() -> Iterator[None]:
    """SQLite cannot write into a corrupt file. It is left as it is, since it may hold newer play than the backup."""
    try:
        yield
    except Unavailable as error:
        advice = "If that database is damaged, name a new directory with --data, and restore there."
        raise StoreRefused(f"Nothing was restored: {str(error).rstrip('.')}. {advice}") from error


def restore(path: Path, data: Path, environ: Mapping[str, str], progress: Progress, *, replace: bool) -> Contents:
    """Restore into `data`, or into the PostgreSQL that the environment names. The secrets go to `data`."""
    settings = read_settings(environ)
    database_url = settings.get("database_url")
    with path.open("rb") as file:
        backup = Backup(decrypting(file, settings.get("backup_passphrase")))
        secret = backup.contents.secret
        if settings.get("secret", secret) != secret:
            raise StoreRefused(
                "RECKON_SECRET is not the secret that this backup's campaigns are signed with. "
                "Unset it, and restore will write the right one to the data directory."
            )
        kept = read_kept(data / SECRET_FILE) if (data / SECRET_FILE).exists() else secret
        if database_url and "secret" not in settings and kept != secret:
            raise StoreRefused(f"{data} holds another installation's secret. Name a new directory with --data.")
        fresh = not database_url and not (data / SQLITE_FILE).exists()
        with (
            nullcontext() if database_url or fresh else _over_old_file(),
            closing(connect(data, database_url)) as database,
        ):
            if database.in_use():
                raise StoreRefused("A server is using this database. Stop it, restore, and start it again.")
            try:
                backup.restore(database, Keyring(secret).fingerprint(), progress, replace=replace)
            except BaseException:
                if fresh:  # Left there, it would look like campaigns that have lost their secret.
                    database.close()
                    (data / SQLITE_FILE).unlink()
                raise
    if "secret" not in settings:
        if kept != secret:
            (data / SECRET_FILE).rename(data / f"{SECRET_FILE}-before-restore-{secrets.token_hex(3)}")
        keep(data / SECRET_FILE, secret, replace=True)
    if "host_token" not in settings:
        keep(data / HOST_TOKEN_FILE, backup.contents.host_token, replace=not database_url)
    return backup.contents
