"""Seeded campaigns in which everything happens: fights side by side, rewinds, secrets, deadlines and disputes."""

import io
import random
from contextlib import suppress

from tests.support.d20_player import D20Player
from tests.support.game import Game
from tests.support.horde_player import HordePlayer
from tests.support.relay import beacon_signature, check_our_beacon
from tests.support.signing import PlayerKey
from tests.support.witness import Witness
from tracker.audit import audit
from tracker.fairness import beacon
from tracker.keys import check_ed25519
from tracker.rules.refusal import Refusal

PLAYERS = {"horde": HordePlayer, "d20": D20Player}
MODES = ("sealed", "table", "cut", "beacon")


def audited(file, *receipts, **options):
    return audit(
        io.BytesIO(file), receipts, **{"check_signature": check_ed25519, "check_beacon": check_our_beacon, **options}
    )


def bring_dice(game, number=None, by="m2", cut="5a" * 16):
    """Gives a fight the cut or the beacon's round that it waits for."""
    fight = game.fight(number)
    if fight.pause.source == "cut":
        return game.give("cut", by=by, fight=fight.number, cut=cut)
    game.now = max(game.now, beacon.round_time(fight.pause.round))
    return game.give(
        "beacon",
        by="beacon",
        fight=fight.number,
        round=fight.pause.round,
        signature=beacon_signature(fight.pause.round),
    )


class Story:
    """Tries random commands on `game`, and keeps those that the rules allow. m2 plays c1 and c2; m3 plays c3."""

    def __init__(self, rules, mode, seed, game_class=Game):
        signed, mode = mode == "signed", "sealed" if mode == "signed" else mode
        self.random, self.player = random.Random(seed), PLAYERS[rules](seed)
        settings = {**self.player.settings(), "wait_seconds": 600}
        if mode != "table" and seed % 2 == 0:
            settings |= {"secret_bites": True, "bite_die": 2}
        self.game = game = game_class(rules, seed=seed, dice=mode, settings=settings, beacon_check=check_our_beacon)
        self.sizes = {}
        for name, args in self._library():
            game.give(name, **args)
        for _ in range(5):
            game.give("add_character", **self.player.sheet())
        game.give("add_member", name="Paula", characters=["c1", "c2"])
        game.give("add_member", name="Quentin", characters=["c3"])
        self.witnesses = [Witness(game, name) for name in ("Wanda", "Wim") if mode == "witnessed"]
        if signed:
            self._change_key("m2")
            self._change_key("m3")

    def _change_key(self, member, *, remove=False):
        game = self.game
        old, new = game.state.members[member].key, PlayerKey(game.signer.campaign, member, str(game.state.size))
        game.give("change_key", by=member, member=member, **({"replaces": old} if remove else new.enrolment(old)))
        game.keys = {one: key for one, key in game.keys.items() if one != member} | ({} if remove else {member: new})

    def play(self, commands):
        for _ in range(commands):
            self.step()
        return self.game

    def step(self):
        game, chance = self.game, self.random.random()
        game.now += self.random.randint(1, 90)
        if self.witnesses and self.random.random() < 0.2:
            self.random.choice(self.witnesses).answer()
        size, fights = game.state.size, list(game.state.fights)
        with suppress(Refusal):
            if chance < 0.05 and game.keys:
                self._change_key(
                    member := self.random.choice(("m2", "m3")), remove=member == "m3" and "m3" in game.keys
                )
            elif chance < 0.15:
                self._interlude()
            elif chance < 0.2 and self.sizes:
                number = self.random.choice(list(self.sizes)[-2:])
                game.give("rewind", fight=number, to=self.random.choice(self.sizes[number][-6:]), reason="A slip.")
            elif not fights or (chance < 0.25 and len(fights) < 2):
                set_up = self.player.set_up(game.sheets())
                game.give("start_fight", **set_up) if set_up else game.give("add_character", **self.player.sheet())
            else:
                self._move(game.fight(self.random.choice(fights)))
        if game.state.size > size and (number := game.records[-1].fight):
            self.sizes.setdefault(number, []).append(game.state.size)

    def _move(self, fight):
        game, chance = self.game, self.random.random()
        if chance < 0.02 or fight.length > 150:
            game.give("end", fight=fight.number, reason="Night falls.")
        elif fight.panel and chance < 0.03:
            game.give("drop_witness", fight=fight.number, member=self.witnesses[1].member, reason="Asleep.")
        elif fight.pause and fight.panel:
            for witness in self.random.sample(self.witnesses, self.random.choice((1, 2, 2))):
                witness.answer()
        elif fight.pause and fight.pause.source != "faces":
            bring_dice(game, fight.number, self.random.choice(("m2", "m3")), self.random.randbytes(16).hex())
        elif chance < 0.05:
            game.give("deadline", fight=fight.number, seconds=self.random.choice((0, 60)))
        elif chance < 0.15 and fight.due:
            game.now = max(game.now, fight.due)
            game.give("timeout", by="timeout", fight=fight.number)
        else:
            name, args = self.player.command(game.shown(fight.number), game.sheets())
            who, delegate = args.get("who"), None
            if who in game.state.characters and game.book.commands[name].giver == "actor":
                delegate = game.state.characters[who].delegate or {"c1": "m2", "c2": "m2", "c3": "m3"}.get(who)
            in_fight = {} if "character" in args else {"fight": fight.number}
            game.give(name, by=self.random.choice(("m1", delegate or "m1")), **in_fight, **args)

    def _interlude(self):
        game, choice, between = self.game, self.random.choice, self.random.randint
        who, why = choice(list(game.state.characters)), "The story needs it."
        verdict = {"log": "proved", "rules": "proved", "dice": "proved", "history": "unproved", "through": 1}
        name, args = choice(
            (
                ("roll", {"dice": "2d6+1", "reason": "Searching", "by": "m2"}),
                ("advance_clock", {"hours": between(1, 30)}),
                ("rest", {}),
                ("secret_ruling", {"character": who, "infection_hours": between(1, 40), "reason": why}),
                ("secret_ruling", {"character": who, "cure": True, "reason": why}),
                ("reveal", {"character": who}),
                ("ruling", {"character": who, "cure": True, "name": "Kim", "reason": why}),
                ("ruling", {"character": who, "infection_hours": between(1, 40), "reason": why}),
                ("ruling", {"character": who, "fate": choice(("dead", "retired", "alive", "alive")), "reason": why}),
                ("delegate", {"character": "c1", "to": choice(("m3", None)), "by": "m2"}),
                ("configure", {"name": f"Day {between(1, 99)}", "settings": {"infection_base_hours": between(1, 9)}}),
                ("reissue_token", {"member": "m3"}),
                ("restore_access", {"member": "m1", "reason": "Lost it.", "by": "host"}),
                ("open_dispute", {"fight": 1, "text": "Unfair!", "verdict": verdict, "by": "m3"}),
                ("discuss_dispute", {"dispute": 1, "text": "It was the dice."}),
                ("decide_dispute", {"dispute": 1, "text": "It stands.", "upheld": False}),
                *self._rarities(who),
            )
        )
        game.give(name, **args)

    def _rarities(self, who):
        yield "import_characters", {"characters": [self.player.sheet()]}
        if (rui := f"m{4 + len(self.witnesses)}") in self.game.state.members:
            yield "revoke_token", {"member": rui}
        else:
            yield "add_member", {"name": "Rui", "role": "moderator"}
        yield "change_member", {"member": "m3", "role": self.random.choice(("player", "moderator"))}
        if self.game.state.rules == "horde":
            yield "repair", {"character": who}
        else:
            yield self.random.choice(self._library())
            yield self.player.between_fights(self.game.sheets())

    def _library(self):
        return self.player.library() if self.game.state.rules == "d20" else []
