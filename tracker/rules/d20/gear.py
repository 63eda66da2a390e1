"""Weapons and items, as data."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, NamedTuple

from tracker.language.phrases import said, say
from tracker.rules.campaign.dice_terms import parse_dice
from tracker.rules.campaign.remedies import Remedy
from tracker.rules.refusal import Malformed
from tracker.rules.values import Between, Matches, Name, Since, Typed

MAX_DAMAGE_DICE = 20
MAX_DAMAGE_SIDES = 1_000
MAX_DAMAGE_BONUS = 10_000
MAX_TARGETS = 10

# An item's name is a key in the log, where keys are ASCII. `label` holds the name that people read.
Slug = Annotated[str, Matches("[a-z][a-z0-9_]{0,31}", said("up to 32 of a-z, 0-9 and _, such as fire_axe"))]
Life = Annotated[int, Between(0, 100_000)]
Endurance = Annotated[int, Between(0, 1_000)]
Modifier = Annotated[int, Between(-100, 100)]


class Damage(NamedTuple):
    dice: tuple[int, ...]
    """The sides of each die, in the order in which they fall."""
    bonus: int


@lru_cache(maxsize=1_024)
def damage_of(expression: str) -> Damage:
    wrong = Malformed(
        say(
            "Must be 1 to {damage_dice} dice of 2 to {damage_sides:,} sides added up, "
            "plus or minus at most {damage_bonus:,}, such as 2d20+10.",
            damage_dice=MAX_DAMAGE_DICE,
            damage_sides=MAX_DAMAGE_SIDES,
            damage_bonus=MAX_DAMAGE_BONUS,
        ),
        "damage",
    )
    try:
        terms, bonus = parse_dice(expression)
    except Malformed:
        raise wrong from None
    if sum(term.dice for term in terms) > MAX_DAMAGE_DICE or abs(bonus) > MAX_DAMAGE_BONUS:
        raise wrong
    if any(term.sign < 0 or not 2 <= term.sides <= MAX_DAMAGE_SIDES for term in terms):
        raise wrong
    return Damage(tuple(term.sides for term in terms for _ in range(term.dice)), bonus)


@dataclass(frozen=True, kw_only=True)
class Weapon:
    name: Slug
    damage: Annotated[str, Typed(40)]
    label: Name | None = None
    to_hit: Modifier = 0
    ranged: bool = False
    firearm: bool = False
    stuns: Annotated[int, Between(0, 20)] = 0
    """It stuns on a to-hit face from 1 to this."""
    cripples: bool = False
    targets: Annotated[int, Between(1, MAX_TARGETS), Since(2)] = 1
    """How many opponents one attack with it goes for."""

    def validate(self) -> None:
        damage_of(self.damage)
        if self.firearm and not self.ranged:
            raise Malformed(say("Must be true for a firearm."), "ranged")
        if self.name == "fists" and self.ranged:
            raise Malformed(say("Fists cannot be a ranged weapon."), "ranged")


@dataclass(frozen=True, kw_only=True)
class Item(Remedy):
    """One with no effect, like a rope, is only carried. In version 1 it is spent by its use too."""

    name: Slug
    label: Name | None = None
    life: Life = 0
    endurance: Endurance = 0
    revives: Life = 0
    """It is for an ally who is down, and brings them back at this much life."""
    smoke: Annotated[int, Between(0, 10)] = 0
    """How many smokes it counts as."""

    def validate(self) -> None:
        super().validate()
        if self.revives and self.life:
            raise Malformed(say("An item either heals the able or revives those who are down."), "revives")

    @property
    def has_effect(self) -> bool:
        return bool(self.life or self.endurance or self.revives or self.smoke or self.treats)


FISTS = Weapon(name="fists", damage="1d10", stuns=3)

WEAPONS = {
    weapon.name: weapon
    for weapon in (
        FISTS,
        Weapon(name="knife", to_hit=2, damage="1d10+5"),
        Weapon(name="hammer", damage="1d20+2", stuns=6),
        Weapon(name="bat", damage="1d20+4", stuns=3),
        Weapon(name="machete", damage="1d20+6", cripples=True),
        Weapon(name="axe", to_hit=-2, damage="1d20+12", cripples=True),
        Weapon(name="crossbow", damage="1d20+10", ranged=True),
        Weapon(name="pistol", to_hit=2, damage="1d20+10", ranged=True, firearm=True),
        Weapon(name="shotgun", to_hit=2, damage="2d20+10", ranged=True, firearm=True),
        Weapon(name="teeth", damage="1d20"),
        Weapon(name="claws", damage="1d10"),
        Weapon(name="maul", damage="2d20"),
    )
}

ITEMS = {
    item.name: item
    for item in (
        Item(name="bandage", life=15),
        Item(name="medkit", life=40),
        Item(name="food", endurance=2),
        Item(name="energy_drink", endurance=3),
        Item(name="adrenaline", revives=20),
        Item(name="smoke", smoke=1),
    )
}
