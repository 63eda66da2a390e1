"""Game time, and the deaths that it brings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from tracker.language.phrases import say
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.infection_events import ClockAdvanced
from tracker.rules.campaign.sheet_events import CharacterDied
from tracker.rules.commands import Command
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.roster import in_order
from tracker.rules.values import Between, GroupId, Since

MAX_CLOCK = 1_000 * 365 * 24 * 60


def groups_for(context: Context, group: str | None, characters: Sequence[str] | None = None) -> list[str]:
    """Those that time passes for: the one that is named, or else those of these characters, or else all."""
    if group:
        context.group(group, "group")
        for who in characters or ():
            context.insist_on_group(who, group, "characters")
        return [group]
    theirs = in_order({context.campaign.group_of(who) for who in characters or ()})
    return theirs or [one.id for one in context.campaign.standing_groups()]


def pass_time(context: Context, minutes: int, groups: Sequence[str]) -> None:
    """Moves these groups' clocks. Everyone whose deadline a clock reaches dies, the earliest first."""
    for group in groups:
        _pass_time(context, minutes, group)


def _pass_time(context: Context, minutes: int, group: str) -> None:
    campaign = context.campaign
    before = campaign.group(group).clock
    after = before + minutes
    if after > MAX_CLOCK:
        raise NotNow(say("The clock stops at 1,000 years."))
    dying = []
    for who in in_order(one.id for one in campaign.characters.in_play() if one.marks and one.group == group):
        character = campaign.characters[who]
        mark = character.infection(secrets=True)
        if mark and mark.deadline and mark.deadline <= after and campaign.status(who) not in ("dead", "retired"):
            if character.fight is not None:
                raise NotNow(
                    say(
                        "That would reach the deadline of {who}, who is in fight {fight}.",
                        who=character.name,
                        fight=character.fight,
                    )
                )
            dying.append((mark.deadline, who))
    context.emit(ClockAdvanced(before=before, after=after, group=group if len(campaign.all_groups()) > 1 else None))
    for deadline, who in sorted(dying, key=lambda death: death[0]):
        context.emit(CharacterDied(who=who, cause="infection", clause=context.rules.infection_clause, clock=deadline))


@dataclass(frozen=True, kw_only=True)
class AdvanceClock(Command):
    """Let game time pass, for one `group` or for all."""

    command = "advance_clock"
    hours: Annotated[int, Between(0, 1_000_000)] = 0
    minutes: Annotated[int, Between(0, 60_000_000)] = 0
    group: Annotated[GroupId | None, Since(2)] = None

    def validate(self) -> None:
        if not (self.hours or self.minutes):
            raise Malformed(say("Give hours or minutes above 0."), "hours")

    def decide(self, context: Context) -> None:
        pass_time(context, self.hours * 60 + self.minutes, groups_for(context, self.group))


COMMANDS = (AdvanceClock,)
