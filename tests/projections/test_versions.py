"""Projections that are added, removed or given a new version, beside others that are up to date."""

import pytest

from projections import reading
from projections.engine import catch_up
from projections.engine.documents import NOTHING, Document
from projections.engine.positions import parse
from projections.models.history import Histories
from projections.models.luck import Ledger, Luck
from projections.models.luck_report import luck_report
from tests.projections.documents import documents_of, reached, shelves_of
from tests.projections.stored import Stored
from tests.support.party import seated
from tests.support.servers import wait_for


def sizes(stored):
    held = documents_of(stored.site).read(stored.id, NOTHING).position
    return {label.partition("@")[0]: position.size for label, position in parse(held).items()}


def restart_with(site, monkeypatch, projections):
    monkeypatch.setattr(reading, "PROJECTIONS", projections)
    site.restart()


def test_a_raised_version_rebuilds_that_projection_alone(site, monkeypatch):
    stored = Stored(site).play(60)
    histories, right, store = stored.histories(), shelves_of(stored), documents_of(site)
    held, marked = store.read(stored.id, NOTHING).position, Document("sheets/", 99, b"{}")
    assert store.advance(stored.id, held, held, [marked, Document("histories/c1", 1, b"{}")])
    monkeypatch.setattr(Histories, "version", Histories.version + 1)
    site.restart()
    assert stored.histories() == histories
    after = {shelf: found.bodies for shelf, found in shelves_of(stored).items()}
    assert after["sheets/"].pop() == marked.body
    assert after == {shelf: found.bodies for shelf, found in right.items()}


def test_a_read_does_not_wait_for_a_new_projection_and_the_background_builds_it(plain_site, monkeypatch):
    every = reading.PROJECTIONS
    restart_with(plain_site, monkeypatch, [one for one in every if one is not Luck])
    stored = Stored(plain_site).play(40)
    stored.histories()
    restart_with(plain_site, monkeypatch, every)
    stored.play(5).insist_on_right_reads()
    assert "luck" not in sizes(stored) and plain_site.runtime.projections.bypassed == 0
    plain_site.runtime.projections.background.start()
    wait_for(lambda: sizes(stored).get("luck") == stored.game.state.size, "the new projection")


def test_projections_at_different_positions_catch_up_in_one_pass(plain_site, monkeypatch):
    every = reading.PROJECTIONS
    restart_with(plain_site, monkeypatch, [one for one in every if one is not Luck])
    stored = Stored(plain_site).play(40)
    stored.histories()
    restart_with(plain_site, monkeypatch, every)
    campaign, folded, take = stored.play(40).campaign, [], catch_up.Projector.take

    def counting(projector, rows, *rest):
        folded.extend(row[0] for row in rows)
        return take(projector, rows, *rest)

    monkeypatch.setattr(catch_up.Projector, "take", counting)
    plain_site.runtime.projections.engines[0].catch_up(campaign)
    assert folded == [record.n for record in stored.game.records]
    joined = shelves_of(stored)
    plain_site.runtime.projections.rebuild(campaign)
    assert joined == shelves_of(stored)


def test_an_upgrade_reaches_the_sheets_of_those_who_left_long_before(plain_site, monkeypatch):
    monkeypatch.setattr(catch_up, "STRIDE", 5)
    moderator = seated(plain_site.campaign(version=1))
    moderator.post("rulings", {"character": "c1", "reason": "She stays behind.", "fate": "retired"})
    for _ in range(3):
        moderator.post("rolls", {"dice": "d6"})
    moderator.post("upgrade")
    sheets = moderator.items("characters")
    assert [(sheet.get("group"), "flags" in sheet) for sheet in sheets] == [("g1", True)] * 4


def test_what_release_1_0_0_left_is_dropped(site):
    stored, store = Stored(site).play(20), documents_of(site)
    position = f"1:{stored.game.state.size}:{stored.campaign.checkpoint.root.hex()}"
    assert store.advance(stored.id, None, position, [Document("sheets", 1, b"{}")])
    stored.insist_on_right_reads()
    assert reached(site, stored.id) == stored.game.state.size
    assert store.read(stored.id, NOTHING._replace(shelf="sheets", limit=1)).bodies == []


@pytest.mark.parametrize(("rules", "dice", "seed"), [("horde", "table", 2), ("d20", "sealed", 3)])
def test_stored_luck_equals_a_count_of_the_whole_log_across_restarts(plain_site, rules, dice, seed):
    stored = Stored(plain_site, rules, dice, seed)
    for _ in range(6):
        game = stored.play(40).game
        report = stored.caller().get("luck")
        assert report["characters"] == luck_report(Ledger(game.book).read(game.records))["characters"]
        plain_site.restart()
    assert report["characters"] and any(record.event.kind == "fight_rewound" for record in game.records)
