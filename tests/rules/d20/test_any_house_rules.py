"""Random play under random house numbers, with the rules' own gear changed at random."""

import io
import json
from collections import Counter
from functools import cache

import pytest

from projections.telling.replay import replay
from tests.rules.d20.test_judged_flights import verdicts
from tests.support.d20_player import D20Player
from tracker.forecast.odds import forecast
from tracker.forecast.situations import moments
from tracker.rules.d20.board import D20Settings
from tracker.rules.refusal import NotNow
from tracker.rules.shapes import fields_of
from tracker.rules.values import Between

SEEDS = range(12)
WHY = {"reason": "By the situation."}


class HousePlayer(D20Player):
    def settings(self):
        """Each later setting is at its default, at one of its limits, or somewhere near its lower one."""
        found = {**super().settings(), "halved_bites": self.chance(0.5)}
        for field in fields_of(D20Settings):
            for limit in (one for one in field.shape.limits if field.shape.since > 1 and isinstance(one, Between)):
                near = min(limit.low + self.random.randint(0, 9), limit.high)
                found[field.name] = self.random.choice((field.default, field.default, limit.low, limit.high, near))
        for good, bad in (("hits_up_to", "misses_from"), ("dodges_up_to", "dodge_fails_from")):
            found[bad] = max(found[bad], found[good] + 1)
        found["shamblers_die"] = min(found["shamblers_die"], 6)  # A hundred at each shot would only be slow.
        return found | {"secret_bites": found["bite_die"] > 1 and self.chance(0.5)}

    def library(self):
        between, commands = self.random.randint, super().library()
        for name in ("fists", "teeth", *self.random.sample(self.weapons, 4)):
            gun = name != "fists" and self.chance(0.4)
            weapon = {"damage": f"{between(1, 2)}d{between(2, 12)}", "stuns": between(0, 5), "targets": between(1, 4)}
            commands.append(("define_weapon", {"name": name, "ranged": gun, "firearm": gun, **weapon}))
        shambler = {"max_life": between(1, 30), "weapons": [{"name": "nailgun", "ammo": 1}, {"name": "teeth"}]}
        return [
            *commands,
            ("define_item", {"name": "food", "buys_hours": between(1, 50)}),
            ("define_item", {"name": "bandage", "life": between(0, 9), "cures": True}),
            ("define_enemy", {"name": "shambler", "bites": True, **shambler}),
        ]

    def _meddlings(self, fight, sheets):
        choice = self.random.choice
        party = [one for one in fight["combatants"] if one["side"] == "party" and one["status"] != "fled"]
        cost = {"cost": self.random.randint(0, 12)}
        judgement = choice(({"flight": "allowed"}, {"flight": "allowed", **cost}, {"flight": "forbidden"}, cost))
        return [
            *super()._meddlings(fight, sheets),
            ("judge_flight", {**judgement, **choice(({}, {"who": choice(party)["id"]})), **WHY}),
            ("withdraw", {"who": choice(party)["id"], **WHY}),
            ("rewind", {"to": choice(self.sizes), **WHY}),
            ("define_weapon", {"name": "teeth", "damage": "1d4", "targets": 2}),
            self.between_fights(sheets),
        ]

    def play_fight(self, game):
        self.sizes = []
        while (fight := game.shown())["status"] == "open":
            self.sizes.append(fight["size"])
            name, args = self.command(fight, game.sheets())
            try:
                game.give(name, **args)
            except NotNow:
                assert name in ("withdraw", "rewind", "rest", "ruling"), "a listed move was refused"


@cache
def played(seed):
    return HousePlayer(seed, meddling=0.2).campaign(fights=2, dice=("sealed", "table")[seed % 4 == 3], **_open(seed))


def _open(seed):
    return {"settings": {"secret_bites": False}} if seed % 4 == 3 else {}


@pytest.mark.parametrize("seed", SEEDS)
def test_every_command_ends_and_every_play_verifies(seed):
    game = played(seed)
    verdicts(game)
    assert game.folded() == game.state
    assert game.book.revive_state(json.loads(json.dumps(game.book.dump_state(game.state)))) == game.state
    assert list(replay(io.BytesIO(game.file()), ("de", "fr")[seed % 2]))
    for moment in moments(game.book, game.events_of(1)):
        assert forecast(moment.situation, 1).runs == 1


def test_those_plays_reach_every_new_clause():
    seen = Counter()
    for game in map(played, SEEDS):
        seen.update(
            (one.event.kind, vars(one.event).get("cause") or vars(one.event).get("clause")) for one in game.records
        )
    wanted = {("departed", "flight"), ("departed", "withdrawn"), ("flight_judged", "D22"), ("fight_rewound", None)}
    assert wanted | {("attack_declared", "D25"), ("infection_treated", "D26")} <= set(seen)
