"""`reckon welcome`, and the one-time link with which a start greets the host."""

import os
import sys
import threading
import time
import webbrowser
from pathlib import Path

import click

from api.cli.jobs import data_option, plain_errors
from tracker.application.installation import store_of
from tracker.application.welcome import issue_code
from tracker.config import Config, load_config
from tracker.store import Store


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True, help="The server's.")
@data_option
@plain_errors()
def welcome(port: int, data: Path) -> None:
    """Print a one-time link with which the host starts a campaign. Safe while serving."""
    config = load_config(data, create=False)
    with store_of(config) as store:
        _print_link(store, config.public_url or f"http://127.0.0.1:{port}")


def greet_host(config: Config, site: str, *, browser: bool) -> None:
    """Once there are campaigns, only a terminal gets a link: a log may have other readers."""
    with store_of(config) as store:
        first, watched = not store.campaigns(limit=1), sys.stdout.isatty()
        if first or watched:
            link = _print_link(store, site)
            if first and watched and browser and _has_a_browser():
                threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()


def _print_link(store: Store, site: str) -> str:
    link = f"{site}/#welcome={issue_code(store, time.time())}"
    click.echo(f"To start a campaign, open this link within an hour. It works once, and is for you alone:\n  {link}")
    return link


def _has_a_browser() -> bool:
    """Without a screen, Python would start a text browser in the server's own terminal."""
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
