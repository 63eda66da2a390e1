"""What an audit lets go of, so that a long campaign fits in memory."""

import io
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.audit.tables import fought
from tests.rules.campaign.refusals import WHY
from tracker.audit import archive, examine, parallel, rerun
from tracker.audit.archive import Archive


@pytest.fixture(scope="module")
def game():
    """No rewind can reach fight 1."""
    game = fought(rounds=0)
    game.give("start_fight", party=["c1", "c2"], zombies=[{"count": 8}])
    game.give("end", **WHY)
    return game


@pytest.fixture
def tasks(monkeypatch):
    """The workers' stretches. They are checked in a thread, which must be stopped in the end."""
    stretches, running = [], set()

    class Pool(ThreadPoolExecutor):
        def shutdown(self, **options):
            running.discard(self)
            super().shutdown(**options)

        def submit(self, task, *args):
            running.add(self)
            stretches.append(args[2])
            return super().submit(task, *args)

    monkeypatch.setattr(parallel, "ProcessPoolExecutor", lambda *_: Pool(1))
    yield stretches
    assert not running


def test_an_archive_wants_tidying_once_its_loose_lines_pass_the_limit(game, monkeypatch):
    lines = list(map(game.book.line, game.events_of(2)))
    monkeypatch.setattr(archive, "_LOOSE_BYTES", sum(map(len, lines)))
    kept = Archive()
    for _ in range(2):
        kept.keep(game.fight(2), lines)
        assert not kept.is_untidy
        kept.keep(game.fight(1), [b"1"])
        assert kept.is_untidy
        kept.tidy({2})
    assert list(map(game.book.line, kept.past(game.book, 2))) == lines * 2


def test_only_the_latest_closed_fights_are_held_unpacked(game, monkeypatch):
    monkeypatch.setattr(archive, "_LOOSE_FIGHTS", 1)
    kept, fights = Archive(), [game.fight(1), game.fight(2)]
    for fight in fights:
        kept.keep(fight, [])
    assert [kept.closed(fight.number) for fight in fights] == fights
    assert [kept.closed(fight.number) is fight for fight in fights] == [False, True]


@pytest.mark.usefixtures("tasks")
@pytest.mark.parametrize("cores", [1, 2])
def test_an_audit_forgets_the_events_that_no_rewind_can_reach(game, monkeypatch, cores):
    monkeypatch.setattr(archive, "_LOOSE_BYTES", 0)
    kept = Archive()
    monkeypatch.setattr(rerun if cores == 1 else parallel, "Archive", lambda: kept)
    assert parallel.examine_in_parallel(lambda: io.BytesIO(game.file()), cores=cores).fault is None
    assert [record.n for record in kept.past(game.book, 2)] == [record.n for record in game.events_of(2)]
    with pytest.raises(KeyError):
        next(kept.past(game.book, 1))


def test_a_stretch_ends_with_the_command_that_fills_it(game, tasks):
    file = game.file()
    least = sum(len(game.book.line(record)) for record in game.records[: game.fight(1).first - 1])
    examine(io.BytesIO(file), player=partial(parallel.shared_steps, cores=2, stretch_bytes=least))
    assert [stretch[0].first for stretch in tasks][:2] == [1, game.fight(1).first]
