"""Making a campaign's indexes again from its events: which belong to each fight, and the tree's nodes."""

import re
from collections.abc import Sequence

from tracker.fairness.merkle import Frontier, Node, leaf_hash
from tracker.store.database import Transaction
from tracker.store.records import Row
from tracker.store.tree import NODE_HEIGHT

# Keys are sorted, so an event's own `fight` is at the very end, after anything that its data may hold.
_FIGHT = re.compile(rb',"fight":(\d+),"kind":"[^"]*","n":\d+\}\Z')
_TAIL = 160


class Indexes:
    """Takes a campaign's events from the first on, and then replaces what was stored about them."""

    def __init__(self, campaign: str) -> None:
        self._campaign = campaign
        self._nodes: list[Node] = []
        self._spans: list[tuple[int, int, int]] = []
        self.tree = Frontier(0, [])

    def add(self, page: Sequence[Row]) -> None:
        self._nodes += self.tree.extend([leaf_hash(line) for _, _, line in page], NODE_HEIGHT)
        spans = self._spans
        for n, _, line in page:
            if found := _FIGHT.search(line, len(line) - _TAIL):
                fight = int(found[1])
                if spans and spans[-1][0] == fight and spans[-1][2] == n - 1:
                    spans[-1] = (fight, spans[-1][1], n)
                else:
                    spans.append((fight, n, n))

    def write(self, transaction: Transaction) -> None:
        """What commands have added since the events were read stays as it is."""
        campaign, size = self._campaign, self.tree.size
        transaction.execute("DELETE FROM reckon_spans WHERE campaign = ? AND first <= ?", (campaign, size))
        transaction.execute(
            "DELETE FROM reckon_nodes WHERE campaign = ? AND (position + 1) << height <= ?", (campaign, size)
        )
        transaction.insert("reckon_spans", ((campaign, *span) for span in self._spans))
        transaction.insert("reckon_nodes", ((campaign, node.height, node.index, node.hash) for node in self._nodes))
