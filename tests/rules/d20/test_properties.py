"""Random play under every combination of settings."""

import io
import itertools
import json
from collections import Counter
from functools import cache

import pytest

from tests.support.d20_player import D20Player
from tests.support.game import Game
from tracker.audit import audit
from tracker.keys import check_ed25519
from tracker.rules.events import evolve
from tracker.rules.refusal import Refusal

SETTINGS = [
    {"difficulty": difficulty, "detail": detail, "reach": reach, "bite_die": bite_die, "secret_bites": secret}
    for difficulty, detail, reach, (bite_die, secret) in itertools.product(
        ("normal", "easy"), ("precise", "simple"), (0, 2), ((0, False), (1, False), (3, False), (3, True))
    )
]
every_setting = pytest.mark.parametrize(
    "seed", range(len(SETTINGS)), ids=["-".join(map(str, one.values())) for one in SETTINGS]
)
ACTIONS = ("enemy_waited", "approached", "protected", "item_used", "improvised", "flight_declared", "rejoined")


class Logged(Game):
    """Keeps each command with the state and the dice that it led to."""

    def __init__(self, *args, **campaign):
        self.history = []
        super().__init__(*args, **campaign)

    def give(self, command, /, **args):
        events = super().give(command, **args)
        self.history.append((command, args, self.state, events))
        return events


@cache
def played(seed):
    return D20Player(seed).campaign(settings=SETTINGS[seed], game_class=Logged, dice="sealed")


def moments(game):
    """Each event of a fight, with the board just before it."""
    state = game.book.blank()
    for record in game.records:
        if fight := state.fights.get(record.fight):
            yield fight.board, record.event
        evolve(state, record)


@every_setting
def test_the_events_and_every_snapshot_give_the_live_state(seed):
    game = played(seed)
    assert game.folded() == game.state
    for _, _, state, _ in game.history[::5]:
        assert game.book.revive_state(json.loads(json.dumps(game.book.dump_state(state), sort_keys=True))) == state
        for fight in state.fights.values():
            assert game.book.codec.load(type(fight.board), game.book.codec.dump(fight.board)) == fight.board


@every_setting
def test_the_export_and_each_proof_hold_for_a_stranger(seed):
    for fight in (None, 1, 2, 3):
        verdict = audit(io.BytesIO(played(seed).file(fight, member=None)), check_signature=check_ed25519)
        assert verdict.ok, verdict.problems


@every_setting
def test_no_die_shares_its_label(seed):
    labels = Counter((r.fight, r.event.label) for r in played(seed).records if r.event.kind.endswith("die_rolled"))
    assert set(labels.values()) == {1}


@every_setting
def test_typed_faces_one_at_a_time_equal_all_at_once(seed):
    settings = {**SETTINGS[seed], "secret_bites": False}
    slow = D20Player(seed).campaign(fights=1, settings=settings, game_class=Logged, dice="table")
    commands = []
    for command, args, *_ in slow.history[1:]:
        if command == "faces":
            commands[-1][1]["faces"] = [*commands[-1][1].get("faces", ()), *args["faces"]]
        else:
            commands.append((command, dict(args)))
    quick = Game("d20", seed=seed, dice="table", settings=settings)
    for command, args in commands:
        quick.give(command, **args)
    pauses = ("command_given", "dice_awaited", "faces_typed")
    one, other = ([unnumbered(r.event) for r in game.records if r.event.kind not in pauses] for game in (slow, quick))
    assert one == other


def unnumbered(event):
    """Someone who comes back brings flags, which cite events by their numbers."""
    return [(one.id, one.sheet) for one in event.sheets] if event.kind == "fighters_joined" else event


@every_setting
def test_nobody_loses_a_turn_or_acts_twice(seed):
    acted, late = Counter(), set()
    for board, event in moments(played(seed)):
        assert board.able_enemies == len(board.able("enemies"))
        assert all(0 <= one.life <= one.max_life for one in (*board.sheets.values(), *board.enemy_sheets.values()))
        if event.kind in ACTIONS or getattr(event, "occasion", None) in ("action", "by_itself"):
            assert event.who in board.roster(board.side) and event.who not in late
            assert event.kind == "rejoined" or (board.is_able(event.who) and not board.is_stunned(event.who))
            acted[event.who] += 1
            late.update([event.target] if getattr(event, "revives", False) else [])
        elif event.kind == "turn_advanced":
            acted.update(event.skipped)
        elif event.kind in ("party_joined", "enemies_joined"):
            late.update(event.ids)
        elif event.kind in ("turn_began", "fight_ended"):
            assert set(acted.values()) <= {1}
            if event.kind == "turn_began" and board.turn:
                assert event.side != board.side
                assert {who for who in board.able(board.side) if not board.is_stunned(who)} <= {*acted, *late}
            acted, late = Counter(), set()


def conceivable(board):
    everyone = [*board.party, *board.enemies]
    yield from (("advance", {}), ("pass", {}))
    for who in everyone:
        sheet = board.sheet(who)
        yield from ((name, {"who": who}) for name in ("protect", "flee", "rejoin", "approach"))
        yield "improvise", {"who": who, "text": "…"}
        yield from (("react", {"who": who, "reaction": one}) for one in ("dodge", "counter", "take"))
        for target in everyone:
            aimed = {"who": who, "target": target}
            yield from (("approach", aimed),) if who in board.party else ()
            yield from (("use", {**aimed, "item": item}) for item in {*sheet.items, "medkit"})
            for weapon in {"fists", "axe", *(carried.name for carried in sheet.weapons)}:
                for more in ({}, {"aim": "legs"}, {"lure": True}, {"aim": "legs", "lure": True}):
                    yield "attack", {**aimed, "weapon": weapon, **more}


def listed(book, board):
    for move in book.rules.moves(board):
        for target in () if move.refused else move.details.get("targets", [None]):
            body = {**book.codec.dump(move.action), "target": target}
            for lure in (False, True) if move.details.get("may_lure") else (False,):
                fields = {name: value for name, value in {**body, "lure": lure}.items() if value}
                yield book.codec.load(type(move.action), fields)


def accepts(board, action):
    try:
        action.check(board)
    except Refusal:
        return False
    return True


@every_setting
def test_the_listed_moves_are_exactly_those_accepted(seed):
    book = played(seed).book
    for board in [fight.board for *_, state, _ in played(seed).history for fight in state.fights.values()][::6]:
        actions = (book.commands[name](**args) for name, args in conceivable(board))
        assert set(map(repr, listed(book, board))) == {repr(action) for action in actions if accepts(board, action)}
        book.rules.tactic(board).check(board)


@every_setting
def test_the_forecasts_tactic_plays_a_fight_to_its_end(seed):
    player = D20Player(seed)
    game = player.campaign(fights=0, settings=SETTINGS[seed])
    for _ in range(4):
        game.give("add_character", **player.sheet())
    game.give("start_fight", **player.set_up(game.sheets()))
    while not game.fight().outcome:
        assert game.fight().board.round < 100
        action = game.book.rules.tactic(game.fight().board)
        game.give(action.command, **game.book.codec.dump(action))
    assert game.fight().outcome in ("won", "lost")


@every_setting
def test_the_same_commands_after_a_rewind_give_the_same_fight(seed):
    player = D20Player(seed, meddling=0)
    game = player.campaign(fights=0, settings=SETTINGS[seed], game_class=Logged)
    for _ in range(3):
        game.give("add_character", **player.sheet())
    game.give("start_fight", **player.set_up(game.sheets()))
    size, done = game.shown()["size"], len(game.history)
    player.play_fight(game)
    commands, board, throws = game.history[done:], game.fight().board, game.fight().chain.throws
    game.give("rewind", to=size, reason="Once more.")
    for command, args, *_ in commands:
        game.give(command, **args)
    assert (game.fight().board, game.fight().chain.throws) == (board, throws)
    assert audit(io.BytesIO(game.file(1)), check_signature=check_ed25519).ok
