"""A forger who owns the server: whatever they change, they hash and sign again with the campaign's own key."""

import json

from tracker.fairness.canonical import canonical
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.logfile import checkpoint_line
from tracker.fairness.merkle import Frontier, leaf_hash


class Forger:
    """Works on one honest file. `events` are its parsed lines, and are never changed in place."""

    def __init__(self, game, fight=None, **options):
        self.signer, self.honest = game.signer, game.file(fight, **options)
        self.header, *lines, _ = self.honest.splitlines()
        self.first = json.loads(self.header)["first"]
        self.events = [json.loads(line) for line in lines]
        self._written = {id(event): line for event, line in zip(self.events, lines, strict=True)}

    def find(self, kind, **data):
        """The index of the first such event."""
        return next(
            index
            for index, event in enumerate(self.events)
            if event.get("kind") == kind and data.items() <= event["data"].items()
        )

    def changed(self, index, **data):
        event = self.events[index]
        return self.replaced(index, {**event, "data": {**event["data"], **data}})

    def replaced(self, index, event):
        return self.signed([*self.events[:index], event, *self.events[index + 1 :]])

    def withheld(self, index):
        event = self.events[index]
        return self.replaced(index, {"n": event["n"], "withheld": leaf_hash(canonical(event)).hex()})

    def dropped(self, start, stop=None):
        return self.renumbered(self.events[:start] + self.events[stop or start + 1 :])

    def repeated(self, start, stop=None):
        stop = stop or start + 1
        return self.renumbered(self.events[:stop] + self.events[start:])

    def moved(self, index):
        """After the event that follows it."""
        events = self.events
        return self.renumbered([*events[:index], *events[index + 1 : index + 2], events[index], *events[index + 2 :]])

    def renumbered(self, events):
        """Also mends each command's citation of the one before, and each rewind's target, as a careful forger would."""
        mended, latest, became = [], {}, {}
        for n, event in enumerate(events, self.first):
            became[event["n"]], data = n, event.get("data", {})
            if event.get("kind") == "command_given" and "fight" in event:
                if "previous" in data:
                    data = {**data, "previous": latest.get(event["fight"], data["previous"])}
                if data["command"] == "rewind":
                    data = {**data, "args": {**data["args"], "to": became.get(data["args"]["to"], 1)}}
                latest[event["fight"]] = n
            is_same = n == event["n"] and data == event.get("data", {})
            mended.append(event if is_same else {**event, "n": n, **({"data": data} if "data" in event else {})})
        return self.signed(mended)

    def signed(self, events):
        lines = [self._written.get(id(event)) or canonical(event) for event in events]
        tree = Frontier(self.first - 1, map(bytes.fromhex, json.loads(self.header)["frontier"]))
        tree.extend(
            bytes.fromhex(event["withheld"]) if "withheld" in event else leaf_hash(line)
            for event, line in zip(events, lines, strict=True)
        )
        note = Checkpoint.signed(self.signer.campaign, tree.size, tree.root(), self.signer.sign)
        return b"\n".join([self.header, *lines, checkpoint_line(note.note(self.signer.public_key)), b""])
