"""Bringing drafted NPCs into the campaign."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from tracker.language.phrases import say
from tracker.rules.campaign.characters import AddCharacter
from tracker.rules.campaign.context import Context
from tracker.rules.commands import Command
from tracker.rules.refusal import Malformed
from tracker.rules.values import MAX_FIGHTERS, Length


@dataclass(frozen=True, kw_only=True)
class Unveil(Command):
    """Bring in drafted NPCs and kinds of enemy."""

    command = "unveil"
    enemy_field: ClassVar[str] = ""
    """The field in which a game's subclass takes kinds of enemy, if it has any."""
    characters: Annotated[tuple[AddCharacter, ...], Length(0, MAX_FIGHTERS)] = ()

    def decide(self, context: Context) -> None:
        for character in self.characters:
            if not character.npc:
                raise Malformed(say("Must be {wanted}.", wanted="true"), "npc")
            character.decide(context)
