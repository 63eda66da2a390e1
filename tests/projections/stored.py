"""Seeded play, copied into a real store, and everything that can be read of it."""

from projections.models.views import show_fight
from tests.support.http import Caller
from tests.support.years import Years
from tracker.application.campaign import Campaign
from tracker.fairness.merkle import Frontier
from tracker.rules.rulebook import Result
from tracker.store import Batch

READERS = ("m1", "m2", None)


class Stored:
    """`game` never touches a projection, so it says what every read should give."""

    def __init__(self, site, rules="horde", dice="sealed", seed=1, version=None):
        self.site, self.years = site, Years(rules, dice, seed, version)
        self.game, self.id = self.years.game, self.years.game.signer.campaign
        self._saved = Campaign(self.game.signer, self.game.book, self.game.book.blank(), Frontier())
        self.save()

    def play(self, commands):
        for _ in self.years.play(commands):
            pass
        self.save()
        return self

    def give(self, command, **args):
        self.game.give(command, **args)
        self.save()

    def save(self):
        batches = []
        for record in self.game.records[self._saved.size :]:
            if record.event.kind == "command_given":
                batches.append([])
            batches[-1].append(record)
        for records in batches:
            saved = self._saved = self._saved.after(Result(self.game.state, records, None))
            batch = Batch(records[0].fight, saved.nodes, None, "Test", None)
            self.site.service.store.append(self.id, [entry[1:] for entry in saved.entries], batch)

    @property
    def campaign(self):
        return self.site.service.campaigns.get(self.id)

    def caller(self, member="m1"):
        issued = [one.event for one in self.game.records if one.event.kind == "token_issued"]
        nonces = {one.member: one.nonce for one in issued}
        token = self.site.service.keyring.token(self.id, nonces[member]) if member else None
        return Caller(self.site, f"/api/v1/campaigns/{self.id}", token)

    def insist_on_right_reads(self, site=None):
        game = self.game
        for member in READERS:
            reader = self.caller(member).through(site or self.site)
            assert reader.items("characters") == as_json(game.sheets(member))
            assert reader.items("infections") == game.infections(member)
        fights = [show_fight(game.book, game.fight(number + 1)) for number in range(game.state.fights_started)]
        # The route adds `public_checks` from the aggregate.
        read = [
            {name: one for name, one in fight.items() if name != "public_checks"} for fight in reader.items("fights")
        ]
        assert read == [{**fight, "receipt": self._saved.receipt} for fight in as_json(fights)]

    def histories(self, member="m1", site=None):
        reader = self.caller(member).through(site or self.site)
        return {who: reader.items(f"characters/{who}/history") for who in self.game.state.characters}


def as_json(value):
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    return [as_json(item) for item in value] if isinstance(value, list | tuple) else value
