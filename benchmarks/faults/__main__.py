"""python -m benchmarks.faults"""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from benchmarks.faults import drills
from benchmarks.faults.drills import Outcome
from tests.support.servers import Postgres

LARGEST_DISK = 1 << 30


@click.command()
@click.option("--rounds", default=100, show_default=True, help="Times that the server is killed, on each store.")
@click.option("--seconds", default=8.0, show_default=True, help="How long each outage lasts.")
@click.option("--only", default="", help="Run only the drills whose name holds this text.")
@click.option(
    "--small-disk",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A file system of at most 1 GiB that may be filled up. Without one, the full-disk drills don't run.",
)
def main(rounds: int, seconds: float, only: str, small_disk: Path | None) -> None:
    """Break real servers under load. Stops with an error at any lost command, wrong read or reply of 500."""
    if small_disk and shutil.disk_usage(small_disk).total > LARGEST_DISK:
        raise click.BadParameter("It is larger than 1 GiB, and would be filled up.", param_hint="--small-disk")
    plan: dict[str, Callable[[], Outcome]] = {
        "Race, SQLite": partial(drills.race, None, 100),
        "Race, PostgreSQL": _on_postgres(lambda postgres: drills.race(postgres.url(), 100)),
        "kill -9, SQLite": partial(drills.kill, None, rounds),
        "kill -9, PostgreSQL": _on_postgres(lambda postgres: drills.kill(postgres.url(), rounds)),
        "PostgreSQL down": _on_postgres(lambda postgres: drills.postgres_outages(postgres, seconds)),
        "Redis down, SQLite": partial(drills.redis_outages, None, seconds),
        "Redis down, PostgreSQL": _on_postgres(lambda postgres: drills.redis_outages(postgres.url(), seconds)),
    }
    if small_disk:
        plan["Disk full, SQLite"] = partial(drills.sqlite_disk_full, small_disk, seconds)
        plan["Disk full, PostgreSQL"] = partial(drills.postgres_disk_full, small_disk, seconds)
    click.echo("| Drill | Commands acknowledged | 503s | Slowest reply | Back in play |\n|---|--:|--:|--:|--:|")
    for name, drill in plan.items():
        if only.lower() in name.lower():
            acknowledged, refused, slowest, recovery = drill()
            back = "" if recovery is None else f"{recovery:.1f} s"
            click.echo(f"| {name} | {acknowledged:,} | {refused:,} | {slowest:.1f} s | {back} |")


def _on_postgres(drill: Callable[[Postgres], Outcome]) -> Callable[[], Outcome]:
    def run() -> Outcome:
        with Postgres() as postgres:
            return drill(postgres)

    return run


if __name__ == "__main__":
    main()
