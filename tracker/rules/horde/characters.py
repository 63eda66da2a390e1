"""Entering a character, and their standing orders."""

from dataclasses import dataclass, field
from typing import Annotated

from tracker.rules.campaign import characters
from tracker.rules.campaign.context import Context
from tracker.rules.carrying import Things
from tracker.rules.horde.sheet import Friends, FullStamina, Guard, HordeSheet, OnceBitten, RescueOrder, Stamina, Stat
from tracker.rules.values import Since


@dataclass(frozen=True, kw_only=True)
class AddCharacter(characters.AddCharacter):
    """Enter a character. `stamina`, `max_defence`, `max_armour` and `infection_hours` bring old wounds along."""

    speed: Stat
    attack: Stat
    defence: Stat
    max_stamina: FullStamina
    stamina: Stamina | None = None
    max_defence: Stat | None = None
    armour: Stat = 0
    max_armour: Stat | None = None
    armour_breaks: bool = False
    rescue: RescueOrder | None = None
    rescue_min_guard: Guard = 0
    items: Annotated[Things, Since(2)] = field(default_factory=dict)

    def sheet(self) -> HordeSheet:
        return HordeSheet(
            npc=self.npc,
            speed=self.speed,
            attack=self.attack,
            defence=self.defence,
            max_defence=self.defence if self.max_defence is None else self.max_defence,
            stamina=self.max_stamina if self.stamina is None else self.stamina,
            max_stamina=self.max_stamina,
            armour=self.armour,
            max_armour=self.armour if self.max_armour is None else self.max_armour,
            armour_breaks=self.armour_breaks,
            rescue=self.rescue or ("never" if self.npc else "ask"),
            rescue_min_guard=self.rescue_min_guard,
            items=self.items,
        )


@dataclass(frozen=True, kw_only=True)
class GiveOrders(characters.GiveOrders):
    """Say whether a character rescues: `ask` each time, `never`, or `auto` with a guard of `rescue_min_guard`.

    From version 2 on, `ask_first` asks once a round and is `auto` after that. An empty `rescue_whom` means anyone,
    and a `rescue_per_round` of 0 no limit. `rescue_bitten` holds once everyone knows of their bite.
    """

    rescue: RescueOrder | None = None
    rescue_min_guard: Guard | None = None
    rescue_whom: Annotated[Friends | None, Since(2)] = None
    rescue_per_round: Annotated[Stat | None, Since(2)] = None
    rescue_bitten: Annotated[OnceBitten | None, Since(2)] = None
    saves_ammunition: Annotated[bool | None, Since(2)] = None

    def decide(self, context: Context) -> None:
        # A fight's proof knows only those who took part, so there an id is taken as it is.
        for who in () if context.fight else self.rescue_whom or ():
            context.character(who, "rescue_whom")
        super().decide(context)


COMMANDS = (AddCharacter, GiveOrders)
