"""`reckon doctor`."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import click

from api.cli.jobs import data_option, plain_errors
from api.doctor import network, storage
from api.doctor.finding import Finding
from tracker.application.installation import store_of
from tracker.config import Config, load_config
from tracker.store import StoreRefused, Unavailable

_COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True, help="The server's.")
@click.option("--offline", is_flag=True, help="Do not ask the beacon's relay for the time.")
@data_option
@plain_errors()
def doctor(port: int, offline: bool, data: Path) -> None:
    """Check the address, proxy, certificates, clock, storage and backups, and say what to do.

    Run it while the server runs, with the same settings. It exits with 1 if it finds a problem.
    """
    config, problems = load_config(data, create=False), 0
    for topic, grade, text in _findings(config, config.public_url or f"http://127.0.0.1:{port}", offline):
        click.echo(f"{click.style(f'{grade:<7}', fg=_COLOURS[grade])}  {topic:<12}  {text}")
        problems += grade == "problem"
    click.echo(f"{problems or 'No'} problem{'' if problems == 1 else 's'} found.")
    sys.exit(1 if problems else 0)


def _findings(config: Config, site: str, offline: bool) -> Iterator[Finding]:
    with ExitStack() as stack:
        try:
            store = stack.enter_context(store_of(config))
        except (StoreRefused, Unavailable) as error:
            store = None
            yield Finding("storage", "problem", str(error))
        yield from network.address(site, store)
        yield from network.clock(None if offline else config.beacon_url, store)
        if store:
            yield from storage.storage(config, store)
            yield from storage.backups(config, store, time.time())
