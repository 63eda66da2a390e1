"""`reckon demo`."""

import os
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from api import serving
from api.app import create_app
from api.cli.jobs import plain_errors
from api.demo.d20 import play_d20
from api.demo.group import Group
from api.demo.horde import play_horde
from api.demo.witnessed import WITNESS, play_witnessed
from api.runtime import runtime_of
from api.witness.attending import Attendance
from api.witness.home import Home
from api.witness.remote import Remote
from api.witness.seat import Seat
from tracker.config import load_config
from tracker.fairness.public_keys import fingerprint

_SHARED = ("RECKON_DATABASE_URL", "RECKON_REDIS_URL", "RECKON_BACKUP_DIR")


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Add the samples to this installation, and keep them. Without it, nothing outlasts the demo.",
)
@plain_errors()
def demo(host: str, port: int, data: Path | None) -> None:
    """Play three sample campaigns, serve them, and say where to look. Ctrl-C stops it."""
    with ExitStack() as stack:
        # A demo must not write to a real installation's database or backups unasked.
        environ = {name: value for name, value in os.environ.items() if data or name not in _SHARED}
        config = load_config(data or Path(stack.enter_context(TemporaryDirectory(prefix="reckon-demo-"))), environ)
        app, home = create_app(config), stack.enter_context(closing(Home(config.data / "demo-witness")))
        with closing(runtime_of(app)) as runtime:
            horde, d20, witnessed = play_horde(runtime.service), play_d20(runtime.service), play_witnessed(app, home)
        host_token = None if data or environ.get("RECKON_HOST_TOKEN") else config.host_token

        def ready(address: str) -> None:
            # It goes on answering, so that a visitor can play a witnessed fight too.
            seat = Seat(home, Remote(address, witnessed.campaign.id, witnessed.tokens[WITNESS]), lambda _: None)
            stack.callback(Attendance([seat]).stop)
            click.echo(_tour(address, horde, d20, witnessed, home.key, host_token))

        serving.serve(config, host, port, ready)


def _tour(site: str, horde: Group, d20: Group, witnessed: Group, key: bytes, host_token: str | None) -> str:
    state, page = horde.campaign.state, f"{site}/c/{horde.campaign.id}"
    asked = horde.campaign.book.rules.waiting(state.fights[state.fights_started].board).who[0]
    fatal = next(mark.fight for one in state.characters.values() if one.sheet.dead for mark in one.marks)
    stops = {
        "The moderator's dashboard. Start here": f"{page}#token={horde.tokens['m1']}",
        f"The page of {state.characters[asked].name}'s player, who is asked for a rescue": (
            f"{page}#token={horde.tokens[horde.player_of(asked)]}"
        ),
        "The fight that cost a life, as a stranger sees it": f"{page}/fights/{fatal}",
        "Its proof. Save it, then run: reckon verify FILE": (
            f"{site}/api/v1/campaigns/{horde.campaign.id}/fights/{fatal}/proof"
        ),
        "A campaign under the d20 rules, with two groups, a stash and a sealed ambush": (
            f"{site}/c/{d20.campaign.id}#token={d20.tokens['m1']}"
        ),
        f"A witnessed fight. Its witness's words: {fingerprint(key)}": (
            f"{site}/c/{witnessed.campaign.id}/fights/1#token={witnessed.tokens['m1']}"
        ),
        f"Its proof. Save it, then run: reckon verify FILE --trust {key.hex()}": (
            f"{site}/api/v1/campaigns/{witnessed.campaign.id}/fights/1/proof"
        ),
        "Start a campaign of your own": f"{site}/#host={host_token}" if host_token else f"{site}/",
        "The API": f"{site}/api/v1/docs/",
    }
    return "\n" + "\n\n".join(f"{what}\n  {where}" for what, where in stops.items()) + "\n\nCtrl-C stops the demo."
