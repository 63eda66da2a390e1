"""`reckon bot`."""

import asyncio
import logging
import os
import signal
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import click
from platformdirs import user_data_path

from api.bot.memory import Memory
from api.cli.watch import say, stop
from api.witness.remote import Remote
from api.witness.store import StoreFault


@click.command()
@click.argument("links", metavar="[LINK]...", nargs=-1, envvar="RECKON_BOT_LINKS")
@click.option(
    "--state",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where its key, its links and Discord's ids are kept.  [default: in your user's data folder]",
)
@click.option("--leave", "left", multiple=True, metavar="URL", help="Forget this campaign. Repeatable.")
def bot(links: tuple[str, ...], state: Path | None, left: tuple[str, ...]) -> None:
    """Let players make their moves in Discord.

    LINK is a bot's invitation, from the moderator. Give any number, here or in RECKON_BOT_LINKS. They are remembered,
    so a restart needs none. Discord's token for the bot goes in RECKON_DISCORD_TOKEN. It runs until it is stopped, and
    exits with 2 if it cannot start.
    """
    given = [_remote(link, "LINK") for link in links]
    leaving = [_remote(url, "--leave").campaign for url in left]
    if not all(one.token for one in given):
        raise click.BadParameter("it must be the bot's invitation, which ends in #token=…", param_hint="LINK")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # As process 1 in a container, it would be ignored.
    try:
        with closing(Memory(state or user_data_path("dead-reckoning", appauthor=False) / "bot")) as memory:
            for remote in given:
                memory.remember(remote)
            for campaign in leaving:
                if memory.campaigns.pop(campaign, None):
                    say(f"Campaign {campaign[:8]}: Forgotten. Ask its moderator to remove the bot's seat.")
            memory.save()
            if not memory.campaigns:
                stop(0 if leaving else 2, "No campaign to serve. Give the link with which a moderator invited the bot.")
            _run(memory)
    except StoreFault as why:
        stop(2, f"Could not start. {why}")
    except OSError as why:
        stop(2, f"Could not start. {why.filename or 'The disk'}: {why.strerror}.")
    except KeyboardInterrupt:
        stop(0, "Stopped.")


def _run(memory: Memory) -> None:
    if not find_spec("discord"):
        stop(2, "Could not start. The bot needs discord.py: install Dead Reckoning with its extra, as in `.[bot]`.")
    token = os.environ.get("RECKON_DISCORD_TOKEN", "").strip()
    if not (token and token.isascii() and token.isprintable()):
        stop(2, "Could not start. Set RECKON_DISCORD_TOKEN to the bot's token from Discord's developer portal.")
    from api.bot.running import CannotRun, run

    logging.basicConfig(format="%(asctime)s  %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("reckon.bot").setLevel(logging.INFO)
    try:
        asyncio.run(run(memory, token))
    except CannotRun as why:
        stop(2, str(why))


def _remote(link: str, hint: str) -> Remote:
    try:
        return Remote.at(link)
    except ValueError as flaw:
        raise click.BadParameter(f"{flaw}.", param_hint=hint) from None
