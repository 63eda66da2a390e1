"""`reckon witness`."""

import os
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NoReturn

import click

from api.cli.long_running import remote_at, stop, tell, until_stopped, with_bell
from api.cli.state_folder import state_option
from api.witness.alarm import Alarm
from api.witness.attending import Attendance
from api.witness.home import Home
from api.witness.seat import Seat
from tracker.fairness.public_keys import fingerprint


@click.command()
@click.argument("links", metavar="[LINK]...", nargs=-1, envvar="RECKON_WITNESS_LINKS")
@state_option("witness", "Where its key, its memory and any evidence are kept.")
@click.option("--leave", "left", multiple=True, metavar="URL", help="Stop witnessing this campaign. Repeatable.")
@click.option(
    "--accept-loss",
    "lost",
    multiple=True,
    metavar="RECEIPT",
    help="Go on past a declared restore that lost this receipt, which the witness has named. Repeatable.",
)
def witness(links: tuple[str, ...], state: Path, left: tuple[str, ...], lost: tuple[str, ...]) -> None:
    """Add a share to every throw of a campaign, so that its host cannot choose the dice.

    LINK is a witness's invitation, from the moderator. Give any number, here or in RECKON_WITNESS_LINKS. They are
    remembered, so a restart needs none. It runs until it is stopped, and outwaits an outage. Exits with 1 at an alarm,
    and with 2 if it cannot start.
    """
    given = [remote_at(link, "LINK", os.environ.get("RECKON_TOKEN")) for link in links]
    leaving = {remote_at(url, "--leave").campaign for url in left}
    with until_stopped("Stopped. Witnessed fights wait until this witness is back."), closing(Home(state)) as home:
        tell(f"This witness's key: {home.key.hex()}")
        tell(f"Its fingerprint: {fingerprint(home.key)}")
        tell(f"Post both where the players know you. Key and memory are in {home.folder}. Never restore a copy.")
        for campaign in leaving:
            home.leave(campaign)
            tell(f"Campaign {campaign[:8]}: Left. Ask its moderator to revoke this witness, or its fights will wait.")
        # The last one counts, so a link with no token does not replace one that has it.
        every = sorted((*home.links(), *given), key=lambda one: bool(one.token))
        remotes = {one.campaign: one for one in every if one.campaign not in leaving}
        if not remotes:
            stop(0 if leaving else 2, "No campaign to witness. Give the link with which a moderator invited you.")
        _attend([Seat(home, remote, tell, lost) for remote in remotes.values()])


def _attend(seats: Sequence[Seat]) -> NoReturn:
    """A new alarm ends the process. After a restart only that campaign stays stopped, so one host cannot halt all."""
    attendance, code = Attendance(seats), 2
    try:
        for _ in seats:
            seat, why = attendance.ends.get()
            if not isinstance(why, Alarm):
                click.echo(f"Cannot witness campaign {seat.remote.campaign}. {why}", err=True)
                continue
            click.echo(with_bell(f"Campaign {seat.remote.campaign} at {seat.remote.site}\n{why.in_full}"), err=True)
            code = 1
            if not seat.was_stopped:
                break
    finally:
        attendance.stop()
    stop(code, "Stopped.")
