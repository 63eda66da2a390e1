"""Runs the rules' fold of flags, and keeps what a verdict tells beside the counts: causes, and each fight's slates."""

from collections.abc import MutableMapping, Sequence
from typing import Any

from tracker.audit.changes import changed_by_hand, differences
from tracker.audit.slates import FightSlates, Occasion, Told
from tracker.audit.verdict import Change, plain
from tracker.rules.campaign.flags.fold import Flags
from tracker.rules.campaign.flags.given import BY_HAND, Given
from tracker.rules.campaign.flags.keeping import Cause
from tracker.rules.registry import rulebook
from tracker.rules.shapes import changed
from tracker.rules.slates import BLANK, FlagNotes, Kind, Slate, Tally


class ToldFlags(Flags):
    def __init__(
        self,
        slates: MutableMapping[str, Slate] | None = None,
        fights: MutableMapping[int, FightSlates] | None = None,
        notes: FlagNotes | None = None,
    ) -> None:
        """Neither mapping is ever gone through, so each may be read from a store as it is asked."""
        self.slates = {} if slates is None else slates
        self.fights = {} if fights is None else fights
        self.notes = notes or FlagNotes()
        self._told: tuple[Cause, Occasion] | None = None

    def slate(self, who: str) -> Slate:
        return self.slates.get(who, BLANK)

    def _put(self, who: str, **fields: Any) -> None:
        self.slates[who] = changed(self.slate(who), **fields)

    def _tally(self, who: str, kind: Kind, cause: Cause) -> Tally:
        if not self._told or self._told[0] is not cause or cause.players:
            given = cause.given.command
            reason, changes = str(given.args.get("reason") or ""), tuple(self._changes(who, cause))
            self._told = cause, Occasion(given.at, given.command, given.by, reason, changes)
        tally, earlier = super()._tally(who, kind, cause), self.slate(who).tallies.get(kind)
        if earlier and earlier.n > tally.n:  # A lone proof of version 1 learns of some flags late.
            return changed(earlier, times=tally.times)
        return Told(**vars(tally), occasion=self._told[1])

    def _changes(self, who: str, cause: Cause) -> Sequence[Change]:
        given = cause.given
        if cause.players:
            return [Change("player", *cause.players, who)]
        if cause.token:
            return [Change("token", None, None, cause.token)]
        if cause.passed or cause.exposed:
            passed = [Change("passed_over", None, True, one) for one in cause.passed]
            return passed + [Change("target", None, True, one) for one in cause.exposed]
        if given.command.discretion == "drop_witness":
            return [Change("witness", None, None, given.command.args["member"])]
        # As the newest version shows them, so that an upgrade changes none and a return to a default is seen.
        codec = rulebook(given.campaign.rules).codec
        if given.command.discretion in BY_HAND:
            return changed_by_hand(codec, given.command, given.records)
        for configured in given.each("campaign_configured"):
            before, after = (
                {**plain(codec.show(one["settings"])), "dice": one["dice"]} for one in (vars(self.notes), configured)
            )
            return differences(before, after)
        return differences({}, plain(given.command.args.get("place", {}))) if given.fight else ()

    def _show(self, who: str, fight: int | None) -> None:
        if fight and who in self._fight(fight).came:
            if who not in self.fights[fight].came:
                self.fights[fight].came[who] = self.slate(who)
                self._name_delegates(fight, who, sorted(self.slate(who).prepared_by))
            self.fights[fight].went[who] = self.slate(who)

    def _moved_by_delegate(self, given: Given, who: str) -> None:
        if given.fight:
            self._name_delegates(given.fight, who, [given.command.by])

    def _name_delegates(self, fight: int, who: str, members: Sequence[str]) -> None:
        if members:
            delegates = self.fights[fight].delegates
            delegates[who] = tuple(dict.fromkeys((*delegates.get(who, ()), *members)))

    def _fight_goes_on(self, given: Given, number: int) -> None:
        for started in given.each("fight_started"):
            self.fights[number] = FightSlates(given.n, given.n, started["dice"])
        fight = self.fights[number]
        fight.last, fight.open = given.campaign.size, number in given.campaign.fights
        super()._fight_goes_on(given, number)


class RecordedFlags(ToldFlags):
    """For a lone proof from version 2 on, where each fighter's slate starts as their joining records it."""

    def _fight_goes_on(self, given: Given, number: int) -> None:
        for joined in given.each("fight_started", "fighters_joined"):
            for fighter in (one for one in joined["sheets"] if one.id not in self._fight(number).came):
                self.slates[fighter.id] = slate = Slate.of(fighter.slate)
                if slate.player:
                    self._hold(slate.player, dict.fromkeys((*self.notes.held.get(slate.player, ()), fighter.id)))
        super()._fight_goes_on(given, number)
