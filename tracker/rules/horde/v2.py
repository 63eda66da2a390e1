"""What version 2 changes in the horde rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

from tracker.language.phrases import say
from tracker.rules.board import Library
from tracker.rules.campaign import running
from tracker.rules.campaign.context import Context
from tracker.rules.carrying import Known
from tracker.rules.horde import actions, arming, judging, orders, recovery, stocking, treating
from tracker.rules.horde.board import HordeBoard, HordeSettings
from tracker.rules.horde.library import armoury
from tracker.rules.horde.rules import HordeRules
from tracker.rules.play import Play
from tracker.rules.refusal import Malformed


@dataclass(frozen=True, kw_only=True)
class Rest(recovery.Rest):
    def decide(self, context: Context) -> None:
        """H17. With 0 hours, the night has been passed on the clock already."""
        night = cast(HordeSettings, context.campaign.settings).night_hours
        if 0 < self.hours < night:
            raise Malformed(say("A night takes at least {hours} hours.", hours=night), "hours")
        super().decide(context)


class HordeRulesV2(HordeRules):
    version = 2
    commands = (
        *HordeRules.commands,
        Rest,
        *judging.COMMANDS,
        stocking.DefineItem,
        stocking.AdoptHouseRules,
        treating.UseItem,
        *running.COMMANDS,
    )
    events = (
        *HordeRules.events,
        *judging.EVENTS,
        *arming.EVENTS,
        stocking.ItemDefined,
        treating.RemedyUsed,
        *orders.EVENTS,
        *running.EVENTS,
    )

    def step(self, play: Play[HordeBoard]) -> bool:
        """P5: the moderator starts the first round, so that players can set their orders before it."""
        if super().step(play):
            return True
        board = play.board
        if runs := board.may_run and board.round > 0 and board.stage == "between":
            running.run_on(play, actions.Advance())
        return runs

    def describe(self, board: HordeBoard) -> dict[str, Any]:
        return super().describe(board) | running.shown(board)

    def catalogue(self, library: Library) -> dict[str, Any]:
        return stocking.catalogue(armoury(library))

    def known(self, name: str, library: Library) -> Known | None:
        return stocking.known(name, armoury(library))

    def things(self, library: Library) -> Sequence[str]:
        own = armoury(library)
        return [*stocking.rounds(own), *(entry.name for entry in own.items)]

    def ruled(self, play: Play[HordeBoard], who: str) -> None:
        arming.freeze(play, [who])


RULES = HordeRulesV2()
