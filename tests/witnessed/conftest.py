import pytest

from tests.audit.stories import audited
from tests.support.party import SET_UP, party
from tests.support.witness import Witness, settle


class Table:
    """The manual's party with two witnesses. The reader trusts `honest`; `puppet` is the host's."""

    def __init__(self, **campaign):
        self.game = party(dice="witnessed", **campaign)
        self.honest, self.puppet = Witness(self.game), Witness(self.game, "Puppet")
        self.game.give("start_fight", **SET_UP)

    def settle(self):
        settle(self.honest, self.puppet)

    def ask(self):
        self.settle()
        self.game.give("advance")
        assert self.waiting["for"] == "witness"

    @property
    def waiting(self):
        return self.game.shown()["waiting"]

    def play_out(self):
        self.settle()
        while self.waiting:
            self.game.give("pass" if self.waiting["for"] == "rescue" else "advance")
            self.settle()

    def verdict(self, *trusted, fight=1):
        verdict = audited(self.game.file(fight, member=None), trust=[one.key for one in trusted])
        assert verdict.problems == []
        return verdict


@pytest.fixture
def table():
    return Table()
