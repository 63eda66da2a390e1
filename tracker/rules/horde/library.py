"""H23 to H25: the things that a campaign has given an effect."""

from dataclasses import dataclass
from typing import Annotated

from tracker.language.phrases import say
from tracker.rules.board import Library
from tracker.rules.campaign.remedies import Remedy
from tracker.rules.horde.sheet import Stat
from tracker.rules.refusal import Malformed
from tracker.rules.things import Thing, folded
from tracker.rules.values import Between, Length, Since

MAX_ENTRIES = 500


@dataclass(frozen=True, kw_only=True)
class Gear(Remedy):
    """What carrying a thing of this name does."""

    name: Thing
    attack: Stat = 0
    targets: Annotated[int, Between(1, 100)] = 1
    """How many enemies it reaches."""
    ammunition: Thing | None = None
    """One of this thing is spent in each round of its use. It may name itself, as a grenade does."""
    armour: Stat = 0

    def validate(self) -> None:
        super().validate()
        if self.ammunition and not self.is_weapon:
            raise Malformed(say("Only a weapon spends ammunition: give it an attack, or more targets."), "ammunition")

    @property
    def is_weapon(self) -> bool:
        return self.attack > 0 or self.targets > 1

    @property
    def fights(self) -> bool:
        return self.is_weapon or self.armour > 0


Shelf = Annotated[tuple[Gear, ...], Length(0, MAX_ENTRIES)]


@dataclass(frozen=True, kw_only=True)
class Armoury(Library):
    """Entries can be replaced but never removed, so a fight's proof can rebuild all that the fight took from here."""

    items: Annotated[Shelf, Since(2)] = ()

    def entry(self, name: str) -> Gear | None:
        wanted = folded(name)
        return next((one for one in self.items if folded(one.name) == wanted), None)

    def holding(self, entries: tuple[Gear, ...]) -> "Armoury":
        """Each entry replaces the one of its name."""
        by_name = {folded(one.name): one for one in (*self.items, *entries)}
        return Armoury(items=tuple(by_name[name] for name in sorted(by_name)))

    def still_assumed(self) -> "Armoury":
        """Nothing. An entry that is no longer frozen may lose its effect, and no event of the fight would say so."""
        return Armoury()


def armoury(library: Library) -> Armoury:
    assert isinstance(library, Armoury)
    return library
