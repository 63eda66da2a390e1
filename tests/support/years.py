"""A seeded moderator who meddles with everything: several fights at once, rewinds, rulings, secrets, the clock."""

import random
from contextlib import suppress

from tests.support.d20_player import D20Player
from tests.support.game import Game
from tests.support.horde_player import HordePlayer
from tracker.rules.refusal import Malformed, NotNow, NotYours

PLAYERS = {"horde": HordePlayer, "d20": D20Player}


def any_signature(beacon_round, signature):
    return True


class Years:
    """Tries commands without asking whether they are legal; what is refused is simply not played."""

    def __init__(self, rules, dice, seed, version=None):
        self.random, self.player = random.Random(seed), PLAYERS[rules](seed)
        settings = {**self.player.settings(), "wait_seconds": self.random.choice((0, 600))}
        if dice != "table" and seed % 2:
            settings |= {"secret_bites": True, "bite_die": 2}
        self.game = Game(rules, version=version, seed=seed, dice=dice, settings=settings, beacon_check=any_signature)
        for _ in range(7):
            self.game.give("add_character", **self.player.sheet())
        self.game.give("add_member", name="One", characters=["c1", "c2"])
        self.game.give("add_member", name="Two", characters=["c3"])
        self.sizes = {}

    def play(self, commands):
        for _ in range(commands):
            self.game.now += self.random.choice((1, 30, 400))
            with suppress(Malformed, NotNow, NotYours):
                name, args = self.next_command()
                by = self.random.choice(("m1", "m1", "m1", "m2", "m3"))
                self.game.give(name, **{"by": by, **args})
                if fight := self.game.records[-1].fight:
                    self.sizes.setdefault(fight, []).append(self.game.state.size)
            yield self.game

    def next_command(self):
        game, luck = self.game, self.random.random()
        if luck < 0.08 and self.sizes:
            fight = self.random.choice(list(self.sizes)[-3:])
            to = self.random.choice(self.sizes[fight][-self.random.choice((3, 100)) :])
            return "rewind", {"fight": fight, "to": to, "reason": "Again.", "by": "m1"}
        if luck < 0.2:
            return self.random.choice(self._meddlings())
        if not game.state.fights or (luck < 0.23 and len(game.state.fights) < 2):
            set_up = self.player.set_up(game.sheets())
            return ("start_fight", set_up) if set_up else ("add_character", self.player.sheet())
        number = self.random.choice(sorted(game.state.fights))
        name, args = self._move(game.shown(number))
        return name, args if "character" in args else {**args, "fight": number}

    def _move(self, fight):
        waiting = fight["waiting"]
        if waiting["for"] == "cut":
            return "cut", {"cut": self.random.randbytes(16).hex()}
        if waiting["for"] == "beacon":
            return "beacon", {"by": "beacon", "round": waiting["round"], "signature": self.random.randbytes(48).hex()}
        if waiting["due"] and waiting["due"] <= self.game.now:
            return "timeout", {"by": "timeout"}
        return self.player.command(fight, self.game.sheets())

    def _meddlings(self):
        choice, game = self.random.choice, self.game
        one = {"character": choice(sorted(game.state.characters))}
        ruled, hours = {**one, "reason": "So it goes."}, choice((1, 20, 20_000))
        orders = {"rescue": choice(("ask", "auto"))} if game.state.rules == "horde" else {"reaction": "take"}
        found = [
            ("advance_clock", {"hours": choice((1, 1, 30, 5_000))}),
            ("rest", {"hours": 8}),
            ("roll", {"dice": "2d6"}),
            ("add_character", self.player.sheet()),
            ("give_orders", {**one, **orders}),
            ("delegate", {**one, "to": choice(("m2", "m3", None))}),
            ("reveal", one),
            ("ruling", {**ruled, "infection_hours": hours}),
            ("ruling", {**ruled, "cure": True}),
            ("ruling", {**ruled, "set": {"npc": choice((True, False))}, "name": "Renamed"}),
            ("ruling", {**ruled, "fate": choice(("alive", "alive", "retired"))}),
            ("secret_ruling", {**ruled, "infection_hours": hours}),
            ("secret_ruling", {**ruled, "cure": True}),
        ]
        if game.state.rules == "d20":
            return [*found, *self.player.library()]
        fight = self.random.randint(1, game.state.fights_started) if game.state.fights_started else 0
        return [*found, ("narrate", {"fight": fight, "text": "Long ago.", "kills": 1})] if fight else found
