"""The backup file, `reckon-backup/N`: gzipped JSON Lines, the same from either database. N is its format.

    {"format": "reckon-backup/1", "secret": …, "host_token": …, "taken": UTC second, "campaigns": n, "events": n}
    ["notes", ["digests N", id, base64]]            of the next campaign's events, from number N + 1 on
    ["campaign", id, name, size, due, offline]      and then its `size` events, as their canonical bytes
    ["keys", [scope, caller, key, digest, campaign, first, last], …]
    ["notes", [name, campaign, value], …]
    ["end"]

Indexes, snapshots and projections are left out, since the events give them again. The digests travel as notes,
so that release 1.0.0 can read the file.
"""

import gzip
import json
import secrets
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import IO, Any

from tracker.fairness.logfile import parse_line
from tracker.rules.registry import NewerRules, rulebook_of
from tracker.store import digests, formats, log
from tracker.store.database import EVENTS, OWNED, Database, Reader, Transaction, meta
from tracker.store.errors import Conflict, Damaged, StoreRefused
from tracker.store.indexes import Indexes
from tracker.store.records import Row

NAME = "reckon-backup/"
LONGEST_LINE = 64 << 20

Progress = Callable[[int, int], None]
"""Told how many events are done, and how many there are."""

# The rows that travel beside the events: their table, its key, and the type of each column.
_PRIVATE = {
    "keys": ("reckon_keys", ("scope", "caller", "key"), (str, str, str, str, str, int, int)),
    "notes": ("reckon_notes", ("name", "campaign"), (str, str, str)),
}
_DIGESTS = "digests "
_DIGESTS_A_NOTE = 100_000


@dataclass(frozen=True)
class Contents:
    secret: str = field(repr=False)
    host_token: str = field(repr=False)
    taken: int
    campaigns: int
    events: int


def write_backup(
    database: Database,
    file: IO[bytes],
    secret: str,
    host_token: str,
    now: int,
    progress: Progress,
    damaged: dict[str, Damaged],
) -> Contents:
    """Write the database as it is at one moment. Commands may go on meanwhile.

    The campaigns in `damaged` are left out, and so are any others that turn out to be, which are added to it.
    """
    with database.moment() as reader, gzip.GzipFile("", "wb", 3, file, mtime=0) as out:
        sound = list(_sound_campaigns(reader, damaged))
        contents = Contents(secret, host_token, now, len(sound), sum(row[2] for row, _ in sound))
        out.write(_line({"format": f"{NAME}{meta(reader, 'format')}", **asdict(contents)}))
        done = 0
        for row, hashed in sound:
            for after in range(0, row[2], _DIGESTS_A_NOTE):
                some = hashed[after * digests.SIZE : (after + _DIGESTS_A_NOTE) * digests.SIZE]
                out.write(_line(["notes", [f"{_DIGESTS}{after}", row[0], b64encode(some).decode()]]))
            out.write(_line(["campaign", *row]))
            for page in log.pages(reader, row[0], 0, row[2]):
                out.write(b"".join(line + b"\n" for _, _, line in page))
                done += len(page)
                progress(done, contents.events)
        for tag, (table, key, _) in _PRIVATE.items():
            owner = 4 if tag == "keys" else 1
            for page in _table(reader, table, key):
                kept = [row for row in page if row[owner] not in damaged and not _holds_digests(tag, row)]
                out.writelines(_lines(tag, kept))
        out.write(_line(["end"]))
    return contents


def _sound_campaigns(reader: Reader, damaged: dict[str, Damaged]) -> Iterator[tuple[Any, bytes]]:
    """Each one's row, and the digests of its events."""
    for campaign, damage in log.unlisted(reader):
        damaged.setdefault(campaign, damage)
    for page in _table(reader, "reckon_campaigns", ("id",)):
        for row in (row for row in page if row[0] not in damaged):
            try:
                log.insist_on_size(reader, row[0])
                yield row, bytes(Indexes.of(reader, row[0]).digests)
            except Damaged as damage:
                damaged[row[0]] = damage


def _holds_digests(tag: str, row: Any) -> bool:
    return tag == "notes" and row[0].startswith(_DIGESTS)


def _line(value: object) -> bytes:
    return json.dumps(value).encode() + b"\n"


def _lines(tag: str, rows: list[Any]) -> list[bytes]:
    """A page of long notes would not fit into one line."""
    line, half = _line([tag, *rows]), len(rows) // 2
    return [line] if len(line) < LONGEST_LINE or not half else _lines(tag, rows[:half]) + _lines(tag, rows[half:])


def _table(reader: Reader, table: str, key: tuple[str, ...]) -> Iterator[list[Any]]:
    columns, marks = ", ".join(key), ", ".join("?" * len(key))
    order = f"ORDER BY {columns} LIMIT {log.PAGE}"
    page = reader.query(f"SELECT * FROM {table} {order}")
    while page:
        yield page
        page = reader.query(f"SELECT * FROM {table} WHERE ({columns}) > ({marks}) {order}", page[-1][: len(key)])


class Backup:
    """A backup file being read. Whatever is wrong with it raises `StoreRefused`."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = gzip.GzipFile(fileobj=file, mode="rb")
        with _refusing("This is not a backup made by `reckon backup`"):
            header = json.loads(self._next())
            name = header.pop("format")
            if not name.startswith(NAME):
                raise ValueError(f"its format is {name}")
            if name.removeprefix(NAME) not in formats.FORMATS:
                newest = NAME + formats.FORMATS[-1]
                raise StoreRefused(f"This backup is in the format {name}; this release reads up to {newest}.")
            self.contents = Contents(**header)
            _typed(list(asdict(self.contents).values()), (str, str, int, int, int))

    def restore(self, database: Database, fingerprint: str, progress: Progress, *, replace: bool) -> None:
        """Make the database what the backup holds, or leave it as it was."""
        damaged = "This backup is damaged or cut short, and nothing was restored"
        with _refusing(damaged), database.transaction() as transaction:
            [(present,)] = transaction.query("SELECT count(*) FROM reckon_campaigns")
            if present and not replace:
                raise StoreRefused(
                    f"This installation already has campaigns ({present}). "
                    "Restore into an empty one, or give --force to replace them all."
                )
            for table in OWNED:
                transaction.execute(f"DELETE FROM {table}")
            # Under a new name, nothing that Redis or a projection remembers is taken for this history.
            anew = {"fingerprint": fingerprint, "installation": secrets.token_hex(8), "format": formats.FORMATS[0]}
            transaction.execute("DELETE FROM reckon_meta WHERE name IN (?, ?, ?)", list(anew))
            transaction.insert("reckon_meta", anew.items())
            self._load(transaction, progress)

    def check(self) -> None:
        """Reads all of it as a restore would, and keeps nothing. Rules of a newer release are no damage."""
        with _refusing("This backup is damaged or cut short"):
            self._load(_Nowhere(), lambda *_: None, any_rules=True)

    def _load(self, transaction: Transaction, progress: Progress, *, any_rules: bool = False) -> None:
        done, expected = 0, dict[str, bytearray]()
        while (record := json.loads(self._next())) != ["end"]:
            tag, *rest = record
            if tag != "campaign":
                table, _, types = _PRIVATE[tag]
                rows = [_typed(row, types) for row in rest]
                transaction.insert(table, [row for row in rows if not _holds_digests(tag, row)])
                for _, campaign, some in (row for row in rows if _holds_digests(tag, row)):
                    expected.setdefault(campaign, bytearray()).extend(b64decode(some))
                continue
            campaign, _, size, _, _ = _typed(rest, (str, str, int, int | None, int))
            transaction.insert("reckon_campaigns", [rest])
            indexes, rules = Indexes(campaign), dict[str, Any]()
            for start in range(1, size + 1, log.PAGE):
                page = [self._event(campaign, n) for n in range(start, min(start + log.PAGE, size + 1))]
                indexes.add(page)
                _insist_on_unchanged(campaign, page, indexes.digests, expected.get(campaign))
                for named in () if any_rules else formats.rules_named(page):
                    rules |= named  # An upgrade names no game.
                    rulebook_of(campaign, rules["rules"], rules["version"])
                if formats.need_raising(page):
                    transaction.execute(formats.RAISE)
                transaction.insert(EVENTS, [(campaign, *row) for row in page])
                done += len(page)
                progress(done, self.contents.events)
            if len(expected.pop(campaign, b"")) > len(indexes.digests):
                raise ValueError(f"event {size + 1} of campaign {campaign} is missing")
            indexes.write(transaction)
        # Reading to the very end is what makes gzip compare its checksum.
        if self._file.read(1) or done != self.contents.events:
            raise ValueError("it does not end where it says")

    def _event(self, campaign: str, n: int) -> Row:
        row = log.row_of(self._next())
        if not row or row[0] != n:
            raise ValueError(f"event {n} of campaign {campaign} is missing")
        return row

    def _next(self) -> bytes:
        line = self._file.readline(LONGEST_LINE)
        if not line.endswith(b"\n"):
            raise EOFError("it stops in the middle")
        return line[:-1]


class _Nowhere:
    """A transaction that writes nothing."""

    def query(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        return []

    def execute(self, sql: str, values: Sequence[object] = ()) -> int:
        return 0

    def insert(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        pass


def _insist_on_unchanged(campaign: str, page: list[Row], found: bytearray, expected: bytearray | None) -> None:
    """A backup by release 1.0.0 has no digests."""
    for n, _, line in page:
        own = slice((n - 1) * digests.SIZE, n * digests.SIZE)
        if parse_line(line) is None if expected is None else found[own] != expected[own]:
            raise ValueError(f"event {n} of campaign {campaign} has been changed")


def _typed(row: list[Any], types: tuple[Any, ...]) -> list[Any]:
    if not all(isinstance(value, kind) for value, kind in zip(row, types, strict=True)):
        raise ValueError("a value is of the wrong type")
    return row


@contextmanager
def _refusing(verdict: str) -> Iterator[None]:
    try:
        yield
    except NewerRules as refusal:
        raise StoreRefused(f"Nothing was restored. {refusal}") from None
    except (ValueError, EOFError, OverflowError, gzip.BadGzipFile, zlib.error, Conflict) as error:
        raise StoreRefused(f"{verdict}: {error}.") from error
    except (TypeError, LookupError, AttributeError, RecursionError) as error:
        raise StoreRefused(f"{verdict}: a line is not what the format calls for.") from error
