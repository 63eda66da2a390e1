"""Writes logs with no rules behind them."""

import json

from tracker.fairness.merkle import Frontier, leaf_hash
from tracker.store import NODE_HEIGHT, Batch


class Scribe:
    def __init__(self, store, id="a" * 32, name="Ödland"):
        self.store, self.id, self.name = store, id, name
        self.rows = []
        self.tree = Frontier()

    @property
    def version(self):
        return len(self.rows)

    def write(self, count, fight=None, due=None, key=None, data=None):
        rows = []
        for n in range(self.version + 1, self.version + count + 1):
            event = {"data": data or {"text": "Zoë\u2028"}, "kind": "noted", "n": n}
            if fight:
                event["fight"] = fight
            line = json.dumps(event, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()
            rows.append((n, "noted", line))
        tree = self.tree.copy()
        nodes = tree.extend([leaf_hash(line) for _, _, line in rows], NODE_HEIGHT)
        self.store.append(self.id, rows, Batch(fight, nodes, due, self.name, key))
        self.rows += rows
        self.tree = tree
        return self
