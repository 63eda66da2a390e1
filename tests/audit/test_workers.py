"""What a worker vouches for. Here its tasks run in a thread; test_long_campaigns.py has real processes."""

import io
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.audit.forger import Forger
from tests.audit.stories import audited
from tests.audit.tables import begun, play_round
from tests.support.signing import PlayerKey
from tracker.audit import Unreadable, archive, examine, parallel
from tracker.audit.parallel import Doubt, examine_in_parallel, shared_steps
from tracker.keys import check_ed25519
from tracker.rules.fold import Fold

WHY = {"reason": "A slip."}


@pytest.fixture(autouse=True)
def pools(monkeypatch):
    started = []

    def pool(*_):
        started.append(ThreadPoolExecutor(1))
        return started[-1]

    monkeypatch.setattr(parallel, "ProcessPoolExecutor", pool)
    return started


@pytest.fixture(scope="module")
def game():
    """With every kind of secret, a rewind, a story told after the end, and a signature."""
    game = begun(settings={"secret_bites": True, "bite_die": 2})
    start = game.state.size
    while not any(record.event.kind == "bite_checked" for record in game.records):
        play_round(game)
    game.give("end", **WHY)
    game.give("roll", dice="d6", secret=True)
    game.give("rewind", to=start, **WHY)
    game.give("end", **WHY)
    game.give("secret_ruling", character="c1", cure=True, **WHY)
    game.give("change_key", by="m2", member="m2", **PlayerKey(game.signer.campaign, "m2").enrolment())
    game.give("narrate", who="c1", text="Years later.")
    return game


def shared(file, stretch_bytes=1, check_signature=check_ed25519):
    player = partial(shared_steps, cores=2, stretch_bytes=stretch_bytes)
    return examine(io.BytesIO(file), player=player, check_signature=check_signature).verdict(check_ed25519)


def openings(file, cores):
    opened = []
    examine_in_parallel(lambda: opened.append(1) or io.BytesIO(file), cores=cores, check_signature=check_ed25519)
    return len(opened)


@pytest.mark.parametrize("member", ["m1", None])
@pytest.mark.parametrize("stretch_bytes", [1, 3_000, 10**6])
def test_an_honest_export_raises_no_doubt_however_it_is_cut(game, member, stretch_bytes):
    file = game.file(member=member)
    assert shared(file, stretch_bytes) == audited(file)


def test_nor_when_old_fights_are_packed_and_commands_are_parsed_line_by_line(game, monkeypatch):
    monkeypatch.setattr(archive, "_LOOSE_BYTES", 0)
    monkeypatch.setattr(archive, "_LOOSE_FIGHTS", 0)
    monkeypatch.setattr(parallel, "MAX_VALUES", 0)
    assert shared(game.file()) == audited(game.file())


@pytest.mark.parametrize("kind", ["die_rolled", "narrated"])
def test_an_event_that_the_fold_never_reads_is_doubted_wherever_it_stands(game, kind):
    forger = Forger(game)
    with pytest.raises(Doubt):
        shared(forger.changed(forger.find(kind), more=1))


def test_a_fold_that_reaches_another_state_than_the_worker_is_doubted(game, monkeypatch):
    monkeypatch.setattr(Fold, "end_command", lambda fold: vars(fold.campaign).update(disputes_opened=7))
    with pytest.raises(Doubt):
        shared(game.file(), stretch_bytes=10**6)


def test_a_signature_that_no_worker_could_check_is_doubted(game):
    with pytest.raises(Doubt):
        shared(game.file(), check_signature=None)


def test_an_export_with_no_events_is_doubted(game):
    with pytest.raises(Doubt):
        shared(Forger(game).signed([]))


def test_a_file_is_read_again_only_to_name_a_fault_in_an_export(game, pools):
    forger, proof = Forger(game), Forger(game, 1)
    assert (openings(game.file(), 1), pools) == (1, [])
    assert openings(proof.changed(proof.find("die_rolled"), face=0), 2) == 1
    assert pools == []
    assert (openings(game.file(), 2), len(pools)) == (1, 1)
    assert openings(forger.changed(1, version=0), 2) == openings(forger.changed(1, version=99), 2) == 2
    with pytest.raises(Unreadable, match="cut off"):
        openings(game.file()[:-40], 2)
