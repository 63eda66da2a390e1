"""A d20 table with real dice, so that each test says which faces fall."""

import pytest

from tests.support.game import Game
from tracker.rules.refusal import Malformed, NotNow

MISS = 20


def armed(*names, ammo=0, **sheet):
    return {"weapons": [{"name": name, "ammo": ammo} for name in names], **sheet}


def foe(kind="shambler", count=1, **overrides):
    return {"kind": kind, "count": count, **overrides}


class Table(Game):
    def __init__(self, dice="table", version=None, **settings):
        super().__init__("d20", dice=dice, version=version, settings=settings)

    def start(self, party, *enemies, first=None, **place):
        """`party` is a sheet, or a list of them."""
        sheets = party if isinstance(party, list) else [party]
        ids = [self.add(f"Survivor {n}", **sheet) for n, sheet in enumerate(sheets, 1)]
        self.give("start_fight", party=ids, enemies=list(enemies or [foe()]), first=first, place=place)
        return self

    def do(self, command, who=None, *faces, **args):
        """Insists that exactly these faces are called for. Returns the events by kind, the last of each."""
        events = self.give(command, faces=faces or None, **({"who": who} if who else {}), **args)
        assert not self.fight().pause, f"it also needs {self.fight().pause}"
        return {event.kind: event for event in events}

    def attack(self, who, target, weapon, *faces, **args):
        return self.do("attack", who, *faces, target=target, weapon=weapon, **args)

    def advance(self, *faces):
        return self.do("advance", None, *faces)

    def rule(self, who, **fields):
        if who.startswith("e"):
            return self.do("enemy_ruling", enemy=who, reason="So it is.", set=fields)
        return self.do("ruling", character=who, reason="So it is.", set=fields)

    def refusal(self, command, /, **args):
        with pytest.raises((Malformed, NotNow)) as refused:
            self.give(command, **args)
        return refused.value

    def __getitem__(self, who):
        return next(one for one in self.shown()["combatants"] if one["id"] == who)

    def move(self, action, who, **body):
        moves = (one for one in self.shown()["moves"] if (one["action"], one["who"]) == (action, who))
        return next(one for one in moves if {"aim": None, **one["body"]}.items() >= {"aim": None, **body}.items())

    @property
    def waits(self):
        waiting = self.shown()["waiting"]
        return waiting["for"], waiting["who"]

    @property
    def when(self):
        return self.shown()["round"], self.shown()["turn"]

    @property
    def status(self):
        return self.shown()["status"]

    @property
    def discretion(self):
        return next(one.event for one in reversed(self.records) if one.event.kind == "command_given").discretion
