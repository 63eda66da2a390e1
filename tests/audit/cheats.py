"""Servers that cheat once, then play on by the rules, so that every later event agrees with the lie."""

from contextlib import nullcontext, suppress
from unittest.mock import patch

from tests.support.game import Game
from tests.support.relay import beacon_signature
from tracker.fairness import dice
from tracker.rules.campaign import fights
from tracker.rules.campaign.inputs import Pepper
from tracker.rules.shapes import changed


class Cheat(Game):
    """From event `AFTER` on, tries `cheat` on each command until it has changed what one of them records."""

    AFTER = 80
    caught_by = ("dice",)
    at = None
    """The first event that differs from what an honest server would have recorded."""

    def give(self, command, /, **args):
        if self.at or self.state.size < self.AFTER:
            return super().give(command, **args)
        before, fresh = (self.state, list(self.records), dict(self._fights)), self.inputs.fresh
        nonce = fresh()
        self.inputs.fresh = lambda: nonce if command != "roll" else fresh()
        try:
            super().give(command, **args)
            honest = self.records[len(before[1]) :]
            after = self.state, self.records, self._fights
            self.state, self.records, self._fights = before[0].copy(self.book.codec.clone), *before[1:]
            with suppress(Exception), self.cheat():
                super().give(command, **args)
                lied = self.records[-(self.state.size - before[0].size) :]
                self.at = next((one.n for one, other in zip(lied, honest, strict=False) if one != other), None)
            if not self.at:
                self.state, self.records, self._fights = after
        finally:
            self.inputs.fresh = fresh
        return []

    def cheat(self):
        """A context in which the next command is carried out."""
        raise NotImplementedError


class LoadsADie(Cheat):
    def cheat(self):
        fair = dice.face
        return patch.object(dice, "face", lambda key, label, sides: fair(key, label, sides) % sides + 1)


class SkipsALink(Cheat):
    def cheat(self):
        fair = self.inputs.link
        return patch.object(self.inputs, "link", lambda n, chain: fair(n, changed(chain, throws=chain.throws + 1)))


class SwapsThePepper(Cheat):
    def cheat(self):
        return patch.object(self.inputs, "pepper", lambda *_: Pepper(bytes(32), "salt"))


class SwapsTheCutOrRound(Cheat):
    """Logs what it was sent, and throws with something else: another round's real signature."""

    def cheat(self):
        fair, other = fights.open_throw, bytes.fromhex(beacon_signature(1))
        return patch.object(fights, "open_throw", lambda table, chain, _: fair(table, chain, other))


class RollsAgainAfterARewind(Cheat):
    caught_by = ("rules", "dice")  # A throw that nothing called for, or another face from one that was open anyway.

    def cheat(self):
        for fight in self.state.fights.values():
            fight.known.clear()
        return nullcontext()


class EditsASheetBetweenFights(Cheat):
    caught_by = ("rules",)

    def cheat(self):
        for who, character in self.state.characters.items():
            if character.fight is None and character.sheet.pool.value > 1:
                pool = character.sheet.pool
                self.state.update(who, sheet=changed(character.sheet, **{pool.name: pool.value - 1}))
        return nullcontext()


CHEATS = (LoadsADie, SkipsALink, SwapsThePepper, SwapsTheCutOrRound, RollsAgainAfterARewind, EditsASheetBetweenFights)
