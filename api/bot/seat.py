"""The bot's seat in one campaign: who is tied to it, and its signed commands."""

import asyncio
from typing import NamedTuple

import aiohttp

from api.bot.client import Client, Json, Refused
from api.bot.memory import Channel, Memory
from api.witness.remote import Remote
from tracker.fairness.statements import statement_message
from tracker.fairness.witnessing import enrolment_message
from tracker.language.phrases import Value, say

_SIGNINGS = 4


class CannotDo(Exception):
    """Why not, for the one who asked."""

    def __init__(self, why: Value) -> None:
        self.why = why


class Visit(NamedTuple):
    """A tied member, and the campaign as they find it."""

    campaign: Json
    member: Json
    members: list[Json]

    @property
    def moderates(self) -> bool:
        return bool(self.member["role"] == "moderator")

    def insist_on_delegated(self, who: str) -> None:
        if who not in self.campaign["you"]["delegated"]:
            raise CannotDo(say("This character is not delegated to the bot. Choose “Play in Discord” on your page."))


class Seat:
    def __init__(self, http: aiohttp.ClientSession, memory: Memory, campaign: str) -> None:
        self.id, self.memory, self.kept = campaign, memory, memory.campaigns[campaign]
        self.api = Client(http, Remote(self.kept.site, campaign, self.kept.token))
        self.link = f"{self.kept.site}/c/{campaign}"
        self.changed = asyncio.Event()
        """Set to have the channels brought up to date."""
        self.turn = asyncio.Lock()
        """Held from a look at the campaign to the command that follows, so the second of two presses sees the first."""
        self._key = memory.signer.public_key.hex()

    def channel(self, number: int | None) -> Channel | None:
        return next((one for one in self.kept.channels if one.id == number), None)

    async def look(self, language: str = "en") -> Json:
        """The campaign. From version 2 on, the first look enrols the bot's key."""
        campaign = await self.api.get("", language)
        you = campaign["you"]
        if you["role"] != "player" or you["characters"]:
            raise CannotDo(say("A bot needs the seat of a player who has a link and no characters."))
        if "successor" in campaign:
            raise CannotDo(say("This campaign has moved. Start the bot with a link from its new server."))
        if campaign["version"] > 1 and "key" not in you:
            signature = self.memory.signer.sign(enrolment_message(self.id, you["id"])).hex()
            await self.api.write(f"members/{you['id']}/key", {"key": self._key, "signature": signature})
            return await self.look(language)
        if you.get("key", self._key) != self._key:
            raise CannotDo(say("Somebody else's key is on the bot's seat. The moderator must invite the bot anew."))
        return campaign

    async def accounts(self) -> dict[int, str]:
        """The members, by Discord user. It forgets the users whose ties have ended."""
        known = set(self.kept.accounts)  # One that is tied during the request is not in its reply.
        ties = {one["id"]: one["member"] for one in await self.api.items("ties")}
        self.forget(known - set(ties))
        return {user: ties[tie] for tie, user in self.kept.accounts.items() if tie in ties}

    def forget(self, ties: set[str]) -> None:
        if ties:
            self.kept.accounts = {tie: user for tie, user in self.kept.accounts.items() if tie not in ties}
            self.memory.save()

    async def visit(self, user: int, language: str) -> Visit:
        campaign, member = await self.look(language), (await self.accounts()).get(user)
        if member is None:
            raise CannotDo(say("Your account is not tied to a seat. Choose “Play in Discord” on your page for a code."))
        members = await self.api.items("members")
        return Visit(campaign, next(one for one in members if one["id"] == member), members)

    async def give(
        self,
        campaign: Json,
        path: str,
        command: str,
        body: Json,
        language: str,
        fight: Json | None = None,
        **parts: str,
    ) -> Json:
        """`parts` fill the path. An action is for the `fight` as it was seen."""
        you, number = campaign["you"], fight["number"] if fight else None
        request, tries = {**body, "expect": fight["size"]} if fight else dict(body), 0
        while True:
            if "key" in you:
                seen = await self.api.get("checkpoint")
                size, root = seen["size"], seen["root"]
                message = statement_message(self.id, you["id"], command, number, body | parts, size, root)
                request["signed"] = {"size": size, "root": root, "signature": self.memory.signer.sign(message).hex()}
            try:
                return await self.api.write(path.format(**parts), request, language)
            except Refused as refusal:
                if refusal.code != "stale_checkpoint" or (tries := tries + 1) == _SIGNINGS:
                    raise
