import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.store.scribe import Scribe
from tracker.application.persistence import CampaignApplication
from tracker.store import Conflict, Damaged, Entry, Head, Key, Remembered, log


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(log, "PAGE", 7)


def test_events_come_back_byte_for_byte(store):
    scribe = Scribe(store).write(3).write(200, fight=1)
    assert list(store.rows(scribe.id)) == scribe.rows
    assert store.head(scribe.id) == Head(203, False)


def test_eventsourcing_reads_the_same_events(store):
    scribe, events = Scribe(store).write(30), CampaignApplication(store, 1, 1).events
    entries = [Entry(scribe.id, *row) for row in scribe.rows]
    assert list(events.get(scribe.id, gt=1)) == entries[1:]
    assert list(events.get(scribe.id, lte=20, desc=True, limit=2)) == [entries[19], entries[18]]


def test_eventsourcing_is_given_only_snapshots_of_its_format(store):
    for n, written in [(10, 1), (20, 1), (30, 12)]:
        store.put_snapshot("a", n, b'{"format":%d,"state":{}}' % written)
    snapshots = CampaignApplication(store, 1, 1).snapshots
    assert [one.originator_version for one in snapshots.get("a")] == [10, 20]
    assert [one.originator_version for one in snapshots.get("a", desc=True, limit=1)] == [20]


@pytest.mark.parametrize(
    ("after", "through"), [(0, 7), (7, 14), (3, 4), (5, 5), (19, None), (20, 10**30), (10**30, None)]
)
def test_any_stretch_can_be_read(store, after, through):
    scribe = Scribe(store).write(21)
    assert list(store.rows(scribe.id, after, through)) == scribe.rows[after:through]


def test_an_unknown_campaign_has_nothing(store):
    assert [store.head(id) for id in ("b" * 32, "", "a\0b", "\ud800")] == [None] * 4
    assert list(store.rows("b" * 32)) == []


def test_a_fights_events_are_found_among_others(store):
    scribe = Scribe(store).write(2)
    for turn in range(20):
        scribe.write(2, fight=1).write(1, fight=1).write(3, fight=2 if turn % 2 else None)
    for _ in range(2):
        for after, through in [(0, None), (3, 4), (4, 51), (6, 8), (60, 10**30), (200, None)]:
            wanted = [row for row in scribe.rows[after:through] if b'"fight":1' in row[2]]
            assert list(store.fight_rows(scribe.id, 1, after, through)) == wanted
        store.reindex(scribe.id)
    assert list(store.fight_rows(scribe.id, 3)) == list(store.fight_rows(scribe.id, 10**30)) == []


def test_a_fight_named_inside_an_events_data_is_not_its_fight(store):
    scribe = Scribe(store).write(1, data={"a": 0, "fight": 1, "kind": "x", "n": 1})
    store.reindex(scribe.id)
    assert list(store.fight_rows(scribe.id, 1)) == []


def test_a_missing_event_is_noticed(store):
    scribe = Scribe(store).write(10, fight=1)
    store.database.execute("DELETE FROM reckon_events WHERE originator_version = 10")
    with pytest.raises(Damaged, match="Event 10 "):
        list(store.fight_rows(scribe.id, 1))
    store.database.execute("DELETE FROM reckon_events WHERE originator_version = 4")
    with pytest.raises(Damaged, match="Event 4 "):
        list(store.rows(scribe.id))


@pytest.mark.parametrize(("first", "last"), [(7, 7), (8, 8), (6, 9), (8, 16)])
def test_a_gap_is_named_wherever_a_page_ends(store, first, last):
    scribe = Scribe(store).write(21)
    store.database.execute("DELETE FROM reckon_events WHERE originator_version BETWEEN ? AND ?", (first, last))
    with pytest.raises(Damaged) as found:
        list(store.rows(scribe.id))
    assert found.value.first == first


def test_no_query_asks_for_more_events_than_a_page(store, monkeypatch):
    scribe, asked, unchecked = Scribe(store).write(21), [], log.unchecked
    monkeypatch.setattr(log, "unchecked", lambda *given: asked.append(given[3] - given[2]) or unchecked(*given))
    assert list(store.rows(scribe.id)) == scribe.rows
    assert max(asked) == log.PAGE


def test_a_writer_who_is_behind_or_ahead_is_refused(store):
    scribe = Scribe(store).write(3)
    for size in (0, 2, 4):
        other = Scribe(store)
        other.rows = [None] * size
        with pytest.raises(Conflict):
            other.write(2)
    assert list(store.rows(scribe.id)) == scribe.rows


@pytest.mark.parametrize("events", [40, 400], ids=["one statement", "several"])
def test_a_taken_key_undoes_the_whole_batch(store, events):
    scribe = Scribe(store).write(2).write(3, key=Key("scope", "m1", "k", "digest"))
    with pytest.raises(Conflict):
        scribe.write(events, fight=1, due=5, key=Key("scope", "m1", "k", "other"))
    assert store.recall("scope", "m1", "k") == Remembered("digest", scribe.id, 3, 5)
    assert store.recall("scope", "m2", "k") is None
    assert (store.head(scribe.id).size, store.due(9), list(store.fight_rows(scribe.id, 1))) == (5, [], [])
    scribe.write(events, key=Key("scope", "m2", "k", "other"))
    assert list(store.rows(scribe.id)) == scribe.rows


def test_the_head_says_whether_a_callers_key_is_free_in_that_campaign(store):
    scribe, other = Scribe(store), Scribe(store, "b" * 32).write(1)
    scribe.write(3, key=Key(scribe.id, "m1", "k", "digest"))
    asked = [(scribe.id, "m1", "k"), (scribe.id, "m2", "k"), (scribe.id, "m1", "l"), (other.id, "m1", "k")]
    assert [store.head(id, (caller, key)).key_is_free for id, caller, key in asked] == [False, True, True, True]
    assert store.head("c" * 32, ("m1", "k")) is None


def test_of_eight_racing_writers_one_wins(store):
    first = Scribe(store).write(1)
    start = threading.Barrier(8)

    def race(count):
        rival = Scribe(store)
        rival.rows, rival.tree = list(first.rows), first.tree
        start.wait()
        try:
            return rival.write(count).rows
        except Conflict:
            return None

    with ThreadPoolExecutor(8) as pool:
        assert [rows for rows in pool.map(race, range(1, 9)) if rows] == [list(store.rows(first.id))]


def test_a_read_does_not_wait_for_a_writer(store):
    scribe = Scribe(store).write(3)
    with store.database.transaction() as transaction:
        transaction.execute("UPDATE reckon_campaigns SET size = 99")
        assert store.head(scribe.id).size == 3
