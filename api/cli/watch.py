"""`reckon watch`."""

import math
import os
import time
from pathlib import Path
from typing import NoReturn

import click

from api.cli.long_running import disk_fault, remote_at, stop, tell, with_bell
from api.cli.state_folder import state_option
from api.cli.verify import accept_loss_option, text_of
from api.witness.alarm import Alarm
from api.witness.losses import Losses
from api.witness.notebook import Illegible, Notebook
from api.witness.remote import Refused, Trouble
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
@state_option("watch", "Where checkpoints and evidence are kept.")
@accept_loss_option
def watch(url: str, once: bool, interval: float, receipts: tuple[str, ...], state: Path, lost: tuple[str, ...]) -> None:
    """Follow a campaign, and raise the alarm if its past changes or an audit fails.

    URL is any page or API address of the campaign. If it is for members only, give your own link, or set
    RECKON_TOKEN. Exits with 1 at an alarm, and with 2 if it could not check; without --once it outwaits an outage.
    """
    if math.isnan(interval):  # It passes every range check.
        raise click.BadParameter("it must be a number.", param_hint="--interval")
    remote = remote_at(url, "URL", os.environ.get("RECKON_TOKEN"))
    try:
        notebook, losses = Notebook(state, remote.campaign), Losses(state, remote.campaign, map(text_of, lost))
        watcher = Watcher(remote, notebook, [text_of(receipt) for receipt in receipts], losses, tell)
        tell(f"Watching campaign {remote.campaign} at {remote.site}. Checkpoints are kept in {notebook.folder}")
        if once:
            tell(f"Nothing is wrong up to event {watcher.look().size:,}.")
        else:
            _follow(watcher, interval)
    except Alarm as alarm:
        stop(1, with_bell(alarm.in_full))
    except (Trouble, Illegible, Unreadable, StoreFault) as why:
        stop(2, f"Could not check. {why}")
    except OSError as why:
        stop(2, f"Could not check. {disk_fault(why)}")
    except KeyboardInterrupt:
        stop(2 if once else 0, "Stopped.")


def _follow(watcher: Watcher, interval: float) -> NoReturn:
    begun, troubles = False, Troubles(tell, "Could not check, and will keep trying.")
    while True:
        try:
            size = watcher.look().size
        except Trouble as why:
            if isinstance(why, Refused) and not begun:
                raise
            troubles.note(str(why))
        else:
            if (is_back := troubles.end()) or not begun:
                tell(f"{'The server is back. ' * is_back}Nothing is wrong up to event {size:,}.")
            begun = True
        time.sleep(interval)
