"""Kinds of enemy, as data, and the groups of them that a fight is set up with."""

from dataclasses import dataclass, field
from typing import Annotated

from tracker.rules.d20.gear import Endurance, Slug
from tracker.rules.d20.sheets import (
    Carried,
    Distance,
    Enemy,
    EnemyItems,
    EnemyWeapons,
    MaxEndurance,
    MaxLife,
    Skill,
    StandingOrder,
)
from tracker.rules.values import Between, Name

MAX_ENEMIES = 1_000


@dataclass(frozen=True, kw_only=True)
class Kind:
    name: Slug
    label: Name | None = None
    max_life: MaxLife = 100
    max_endurance: MaxEndurance = 10
    combat: Skill = 12
    climbing: Skill = 10
    unarmed: bool = False
    weapons: EnemyWeapons = ()
    items: EnemyItems = field(default_factory=dict)
    reaction: StandingOrder = "dodge"
    intelligent: bool = False
    agile: bool = False
    bites: bool = False
    crippled: bool = False
    acts_first: bool = False
    flee_cost: Endurance = 3


@dataclass(frozen=True, kw_only=True)
class Group:
    """Enemies of one kind. Any field of the block that is given overrides the kind's."""

    kind: Slug
    count: Annotated[int, Between(1, MAX_ENEMIES)] = 1
    distance: Distance = 0
    label: Name | None = None
    max_life: MaxLife | None = None
    life: MaxLife | None = None
    max_endurance: MaxEndurance | None = None
    endurance: Endurance | None = None
    combat: Skill | None = None
    climbing: Skill | None = None
    unarmed: bool | None = None
    weapons: EnemyWeapons | None = None
    items: EnemyItems | None = None
    reaction: StandingOrder | None = None
    intelligent: bool | None = None
    agile: bool | None = None
    bites: bool | None = None
    crippled: bool | None = None
    acts_first: bool | None = None
    flee_cost: Endurance | None = None

    def sheet(self, kind: Kind) -> Enemy:
        block = {**vars(kind), **{name: value for name, value in vars(self).items() if value is not None}}
        block.pop("name")
        block.pop("count", None)
        block.setdefault("life", block["max_life"])
        block.setdefault("endurance", block["max_endurance"])
        enemy = Enemy(**block)
        enemy.validate()
        return enemy


_TEETH = (Carried(name="teeth"),)

BESTIARY = {
    kind.name: kind
    for kind in (
        Kind(name="shambler", max_life=20, combat=10, weapons=_TEETH, bites=True, flee_cost=2),
        Kind(
            name="crawler",
            max_life=10,
            combat=8,
            weapons=(Carried(name="claws"),),
            bites=True,
            crippled=True,
            flee_cost=2,
        ),
        Kind(name="runner", max_life=15, combat=12, weapons=_TEETH, bites=True, acts_first=True, flee_cost=3),
        Kind(name="brute", max_life=80, combat=10, weapons=(Carried(name="maul"),), bites=True, flee_cost=3),
        Kind(
            name="raider",
            max_life=50,
            max_endurance=8,
            combat=10,
            weapons=(Carried(name="bat"),),
            intelligent=True,
            agile=True,
            flee_cost=3,
        ),
        Kind(
            name="soldier",
            max_life=70,
            max_endurance=12,
            combat=11,
            weapons=(Carried(name="pistol", ammo=8), Carried(name="knife")),
            intelligent=True,
            agile=True,
            unarmed=True,
            acts_first=True,
            flee_cost=4,
        ),
    )
}
