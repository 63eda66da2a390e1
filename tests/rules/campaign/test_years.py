"""What must hold however a campaign is played, in both games and every dice mode."""

import io
import json

import pytest

from tests.support.years import Years, any_signature
from tracker.audit import audit
from tracker.fairness.canonical import canonical
from tracker.keys import check_ed25519

CAMPAIGNS = [
    pytest.param((rules, dice, seed), id=f"{rules}-{dice}-{seed}")
    for rules in ("horde", "d20")
    for dice in ("sealed", "table", "cut", "beacon")
    for seed in range(2)
]


@pytest.fixture(scope="module", params=CAMPAIGNS)
def game(request):
    *_, game = Years(*request.param).play(500)
    return game


def audited(file):
    return audit(io.BytesIO(file), check_signature=check_ed25519, check_beacon=any_signature).as_json()


def test_the_play_is_not_all_refusals(game):
    assert game.state.size > 500
    assert sum(record.event.kind == "fight_rewound" for record in game.records) > 5


def test_the_events_alone_give_the_live_state_and_a_snapshot_keeps_it(game):
    assert game.folded() == game.state
    assert game.book.revive_state(json.loads(canonical(game.book.dump_state(game.state)))) == game.state


def test_a_fight_follows_from_its_own_events_alone(game):
    for number in range(1, game.state.fights_started + 1):
        assert game.book.refold(game.events_of(number)) == game.fight(number)


@pytest.mark.parametrize("member", ["m1", "m2", None])
def test_whoever_downloads_them_the_export_and_every_proof_verify(game, member):
    for fight in (None, *range(1, game.state.fights_started + 1)):
        assert audited(game.file(fight, member=member))["problems"] == [], f"fight {fight}"


def test_no_timer_outlives_its_bite(game):
    for timer in game.infections():
        cause = game.records[timer["event"] - 1]
        assert (cause.event.who, cause.fight) == (timer["character"], timer["fight"])
        assert not (cause.fight and game.fight(cause.fight).is_undone(cause.n))
        assert timer["minutes_left"] > 0


def test_no_die_is_rolled_twice(game):
    faces = {}
    for _, fight, event in game.records:
        if fight and event.kind in ("die_rolled", "bite_checked") and event.throw:
            first = faces.setdefault((fight, event.label, event.sides), (event.face, event.throw))
            assert (event.face, event.throw) == first


def test_everyone_is_where_their_sheet_says(game):
    fighting = [(who, number) for number, fight in game.state.fights.items() for who in fight.board.sheets]
    assert sorted(fighting) == sorted((one["id"], one["fight"]) for one in game.sheets() if one["fight"])
