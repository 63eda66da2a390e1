"""A page of a long fight's story begins at a snapshot, and tells what it would have told from the fight's start."""

import pytest

from projections.models import stories
from tests.projections.stored import Stored
from tests.support.party import PARTY
from tests.support.skirmish import SeededSite
from tracker.application import repository
from tracker.store import allowance, latest_spans, log


@pytest.mark.parametrize(
    ("rules", "dice", "seed"), [("horde", "table", 2), ("horde", "sealed", 1), ("d20", "table", 4), ("d20", "cut", 3)]
)
def test_a_page_is_the_same_from_a_snapshot_as_from_the_start(tmp_path, monkeypatch, rules, dice, seed):
    monkeypatch.setattr(repository, "SNAPSHOT_EVERY", 40)
    with SeededSite(tmp_path) as site:
        stored = Stored(site, rules, dice, seed).play(90)
        paths = [f"fights/{number + 1}/story" for number in range(stored.game.state.fights_started)]

        def told(limit):
            fights = [stored.caller(member).items(path, limit=limit) for path in paths for member in ("m1", None)]
            return [*fights, stored.caller(None).items("story", after=0, limit=limit, bookkeeping="true")]

        from_the_start = told(1_000)
        assert any(step["undone"] for step in from_the_start[-1])
        monkeypatch.setattr(stories, "SHORT", 3)
        monkeypatch.setattr(latest_spans, "_PAGE", 2)
        assert told(11) == from_the_start


def test_a_late_page_reads_no_more_than_an_early_one_even_after_the_end(tmp_path, database_url, monkeypatch):
    monkeypatch.setattr(repository, "SNAPSHOT_EVERY", 20)
    monkeypatch.setattr(stories, "SHORT", 20)
    with SeededSite(tmp_path, database_url=database_url) as site:
        moderator = site.campaign(version="latest")
        moderator.post("characters", PARTY[0])
        moderator.post("fights", {"party": ["c1"], "zombies": [{"count": 1}]})
        for _ in range(300):
            moderator.post("fights/1/narrate", {"who": "c1", "text": "She waits."})
        moderator.post("fights/1/end", {"reason": "Dawn."})
        for _ in range(3):
            size = moderator.post("fights/1/narrate", {"who": "c1", "text": "Later."})["size"]
        read = []
        monkeypatch.setattr(allowance, "spend", read.extend)
        monkeypatch.setattr(log, "PAGE", 20)
        for after in (100, 300, size - 30, size - 1, size):
            read.clear()
            page = moderator.get("fights/1/story", after=after, limit=10)["items"]
            assert [step["n"] for step in page] == list(range(after + 1, min(after + 10, size) + 1))
            assert 0 < len(set(read)) < 200
