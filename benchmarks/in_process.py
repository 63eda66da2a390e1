"""Appending, folding, auditing and rebuilding, each beside the least work that it could be."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path
from uuid import UUID

import psycopg
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from psycopg.conninfo import conninfo_to_dict

from benchmarks.figures import Figure, Rate, rates, timed
from benchmarks.playing import service_in
from projections.reading import Projections
from tracker.application import exports
from tracker.application.campaign import Campaign, fold, records
from tracker.application.service import Service
from tracker.application.visibility import Viewer
from tracker.audit.parallel import examine_in_parallel
from tracker.fairness.merkle import Frontier, leaf_hash
from tracker.keys import check_ed25519
from tracker.rules.events import Record
from tracker.rules.rulebook import Result
from tracker.rules.shapes import changed
from tracker.store import Batch, Entry

SAMPLE = 100_000
"""Events appended, and folded by the stock aggregate, which needs 700 MB for a million."""


class StockFighter(Aggregate):
    def __init__(self) -> None:
        self.stamina = 0

    @event("StaminaChanged")
    def change_stamina(self, who: str, before: int, after: int, cause: str) -> None:
        self.stamina = after


def _batches(service: Service, campaign: Campaign) -> list[list[Record]]:
    count = 0

    def command_of(record: Record) -> int:
        nonlocal count
        count += record.event.kind == "command_given"
        return count

    every = records(campaign.book, service.store.rows(campaign.id, 0, SAMPLE))
    return [list(batch) for _, batch in groupby(every, command_of)]


@contextmanager
def _plain_table(scratch: Path, url: str | None) -> Iterator[Callable[[Sequence[Entry]], None]]:
    """Gives a function that inserts rows durably, in one transaction."""
    columns = "id TEXT, n INTEGER, kind TEXT, line BYTEA, PRIMARY KEY (id, n)"
    with closing(psycopg.connect(url) if url else sqlite3.connect(scratch / "raw.sqlite3")) as plain:
        if isinstance(plain, sqlite3.Connection):
            plain.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL")
        cursor, mark = plain.cursor(), "%s" if url else "?"
        cursor.execute(f"CREATE TABLE events ({columns})")

        def insert(rows: Sequence[Entry]) -> None:
            cursor.executemany(f"INSERT INTO events VALUES ({mark}, {mark}, {mark}, {mark})", rows)
            plain.commit()

        yield insert


def appending(name: str, service: Service, campaign: Campaign, scratch: Path, url: str | None) -> Figure:
    """`url` is that of an empty PostgreSQL database, or None for SQLite."""
    book, ours, raw = campaign.book, list[float](), list[float]()
    grown = Campaign(campaign.signer, book, book.blank(), Frontier())
    with closing(service_in(scratch / "append", url)) as target, _plain_table(scratch, url) as insert:
        for batch in _batches(service, campaign):
            result = Result(changed(grown.state, size=batch[-1].n), batch, None)
            began = time.perf_counter()
            grown = grown.after(result)
            target.campaigns.save(grown, Batch(batch[0].fight, grown.nodes, None, "Benchmark", None))
            assert grown.receipt
            between = time.perf_counter()
            insert(grown.entries)
            raw.append(time.perf_counter() - between)
            ours.append(between - began)
    measured, baseline = (Rate(grown.size, sum(each), each) for each in (ours, raw))
    return rates(f"Appending events, {name}", measured, baseline, 0.25)


def _stock_settings(scratch: Path, url: str | None) -> dict[str, str]:
    if url is None:
        return {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(scratch / "stock.sqlite3")}
    parts = {f"POSTGRES_{name.upper()}": str(value) for name, value in conninfo_to_dict(url).items()}
    return {"PERSISTENCE_MODULE": "eventsourcing.postgres", "POSTGRES_PASSWORD": "", **parts}


def folding(name: str, service: Service, campaign: Campaign, scratch: Path, url: str | None) -> Figure:
    count, book = min(campaign.size, SAMPLE), campaign.book
    with closing(Application[UUID](env=_stock_settings(scratch, url))) as stock:
        fighter = StockFighter()
        for after in range(count - 1):
            fighter.change_stamina("c1", after + 4, after, "hit")
        stock.save(fighter)
        theirs = min(timed(lambda: stock.repository.get(fighter.id)) for _ in range(3))
    ours = min(timed(lambda: fold(book, book.blank(), service.store.rows(campaign.id, 0, count))) for _ in range(3))
    return rates(f"Folding from the first event, {name}", Rate(count, ours), Rate(count, theirs), 4)


def write_export(service: Service, campaign: Campaign, path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(line + b"\n" for line in exports.export(service, campaign, Viewer(campaign.state)))


def _parse_and_hash(path: Path) -> None:
    tree = Frontier()
    with path.open("rb") as file:
        for line in file:
            json.loads(line)
            tree.append(leaf_hash(line[:-1]))


def _audit(path: Path, cores: int) -> None:
    verdict = examine_in_parallel(lambda: path.open("rb"), cores=cores).verdict(check_ed25519)
    if verdict.as_json()["checks"]["dice"] != "proved":
        raise RuntimeError(f"The benchmark's own campaign fails its audit: {verdict.problems}")


def auditing(campaign: Campaign, export: Path) -> Iterator[Figure]:
    baseline, every = Rate(campaign.size, timed(partial(_parse_and_hash, export))), os.cpu_count() or 1
    for cores in sorted({1, every}):
        measured = Rate(campaign.size, timed(partial(_audit, export, cores)))
        work = f"Auditing the export, {campaign.state.rules}, {cores} core{'s' * (cores > 1)}"
        yield rates(work, measured, baseline, 0.2 if cores == every else None)


def _read_and_parse(service: Service, campaign: Campaign) -> None:
    for _, _, line in service.store.rows(campaign.id):
        json.loads(line)


def rebuilding(name: str, service: Service, campaign: Campaign) -> Figure:
    baseline = Rate(campaign.size, timed(partial(_read_and_parse, service, campaign)))
    with closing(Projections(service)) as projections:
        measured = Rate(campaign.size, timed(partial(projections.rebuild, campaign)))
    return rates(f"Rebuilding projections, {name}", measured, baseline, 0.3)


def stored(campaign: Campaign, database: Path, export: Path) -> Figure:
    size, count = database.stat().st_size, campaign.size
    state = campaign.state
    held = f"{count:,} events, {state.fights_started:,} fights, {len(state.characters):,} characters"
    work = f"Bytes an event, {state.rules} ({held})"
    return Figure(work, f"{size / count:.0f} in the database", f"{export.stat().st_size / count:.0f} in the export")
