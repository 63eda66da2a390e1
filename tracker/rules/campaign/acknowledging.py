"""A player says that they have seen their character's flags, so that later fights need not show them."""

from dataclasses import dataclass

from tracker.language.phrases import say
from tracker.rules.campaign.context import Context
from tracker.rules.commands import Command
from tracker.rules.events import Event
from tracker.rules.refusal import Malformed, NotNow, NotYours
from tracker.rules.values import CharacterId, Number


@dataclass(frozen=True, kw_only=True)
class FlagsAcknowledged(Event):
    kind = "flags_acknowledged"
    who: str
    through: int


@dataclass(frozen=True, kw_only=True)
class Acknowledge(Command):
    """Say that you have seen your own character's flags, up to event `through`. Later fights leave them out.

    A kind of flag that was raised again after `through` stays. While `seat_changed` stands, all of them do.
    """

    command = "acknowledge"
    giver = "player"
    character: CharacterId
    through: Number

    @property
    def actor(self) -> str:
        return self.character

    def decide(self, context: Context) -> None:
        character = context.character(self.character)
        if character.id not in context.giver.characters:
            raise NotYours(say("Only a character's own player can acknowledge their flags."))
        if context.giver.key and not context.order.signed:
            raise NotYours(say("You have a key, so only a signed command can acknowledge flags."))
        if self.through >= context.campaign.size:
            raise Malformed(say("There is no event {n} yet.", n=str(self.through)), "through")
        if any(flag.kind == "seat_changed" for flag in character.slate.standing()):
            # The log cannot tell a new player, or a new token's holder, from the moderator's second account.
            raise NotNow(
                say(
                    "{who}'s seat has changed. Their flags stay until you have played them in a fight.",
                    who=character.name,
                )
            )
        moved = context.campaign.moves and any(flag.kind == "restored" for flag in character.slate.standing())
        if moved and not context.order.signed:
            # Nor can it tell who got the token that was handed out after a move.
            raise NotNow(
                say(
                    "The campaign has moved. The flags of {who} stay until you have played them in a fight.",
                    who=character.name,
                )
            )
        context.emit(FlagsAcknowledged(who=character.id, through=self.through))
