"""The flags for a change in who can play a character: a seat, a token or a key."""

from collections.abc import Iterable

from tracker.rules.campaign.flags.given import Given
from tracker.rules.campaign.flags.keeping import Cause, Keeper
from tracker.rules.shapes import changed

_SEATINGS = frozenset(
    {"member_seated", "character_delegated", "token_issued", "token_revoked", "key_enrolled", "key_removed"}
)


class SeatFlags(Keeper):
    def _hold(self, member: str, characters: Iterable[str]) -> None:
        self.notes = changed(self.notes, held={**self.notes.held, member: tuple(characters)})

    def _seats(self, given: Given) -> None:
        if _SEATINGS.isdisjoint(given.kinds):
            return
        # A token alone is not a member who has a key.
        by, holders = "" if given.command.unsigned else given.command.by, dict[str, str | None]()
        for seated in given.each("member_seated"):
            member, had = seated["member"], self.notes.held.get(seated["member"], ())
            holders = dict.fromkeys(had) | holders | dict.fromkeys(seated["characters"], member)
            self._hold(member, seated["characters"])
        for who, player in holders.items():
            slate = self.slate(who)
            if player != slate.player:
                heir = given.campaign.members.get(player or "")
                self._put(who, player=player, was_seated=True, delegate=None, key=heir and heir.key)
                self._show(who, given.fight_of(who))
                if slate.was_seated:
                    self._unseat(who, Cause(given, players=(slate.player, player)))
        for delegated in given.each("character_delegated"):
            who = delegated["who"]
            self._put(who, delegate=delegated.get("to") if by == self.slate(who).player else None)
        for token in given.each("token_issued", "token_revoked"):
            if token["member"] != by and "member_seated" not in given.kinds:
                self._token_taken(given, token["member"])
        for change in (*given.each("key_enrolled"), *given.each("key_removed")):
            for who in self.notes.held.get(change["member"], ()):
                self._put(who, key=change.get("key"))
            if change["member"] != by:
                self._token_taken(given, change["member"])

    def _token_taken(self, given: Given, member: str) -> None:
        in_play = given.campaign.characters.in_play()
        lent = [one.id for one in in_play if self.slate(one.id).delegate == member]
        for who in dict.fromkeys((*self.notes.held.get(member, ()), *lent)):
            self._unseat(who, Cause(given, token=member))

    def _unseat(self, who: str, cause: Cause) -> None:
        slate = self.slate(who)
        seen = slate.seen if slate.seen_at_first_change is None else slate.seen_at_first_change
        self._put(who, seen=seen, seen_at_first_change=seen, acknowledged={})
        self._raise("seat_changed", [who], cause, cause.given.fight_of(who))
        for number, fight in self.notes.fights.items():
            if who in fight.moved:
                self._note_fight(number, moved=tuple(one for one in fight.moved if one != who))
