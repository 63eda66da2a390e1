"""A seeded random player of the horde rules. Commands are (name, args) pairs, for `Game.give` or for HTTP.

    game = HordePlayer(7).campaign(dice="sealed")       # characters, and three fights played out
    name, args = HordePlayer(7).command(game.shown(), game.sheets())

It reads only what the API shows. It leaves rewinds, cuts and the clock to its caller.
"""

import random

from tests.support.game import Game

NAMES = ("Ana", "Ben", "Cem", "Dia", "Jörg", "Mei", "Olu", "Zoé")
ORDERS = ("ask", "auto", "never")


def _able(sheets):
    return [sheet["id"] for sheet in sheets if sheet["status"] == "able"]


def _free(sheets):
    return [sheet for sheet in sheets if sheet["fight"] is None and sheet["status"] in ("able", "down")]


class HordePlayer:
    """`meddling` is the share of commands that are rulings, orders, reinforcements, withdrawals or narration."""

    def __init__(self, seed, meddling=0.2):
        self.seed, self.meddling = seed, meddling
        self.random = random.Random(seed)

    def settings(self):
        choice = self.random.choice
        return {
            "die": choice((10, 10, 10, 2, 6, 20)),
            "bite_die": choice((0, 1, 2, 3, 10)),
            "target_fallen": choice((True, True, False)),
            "defence_recovery": choice(("after_fight", "after_rest")),
        }

    def sheet(self):
        """The arguments of `add_character`."""
        between, choice = self.random.randint, self.random.choice
        return {
            "name": choice(NAMES),
            "speed": between(3, 6),
            "attack": between(0, 8),
            "defence": between(0, 8),
            "max_stamina": choice((4, 8, 12, 16, 24, 32)),
            "armour": choice((0, 0, 2, 4)),
            "armour_breaks": choice((True, False)),
            "npc": self.random.random() < 0.3,
            "rescue": choice(ORDERS),
            "rescue_min_guard": choice((0, 0, 4)),
        }

    def zombies(self, most):
        groups = [{"count": self.random.randint(1, most)}]
        if self.random.random() < 0.3:
            attack, stamina = self.random.randint(0, 7), self.random.randint(1, 6)
            groups.append({"count": self.random.randint(1, 3), "attack": attack, "stamina": stamina, "name": "Runners"})
        return groups

    def set_up(self, sheets):
        """The arguments of `start_fight`, given the campaign's sheets as shown; None if nobody is fit for one."""
        able = _able(_free(sheets))
        self.random.shuffle(able)
        if not able:
            return None
        if len(able) > 1 and self.random.random() < 0.35:
            cut = self.random.randint(1, min(len(able) - 1, 3))
            return {"party": able[:cut], "opponents": able[cut : cut + 3]}
        party = able[: self.random.randint(1, 4)]
        defence = self.random.choice((0, 0, 0, 3, 12))
        return {"party": party, "zombies": self.zombies(6 * len(party)), "zombie_defence": defence}

    def command(self, fight, sheets=()):
        """A legal command for an open fight as shown. With the campaign's `sheets`, characters may reinforce."""
        waiting = fight["waiting"]
        if waiting["for"] == "faces":
            return "faces", {"faces": [self.random.randint(1, waiting["sides"])]}
        if self.random.random() < self.meddling:
            return self.random.choice(self._meddlings(fight, sheets))
        if waiting["for"] == "advance" and fight["round"] >= 12:
            return "end", {"reason": "Night falls."}
        move = self.random.choice([move for move in fight["moves"] if not move["refused"]])
        return move["action"], move["body"]

    def _meddlings(self, fight, sheets):
        choice, between = self.random.choice, self.random.randint
        one = choice([one for one in fight["combatants"] if one["status"] != "dead"])
        who, story = one["id"], fight["story"]["party"]
        ruling = choice(
            (
                {"set": {"stamina": between(-one["max_stamina"], one["max_stamina"])}},
                {"set": {choice(("defence", "armour", "attack", "speed")): between(0, 8)}},
                {"infection_hours": between(1, 48)},
                {"fate": "dead"},
            )
        )
        found = [
            ("ruling", {"character": who, "reason": "The roof gives way.", **ruling}),
            ("give_orders", {"character": who, "rescue": choice(ORDERS)}),
            ("narrate", {"who": who, "text": "Swings the axe.", "hits": between(0, 2), "kills": between(0, 2)}),
        ]
        for pool in ("attack", "kill"):
            if story[f"can_release_{pool}"]:
                found.append(("release", {pool: between(1, story[f"can_release_{pool}"])}))
        if fight["waiting"]["for"] == "advance" and "phase" not in fight:
            if _able(ally for ally in fight["combatants"] if ally["side"] == one["side"]) != [who]:
                found.append(("withdraw", {"who": who, "reason": "Runs for the van."}))
            if fight["against"] == "zombies":
                found.append(("reinforce", {"zombies": self.zombies(4), "reason": "The noise draws more."}))
            if free := _free(sheets):
                side = choice(list(fight["totals"]))
                found.append(("reinforce", {side: [choice(free)["id"]], "reason": "Help arrives."}))
        return found

    def play_fight(self, game):
        """Plays the game's latest fight to its end."""
        while (fight := game.shown())["status"] == "open":
            name, args = self.command(fight, game.sheets())
            game.give(name, **args)

    def campaign(self, *, fights=3, characters=7, settings=None, game_class=Game, **campaign):
        """A `Game` in which that many fights have been played out, with rests between them."""
        game = game_class("horde", seed=self.seed, settings={**self.settings(), **(settings or {})}, **campaign)
        for _ in range(characters):
            game.give("add_character", **self.sheet())
        for _ in range(fights):
            while (set_up := self.set_up(game.sheets())) is None:
                game.give("add_character", **self.sheet())
            game.give("start_fight", **set_up)
            self.play_fight(game)
            game.give("rest", hours=self.random.choice((0, 8)))
        return game
