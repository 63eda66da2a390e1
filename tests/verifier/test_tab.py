"""A browser witness's turn, without the browser."""

import json

from api.verifier import tab
from tests.api.test_moving import continued
from tests.support.party import seated
from tests.support.skirmish import SeededSite
from tests.support.witness import RemoteWitness, finished, settle
from tracker.keys import Signer, check_ed25519


class Worker:
    def __init__(self, caller):
        self.caller, self.signer, self.pages = caller, Signer(bytes(32)), {}

    async def get(self, path):
        return self.caller.download(path).decode()

    async def recall(self, name):
        return self.pages.get(name)

    async def sign(self, message):
        return self.signer.sign(bytes.fromhex(message)).hex()

    async def check(self, *claim):
        return check_ed25519(*map(bytes.fromhex, claim))

    def turn(self):
        member, key = self.caller.get()["you"]["id"], self.signer.public_key.hex()
        turn = json.loads(finished(tab.turn(self, self.caller.id, member, key, "ab" * 32)))
        self.pages |= turn.get("store", {})
        return turn


def test_it_catches_up_with_a_moved_campaign_in_stretches_and_signs_only_at_the_end(tmp_path, monkeypatch):
    monkeypatch.setattr(tab, "EVENTS_AT_ONCE", 7)
    for name in "ab":
        (tmp_path / name).mkdir()
    with SeededSite(tmp_path / "a") as old, SeededSite(tmp_path / "b") as new:
        first = seated(old.campaign(dice="witnessed", version="latest"))
        witness = RemoteWitness(first)
        first.post("fights", {"party": ["c1", "c2"], "zombies": [{"count": 30}]})
        first.post("fights/1/advance")
        settle(witness)
        moderator = continued(new, first.download("export"))
        worker = Worker(moderator.invite("Walter", role="witness"))
        turns = [worker.turn()]
        while turns[-1]["more"]:
            turns.append(worker.turn())
        *stretches, last = turns
        assert len(stretches) > 2 and not any(one["send"] or one["alarm"] for one in stretches)
        assert last["size"] == moderator.get()["size"]
        assert [request["path"] for request in last["send"]] == ["witnesses"]
        assert last["ids"] == [first.id, moderator.id] and not any(one["ids"] for one in stretches)
