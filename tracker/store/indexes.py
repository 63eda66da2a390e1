"""Rebuilds a campaign's indexes from its events: the index of fights, the digests and the tree's nodes."""

from collections.abc import Sequence

from tracker.fairness.merkle import Frontier, Node, leaf_hash
from tracker.store import digests, log, nodes
from tracker.store.database import Reader, Transaction
from tracker.store.digests import BLOCK, NODE_HEIGHT
from tracker.store.errors import Altered
from tracker.store.records import Row
from tracker.store.stand_ins import KIND, leaf_of


class Indexes:
    """Takes a campaign's events from the first on, and then replaces what was stored about them."""

    def __init__(self, campaign: str) -> None:
        self.campaign = campaign
        self.nodes: list[Node] = []
        self.spans: list[tuple[int, int, int]] = []
        self.digests = bytearray()
        self.tree = Frontier(0, [])

    def add(self, page: Sequence[Row]) -> None:
        hashes = [leaf_hash(line) for _, _, line in page]
        leaves = [leaf_of(row) if row[1] == KIND else own for row, own in zip(page, hashes, strict=True)]
        self.nodes += self.tree.extend(leaves, NODE_HEIGHT)
        self.digests += digests.of_leaves(hashes)
        spans = self.spans
        for n, _, line in page:
            if fight := log.fight_in(line):
                if spans and spans[-1][0] == fight and spans[-1][2] == n - 1:
                    spans[-1] = (fight, spans[-1][1], n)
                else:
                    spans.append((fight, n, n))

    def catch_up(self, reader: Reader) -> None:
        """Takes the stored events that it has not seen yet. They are checked against the hashes that it replaces."""
        for page in log.pages(reader, self.campaign, self.tree.size):
            self.add(page)

    @classmethod
    def of(cls, reader: Reader, campaign: str) -> "Indexes":
        """Raises `Altered` if the stored tree is whole and disagrees with the events, since that tree was signed."""
        made = cls(campaign)
        made.catch_up(reader)
        blocks = [node for node in made.nodes if node.height == NODE_HEIGHT]
        for block, old in zip(blocks, nodes.stored(reader, campaign, NODE_HEIGHT, 0, len(blocks)), strict=True):
            if old != block.hash and nodes.confirmed(reader, campaign, NODE_HEIGHT + 1, block.index >> 1):
                raise Altered(campaign, block.index * BLOCK + 1, (block.index + 1) * BLOCK)
        return made

    def write(self, transaction: Transaction) -> None:
        campaign, rows = self.campaign, [*self.nodes, *digests.as_nodes(0, bytes(self.digests))]
        transaction.execute("DELETE FROM reckon_spans WHERE campaign = ?", (campaign,))
        transaction.execute("DELETE FROM reckon_nodes WHERE campaign = ?", (campaign,))
        spans = ((campaign, key, first, last) for fight, first, last in self.spans for key in log.span_keys(fight))
        transaction.insert("reckon_spans", spans)
        transaction.insert("reckon_nodes", ((campaign, node.height, node.index, node.hash) for node in rows))
