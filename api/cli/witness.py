"""`reckon witness`."""

import os
import signal
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NoReturn

import click

from api.cli.watch import ring, say, stop
from api.witness.alarm import Alarm
from api.witness.attending import Attendance
from api.witness.home import Home, usual_folder
from api.witness.remote import Remote
from api.witness.seat import Seat
from api.witness.store import StoreFault
from tracker.fairness.public_keys import fingerprint


@click.command()
@click.argument("links", metavar="[LINK]...", nargs=-1, envvar="RECKON_WITNESS_LINKS")
@click.option(
    "--state",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where its key, its memory and any evidence are kept.  [default: in your user's data folder]",
)
@click.option("--leave", "left", multiple=True, metavar="URL", help="Stop witnessing this campaign. Repeatable.")
@click.option(
    "--accept-loss",
    "lost",
    multiple=True,
    metavar="RECEIPT",
    help="Go on past a declared restore that lost this receipt, which the witness has named. Repeatable.",
)
def witness(links: tuple[str, ...], state: Path | None, left: tuple[str, ...], lost: tuple[str, ...]) -> None:
    """Add a share to every throw of a campaign, so that its host cannot choose the dice.

    LINK is a witness's invitation, from the moderator. Give any number, here or in RECKON_WITNESS_LINKS. They are
    remembered, so a restart needs none. It runs until it is stopped, and outwaits an outage. Exits with 1 at an alarm,
    and with 2 if it cannot start.
    """
    given = [_remote(link, "LINK") for link in links]
    leaving = {_remote(url, "--leave").campaign for url in left}
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # As process 1 in a container, it would be ignored.
    try:
        with closing(Home(state or usual_folder())) as home:
            say(f"This witness's key: {home.key.hex()}")
            say(f"Its fingerprint: {fingerprint(home.key)}")
            say(f"Post both where the players know you. Key and memory are in {home.folder}. Never restore a copy.")
            for campaign in leaving:
                home.leave(campaign)
                say(
                    f"Campaign {campaign[:8]}: Left. Ask its moderator to revoke this witness, or its fights will wait."
                )
            # The last one counts, so a link with no token does not replace one that has it.
            every = sorted((*home.links(), *given), key=lambda one: bool(one.token))
            remotes = {one.campaign: one for one in every if one.campaign not in leaving}
            if not remotes:
                stop(0 if leaving else 2, "No campaign to witness. Give the link with which a moderator invited you.")
            _attend([Seat(home, remote, say, lost) for remote in remotes.values()])
    except StoreFault as why:
        stop(2, f"Could not start. {why}")
    except OSError as why:
        stop(2, f"Could not start. {why.filename or 'The disk'}: {why.strerror}.")
    except KeyboardInterrupt:
        stop(0, "Stopped. Witnessed fights wait until this witness is back.")


def _remote(link: str, hint: str) -> Remote:
    try:
        return Remote.at(link, os.environ.get("RECKON_TOKEN"))
    except ValueError as flaw:
        raise click.BadParameter(f"{flaw}.", param_hint=hint) from None


def _attend(seats: Sequence[Seat]) -> NoReturn:
    """A new alarm ends the process. After a restart only that campaign stays stopped, so one host cannot halt all."""
    attendance, code = Attendance(seats), 2
    try:
        for _ in seats:
            seat, why = attendance.ends.get()
            if not isinstance(why, Alarm):
                click.echo(f"Cannot witness campaign {seat.remote.campaign}. {why}", err=True)
                continue
            click.echo(ring(f"Campaign {seat.remote.campaign} at {seat.remote.site}\n{why.in_full}"), err=True)
            code = 1
            if not seat.was_stopped:
                break
    finally:
        attendance.stop()
    stop(code, "Stopped.")
