"""Answers Discord's interactions. Each is acknowledged first, since Discord waits only three seconds."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any

import aiohttp
import discord

from api.bot import orders
from api.bot.asking import Asker
from api.bot.cards import Card, Words
from api.bot.client import Json, Refused, Unreachable
from api.bot.playing import Aloud
from api.bot.presses import STALE, press
from api.bot.questions import Pressed
from api.bot.seat import CannotDo, Seat
from api.bot.views import TEXT_FIELD, text_form, view_of
from tracker.certificates import system_trust
from tracker.language.catalogue import LANGUAGES
from tracker.language.phrases import say

log = logging.getLogger("reckon.bot")


class Bot(discord.Client):
    def __init__(self, seats: list[Seat]) -> None:
        # It reads no messages and no list of members, and it pings nobody.
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            connector=aiohttp.TCPConnector(limit=0, ssl=system_trust()),
        )
        self.seats = seats

    async def on_interaction(self, interaction: "Interaction") -> None:
        if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            await _component(interaction, dict(interaction.data or {}))


Interaction = discord.Interaction[Bot]


def language_of(locale: discord.Locale) -> str:
    return locale.value if locale.value in LANGUAGES else "en"


def asker_of(interaction: Interaction) -> Asker:
    words = Words(language_of(interaction.locale))
    return Asker(interaction.user.id, interaction.channel_id or 0, words, interaction.client.seats)


async def answer(interaction: Interaction, command: Callable[[Asker], Awaitable[Card | Aloud]]) -> None:
    """The reply is always for the asker alone. What is for everyone is a message of its own."""
    await interaction.response.defer(ephemeral=True, thinking=True)
    asker = asker_of(interaction)
    result = await _or_why_not(command(asker), asker.words)
    if isinstance(result, Aloud):
        try:
            place = interaction.client.get_partial_messageable(asker.channel)
            await place.send(result.card.text, nonce=str(interaction.id), suppress_embeds=True)
        except discord.HTTPException as why:
            log.warning("A reply cannot be posted: %s", why)
            result = result.card
        else:
            await interaction.delete_original_response()
            return
    await interaction.edit_original_response(content=result.text, view=view_of(result))


async def _component(interaction: Interaction, data: Json) -> None:
    asker, pressed = asker_of(interaction), Pressed.read(data["custom_id"])
    if pressed and pressed.kind == "text" and interaction.type is discord.InteractionType.component:
        await interaction.response.send_modal(text_form(pressed.id, asker.words))
        return
    await interaction.response.defer()
    card = await _or_why_not(_act(asker, pressed, data), asker.words)
    if "values" in data:  # A menu is in a reply that only this user sees, and the result takes its place.
        card = card or asker.words.card(say("Done."))
        await interaction.edit_original_response(content=card.text, view=view_of(card))
    elif card:
        await interaction.followup.send(card.text, view=view_of(card), ephemeral=True, suppress_embeds=True)


async def _act(asker: Asker, pressed: Pressed | None, data: Json) -> Card | None:
    if data["custom_id"].startswith(orders.PREFIX):
        return await orders.choose(asker, data["custom_id"], data["values"])
    seat = next((one for one in asker.seats if pressed and one.id == pressed.campaign), None)
    if not (seat and pressed):
        raise CannotDo(STALE)
    chosen = {"target": data["values"][0]} if "values" in data else {}
    for label in data.get("components", []):
        if label["component"]["custom_id"] == TEXT_FIELD:
            chosen["text"] = label["component"]["value"]
    return await press(seat, asker.user, pressed, chosen, asker.words)


async def _or_why_not(work: Awaitable[Any], words: Words) -> Any:
    try:
        return await work
    except CannotDo as why:
        return words.card(why.why)
    except Refused as why:
        return words.card(say("The bot's link no longer works. Tell the moderator.") if why.status == 401 else str(why))
    except Unreachable as why:
        log.warning("%s", why)
        return words.card(say("The campaign's server does not answer. Look at your page before you try again."))
    except Exception:  # Or Discord would show that the bot is thinking, for ever.
        log.exception("A command failed.")
        return words.card(say("Something went wrong in the bot. Look at your page before you try again."))
