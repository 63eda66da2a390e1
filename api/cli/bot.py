"""`reckon bot`."""

import asyncio
import logging
import os
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import click

from api.bot.memory import Memory
from api.cli.long_running import remote_at, stop, tell, until_stopped
from api.cli.state_folder import state_option
from api.logs import log_without


@click.command()
@click.argument("links", metavar="[LINK]...", nargs=-1, envvar="RECKON_BOT_LINKS")
@state_option("bot", "Where its key, its links and Discord's ids are kept.")
@click.option("--leave", "left", multiple=True, metavar="URL", help="Forget this campaign. Repeatable.")
def bot(links: tuple[str, ...], state: Path, left: tuple[str, ...]) -> None:
    """Let players make their moves in Discord.

    LINK is a bot's invitation, from the moderator. Give any number, here or in RECKON_BOT_LINKS. They are remembered,
    so a restart needs none. Discord's token for the bot goes in RECKON_DISCORD_TOKEN. It runs until it is stopped, and
    exits with 2 if it cannot start.
    """
    given = [remote_at(link, "LINK") for link in links]
    leaving = [remote_at(url, "--leave").campaign for url in left]
    if not all(one.token for one in given):
        raise click.BadParameter("it must be the bot's invitation, which ends in #token=…", param_hint="LINK")
    with until_stopped("Stopped."), closing(Memory(state)) as memory:
        for remote in given:
            memory.remember(remote)
        for campaign in leaving:
            if memory.campaigns.pop(campaign, None):
                tell(f"Campaign {campaign[:8]}: Forgotten. Ask its moderator to remove the bot's seat.")
        memory.save()
        if not memory.campaigns:
            stop(0 if leaving else 2, "No campaign to serve. Give the link with which a moderator invited the bot.")
        _run(memory)


def _run(memory: Memory) -> None:
    if not find_spec("discord"):
        stop(2, "Could not start. The bot needs discord.py: install Dead Reckoning with its extra, as in `.[bot]`.")
    token = os.environ.get("RECKON_DISCORD_TOKEN", "").strip()
    if not (token and token.isascii() and token.isprintable()):
        stop(2, "Could not start. Set RECKON_DISCORD_TOKEN to the bot's token from Discord's developer portal.")
    from api.bot.running import CannotRun, run

    log_without(token, level=logging.WARNING)
    logging.getLogger("reckon.bot").setLevel(logging.INFO)
    try:
        asyncio.run(run(memory, token))
    except CannotRun as why:
        stop(2, str(why))
