"""Connects the bot to Discord's gateway and to its campaigns, until it is stopped."""

import asyncio
import logging

import aiohttp
import discord

from api.bot.answering import Bot
from api.bot.memory import Memory
from api.bot.posting import Poster
from api.bot.seat import Seat
from api.bot.slash import Translator, tree_for
from tracker.certificates import system_trust

log = logging.getLogger("reckon.bot")

PERMISSIONS = discord.Permissions(view_channel=True, send_messages=True, send_messages_in_threads=True)


class CannotRun(Exception):
    """Why Discord does not take the bot."""


async def run(memory: Memory, token: str) -> None:
    logging.getLogger("discord.client").addFilter(lambda record: "voice will NOT" not in record.getMessage())
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0, ssl=system_trust())) as http:
        seats = [Seat(http, memory, campaign) for campaign in memory.campaigns]
        try:
            async with Bot(seats) as bot:
                await _serve(bot, token)
        except discord.LoginFailure:
            raise CannotRun("Discord refuses the token in RECKON_DISCORD_TOKEN.") from None
        except (discord.DiscordException, aiohttp.ClientError, OSError) as why:
            raise CannotRun(f"Discord cannot be used: {why}") from None


async def _serve(bot: Bot, token: str) -> None:
    tree = tree_for(bot)
    await bot.login(token)
    await tree.set_translator(Translator())
    await tree.sync()
    assert bot.application_id
    log.info("Logged in as %s, for %d campaign(s).", bot.user, len(bot.seats))
    log.info("Add it to a server: %s", discord.utils.oauth_url(bot.application_id, permissions=PERMISSIONS))
    posters = [Poster(bot, seat) for seat in bot.seats]
    tasks = [asyncio.create_task(work) for poster in posters for work in (poster.listen(), poster.run())]
    try:
        await bot.connect()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
