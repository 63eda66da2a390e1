from concurrent.futures import ThreadPoolExecutor

import pytest

from projections.engine import background, catch_up
from projections.engine.documents import NOTHING, Document
from projections.engine.positions import as_text, parse
from projections.engine.stores.sqlite import FILE
from tests.projections.documents import documents_of, reached, shelves_of
from tests.projections.stored import READERS, Stored
from tests.support.http import HOST_TOKEN, Site
from tests.support.servers import wait_for
from tracker.rules.refusal import NoSuch

PLAYS = [("horde", "sealed", 1), ("d20", "sealed", 3), ("horde", "table", 2), ("d20", "cut", 5)]


@pytest.mark.parametrize(("rules", "dice", "seed"), PLAYS)
def test_rebuilt_projections_equal_those_that_followed_the_play(site, rules, dice, seed, monkeypatch):
    stored = Stored(site, rules, dice, seed)
    for commands in (1, 2, 3, 9) * 16:
        stored.play(commands).insist_on_right_reads()
    assert site.runtime.projections.bypassed == 0
    live = shelves_of(stored)
    assert live["fights/undone"].bodies and len(live["fights/"].bodies) > 1
    for stride in (4_000, 37):
        monkeypatch.setattr(catch_up, "STRIDE", stride)
        site.runtime.projections.rebuild(stored.campaign)
        assert shelves_of(stored) == live


@pytest.mark.parametrize(("rules", "dice", "seed"), PLAYS[:2])
def test_a_read_as_of_an_event_gives_what_was_read_at_the_time(plain_site, rules, dice, seed):
    stored, seen = Stored(plain_site, rules, dice, seed), []
    readers = [stored.caller(member) for member in READERS]
    for _ in range(25):
        size = stored.play(12).game.state.size
        for reader in readers:
            seen += [(reader, path, size, reader.items(path)) for path in ("characters", "infections")]
        seen.append((readers[2], None, size, readers[2].items("fights", order="newest")[:2]))
    assert any(timer["secret"] for _, path, _, items in seen if path == "infections" for timer in items)
    for reader, path, size, items in seen:
        if path:
            assert reader.items(path, at=size) == items
        for fight in () if path else items:
            replayed = reader.get(f"fights/{fight['number']}/replay", at=size)
            of_the_present = {"receipt": None, "public_checks": None}
            assert replayed | of_the_present == fight | of_the_present


def test_servers_that_catch_up_at_once_make_the_same_documents_as_one(site, tmp_path, settings, monkeypatch):
    monkeypatch.setattr(catch_up, "STRIDE", 20)
    stored = Stored(site).play(200)
    with Site(tmp_path, **settings) as second, Site(tmp_path, **settings) as third, ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda server: stored.histories(site=server), (site, second, third) * 2))
    raced = shelves_of(stored)
    site.runtime.projections.rebuild(stored.campaign)
    assert raced == shelves_of(stored)
    assert answers == [stored.histories()] * 6


def test_a_request_that_was_overtaken_neither_sees_the_future_nor_drops_it(site):
    stored = Stored(site).play(60)
    then, viewer, sheets = stored.campaign, stored.game.viewer(), stored.caller().items("characters")
    projections = site.runtime.projections
    history = [entry["n"] for entry in projections.history(then, viewer, "c1", limit=999)]
    stored.play(60).give("ruling", character=stored.game.add(**stored.years.player.sheet()), name="New", reason="So.")
    stored.insist_on_right_reads()
    assert [sheet["pool"] for sheet in projections.sheets(then, viewer, ["c1", "c2"])] == [
        s["pool"] for s in sheets[:2]
    ]
    assert [entry["n"] for entry in projections.history(then, viewer, "c1", limit=999)] == history
    assert reached(site, stored.id) == stored.game.state.size


@pytest.mark.parametrize("read_first", ["insist_on_right_reads", "histories"])
def test_documents_that_the_log_does_not_bear_out_are_replaced(site, read_first):
    stored = Stored(site).play(50)
    stored.histories()
    right, store, size = shelves_of(stored), documents_of(site), stored.game.state.size
    held = store.read(stored.id, NOTHING).position
    lies = [Document("sheets/", 1, b"{}"), Document("histories/c1", 1, b"{}")]
    wrong = [
        as_text({label: one._replace(size=size + more, root=bytes(32)) for label, one in parse(held).items()})
        for more in (-9, 0, 9)
    ]
    for position in (*wrong, held.replace("@", "@9"), "rubbish"):
        assert store.advance(stored.id, held, position, lies)
        site.runtime.replies.clear()
        getattr(stored, read_first)()
        assert shelves_of(stored) == right


def test_far_behind_a_sheet_is_answered_at_once_and_the_rest_follows_by_itself(site, monkeypatch):
    monkeypatch.setattr(catch_up, "NEAR", 100)
    stored = Stored(site).play(100)
    stored.insist_on_right_reads()
    assert reached(site, stored.id) == 0
    site.runtime.projections.background.start()
    wait_for(lambda: reached(site, stored.id) == stored.game.state.size, "the follower")


def test_the_background_gives_way_to_commands_until_it_is_overdue(plain_site, monkeypatch):
    monkeypatch.setattr(background, "LULL", 3600)
    monkeypatch.setattr(background, "TICK", 0.001)
    behind, moderator = plain_site.runtime.projections.background, plain_site.campaign()
    behind.behind(moderator.id, 0, 0, wait=0)
    behind.start()
    wait_for(lambda: behind.lag_seconds() > 0.2, "many looks")
    assert reached(plain_site, moderator.id) == 0
    monkeypatch.setattr(background, "OVERDUE", 0)
    wait_for(lambda: reached(plain_site, moderator.id) == moderator.get()["size"], "the background")


def test_no_write_is_larger_than_a_stride_and_a_command(plain_site, monkeypatch):
    monkeypatch.setattr(catch_up, "STRIDE", 100)
    stored, sizes = Stored(plain_site).play(200), []
    plain_site.runtime.projections.rebuild(stored.campaign, sizes.append)
    starts = [record.n for record in stored.game.records if record.event.kind == "command_given"]
    assert len(sizes) > 5 and sizes[-1] == stored.game.state.size
    for before, size in zip([0, *sizes], sizes[:-1], strict=False):
        assert size + 1 == min(start for start in starts if start > before + 100)


def purge(site, campaign):
    host = site.caller(HOST_TOKEN)
    assert host.send("PUT", f"host/campaigns/{campaign}", {"offline": True}).status_code == 200
    assert host.send("DELETE", f"host/campaigns/{campaign}").status_code == 200


def test_a_purge_leaves_nothing_of_a_campaign_and_all_of_the_others(site):
    doomed, spared = Stored(site, seed=1), Stored(site, seed=2)
    doomed.give("ruling", character="c1", name="Someone Real", reason="A mistake.")
    doomed.histories(), spared.histories()
    kept = shelves_of(spared)
    purge(site, doomed.id)
    assert all(found == (None, []) for found in shelves_of(doomed).values())
    assert shelves_of(spared) == kept
    assert not any(b"Someone Real" in file.read_bytes() for file in site.config.data.glob(f"{FILE}*"))


def test_a_purge_that_overtakes_the_first_write_still_leaves_nothing(site, monkeypatch):
    stored, store = Stored(site), documents_of(site)
    advance = store.advance
    monkeypatch.setattr(store, "advance", lambda *writing: purge(site, stored.id) or advance(*writing))
    with pytest.raises(NoSuch):
        site.runtime.projections.engines[0].catch_up(stored.campaign)
    assert reached(site, stored.id) == 0
