"""What the moderator decides about a character outside the rules, always with a reason."""

from dataclasses import dataclass, field
from typing import Literal

from tracker.language.phrases import fields, say
from tracker.rules.board import SheetFields
from tracker.rules.campaign.characters import CharacterCommand
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.infection_events import (
    InfectionRuled,
    InfectionRuledInSecret,
    SecretRulingMade,
    Withheld,
)
from tracker.rules.campaign.sheet_events import (
    CharacterDied,
    CharacterRenamed,
    CharacterRetired,
    CharacterReturned,
    SecretsRevealed,
)
from tracker.rules.commands import Command
from tracker.rules.refusal import Malformed, NotNow, NotYours, Refusal
from tracker.rules.shapes import changed
from tracker.rules.values import CharacterId, Hours, Name, Reason


@dataclass(frozen=True, kw_only=True)
class Ruling(CharacterCommand):
    """Rule on a character: `set` fields of their sheet, start, move or cure an infection, or decide their fate."""

    command = "ruling"
    choice = "ruling"
    reason: Reason
    set: SheetFields = field(default_factory=dict)
    name: Name | None = None
    infection_hours: Hours | None = None
    cure: bool = False
    fate: Literal["dead", "retired", "alive"] | None = None

    def validate(self) -> None:
        if self.cure and self.infection_hours:
            raise Malformed(say("A ruling cannot both cure an infection and set its time."), "cure")
        if not (self.set or self.name or self.infection_hours or self.cure or self.fate):
            raise Malformed(
                say("Give at least one of: {fields}.", fields=fields("set", "name", "infection_hours", "cure", "fate")),
                "set",
            )

    def decide(self, context: Context) -> None:
        who = self.character
        if context.version > 1 and context.character(who, "character").out_of_play and self._only_corrects:
            return self._correct(context)
        if self.fate == "alive":
            self._bring_back(context)
        elif self.fate == "retired":
            context.at_rest(who, "character")
        else:
            context.living(who, "character")
        if context.fight:
            context.play.insist_on_playable()
        if self.name:
            context.emit(CharacterRenamed(who=who, name=self.name))
        self._amend(context)
        if self.cure or self.infection_hours:
            context.emit(InfectionRuled(who=who, hours=self.infection_hours))
        self._settle_fate(context)
        if context.fight:
            context.rules.ruled(context.play, who)
            context.play.play_on()
        return None

    @property
    def _only_corrects(self) -> bool:
        return not (self.fate or self.cure or self.infection_hours)

    def _correct(self, context: Context) -> None:
        """The name or sheet of someone dead or retired, who stays so."""
        if self.name:
            context.emit(CharacterRenamed(who=self.character, name=self.name))
        self._amend(context)
        sheet = context.campaign.sheet(self.character)
        if sheet.status == "dead" and not sheet.dead:
            raise Malformed(say("Must be high enough to live on."), f"set.{sheet.pool.name}")

    def _bring_back(self, context: Context) -> None:
        character = context.character(self.character, "character")
        if context.fight:
            raise NotNow(say("{who} is in an open fight: rewind it, or wait for its end.", who=character.name), "fate")
        if context.campaign.status(character.id) not in ("dead", "retired"):
            raise NotNow(say("{who} is neither dead nor retired.", who=character.name), "fate")
        context.emit(CharacterReturned(who=character.id))

    def _amend(self, context: Context) -> None:
        before = context.campaign.sheet(self.character)
        try:
            amended, in_fight = before.amended(self.set), context.fight is not None
            after = context.book.checked(amended, context.campaign, in_fight=in_fight) if self.set else before
        except Refusal as refusal:
            raise refusal.within("set") from None
        for event in context.rules.rewrite(self.character, before, after, "ruling"):
            context.emit(event)

    def _settle_fate(self, context: Context) -> None:
        sheet = context.campaign.sheet(self.character)
        if self.fate == "alive" and sheet.status == "dead":
            raise Malformed(say("Must be high enough to live on."), f"set.{sheet.pool.name}")
        if self.fate == "dead" or sheet.status == "dead":
            context.emit(CharacterDied(who=self.character, cause="ruling"))
        elif self.fate == "retired":
            context.emit(CharacterRetired(who=self.character))


@dataclass(frozen=True, kw_only=True)
class SecretRuling(CharacterCommand):
    """A secret ruling as the log shows it: that there was one, and on whom."""

    command = "secret_ruling"
    choice = "secret_ruling"

    def content(self) -> InfectionRuledInSecret:
        return InfectionRuledInSecret(who=self.character, reason="", salt="")

    def decide(self, context: Context) -> None:
        character = context.living(self.character, "character")
        if context.fight:
            context.play.insist_on_playable()
        if character.unexposed().infection(secrets=False):
            # Otherwise the group would see a timer run out with no death, and an audit would call that a fault.
            raise NotNow(
                say("Everyone knows of {who}'s infection, so rule on it openly.", who=character.name), "character"
            )
        context.emit(SecretRulingMade(who=character.id))
        ruling = context.inputs.confide(context.next, self.content())
        context.emit(changed(ruling, who=character.id) if ruling else Withheld(who=character.id, bite=False))


@dataclass(frozen=True, kw_only=True)
class RuleInSecret(SecretRuling):
    """Start, move or cure an infection so that only the moderators and the character's player know."""

    reason: Reason
    infection_hours: Hours | None = None
    cure: bool = False

    def validate(self) -> None:
        if self.cure == bool(self.infection_hours):
            raise Malformed(
                say("Give either {one} or {other}.", one=fields("infection_hours"), other=fields("cure")),
                "infection_hours",
            )

    def content(self) -> InfectionRuledInSecret:
        return changed(super().content(), hours=self.infection_hours, reason=self.reason)

    def logged(self) -> Command:
        return SecretRuling(character=self.character)


@dataclass(frozen=True, kw_only=True)
class Reveal(Command):
    """Show everyone this character's secret bite checks and rulings so far."""

    command = "reveal"
    giver = "actor"
    character: CharacterId

    @property
    def actor(self) -> str:
        return self.character

    def decide(self, context: Context) -> None:
        context.character(self.character)
        if context.giver.role != "moderator" and self.character not in context.giver.characters:
            raise NotYours(say("A delegate cannot reveal a character's secrets."))
        context.emit(SecretsRevealed(who=self.character))


COMMANDS = (Ruling, SecretRuling, RuleInSecret, Reveal)
