"""What version 2 changes in the horde rules."""

from dataclasses import dataclass

from tracker.language.phrases import say
from tracker.rules.horde import recovery
from tracker.rules.horde.rules import HordeRules
from tracker.rules.refusal import Malformed

HOURS_A_NIGHT = 8


@dataclass(frozen=True, kw_only=True)
class Rest(recovery.Rest):
    def validate(self) -> None:
        """H17. With 0 hours, the night has been passed on the clock already."""
        super().validate()
        if 0 < self.hours < HOURS_A_NIGHT:
            raise Malformed(say("A night takes at least {hours} hours.", hours=HOURS_A_NIGHT), "hours")


class HordeRulesV2(HordeRules):
    version = 2
    commands = (*HordeRules.commands, Rest)


RULES = HordeRulesV2()
