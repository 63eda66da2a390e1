"""`python -m benchmarks`: every figure beside its baseline, in one run, as a Markdown table."""

import json
import os
import platform
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import age, dashboard, in_process, memory, over_http, scale, searching, witnessing
from benchmarks.crowd import audience, streams, visitors
from benchmarks.figures import HEADER, Figure
from benchmarks.installation import Installation
from benchmarks.playing import SHEETS, grow
from tests.support.servers import Postgres
from tracker.config import SQLITE_FILE

PARTS = (
    "http",
    "streams",
    "audience",
    "visitors",
    "postgres",
    "append",
    "fold",
    "audit",
    "rebuild",
    "search",
    "age",
    "memory",
    "witness",
    "scale",
    "pages",
)
OF_A_STORE = {"append", "fold", "rebuild", "search", "age", "memory"}
"""The parts that measure a long campaign in each store."""
STORES = ("sqlite", "postgresql")
YOUNG = 1_000


@dataclass(frozen=True)
class Effort:
    events: int
    seconds: float
    samples: int
    campaigns: int
    crowd: int
    visitors: int


FULL, QUICK = Effort(1_000_000, 8, 400, 50, 200, 32), Effort(3_000, 0.2, 5, 2, 10, 3)


def _played(rules: str, events: int, kept: Path, scratch: Path) -> Installation:
    """A copy, since measuring plays on."""
    source = kept / f"{rules}-{events}"
    note = source / "campaign.json"
    if not note.exists():
        click.echo(f"Playing {events:,} events of {rules}.", err=True)
        shutil.rmtree(source, ignore_errors=True)
        note_text = json.dumps(grow(source, rules, events))
        note.write_text(note_text, encoding="utf-8")
    campaign, token = json.loads(note.read_text(encoding="utf-8"))
    return Installation(rules, shutil.copytree(source, scratch / source.name), (campaign, token))


def _in_either_store(
    old: Installation, young: Installation, parts: set[str], samples: int, spare_url: str | None
) -> Iterator[Figure]:
    """`spare_url` is an empty database beside the campaign's own, if that is in PostgreSQL."""
    with closing(old.service()) as service, TemporaryDirectory() as scratch:
        campaign = service.campaigns.get(old.campaign[0])
        if "append" in parts:
            yield in_process.appending(old.name, service, campaign, Path(scratch), spare_url)
        if "fold" in parts:
            yield in_process.folding(old.name, service, campaign, Path(scratch), spare_url)
        if not parts.isdisjoint({"rebuild", "search", "age", "memory", "witness"}):
            # The rows after it measure a campaign whose projections are up to date.
            yield in_process.rebuilding(old.name, service, campaign)
    if "search" in parts:
        yield from searching.searching(old, young, samples)
    if "age" in parts:
        yield from age.ageing(old, young, samples)
    if "memory" in parts:
        yield from memory.peaks(old)


def _export(old: Installation, parts: set[str], export: Path) -> Iterator[Figure]:
    with closing(old.service()) as service:
        campaign = service.campaigns.get(old.campaign[0])
        in_process.write_export(service, campaign, export)
    yield in_process.stored(campaign, old.data / SQLITE_FILE, export)
    if "audit" in parts:
        yield from in_process.auditing(campaign, export)
    if "memory" in parts:
        yield memory.verifying(old.rules, export)


def _long_campaign(
    rules: str, parts: set[str], stores: set[str], effort: Effort, kept: Path, scratch: Path
) -> Iterator[Figure]:
    played = old, young = _played(rules, effort.events, kept, scratch), _played(rules, YOUNG, kept, scratch)
    if "postgresql" in stores and not parts.isdisjoint(OF_A_STORE):
        with Postgres() as postgres, ExitStack() as stack:
            spare, *urls = (stack.enter_context(postgres.database()) for _ in range(3))
            aged, fresh = (one.copied_to(url, scratch / "moved") for one, url in zip(played, urls, strict=True))
            yield from _in_either_store(aged, fresh, parts & OF_A_STORE, effort.samples, spare)
    if "sqlite" not in stores:
        return
    if not parts.isdisjoint({"audit", "memory"}):
        yield from _export(old, parts, scratch / "export.jsonl")
    yield from _in_either_store(old, young, parts, effort.samples, None)
    if "witness" in parts:
        young, sealed = (_played(rules, YOUNG, kept, scratch / name) for name in ("witnessed", "sealed"))
        yield from witnessing.witnessing(rules, old, young, sealed, effort.samples)


def measure(parts: set[str], stores: set[str], effort: Effort, kept: Path | None) -> Iterator[Figure]:
    if "http" in parts:
        yield from over_http.on_sqlite(effort.seconds)
    if "streams" in parts:
        yield from streams.many_streams(effort.campaigns * effort.crowd // 20, effort.samples * 5)
    if "audience" in parts:
        yield from audience.one_campaign(effort.crowd, effort.samples // 2)
    if "visitors" in parts:
        yield from visitors.under_siege(effort.visitors, effort.crowd // 10, effort.seconds * 4)
    if "postgres" in parts:
        yield from over_http.on_postgres(effort.seconds)
    for rules in SHEETS if parts & {*OF_A_STORE, "audit", "witness"} else ():
        # A quick run only shows that each part works, so each game takes one store.
        own = {"postgresql" if rules == "d20" else "sqlite"} if effort is QUICK and len(stores) > 1 else stores
        with TemporaryDirectory() as scratch:
            yield from _long_campaign(rules, parts, own, effort, kept or Path(scratch, "played"), Path(scratch))
    if "scale" in parts:
        with TemporaryDirectory() as scratch:
            yield from scale.large_fights(Path(scratch), max(effort.samples // 20, 1))
            yield from scale.many_campaigns(effort.campaigns, effort.samples * 10)
            yield from scale.one_fight(Path(scratch))
    if "pages" in parts:
        with TemporaryDirectory() as scratch:
            yield dashboard.opening(Path(scratch), effort.campaigns * 20, max(effort.samples // 40, 1))


@click.command()
@click.option("--quick", is_flag=True, help="Small and short: shows that it works, and measures nothing worth quoting.")
@click.option("--only", multiple=True, type=click.Choice(PARTS), help="Run this part alone. Repeatable.")
@click.option("--store", multiple=True, type=click.Choice(STORES), help="Keep the long campaigns in this one alone.")
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the played campaigns here, for the next run.")
def main(quick: bool, only: tuple[str, ...], store: tuple[str, ...], keep: Path | None) -> None:
    """Measure each kind of work beside its baseline. A missed target is reported, and is no error."""
    click.echo(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    click.echo(f"\n{HEADER}")
    for figure in measure(set(only or PARTS), set(store or STORES), QUICK if quick else FULL, keep):
        click.echo(figure.row())


if __name__ == "__main__":
    main()
