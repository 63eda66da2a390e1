import pytest

from tests.store.scribe import Scribe
from tracker.fairness.merkle import Frontier, leaf_hash
from tracker.store import Damaged


def tree_of(rows):
    tree = Frontier()
    for _, _, line in rows:
        tree.append(leaf_hash(line))
    return tree


@pytest.fixture
def scribe(store):
    return Scribe(store).write(31).write(1).write(70).write(500).write(9)


def test_the_frontier_is_known_at_every_size(store, scribe):
    for size in [*range(70), 127, 128, 129, 512, 610, 611]:
        assert store.frontier(scribe.id, size) == tree_of(scribe.rows[:size])


def test_any_range_has_its_hash(store, scribe):
    for lo, hi in [(0, 1), (0, 32), (0, 33), (32, 64), (64, 128), (32, 96), (5, 300), (512, 611), (0, 611)]:
        assert store.subtree(scribe.id, lo, hi) == tree_of(scribe.rows[lo:hi]).root()


def test_an_old_campaigns_frontier_needs_only_its_last_few_events(store, scribe):
    store.database.execute("DELETE FROM reckon_events WHERE originator_version <= 576")
    assert store.frontier(scribe.id, 611) == scribe.tree


def test_there_is_no_tree_beyond_the_last_event(store, scribe):
    with pytest.raises(Damaged):
        store.frontier(scribe.id, 612)


def test_reindexing_mends_spoilt_nodes(store, scribe):
    nodes = "SELECT * FROM reckon_nodes WHERE height > 0 ORDER BY height, position"
    sound = store.database.query(nodes)
    store.database.execute("UPDATE reckon_nodes SET hash = ? WHERE height = 9", (bytes(32),))
    store.database.execute("DELETE FROM reckon_nodes WHERE height = 6")
    store.reindex(scribe.id)
    assert store.database.query(nodes) == sound
