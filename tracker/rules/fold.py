"""Applies a run of recorded events to a state, and keeps track of the fight that they belong to."""

from collections.abc import Callable, Sequence

from tracker.rules.events import Record, evolve
from tracker.rules.state import CampaignState, Fight


class Fold:
    def __init__(
        self,
        campaign: CampaignState,
        closed: Callable[[int], Fight] | None = None,
        *,
        one_fight: bool = False,
        settle: Callable[[CampaignState, Sequence[Record]], None] | None = None,
    ) -> None:
        """`campaign` is changed in place. `closed` gives a closed fight that a later event refers to.

        With `one_fight`, the events are one fight's own, and `campaign` is a blank that stands in for the real one.
        With a rulebook's `settle`, the flags are kept too: call `end_command` after the last event.
        """
        self.campaign, self._closed, self._one_fight = campaign, None if one_fight else closed, one_fight
        self.fight: Fight | None = None
        """The last event's fight, even if it is closed."""
        self._settle, self._command = settle, list[Record]()

    def take(self, record: Record) -> Fight | None:
        campaign, fight, number = self.campaign, self.fight, record.fight
        if self._settle:
            if record.event.kind == "command_given":
                self.end_command()
            self._command.append(record)
        if self._one_fight:
            record.event.assume(campaign)
        if fight is None or fight.number != number:
            is_closed = number and number <= campaign.fights_started and number not in campaign.fights
            fight = self._closed(number) if number and is_closed and self._closed else None
        self.fight = evolve(campaign, record, fight)
        return self.fight

    def end_command(self) -> None:
        if self._settle and self._command:
            self._settle(self.campaign, self._command)
            self._command = []

    def skip_to(self, n: int) -> None:
        """Passes over events of the current command that change nothing, so that they need not be parsed."""
        self.campaign.size = n
        if self.fight:
            self.fight.size = n
