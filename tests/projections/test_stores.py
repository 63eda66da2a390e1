from concurrent.futures import ThreadPoolExecutor

import pytest

from projections.engine.documents import NOTHING, Document, Found, Position, Selection
from projections.engine.positions import as_text, parse
from projections.engine.stores.sqlite import FILE
from tests.projections.documents import documents_of, reached
from tests.projections.stored import Stored
from tests.support.http import Site


def test_a_selection_keeps_to_its_shelf_its_keys_and_its_order(site):
    store = documents_of(site)
    documents = [Document(shelf, key, b"%d|}" % key) for shelf in ("history/c1", "history/c10") for key in (9, 10, 100)]
    assert store.read("one", Selection("history/c1")) == Found(None, [])
    assert store.advance("one", None, "here", documents)
    assert store.read("one", Selection("history/c1")) == Found("here", [b"9|}", b"10|}", b"100|}"])
    assert store.read("one", Selection("history/c1", 10, 100, 1)).bodies == [b"10|}"]
    assert store.read("one", Selection("history/c1", 9, 10, backwards=True)).bodies == [b"10|}", b"9|}"]
    assert store.read("one", NOTHING) == Found("here", [])
    assert store.read("another", Selection("history/c1")) == Found(None, [])


def test_a_write_from_an_old_position_changes_nothing(site):
    store = documents_of(site)
    assert store.advance("one", None, "first", [Document("sheets", 1, b"hale")])
    assert store.advance("one", "first", "second", [Document("sheets", 1, b"hurt")])
    for old in (None, "first"):
        assert not store.advance("one", old, "third", [Document("sheets", 1, b"dead"), Document("sheets", 2, b"new")])
    assert store.read("one", Selection("sheets")) == Found("second", [b"hurt"])
    store.forget("one")
    assert not store.advance("one", "second", "third", [])
    assert store.advance("one", None, "anew", [])
    assert store.read("one", Selection("sheets")) == Found("anew", [])


def test_of_racing_writers_exactly_one_moves_the_position(site):
    store, old = documents_of(site), None
    with ThreadPoolExecutor(6) as pool:
        for turn in range(10):
            names = [f"{turn}-{writer}" for writer in range(6)]
            tries = [pool.submit(store.advance, "one", old, name, [Document("s", 1, name.encode())]) for name in names]
            (old,) = [name for name, tried in zip(names, tries, strict=True) if tried.result()]
            assert store.read("one", Selection("s")) == Found(old, [old.encode()])


def test_a_drop_takes_the_named_projections_alone_and_only_from_the_right_position(site):
    store, shelves = documents_of(site), ("luck/", "luck/c1", "lucky/", "sheets/")
    assert store.advance("one", None, "first", [Document(shelf, 1, b"{}") for shelf in shelves])
    assert not store.drop("one", "other", "second", ["sheets"])
    assert store.drop("one", "first", "second", ["luck"])
    found = [store.read("one", Selection(shelf)) for shelf in shelves]
    assert found == [Found("second", bodies) for bodies in ([], [], [b"{}"], [b"{}"])]


@pytest.mark.parametrize("text", ["", "1:5:ab", "a@1:-5:ab:1", "a@1:5:zz:1", "a@1:05:ab:1", "a@1:5:ab:1 more"])
def test_positions_that_this_release_did_not_write_count_as_none(text):
    assert parse(text) == {}
    positions = {"a@1": Position(5, b"\xab", 1), "b@2": Position(7, b"\xcd", 2)}
    assert parse(as_text(positions)) == positions


@pytest.mark.parametrize("harm", [lambda file: file.unlink(), lambda file: file.write_bytes(b"Not a database." * 999)])
def test_a_lost_or_spoilt_file_of_projections_is_made_again(plain_site, harm):
    stored = Stored(plain_site).play(40)
    histories = stored.histories()
    plain_site.restart()
    harm(plain_site.config.data / FILE)
    assert stored.histories() == histories
    assert reached(plain_site, stored.id) == stored.game.state.size


def test_the_file_may_be_deleted_under_a_running_server(plain_site):
    stored = Stored(plain_site).play(20)
    stored.histories()
    for file in plain_site.config.data.glob(f"{FILE}*"):
        file.unlink()
    stored.play(20)
    with ThreadPoolExecutor(4) as pool:
        for job in [pool.submit(stored.insist_on_right_reads) for _ in range(4)]:
            job.result()
    histories = stored.histories()
    plain_site.restart()
    assert stored.histories() == histories


def test_sheets_are_read_and_commands_given_where_no_projection_can_be_kept(tmp_path):
    (tmp_path / FILE).mkdir()
    with Site(tmp_path) as site:
        stored = Stored(site).play(40)
        stored.insist_on_right_reads()
        assert stored.caller().send("GET", "characters/c1/history").status_code == 503
        stored.caller().post("rolls", {"dice": "1d6", "reason": "Still playing."})


def test_dropped_tables_are_made_again(tmp_path, postgres_url):
    with Site(tmp_path, database_url=postgres_url) as site:
        stored = Stored(site).play(40)
        histories = stored.histories()
        site.service.store.postgres.execute("DROP TABLE reckon_documents, reckon_positions")
        assert stored.histories() == histories


def test_what_was_projected_before_a_restore_is_cleared_away(tmp_path, database_url):
    with Site(tmp_path, database_url=database_url) as site:
        documents_of(site).advance("gone", None, "here", [Document("sheets", 1, b"Ana")])
        site.service.store.database.execute("UPDATE reckon_meta SET value = 'restored' WHERE name = 'installation'")
        site.restart()
        assert documents_of(site).read("gone", Selection("sheets")) == Found(None, [])
