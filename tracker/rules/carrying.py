"""What holds gear: a sheet, or a group's stash."""

from dataclasses import dataclass, field
from typing import Annotated, NamedTuple, Self

from tracker.rules.shapes import changed
from tracker.rules.things import ByThing, Thing, folded
from tracker.rules.values import Between, Length

MAX_COUNT = 100_000

Amount = Annotated[int, Between(1, MAX_COUNT)]
Things = Annotated[dict[Thing, Annotated[int, Between(0, MAX_COUNT)]], Length(0, 100), ByThing]


class Known(NamedTuple):
    """A thing that a game's rules or library have a name for."""

    name: str
    wielded: bool = False
    """Each is carried apart from the items, and may be loaded."""
    matters: bool = True
    """The rules use it."""


class Carrier:
    """For a frozen dataclass with `items`. A game's sheet that is one has gear that moves."""

    items: dict[str, int]

    def holding(self) -> dict[str, int]:
        """All that it holds, by name."""
        return {name: count for name, count in self.items.items() if count}

    def own_name(self, name: str) -> str | None:
        """How it spells this thing, if it has any."""
        held = self.holding()
        return name if name in held else next((one for one in sorted(held) if folded(one) == folded(name)), None)

    def count_of(self, name: str) -> int:
        return self.holding().get(self.own_name(name) or name, 0)

    def loads_of(self, name: str, count: int) -> tuple[int, ...]:
        """The rounds in the next `count` of this thing to leave. Empty ones are left out."""
        return ()

    def without(self, name: str, count: int) -> Self:
        return self._counted(name, -count)

    def given(self, name: str, count: int, loads: tuple[int, ...] = (), *, wielded: bool = False) -> Self:
        return self._counted(name, count)

    def _counted(self, name: str, more: int) -> Self:
        name, items = self.own_name(name) or name, dict(self.items)
        if left := items.pop(name, 0) + more:
            items[name] = left
        return changed(self, items=items)


@dataclass(frozen=True, kw_only=True)
class Stash(Carrier):
    items: Annotated[dict[Thing, Amount], Length(0, 1_000), ByThing] = field(default_factory=dict)
    loads: Annotated[dict[str, Annotated[tuple[Amount, ...], Length(1, 1_000)]], ByThing] = field(default_factory=dict)
    """The rounds in those of the items that are loaded, the fullest first. Those leave first."""

    def loads_of(self, name: str, count: int) -> tuple[int, ...]:
        return self.loads.get(self.own_name(name) or name, ())[:count]

    def without(self, name: str, count: int) -> Self:
        name = self.own_name(name) or name
        return super().without(name, count)._loaded(name, self.loads.get(name, ())[count:])

    def given(self, name: str, count: int, loads: tuple[int, ...] = (), *, wielded: bool = False) -> Self:
        name = self.own_name(name) or name
        return super().given(name, count)._loaded(name, (*self.loads.get(name, ()), *loads))

    def _loaded(self, name: str, loads: tuple[int, ...]) -> Self:
        others = {one: rounds for one, rounds in self.loads.items() if one != name}
        return changed(self, loads=others | {name: tuple(sorted(loads, reverse=True))} if loads else others)
