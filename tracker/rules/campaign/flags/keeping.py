"""Where the flags' fold keeps its counts, and whom a command can bear on."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from tracker.rules.campaign.flags.given import Given
from tracker.rules.shapes import changed
from tracker.rules.slates import BLANK, FightNotes, FlagNotes, Kind, Slate, Tally
from tracker.rules.state import CampaignState

_NO_NOTES = FightNotes()


class Cause(NamedTuple):
    """The command behind a flag, and what a verdict may tell of it. The state keeps only its number."""

    given: Given
    passed: Sequence[str] = ()
    exposed: Sequence[str] = ()
    players: tuple[str | None, str | None] | None = None
    """Before and after a change of hands."""
    token: str | None = None
    """The member whose token or key was taken."""


class Keeper:
    """Keeps the slates in the campaign. An audit keeps them elsewhere, with more detail, by the first five methods."""

    def __init__(self, campaign: CampaignState) -> None:
        self._campaign = campaign
        self.notes: FlagNotes = campaign.flag_notes

    def slate(self, who: str) -> Slate:
        character = self._campaign.characters.get(who)
        return character.slate if character else BLANK

    def _put(self, who: str, **fields: Any) -> None:
        if character := self._campaign.characters.get(who):
            self._campaign.update(who, slate=changed(character.slate, **fields))

    def _tally(self, who: str, kind: Kind, cause: Cause) -> Tally:
        slate = self.slate(who)
        times = slate.tallies[kind].times if kind in slate.tallies else 0
        return Tally(times=times + 1, n=cause.given.n, fights=slate.fights)

    def _show(self, who: str, fight: int | None) -> None:
        """Their slate has changed in a way that bears on this fight."""

    def _moved_by_delegate(self, given: Given, who: str) -> None:
        """It is no flag."""

    def _raise(self, kind: Kind, whom: Iterable[str], cause: Cause, fight: int | None) -> None:
        """`fight` is the one that it bears on at once. Any other meets it when the character next joins."""
        for who in dict.fromkeys(whom):
            self._put(who, tallies={**self.slate(who).tallies, kind: self._tally(who, kind, cause)})
            self._show(who, fight)

    def _fight(self, number: int | None) -> FightNotes:
        return self.notes.fights.get(str(number), _NO_NOTES)

    def _note_fight(self, number: int | str | None, **fields: Any) -> None:
        fights = self.notes.fights
        self.notes = changed(
            self.notes, fights={**fights, str(number): changed(fights.get(str(number), _NO_NOTES), **fields)}
        )

    def took_part(self, given: Given) -> list[str]:
        return list(self._fight(given.fight).came)

    def at_hand(self, given: Given) -> list[str]:
        """Those on the fight's board. Outside a fight: all who are in play, but for the moderator's own NPCs."""
        if given.fight is None:
            in_play = given.campaign.characters.in_play()
            return [one.id for one in in_play if not given.is_npc(one.id) or self.slate(one.id).player]
        fight = given.campaign.fights.get(given.fight)
        return list(fight.board.sheets) if fight else self.took_part(given)

    def _others_players(self, given: Given, among: Iterable[str]) -> list[str]:
        """The characters who have a player other than the command's giver."""
        return [who for who in among if self.slate(who).player not in (None, given.command.by)]
