"""`python -m benchmarks`: every figure beside its baseline, in one run, as a Markdown table."""

import json
import os
import platform
import shutil
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import age, dashboard, in_process, memory, over_http, scale, searching, witnessing
from benchmarks.age import Installation
from benchmarks.crowd import audience, streams, visitors
from benchmarks.figures import HEADER, Figure
from benchmarks.playing import SHEETS, grow, service_in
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
    return Installation(shutil.copytree(source, scratch / source.name), (campaign, token))


def _long_campaign(rules: str, parts: set[str], effort: Effort, kept: Path, scratch: Path) -> Iterator[Figure]:
    old, export = _played(rules, effort.events, kept, scratch), scratch / "export.jsonl"
    with closing(service_in(old.data)) as service:
        campaign = service.campaigns.get(old.campaign[0])
        in_process.write_export(service, campaign, export)
        yield in_process.stored(campaign, old.data / SQLITE_FILE, export)
        if "append" in parts:
            yield in_process.appending(service, campaign, scratch)
        if "fold" in parts:
            yield in_process.folding(service, campaign, scratch)
        if "audit" in parts:
            yield from in_process.auditing(campaign, export)
        # Always, since the rows after it measure a campaign whose projections are up to date.
        yield in_process.rebuilding(service, campaign)
    if "search" in parts:
        yield from searching.searching(rules, old, _played(rules, YOUNG, kept, scratch / "search"), effort.samples)
    if "age" in parts:
        yield from age.ageing(rules, old, _played(rules, YOUNG, kept, scratch), effort.samples)
    if "memory" in parts:
        yield from memory.peaks(rules, old, export)
    if "witness" in parts:
        young, sealed = (_played(rules, YOUNG, kept, scratch / name) for name in ("witnessed", "sealed"))
        yield from witnessing.witnessing(rules, old, young, sealed, effort.samples)


def measure(parts: set[str], effort: Effort, kept: Path | None) -> Iterator[Figure]:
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
    for rules in SHEETS if parts - {"http", "streams", "audience", "visitors", "postgres", "scale", "pages"} else ():
        with TemporaryDirectory() as scratch:
            yield from _long_campaign(rules, parts, effort, kept or Path(scratch, "played"), Path(scratch))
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
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the played campaigns here, for the next run.")
def main(quick: bool, only: tuple[str, ...], keep: Path | None) -> None:
    """Measure each kind of work beside its baseline. A missed target is reported, and is no error."""
    click.echo(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    click.echo(f"\n{HEADER}")
    for figure in measure(set(only or PARTS), QUICK if quick else FULL, keep):
        click.echo(figure.row())


if __name__ == "__main__":
    main()
