"""`reckon watch`."""

import math
import os
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import NoReturn

import click

from api.cli.verify import accept_loss_option, text_of
from api.witness.alarm import Alarm
from api.witness.losses import Losses, usual_home
from api.witness.notebook import Illegible, Notebook
from api.witness.remote import Refused, Remote, Trouble
from api.witness.store import StoreFault
from api.witness.troubles import Troubles
from api.witness.watcher import Watcher
from tracker.audit import Unreadable


@click.command()
@click.argument("url")
@click.option("--once", is_flag=True, help="Look once and exit, as from a scheduler.")
@click.option(
    "--interval",
    type=click.FloatRange(0.1, 86_400),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="The time between looks.",
)
@click.option(
    "--receipt",
    "receipts",
    multiple=True,
    metavar="RECEIPT",
    help="Also hold the campaign to a receipt, pasted text that holds some, or a saved thread's file. Repeatable.",
)
@click.option(
    "--state",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where checkpoints and evidence are kept.  [default: in your user's data folder]",
)
@accept_loss_option
def watch(
    url: str, once: bool, interval: float, receipts: tuple[str, ...], state: Path | None, lost: tuple[str, ...]
) -> None:
    """Follow a campaign, and raise the alarm if its past changes or an audit fails.

    URL is any page or API address of the campaign. If it is for members only, give your own link, or set
    RECKON_TOKEN. Exits with 1 at an alarm, and with 2 if it could not check; without --once it outwaits an outage.
    """
    if math.isnan(interval):  # It passes every range check.
        raise click.BadParameter("it must be a number.", param_hint="--interval")
    try:
        remote = Remote.at(url, os.environ.get("RECKON_TOKEN"))
    except ValueError as flaw:
        raise click.BadParameter(f"{flaw}.", param_hint="URL") from None
    try:
        home = state or usual_home()
        notebook, losses = Notebook(home, remote.campaign), Losses(home, remote.campaign, map(text_of, lost))
        watcher = Watcher(remote, notebook, [text_of(receipt) for receipt in receipts], losses, say)
        say(f"Watching campaign {remote.campaign} at {remote.site}. Checkpoints are kept in {notebook.folder}")
        if once:
            say(f"Nothing is wrong up to event {watcher.look().size:,}.")
        else:
            _follow(watcher, interval)
    except Alarm as alarm:
        stop(1, ring(alarm.in_full))
    except (Trouble, Illegible, Unreadable, StoreFault) as why:
        stop(2, f"Could not check. {why}")
    except OSError as why:
        stop(2, f"Could not check. {why.filename or 'The disk'}: {why.strerror}.")
    except KeyboardInterrupt:
        stop(2 if once else 0, "Stopped.")


def _follow(watcher: Watcher, interval: float) -> NoReturn:
    begun, troubles = False, Troubles(say, "Could not check, and will keep trying.")
    while True:
        try:
            size = watcher.look().size
        except Trouble as why:
            if isinstance(why, Refused) and not begun:
                raise
            troubles.note(str(why))
        else:
            if (is_back := troubles.end()) or not begun:
                say(f"{'The server is back. ' * is_back}Nothing is wrong up to event {size:,}.")
            begun = True
        time.sleep(interval)


def ring(message: str) -> str:
    return "\a" * sys.stderr.isatty() + message


def say(sentence: str) -> None:
    click.echo(f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC  {sentence}")


def stop(code: int, message: str) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(code)
