"""A seeded random player of the d20 rules. Commands are (name, args) pairs, for `Game.give` or for HTTP.

    game = D20Player(7).campaign(dice="sealed")       # a library, characters, and three fights played out
    name, args = D20Player(7).command(game.shown(), game.sheets())

It reads only what the API shows. It leaves rewinds, cuts and the clock to its caller. It uses the campaign's own
weapons, items and enemies only once its `library()` has been asked for.
"""

import random

from tests.support.game import Game

NAMES = ("Ana", "Ben", "Cem", "Dia", "Jörg", "Mei", "Olu", "Zoé")
ORDERS = ("dodge", "counter", "take", "ask")
WEAPONS = ("knife", "hammer", "bat", "machete", "axe", "crossbow", "pistol", "shotgun")
ITEMS = ("bandage", "medkit", "food", "energy_drink", "adrenaline", "smoke")
KINDS = ("shambler", "shambler", "crawler", "runner", "brute", "raider", "soldier")


def _free(sheets):
    return [sheet for sheet in sheets if sheet["fight"] is None and sheet["status"] in ("able", "down")]


class D20Player:
    """`meddling` is the share of commands that are rulings, orders, reinforcements or changes of place."""

    def __init__(self, seed, meddling=0.12):
        self.seed, self.meddling = seed, meddling
        self.random = random.Random(seed)
        self.weapons, self.items, self.kinds = WEAPONS, ITEMS, KINDS

    def chance(self, share):
        return self.random.random() < share

    def settings(self):
        choice = self.random.choice
        return {
            "difficulty": choice(("normal", "easy")),
            "detail": choice(("precise", "simple")),
            "reach": choice((2, 2, 1, 0)),
            "bite_die": choice((0, 1, 2, 3, 20)),
        }

    def library(self):
        """Commands that add the campaign's own entries, or edit them if they were given before."""
        between = self.random.randint
        self.weapons, self.items, self.kinds = (*WEAPONS, "nailgun"), (*ITEMS, "stew"), (*KINDS, "spitter")
        nailgun = {"name": "nailgun", "damage": f"{between(1, 3)}d6-2", "ranged": True, "firearm": True}
        spitter = {"name": "spitter", "max_life": between(5, 30), "weapons": [{"name": "nailgun", "ammo": 2}]}
        return [
            ("define_weapon", {**nailgun, "label": "Nail gun", "stuns": between(0, 8), "cripples": True}),
            ("define_item", {"name": "stew", "life": between(1, 9), "endurance": between(1, 3)}),
            ("define_enemy", {**spitter, "label": "Spitter", "bites": True, "agile": True, "unarmed": True}),
        ]

    def gear(self):
        between, sample = self.random.randint, self.random.sample
        return {
            "weapons": [{"name": name, "ammo": between(0, 4)} for name in sample(self.weapons, between(0, 3))],
            "items": {name: between(1, 2) for name in sample(self.items, between(0, 3))},
        }

    def sheet(self):
        """The arguments of `add_character`."""
        between, choice = self.random.randint, self.random.choice
        max_life, max_endurance = choice((30, 60, 100)), choice((6, 10, 14))
        return {
            "name": choice(NAMES),
            "max_life": max_life,
            "life": choice((max_life, between(1, max_life))),
            "max_endurance": max_endurance,
            "endurance": choice((max_endurance, between(0, max_endurance))),
            "combat": between(8, 17),
            "climbing": between(5, 15),
            "unarmed": self.chance(0.4),
            "npc": self.chance(0.2),
            "reaction": choice(ORDERS),
            **self.gear(),
        }

    def group(self):
        choice = self.random.choice
        group = {"kind": choice(self.kinds), "count": choice((1, 1, 2, 3)), "distance": choice((0, 0, 0, 1, 2))}
        if self.chance(0.4):
            group["reaction"] = choice(ORDERS)
        return {**group, **self.gear()} if self.chance(0.2) else group

    def place(self):
        shares = {"sealed": 0.1, "no_cover": 0.25, "climb": 0.2, "noise": 0.5}
        return {"flee_modifier": self.random.randint(-4, 4), **{name: self.chance(shares[name]) for name in shares}}

    def set_up(self, sheets):
        """The arguments of `start_fight`, given the campaign's sheets as shown; None if nobody is fit for one."""
        free = _free(sheets)
        party = self.random.sample(free, min(len(free), self.random.randint(1, 4)))
        able = [sheet for sheet in free if sheet["status"] == "able"]
        if not able:
            return None
        if not any(sheet in able for sheet in party):
            party.append(able[0])
        first = {"first": self.random.choice(("party", "enemies"))} if self.chance(0.3) else {}
        enemies = [self.group() for _ in range(self.random.randint(1, 2))]
        return {"party": [sheet["id"] for sheet in party], "enemies": enemies, "place": self.place(), **first}

    def command(self, fight, sheets=()):
        """A legal command for an open fight as shown. With the campaign's `sheets`, characters may reinforce."""
        waiting = fight["waiting"]
        if waiting["for"] == "faces":
            return "faces", {"faces": [self.random.randint(1, waiting["sides"])]}
        if self.chance(self.meddling):
            return self.random.choice(self._meddlings(fight, sheets))
        if fight["round"] > 12:
            return "end", {"reason": "Night falls."}
        if waiting["for"] == "action" and self.chance(0.6 if fight["turn"] == "enemies" else 0.03):
            return "advance", {}
        moves = [move for move in fight["moves"] if not move["refused"]]
        move = self.random.choices(moves, [3 if move["action"] in ("attack", "rejoin") else 1 for move in moves])[0]
        return move["action"], self._filled_in(move, fight)

    def _filled_in(self, move, fight):
        body = dict(move["body"])
        if "targets" in move:
            body["target"] = self.random.choice(move["targets"])
        if move.get("may_lure") and self.chance(0.4):
            body["lure"] = True
        if move.get("may_hide") and self.chance(0.5):
            body["then"] = "hide"
        if move["action"] == "improvise":
            has = next(one["endurance"] for one in fight["combatants"] if one["id"] == move["who"])
            body |= {"text": "Topples a shelf.", "cost": min(self.random.randint(0, 3), has)}
            body |= {"test": self.random.randint(5, 15)} if self.chance(0.6) else {}
        return body

    def _meddlings(self, fight, sheets):
        choice, between = self.random.choice, self.random.randint
        one = choice([one for one in fight["combatants"] if one["side"] == "party" and one["status"] != "dead"])
        enemy = choice([one for one in fight["combatants"] if one["side"] == "enemies" and one["status"] != "fled"])
        ruling = choice(
            (
                {"set": {"life": choice((0, between(1, one["max_life"])))}},
                {"set": {"endurance": between(0, one["max_endurance"]), "unarmed": self.chance(0.5)}},
                {"set": self.gear()},
                {"infection_hours": between(1, 48)},
                {"fate": "dead"},
            )
        )
        on_enemy = [
            {"set": {"life": choice((0, between(1, enemy["max_life"])))}},
            {"set": {"distance": between(0, 2), "crippled": self.chance(0.5), "agile": self.chance(0.5)}},
            {"set": self.gear()},
            *(({"stun": True}, {"drive_off": True}) if enemy["status"] == "able" else ()),
        ]
        found = [
            ("ruling", {"character": one["id"], "reason": "The roof gives way.", **ruling}),
            ("enemy_ruling", {"enemy": enemy["id"], "reason": "The shelf falls.", **choice(on_enemy)}),
            ("give_orders", {"character": one["id"], "reaction": choice(ORDERS)}),
            ("place", {"place": self.place(), "reason": "A door is broken open."}),
            ("reinforce", {"enemies": [self.group()], "reason": "More come round the corner."}),
        ]
        if free := _free(sheets):
            found.append(("reinforce", {"party": [choice(free)["id"]], "reason": "Help arrives."}))
        return found

    def between_fights(self, sheets):
        """A legal command for a campaign with no open fight."""
        found = [("rest", {"night": True}), ("rest", {"hours": self.random.randint(1, 3)})]
        if able := [sheet for sheet in _free(sheets) if sheet["status"] == "able"]:
            one = self.random.choice(able)
            effort = {"character": one["id"], "cost": min(3, one["endurance"]), "reason": "Barricades the stairs."}
            found.append(("effort", effort) if effort["cost"] else found[0])
            usable = (name for name, count in one["items"].items() if count and name not in ("smoke", "adrenaline"))
            found += [("use_item", {"character": one["id"], "item": name}) for name in sorted(usable)]
        return self.random.choice(found)

    def play_fight(self, game):
        """Plays the game's latest fight to its end."""
        while (fight := game.shown())["status"] == "open":
            name, args = self.command(fight, game.sheets())
            game.give(name, **args)

    def campaign(self, *, fights=3, characters=6, settings=None, game_class=Game, **campaign):
        """A `Game` in which that many fights have been played out, with its library edited before each."""
        game = game_class("d20", seed=self.seed, settings={**self.settings(), **(settings or {})}, **campaign)
        for number in range(fights):
            for name, args in self.library():
                game.give(name, **args)
            for _ in range(0 if number else characters):
                game.give("add_character", **self.sheet())
            while (set_up := self.set_up(game.sheets())) is None:
                game.give("add_character", **self.sheet())
            game.give("start_fight", **set_up)
            self.play_fight(game)
            name, args = self.between_fights(game.sheets())
            game.give(name, **args)
        return game
