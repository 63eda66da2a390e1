"""The product's own witness, with its storage in a dict. It follows a `Game`, or a campaign through HTTP."""

import json
from hashlib import sha256

from tracker.audit.witness import Identity, look, seen
from tracker.fairness.canonical import canonical
from tracker.keys import Signer, check_ed25519


def finished(coroutine):
    """Nothing here ever waits, so no event loop is needed."""
    try:
        coroutine.send(None)
    except StopIteration as stop:
        return stop.value
    raise AssertionError("it waited")


class _Witness:
    def __init__(self, campaign, campaign_key, member, name):
        self.signer = Signer(sha256(name.encode()).digest())
        self.member, self.key, self.pages = member, self.signer.public_key.hex(), {}
        self.me = Identity(campaign, campaign_key, member, self.signer.public_key, sha256(self.key.encode()).digest())

    async def recall(self, name):
        return self.pages.get(name)

    async def sign(self, message):
        return self.signer.sign(message)

    async def check(self, key, signature, message):
        return check_ed25519(key, signature, message)

    def look(self, lines=None):
        """Stores, and sends nothing."""
        size, after = self.size(), finished(seen(self))
        lines = self.lines(after, size) if lines is None else lines
        turn = finished(look(self.me, self, lines, finished(self.checkpoint(size)), 1_800_000_000))
        self.pages |= turn.store
        return turn

    def answer(self):
        """Whether it had anything to send."""
        turn = self.look()
        assert turn.alarm is None, turn.alarm.message
        for request in turn.send:
            self.send(*request)
        return bool(turn.send)


class Witness(_Witness):
    """Invited and enrolled."""

    def __init__(self, game, name="Wanda"):
        self.game, self.fetched = game, 0
        member = game.give("add_member", name=name, role="witness")[0].member
        super().__init__(game.signer.campaign, game.signer.public_key, member, name)
        self.answer()

    def size(self):
        return self.game.state.size

    def lines(self, after, through):
        return self._shown(self.game.records[after:through])

    def _shown(self, records):
        viewer = self.game.viewer(self.member)
        self.fetched += len(records)
        return [viewer.line((one.n, one.event.kind, self.game.book.line(one))) for one in records]

    async def checkpoint(self, size):
        return self.game.checkpoint(size).note(self.game.signer.public_key)

    async def line(self, n):
        return self.lines(n - 1, n)[0]

    async def fight_lines(self, number):
        return self._shown(self.game.events_of(number))

    def send(self, path, body):
        if path == "witnesses":
            return self.game.give("enrol", by=self.member, **body)
        _, number, command = path.split("/")
        return self.game.give(command, by=self.member, fight=int(number), **json.loads(json.dumps(body)))


class RemoteWitness(_Witness):
    def __init__(self, moderator, name="Wanda"):
        self.caller = moderator.invite(name, role="witness")
        key = bytes.fromhex(self.caller.get("checkpoint")["key"])
        super().__init__(moderator.id, key, self.caller.get()["you"]["id"], name)
        self.answer()

    def size(self):
        return self.caller.get()["size"]

    def lines(self, after, through):
        return [canonical(event) for event in self.caller.items("events", after=after) if event["n"] <= through]

    async def checkpoint(self, size):
        return self.caller.get("checkpoint", size=size)["checkpoint"]

    async def line(self, n):
        return canonical(self.caller.get("events", after=n - 1, limit=1)["items"][0])

    async def fight_lines(self, number):
        return list(map(canonical, self.caller.items(f"fights/{number}/events")))

    def send(self, path, body):
        return self.caller.post(path, body)


def settle(*witnesses):
    """Until nobody owes anything."""
    while sum(witness.answer() for witness in witnesses):
        pass
