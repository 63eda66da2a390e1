"""Entering a character, and their standing order."""

from dataclasses import dataclass, field
from typing import Annotated

from tracker.rules.campaign import characters
from tracker.rules.d20.gear import Endurance, Life
from tracker.rules.d20.intents import IfAway
from tracker.rules.d20.sheets import Block, Items, MaxEndurance, MaxLife, Skill, StandingOrder, Weapons
from tracker.rules.values import Since


@dataclass(frozen=True, kw_only=True)
class AddCharacter(characters.AddCharacter):
    """Enter a character. Life and endurance default to their maximum."""

    max_life: MaxLife = 100
    life: Life | None = None
    max_endurance: MaxEndurance = 10
    endurance: Endurance | None = None
    combat: Skill = 12
    climbing: Skill = 10
    unarmed: bool = False
    weapons: Weapons = ()
    items: Items = field(default_factory=dict)
    reaction: StandingOrder = "dodge"

    def sheet(self) -> Block:
        return Block(
            npc=self.npc,
            max_life=self.max_life,
            life=self.max_life if self.life is None else self.life,
            max_endurance=self.max_endurance,
            endurance=self.max_endurance if self.endurance is None else self.endurance,
            combat=self.combat,
            climbing=self.climbing,
            unarmed=self.unarmed,
            weapons=self.weapons,
            items=self.items,
            reaction=self.reaction,
        )


@dataclass(frozen=True, kw_only=True)
class GiveOrders(characters.GiveOrders):
    """Say how a character reacts to a hit: dodge, counter, take, or ask each time."""

    reaction: StandingOrder | None = None
    if_away: Annotated[IfAway | None, Since(2)] = None


COMMANDS = (AddCharacter, GiveOrders)
