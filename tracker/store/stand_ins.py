"""Rows that stand in for the secret events which a campaign's export withheld, once it is continued here.

Such a row has the form of an event, and its digest is of its own bytes. Only the tree takes the leaf that it names.
"""

import json
from collections.abc import Mapping

from tracker.fairness.canonical import event_line
from tracker.fairness.merkle import leaf_hash
from tracker.store.records import Row

KIND = "withheld"


def stand_in(n: int, fight: int | None, leaf: bytes, known: Mapping[str, object]) -> Row:
    return n, KIND, event_line(n, fight, KIND, {**known, "leaf": leaf.hex()})


def leaf_of(row: Row) -> bytes:
    _, kind, line = row
    return bytes.fromhex(json.loads(line)["data"]["leaf"]) if kind == KIND else leaf_hash(line)
