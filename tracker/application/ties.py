"""Ties between members and a bot's seat. They are private and can be undone, so they are in no event.

A tie gives no right to play: that takes a delegation, which is in the log. The bot alone knows a tie's chat account.
"""

import secrets
from dataclasses import asdict, dataclass

from tracker.application.campaign import Campaign
from tracker.fairness.hashing import preimage
from tracker.keys import check_ed25519, token_digest
from tracker.language.phrases import said
from tracker.rules.codec import Json
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.roster import in_order
from tracker.rules.state import Member
from tracker.store import Store
from tracker.store.private import PrivateDocuments

CODE_SECONDS = 600
_SIGNS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"


@dataclass(frozen=True, kw_only=True)
class Tie:
    id: str
    member: str
    bot: str
    seats: str
    """A hash of both tokens and the member's key and role. The tie ends when one of them changes."""


def tie_message(campaign: str, member: str, bot: str) -> bytes:
    return preimage("tie", campaign.encode(), member.encode(), bot.encode())


def _may_be_a_bot(member: Member | None) -> bool:
    """It posts what it reads, so its seat must see no secret."""
    return bool(member and member.role == "player" and member.digest and not member.characters)


class Ties:
    def __init__(self, store: Store, campaign: Campaign) -> None:
        self._documents = PrivateDocuments(store, campaign.id)
        self._id, self._members = campaign.id, campaign.state.members

    def bots(self) -> list[str]:
        return [one for one in in_order(self._documents.read("bots")) if _may_be_a_bot(self._members.get(one))]

    def add_bot(self, member: str) -> None:
        if not _may_be_a_bot(self._members.get(member)):
            raise NotNow(said("A bot needs the seat of a player who has a link and no characters."), "member")
        self._documents.change("bots", lambda bots: {**bots, member: True})

    def standing(self) -> dict[str, Tie]:
        """By member."""
        ties, bots = [Tie(**one) for one in self._documents.read("ties").get("tied", {}).values()], self.bots()
        return {one.member: one for one in ties if one.bot in bots and self._holds(one)}

    def offer(self, member: Member, bot: str, signature: str | None, now: int) -> str:
        """A code for one use, in place of the member's earlier one. It begins like the campaign's id."""
        if bot not in self.bots() or bot == member.id:
            raise Malformed(said("That member is not a bot."), "bot")
        # Or whoever kept the invitation could tie an account of their own, and use the player's delegation.
        message = tie_message(self._id, member.id, bot)
        if member.key and not check_ed25519(bytes.fromhex(member.key), bytes.fromhex(signature or ""), message):
            raise Malformed(said("The signature does not hold."), "signature")
        code = "-".join((self._id[:4].upper(), *("".join(secrets.choice(_SIGNS) for _ in range(5)) for _ in range(2))))
        tie = Tie(id=secrets.token_hex(8), member=member.id, bot=bot, seats=self._seats(member.id, bot))
        offered = {"digest": _digest(code), "until": now + CODE_SECONDS, "tie": asdict(tie)}
        self._documents.change(
            "ties", lambda kept: {**kept, "offered": {**kept.get("offered", {}), member.id: offered}}
        )
        return code

    def redeem(self, bot: str, code: str, now: int) -> Tie:
        taken: list[Tie] = []

        def change(kept: Json) -> Json:
            offers = (one for one in kept.get("offered", {}).values() if one["until"] > now)
            tie = next((Tie(**one["tie"]) for one in offers if one["digest"] == _digest(code)), None)
            if not (tie and tie.bot == bot and self._holds(tie)):
                raise NotNow(said("This code is wrong, used or too old. Get a new one on your page."), "code")
            taken.append(tie)
            rest = _without(kept, tie.member)
            return {**rest, "tied": {**rest["tied"], tie.member: asdict(tie)}}

        self._documents.change("ties", change)
        return taken[-1]

    def undo(self, member: str) -> None:
        """With any code that has not been used."""
        self._documents.change("ties", lambda kept: _without(kept, member))

    def _holds(self, tie: Tie) -> bool:
        return {tie.member, tie.bot} <= set(self._members) and tie.seats == self._seats(tie.member, tie.bot)

    def _seats(self, member: str, bot: str) -> str:
        seat = self._members[member]
        return token_digest(f"{seat.digest} {seat.key} {seat.role} {self._members[bot].digest}")


def _without(kept: Json, member: str) -> Json:
    return {
        part: {who: one for who, one in kept.get(part, {}).items() if who != member} for part in ("offered", "tied")
    }


def _digest(code: str) -> str:
    return token_digest("".join(filter(str.isalnum, code)).upper())
