"""Keeps a campaign's channels up to date: each round's post, and the buttons of the question that is open."""

import asyncio
import logging
from contextlib import suppress

import aiohttp
import discord

from api.bot.cards import Card, Words, digest
from api.bot.client import Json, Refused, Unreachable
from api.bot.memory import Channel, Shown
from api.bot.questions import Question
from api.bot.seat import CannotDo, Seat
from api.bot.views import view_of
from tracker.language.phrases import say

log = logging.getLogger("reckon.bot")

RETRY = 5.0
"""Seconds until the next look, after trouble or while there is no live feed."""
LONGEST_PAUSE = 300.0
CAUGHT_UP = 3
"""After a pause, only so many rounds of a fight, and fights that have ended, are posted."""
_UNKNOWN_CHANNEL, _UNKNOWN_MESSAGE = 10003, 10008


class Poster:
    def __init__(self, client: discord.Client, seat: Seat) -> None:
        self._client, self._seat, self._kept = client, seat, seat.kept
        self._troubles: set[str] = set()

    async def listen(self) -> None:
        while True:
            with suppress(Unreachable):
                async for _ in self._seat.api.news():
                    self._seat.changed.set()
            self._seat.changed.set()
            await asyncio.sleep(RETRY)

    async def run(self) -> None:
        pause = RETRY
        while True:
            self._seat.changed.clear()
            troubles = await self._try()
            for trouble in troubles - self._troubles:
                log.warning("Campaign %s: %s", self._seat.id[:8], trouble)
            self._troubles, pause = troubles, min(2 * pause, LONGEST_PAUSE) if troubles else RETRY
            with suppress(TimeoutError):
                await asyncio.wait_for(self._seat.changed.wait(), pause if troubles else LONGEST_PAUSE)

    async def _try(self) -> set[str]:
        try:
            return await self._catch_up()
        except CannotDo as why:
            return {Words("en").plain(why.why)}
        except (Refused, Unreachable) as why:
            if isinstance(why, Refused) and why.status == 401:  # Every tie has ended with the token.
                self._seat.forget(set(self._kept.accounts))
            return {str(why)}
        except Exception as why:  # One campaign's fault must not end the others' posts.
            log.exception("Campaign %s", self._seat.id[:8])
            return {type(why).__name__}

    async def _catch_up(self) -> set[str]:
        kept, troubles = self._kept, set[str]()
        async with self._seat.turn:
            campaign = await self._seat.look()
        await self._seat.accounts()
        latest = campaign["fights"]
        new = range(max(kept.fights_seen, latest - CAUGHT_UP) + 1, latest + 1)
        for number in sorted({*campaign["open_fights"], *map(int, kept.fights), *new}):
            try:
                await self._fight(campaign, number)
            except (discord.HTTPException, aiohttp.ClientError, OSError) as why:
                troubles.add(f"Fight {number} cannot be posted: {why}")
        kept.fights_seen = latest
        return troubles

    async def _fight(self, campaign: Json, number: int) -> None:
        kept, name = self._kept, str(number)
        if not (kept.channels or name in kept.fights):
            return
        # A restore from a backup can take a fight away.
        fight = await self._seat.api.get(f"fights/{number}") if number <= campaign["fights"] else None
        shown = kept.fights.get(name)
        channel = fight and self._channel_for(campaign, fight, shown)
        if shown and not (channel and channel.id == shown.channel):
            with suppress(discord.Forbidden):
                await self._show(shown, {}, ("ask ",))
            del kept.fights[name]
            self._seat.memory.save()
        if not (fight and channel):
            return
        shown = kept.fights.setdefault(name, Shown(channel.id))
        if shown.size != fight["size"]:
            await self._update(campaign, fight, channel, shown)
        # The latest one is kept, since its story can go on after its end.
        if fight["status"] != "open" and number < campaign["fights"]:
            del kept.fights[name]
            self._seat.memory.save()

    def _channel_for(self, campaign: Json, fight: Json, shown: Shown | None) -> Channel | None:
        """Its group's channel, or else the campaign's. A fight that has ended stays where it was."""
        if shown and fight["status"] != "open":
            return self._seat.channel(shown.channel)
        fighters = {one["id"] for one in fight["combatants"]}
        groups = [one["id"] for one in campaign.get("groups", []) if fighters & {*one["characters"]}]
        channels = {one.group: one for one in self._kept.channels}
        return next((channels[group] for group in (*groups, None) if group in channels), None)

    async def _update(self, campaign: Json, fight: Json, channel: Channel, shown: Shown) -> None:
        api, now = self._seat.api, fight["round"]
        cards, replaced = dict[str, Card](), ["ask "]
        rounds = range(max(min(shown.round, now), now - CAUGHT_UP + 1, min(now, 1)), now + 1)
        for number in rounds if channel.story else ():
            # The set-up is part of the first round. What a rewind took back stays in the channel, as it was posted.
            replaced.append(start := f"round {max(number, 1)} {len(fight['undone'])} ")
            post = await api.get(
                f"fights/{fight['number']}/post", format="markdown", lang=channel.language, round=number
            )
            cards |= {f"{start}{part}": Card(text) for part, text in enumerate(post["items"])}
        cards |= Question(campaign, fight, await api.get("library")).cards(Words(channel.language))
        await self._show(shown, cards, tuple(replaced), (channel.salt, fight["number"], shown.size))
        shown.size, shown.round = fight["size"], now
        shown.messages = {key: one for key, one in shown.messages.items() if key in cards}
        self._seat.memory.save()

    async def _show(self, shown: Shown, cards: dict[str, Card], replaced: tuple[str, ...], step: object = None) -> None:
        """Sends, edits and deletes. Of the messages with no card, only those whose keys start as `replaced` go."""
        place = self._client.get_partial_messageable(shown.channel)
        try:
            for key in [key for key in shown.messages if key not in cards and key.startswith(replaced)]:
                with suppress(discord.NotFound):
                    await place.get_partial_message(shown.messages[key][0]).delete()
                del shown.messages[key]
            for key, card in cards.items():
                message, was = shown.messages.get(key, (None, None))
                if was != digest(card):
                    # With the same nonce, Discord takes a message once, even if its reply was lost.
                    message = await self._put(place, message, card, digest(step, key, card))
                    shown.messages[key] = (message, digest(card))
                    self._seat.memory.save()
        except discord.NotFound as why:
            if why.code != _UNKNOWN_CHANNEL:
                raise
            self._kept.channels = [one for one in self._kept.channels if one.id != shown.channel]

    async def _put(self, place: discord.PartialMessageable, message: int | None, card: Card, nonce: str) -> int:
        try:
            return await _write(place, message, card, nonce)
        except discord.HTTPException as why:
            if why.status != 400:
                raise
            # A server's filter refused these words. That must not hold up what follows.
            log.warning("Campaign %s: Discord refused a message: %s", self._seat.id[:8], why)
            channel = self._seat.channel(place.id)
            words = Words(channel.language if channel else "en")
            excuse = words.line(say("Discord refused this message. The campaign's page has it."))
            text = words.text(excuse, words.line(self._seat.link, "link"))
            return await _write(place, message, card._replace(text=text), nonce)


async def _write(place: discord.PartialMessageable, message: int | None, card: Card, nonce: str) -> int:
    if message:
        try:
            return (await place.get_partial_message(message).edit(content=card.text, view=view_of(card))).id
        except discord.NotFound as why:
            if why.code != _UNKNOWN_MESSAGE:
                raise
    return (await place.send(card.text, view=view_of(card), nonce=nonce, suppress_embeds=True)).id
