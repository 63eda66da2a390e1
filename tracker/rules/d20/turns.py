"""D1 to D4, D17 and D20: whose turn it is, what enemies do by themselves, and when the fight is over."""

from tracker.rules.d20 import blows, flight
from tracker.rules.d20.arrivals import bring_in
from tracker.rules.d20.bestiary import MAX_ENEMIES, Group
from tracker.rules.d20.blow_events import AttackDeclared
from tracker.rules.d20.board import Attempt, Field, Side, other
from tracker.rules.d20.gear import Weapon
from tracker.rules.d20.odds import SIDES
from tracker.rules.d20.turn_events import (
    AdvancePaused,
    Approached,
    EnemyWaited,
    ImprovisationTested,
    NoiseRolled,
    StarterDecided,
    TurnBegan,
)
from tracker.rules.play import Play


def step(play: Play[Field]) -> bool:
    board = play.board
    # A blow comes before the end, so that the last hit still gets its bite check.
    if board.blows:
        return blows.carry_on(play)
    if not board.able_enemies:
        play.end("won", "nobody_able", "D20")
    elif not any(map(board.is_able, board.party)):
        escaped = board.departed or any(board.status(who) in ("fled", "hidden") for who in board.party)
        play.end("escaped" if escaped else "lost", "nobody_able", "D20")
    elif board.sweep:
        blows.sweep_on(play, board.sweep)
    elif board.flight:
        flight.carry_on(play, board.flight)
    elif board.attempt:
        _test_improvisation(play, board.attempt)
    elif (who := next(board.yet_to_act(), None)) is None:
        _end_turn(play)
    elif not board.advancing:
        return False
    elif play.spent:
        play.emit(AdvancePaused())
    else:
        _act_by_itself(play, who)
    return True


def starter(board: Field, first: Side | None) -> StarterDecided:
    """D1: `first` if given, otherwise the enemies if any has `acts_first`, otherwise the party."""
    if first:
        return StarterDecided(side=first, cause="ambush")
    if any(enemy.acts_first for enemy in board.enemy_sheets.values()):
        return StarterDecided(side="enemies", cause="acts_first")
    return StarterDecided(side="party", cause="default")


def begin_turn(play: Play[Field], side: Side) -> None:
    """D1: a round is one turn of each side."""
    play.emit(TurnBegan(round=play.board.turn // 2 + 1, side=side, low=flight.is_low(play.board, side)))


def _end_turn(play: Play[Field]) -> None:
    if play.board.shots and play.board.place.noise:
        _roll_noise(play)
    else:
        begin_turn(play, other(play.board.side))


def _roll_noise(play: Play[Field]) -> None:
    """D17: at or under the number of shots, a die says how many shamblers join."""
    board, settings = play.board, play.board.settings
    label = board.label("noise")
    face = play.roll(label, settings.noise_die, "noise")
    counts = range(1, settings.shamblers_die + 1)
    drawn = play.pick(f"{label}/shamblers", counts, "shamblers") if face <= board.shots else 0
    play.emit(NoiseRolled(shots=board.shots, face=face, drawn=drawn))
    if count := min(drawn, MAX_ENEMIES - len(board.enemies)):
        bring_in(play, (), [Group(kind="shambler", count=count, distance=settings.noise_distance)], "noise")


def _test_improvisation(play: Play[Field], attempt: Attempt) -> None:
    """D18: at or under the number that was set."""
    face = play.roll(f"{play.board.label(attempt.who)}/test", SIDES, "test", attempt.who)
    play.emit(ImprovisationTested(who=attempt.who, number=attempt.test, face=face, passed=face <= attempt.test))


def _act_by_itself(play: Play[Field], who: str) -> None:
    """D4: shoot if armed at range, otherwise come closer, otherwise strike."""
    board = play.board
    enemy, weapon = board.enemy_sheets[who], board.weapon_of_habit(who)
    if enemy.distance and not weapon.ranged:
        if enemy.crippled:
            play.emit(EnemyWaited(who=who, cause="crippled"))
        else:
            play.emit(Approached(who=who, enemy=who, before=enemy.distance, after=board.closer(who), clause="D4"))
    elif candidates := targets_of(board, who, weapon):
        target = play.pick(f"{board.label(who)}/target", candidates, "target")
        attack = AttackDeclared(
            who=who,
            target=target,
            weapon=weapon.name,
            occasion="by_itself",
            candidates=candidates,
            also=blows.also_struck(board, target, weapon, candidates),
            clause="D4",
        )
        blows.declare(play, attack)
    else:
        play.emit(EnemyWaited(who=who, cause="reach"))


def targets_of(board: Field, who: str, weapon: Weapon) -> tuple[str, ...]:
    """D4: the able characters; for melee, those who have had fewer than `reach` attacks. D17: or the lure alone."""
    if (shooter := board.lure_holder()) and not board.is_intelligent(who):
        return (shooter,)
    reach = 0 if weapon.ranged else board.settings.reach
    return tuple(one for one in board.party if (not reach or board.pressed.get(one, 0) < reach) and board.is_able(one))
