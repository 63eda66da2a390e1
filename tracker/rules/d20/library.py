"""A campaign's own weapons, items and enemies."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated

from tracker.language.phrases import say
from tracker.rules.board import Library
from tracker.rules.d20.bestiary import BESTIARY, Kind
from tracker.rules.d20.gear import ITEMS, WEAPONS, Item, Slug, Weapon
from tracker.rules.d20.sheets import Block
from tracker.rules.refusal import Malformed
from tracker.rules.things import Thing, folded
from tracker.rules.values import Length, Since

MAX_ENTRIES = 500

_NO_WEAPON = say("There is no weapon called {name}. Add it to the campaign's library first.")
_NO_ITEM = say("There is no item called {name}. Add it to the campaign's library first.")


@dataclass(frozen=True, kw_only=True)
class Additions(Library):
    """Entries can be replaced but never removed, so a name that a sheet holds always has a meaning.

    From version 2 on, an entry with the name of one of the rules' own takes its place.
    """

    weapons: Annotated[dict[Slug, Weapon], Length(0, MAX_ENTRIES)] = field(default_factory=dict)
    items: Annotated[dict[Slug, Item], Length(0, MAX_ENTRIES)] = field(default_factory=dict)
    enemies: Annotated[dict[Slug, Kind], Length(0, MAX_ENTRIES)] = field(default_factory=dict)
    ammunition: Annotated[dict[Slug, Thing], Since(2)] = field(default_factory=dict)
    """By weapon, where one has been named."""

    def __or__(self, newer: "Additions") -> "Additions":
        return Additions(
            weapons=self.weapons | newer.weapons,
            items=self.items | newer.items,
            enemies=self.enemies | newer.enemies,
            ammunition=self.ammunition | newer.ammunition,
        )

    def only(self, *, stock: bool) -> "Additions":
        """The entries that replace the rules' own, or else all the others."""
        return Additions(
            weapons={name: one for name, one in sorted(self.weapons.items()) if (name in WEAPONS) == stock},
            items={name: one for name, one in sorted(self.items.items()) if (name in ITEMS) == stock},
            enemies={name: one for name, one in sorted(self.enemies.items()) if (name in BESTIARY) == stock},
        )

    def weapon(self, name: str) -> Weapon:
        return self.weapons.get(name) or WEAPONS[name]

    def item(self, name: str) -> Item:
        """Anything can be carried. With no entry, it has no effect."""
        return self.items.get(name) or ITEMS.get(name) or Item(name=name)

    def ammunition_of(self, weapon: str) -> str:
        return self.ammunition.get(weapon, f"{weapon}_ammo")

    def entry_called(self, typed: str) -> Weapon | Item | None:
        """By its name, or else by its label."""
        return _by_folded_name(_Same(self)).get(folded(typed))

    def kind(self, name: str) -> Kind:
        if name not in BESTIARY and name not in self.enemies:
            raise Malformed(
                say("There is no enemy called {name}. Add it to the campaign's library first.", name=name), "kind"
            )
        return self.enemies.get(name) or BESTIARY[name]

    def admit(self, bearer: Block | Kind, *, any_item: bool = False) -> None:
        """Refuses gear that neither the rules nor the campaign know. From version 2 on, a character has `any_item`."""
        for index, carried in enumerate(bearer.weapons):
            if carried.name not in WEAPONS and carried.name not in self.weapons:
                raise Malformed(_NO_WEAPON.given(name=carried.name), f"weapons.{index}.name")
        for name in () if any_item else sorted(bearer.items):
            if name not in ITEMS and name not in self.items:
                raise Malformed(_NO_ITEM.given(name=name), f"items.{name}")


class _Same:
    """Makes a library a key of a cache. Its dicts cannot be hashed, but they never change."""

    def __init__(self, library: Additions) -> None:
        self.library = library

    def __hash__(self) -> int:
        return id(self.library)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.library is self.library


@lru_cache(maxsize=8)
def _by_folded_name(key: _Same) -> dict[bytes, Weapon | Item]:
    """An import asks once for each thing of each character. The first entry wins, and a name before any label."""
    own = key.library
    entries: list[Weapon | Item] = [*map(own.weapon, WEAPONS), *map(own.item, ITEMS)]
    entries += [*map(own.weapon, sorted(own.weapons)), *map(own.item, sorted(own.items))]
    labels = {folded(one.label): one for one in reversed(entries) if one.label}
    return labels | {folded(one.name): one for one in reversed(entries)}


def additions(library: Library) -> Additions:
    assert isinstance(library, Additions)
    return library
