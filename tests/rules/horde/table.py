"""A table with real dice, so that each test says which faces fall."""

from contextlib import contextmanager

import pytest

from tests.support.game import Game
from tracker.rules.refusal import Malformed, NotNow

ANA = {"name": "Ana", "speed": 6, "attack": 7, "defence": 5, "max_stamina": 16}
BEN = {"name": "Ben", "speed": 4, "attack": 6, "defence": 6, "max_stamina": 24}
CEM = {"name": "Cem", "speed": 5, "attack": 4, "defence": 8, "max_stamina": 20}
DIA = {"name": "Dia", "speed": 7, "attack": 8, "defence": 4, "max_stamina": 12}


def someone(**sheet):
    """Slow, harmless and undefended, and no rescuer, unless told otherwise."""
    return {"name": "Olu", "speed": 0, "attack": 0, "defence": 0, "max_stamina": 20, "rescue": "never", **sheet}


class Table(Game):
    def __init__(self, *sheets, dice="table", **settings):
        super().__init__("horde", dice=dice, settings=settings)
        self.ids = [self.add(**sheet) for sheet in sheets]

    def meet(self, zombies, party=None, **set_up):
        groups = [{"count": zombies}] if isinstance(zombies, int) else zombies
        self.give("start_fight", party=party or self.ids, zombies=groups, **set_up)
        return self

    def meet_one_chance(self, attack=4, party=None):
        """One zombie that cannot be hurt. The party's guard must be below `attack` by 4 to 7."""
        return self.meet([{"count": 1, "attack": attack}], party, zombie_defence=1_000)

    def duel(self, party=1):
        """The first so many against the rest."""
        self.give("start_fight", party=self.ids[:party], opponents=self.ids[party:])
        return self

    def advance(self, *faces):
        return self.give("advance", faces=faces or None)

    def rule(self, who, **ruling):
        return self.give("ruling", character=who, reason="The roof gives way.", **ruling)

    @property
    def waiting(self):
        waiting = self.shown()["waiting"]
        return waiting and (waiting["for"], *waiting["who"])


def every(kind, events):
    return [event for event in events if event.kind == kind]


def only(kind, events):
    (found,) = every(kind, events)
    return found


@contextmanager
def refused(kind, field=None):
    with pytest.raises(kind) as raised:
        yield
    assert raised.value.field == field


def not_now(field=None):
    return refused(NotNow, field)


def malformed(field=None):
    return refused(Malformed, field)
