"""The block of numbers that characters and enemies share, and what enemies add to it."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from tracker.language.phrases import fields, say
from tracker.rules.board import Pool, Sheet
from tracker.rules.carrying import Carrier
from tracker.rules.d20.gear import Endurance, Life, Slug
from tracker.rules.d20.intents import IfAway
from tracker.rules.refusal import Malformed
from tracker.rules.shapes import changed
from tracker.rules.things import ByThing
from tracker.rules.values import Between, Internal, Length, Name, Since

Reaction = Literal["dodge", "counter", "take"]
StandingOrder = Literal["dodge", "counter", "take", "ask"]
MaxLife = Annotated[int, Between(1, 100_000)]
MaxEndurance = Annotated[int, Between(0, 1_000)]
Skill = Annotated[int, Between(0, 100)]
Count = Annotated[int, Between(0, 100_000)]
Distance = Annotated[int, Between(0, 1_000)]
_TOO_HIGH = say("Must be at most {field}, which is {n:,}.")


@dataclass(frozen=True, kw_only=True)
class Carried:
    name: Slug
    ammo: Count = 0


Weapons = Annotated[tuple[Carried, ...], Length(0, 30)]
Items = Annotated[dict[Slug, Count], Length(0, 100), ByThing]
# A rewind writes a thousand enemies into one event, so each carries less.
EnemyWeapons = Annotated[tuple[Carried, ...], Length(0, 10)]
EnemyItems = Annotated[dict[Slug, Count], Length(0, 10)]


@dataclass(frozen=True, kw_only=True)
class Block(Sheet, Carrier):
    ORDERS = ("reaction", "if_away")

    max_life: MaxLife = 100
    life: Life
    max_endurance: MaxEndurance = 10
    endurance: Endurance
    combat: Skill = 12
    climbing: Skill = 10
    unarmed: bool = False
    weapons: Weapons = ()
    items: Items = field(default_factory=dict)
    reaction: StandingOrder = "dodge"
    if_away: Annotated[IfAway | None, Since(2)] = None

    def validate(self) -> None:
        if self.life > self.max_life:
            raise Malformed(_TOO_HIGH.given(field=fields("max_life"), n=self.max_life), "life")
        if self.endurance > self.max_endurance:
            raise Malformed(_TOO_HIGH.given(field=fields("max_endurance"), n=self.max_endurance), "endurance")

    @property
    def status(self) -> str:
        return "dead" if self.dead else "able" if self.life else "down"

    @property
    def pool(self) -> Pool:
        return Pool("life", self.life, self.max_life)

    @property
    def tired(self) -> bool:
        return self.endurance < self.max_endurance

    def leaves_out(self, others: list[str]) -> list[str]:
        return others if self.if_away and self.if_away.flee_under else []

    def amended(self, changes: dict[str, Any]) -> Self:
        """Lowering a maximum takes the current value down with it, unless the ruling sets that too."""
        life = min(self.life, changes.get("max_life", self.max_life))
        endurance = min(self.endurance, changes.get("max_endurance", self.max_endurance))
        return changed(self, **{"life": life, "endurance": endurance, **changes})

    def holding(self) -> dict[str, int]:
        held = super().holding()
        for carried in self.weapons:
            held[carried.name] = held.get(carried.name, 0) + 1
        return held

    def _leaving(self, name: str, count: int) -> list[int]:
        """The slots of the weapons that go. Any among the items go first, and the weapon of habit last."""
        slots = [slot for slot, carried in enumerate(self.weapons) if carried.name == name]
        return slots[::-1][: max(count - self.items.get(name, 0), 0)]

    def loads_of(self, name: str, count: int) -> tuple[int, ...]:
        return tuple(filter(None, (self.weapons[slot].ammo for slot in self._leaving(name, count))))

    def without(self, name: str, count: int) -> Self:
        leaving = self._leaving(name, count)
        kept = tuple(carried for slot, carried in enumerate(self.weapons) if slot not in leaving)
        return changed(super().without(name, count - len(leaving)), weapons=kept)

    def given(self, name: str, count: int, loads: tuple[int, ...] = (), *, wielded: bool = False) -> Self:
        if not wielded:
            return super().given(name, count)
        empty = (Carried(name=name),) * (count - len(loads))
        return changed(self, weapons=(*self.weapons, *(Carried(name=name, ammo=ammo) for ammo in loads), *empty))


@dataclass(frozen=True, kw_only=True)
class Enemy(Block):
    kind: Annotated[Slug, Internal]
    label: Name | None = None
    npc: Annotated[bool, Internal] = True
    weapons: EnemyWeapons = ()
    items: EnemyItems = field(default_factory=dict)
    if_away: Annotated[IfAway | None, Since(2), Internal] = None
    intelligent: bool = False
    agile: bool = False
    bites: bool = False
    crippled: bool = False
    acts_first: bool = False
    flee_cost: Endurance = 3
    distance: Distance = 0

    @property
    def status(self) -> str:
        return "able" if self.life and not self.dead else "dead"
