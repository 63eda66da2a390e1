"""H17: what comes back after a fight, with a night's rest, and by repair."""

from dataclasses import dataclass
from typing import Annotated, cast

from tracker.language.phrases import say
from tracker.rules.campaign.characters import MAX_CHARACTERS
from tracker.rules.campaign.clock import groups_for, pass_time
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.gear import eat
from tracker.rules.commands import Command
from tracker.rules.horde.board import HordeBoard, HordeSettings
from tracker.rules.horde.rounds import divided_up
from tracker.rules.horde.sheet import HordeSheet
from tracker.rules.horde.sheet_events import ArmourRepaired, DefenceRestored, StaminaChanged
from tracker.rules.play import Play
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.roster import in_order
from tracker.rules.things import Thing
from tracker.rules.values import Between, CharacterId, GroupId, Length, Reason, Since


def recover_after_fight(play: Play[HordeBoard], who: str) -> None:
    """H17: with `after_fight`, worn defence returns in full when the fight is over."""
    sheet = play.board.sheets[who]
    if play.board.settings.defence_recovery == "after_fight" and sheet.alive and sheet.defence < sheet.max_defence:
        play.emit(DefenceRestored(who=who, before=sheet.defence, after=sheet.max_defence, cause="fight_over"))


def sleep(context: Context, who: str) -> None:
    """H17: a share of the maximum stamina, rounded up, and all worn defence."""
    sheet = cast(HordeSheet, context.campaign.sheet(who))
    share = cast(HordeSettings, context.campaign.settings).rest_heals
    healed = min(sheet.stamina + divided_up(sheet.max_stamina * share, 100), sheet.max_stamina)
    if healed > sheet.stamina:
        context.emit(StaminaChanged(who=who, before=sheet.stamina, after=healed, cause="rest", clause="H17"))
    if sheet.defence < sheet.max_defence:
        context.emit(DefenceRestored(who=who, before=sheet.defence, after=sheet.max_defence, cause="rest"))


@dataclass(frozen=True, kw_only=True)
class Rest(Command):
    """A night's rest for these characters, or for everyone who is in no fight. The clock moves on by `hours`.

    With `group`, it is that group's night alone. With `ration`, each eats one of that item.
    """

    command = "rest"
    characters: Annotated[tuple[CharacterId, ...], Length(1, MAX_CHARACTERS)] | None = None
    hours: Annotated[int, Between(0, 1_000)] = 8
    group: Annotated[GroupId | None, Since(2)] = None
    ration: Annotated[Thing | None, Since(2)] = None

    def validate(self) -> None:
        if self.characters and len(set(self.characters)) < len(self.characters):
            raise Malformed(say("Somebody is named twice."), "characters")

    def decide(self, context: Context) -> None:
        campaign = context.campaign
        named = [context.at_rest(who, "characters").id for who in self.characters or ()]
        groups = groups_for(context, self.group, named)
        if self.hours:
            pass_time(context, self.hours * 60, groups)
        sleepers = [
            who
            for who in named or in_order(one.id for one in campaign.characters.in_play() if one.group in groups)
            if campaign.characters[who].fight is None and campaign.status(who) in ("able", "down")
        ]
        for who in sleepers:
            sleep(context, who)
        eat(context, sleepers, self.ration)


@dataclass(frozen=True, kw_only=True)
class Repair(Command):
    """Mend a character's broken armour, in full or by some `points`."""

    command = "repair"
    choice = "repair"
    character: CharacterId
    points: Annotated[int, Between(1, 1_000)] | None = None
    reason: Reason | None = None

    @property
    def actor(self) -> str:
        return self.character

    def decide(self, context: Context) -> None:
        character = context.at_rest(self.character)
        sheet = cast(HordeSheet, character.sheet)
        if sheet.armour == sheet.max_armour:
            raise NotNow(say("{who} has no broken armour.", who=character.name))
        mended = min(sheet.armour + (self.points or sheet.max_armour), sheet.max_armour)
        context.emit(ArmourRepaired(who=character.id, before=sheet.armour, after=mended))


COMMANDS = (Rest, Repair)
