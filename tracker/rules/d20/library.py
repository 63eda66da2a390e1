"""A campaign's own weapons, items and enemies."""

from dataclasses import dataclass, field
from typing import Annotated

from tracker.language.phrases import say
from tracker.rules.board import Library
from tracker.rules.d20.bestiary import BESTIARY, Kind
from tracker.rules.d20.gear import ITEMS, WEAPONS, Item, Slug, Weapon
from tracker.rules.d20.sheets import Block
from tracker.rules.refusal import Malformed
from tracker.rules.values import Length

MAX_ENTRIES = 500

_NO_WEAPON = say("There is no weapon called {name}. Add it to the campaign's library first.")
_NO_ITEM = say("There is no item called {name}. Add it to the campaign's library first.")


@dataclass(frozen=True, kw_only=True)
class Additions(Library):
    """Entries can be replaced but never removed, so a name that a sheet holds always has a meaning."""

    weapons: Annotated[dict[Slug, Weapon], Length(0, MAX_ENTRIES)] = field(default_factory=dict)
    items: Annotated[dict[Slug, Item], Length(0, MAX_ENTRIES)] = field(default_factory=dict)
    enemies: Annotated[dict[Slug, Kind], Length(0, MAX_ENTRIES)] = field(default_factory=dict)

    def __or__(self, newer: "Additions") -> "Additions":
        return Additions(
            weapons=self.weapons | newer.weapons, items=self.items | newer.items, enemies=self.enemies | newer.enemies
        )

    def weapon(self, name: str) -> Weapon:
        return WEAPONS.get(name) or self.weapons[name]

    def item(self, name: str) -> Item:
        return ITEMS.get(name) or self.items[name]

    def kind(self, name: str) -> Kind:
        if name not in BESTIARY and name not in self.enemies:
            raise Malformed(
                say("There is no enemy called {name}. Add it to the campaign's library first.", name=name), "kind"
            )
        return BESTIARY.get(name) or self.enemies[name]

    def admit(self, bearer: Block | Kind) -> None:
        """Refuses gear that neither the rules nor the campaign know."""
        for index, carried in enumerate(bearer.weapons):
            if carried.name not in WEAPONS and carried.name not in self.weapons:
                raise Malformed(_NO_WEAPON.given(name=carried.name), f"weapons.{index}.name")
        for name in sorted(bearer.items):
            if name not in ITEMS and name not in self.items:
                raise Malformed(_NO_ITEM.given(name=name), f"items.{name}")


def additions(library: Library) -> Additions:
    assert isinstance(library, Additions)
    return library
