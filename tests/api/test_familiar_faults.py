"""Ways in which dice bots and combat trackers let their users down, where no one module's tests would show it."""

import json
import os
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.http import Site
from tests.support.party import DIA_FAILS, PARTY, SET_UP, seated
from tests.support.skirmish import SeededSite, skirmish
from tracker.store import Unavailable

PLAY = """
import hashlib
from tests.support.years import Years
for rules in ("horde", "d20"):
    *_, game = Years(rules, "sealed", 1).play(300)
    print(game.state.fights_started, hashlib.sha256(game.file()).hexdigest())
"""


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as site:
        yield site


def test_a_roll_that_could_not_be_saved_is_not_shown_and_falls_the_same_when_tried_again(site, monkeypatch):
    moderator, lost = skirmish(site)[0], []

    def full_disk(_campaign, rows, _batch):
        lost.extend(json.loads(line) for _, _, line in rows)
        raise Unavailable("The disk is full.")

    with monkeypatch.context() as meanwhile:
        meanwhile.setattr(site.service.store, "append", full_disk)
        assert moderator.refuses("fights/1/advance", {}, 503).keys() == {"code", "message"}
    site.now += 3_600
    moderator.post("rolls", {"dice": "3d6"})
    moderator.post("fights/1/narrate", {"text": "Anything but that."})
    before = moderator.get()["size"]
    moderator.post("fights/1/advance")
    kept = moderator.items("events", after=before)
    first, second = ([one["data"] for one in events if one["kind"] == "die_rolled"] for events in (lost, kept))
    assert first and first == second


def test_the_same_play_makes_the_same_log_whatever_the_hash_order_zone_and_locale():
    def log(**machine):
        run = [sys.executable, "-c", PLAY]
        return subprocess.check_output(run, env={**os.environ, **machine}, cwd=Path(__file__).parents[2]).split()

    here = log(PYTHONHASHSEED="1", TZ="UTC", LC_ALL="C.UTF-8")
    assert all(int(fights) for fights in here[::2])
    assert log(PYTHONHASHSEED="2", TZ="NZST-12", LC_ALL="C", PYTHONUTF8="0") == here


def test_of_two_simultaneous_moves_neither_vanishes(tmp_path, database_url):
    with Site(tmp_path, database_url=database_url) as site, Site(tmp_path, database_url=database_url) as other:
        moderator = seated(site.campaign(dice="table"))
        moderator.post("fights", SET_UP)
        moderator.post("fights/1/advance", {"faces": DIA_FAILS})
        moves = [(moderator, "c1"), (moderator.through(other), "c2")]
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda move: move[0].post("fights/1/decline", {"who": move[1]}), moves))
        assert moderator.get("fights/1")["waiting"]["who"] == ["c3"]


def test_a_name_selects_nobody_and_comes_back_as_it_was_typed(site):
    names = ["Daniel", "Dan", "Zoé", unicodedata.normalize("NFD", "Zoé"), "c1"]
    moderator = site.campaign()
    for name in names:
        moderator.post("characters", {**PARTY[0], "name": name})
    assert "party.0" in moderator.refuses("fights", {**SET_UP, "party": ["Dan"]}, 422)["fields"]
    moderator.post("rulings", {"character": "c1", "fate": "dead", "reason": "A fall."})
    found = [(sheet["name"], sheet["status"]) for sheet in moderator.items("characters")]
    assert found == [(name, "dead" if name == "Daniel" else "able") for name in names]


@pytest.mark.parametrize("rules", ["horde", "d20"])
def test_a_command_reads_no_more_in_an_old_campaign_than_in_a_new_one(tmp_path, rules, monkeypatch):
    def rows_read(dice_before):
        with SeededSite(tmp_path / str(dice_before)) as site:
            moderator, _ = skirmish(site, rules)
            for _ in range(dice_before // 1_000):
                moderator.post("rolls", {"dice": "1000d6"})
            site.restart()
            database, read = site.service.store.database, []
            query = database.query
            monkeypatch.setattr(database, "query", lambda *asked: read.extend(rows := query(*asked)) or rows)
            moderator.post("rolls", {"dice": "d6"})  # The first command loads the campaign, and its quota's count.
            loading = len(read)
            moderator.post("fights/1/advance")
            return loading, len(read) - loading

    (_, new), (loading, old) = rows_read(0), rows_read(10_000)
    assert 0 < old == new
    assert loading < 1_500


def test_ending_a_fight_deletes_nothing(site):
    moderator = seated(site.campaign(dice="table"))
    moderator.post("fights", SET_UP)
    then = moderator.post("fights/1/advance", {"faces": DIA_FAILS})
    events = moderator.items("fights/1/events")
    moderator.post("fights/1/end", {"reason": "Dawn."})
    assert moderator.send("DELETE", "fights/1").status_code == 405
    site.restart()
    assert [fight["status"] for fight in moderator.items("fights")] == ["ended"]
    assert moderator.items("fights/1/events")[: len(events)] == events
    replayed = moderator.get("fights/1/replay", at=then["size"])
    assert {**replayed, "receipt": then["receipt"], "logged": then["logged"]} == then
    assert moderator.get("fights/1/audit")["checks"]["rules"] == "proved"
