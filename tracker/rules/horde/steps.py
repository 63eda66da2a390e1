"""The order in which a fight plays itself, and H16: its end."""

from tracker.rules.horde import chances, judging, rounds
from tracker.rules.horde.board import Chance, HordeBoard
from tracker.rules.horde.round_events import RoundHalted
from tracker.rules.play import Play

# Between these stages nobody can have fallen, since only a wait lets a ruling in.
_UNBROKEN = {
    "defence": chances.defend,
    "window": chances.open_window,
    "rescue": chances.attempt_rescue,
    "bite": judging.check_bite,
}


def step(play: Play[HordeBoard]) -> bool:
    board = play.board
    chance = board.chance
    if chance and chance.stage in _UNBROKEN:
        # This comes before the end, so the last hit still gets its bite check.
        _UNBROKEN[chance.stage](play, chance)
    elif chance and chance.stage == "hours":
        return judging.hear_hours(play, chance)
    elif not board.stands("party"):
        play.end("lost", "nobody_able", "H16")
    elif not board.stands(board.foes):
        play.end("won", "no_zombies" if board.foes == "zombies" else "nobody_able", "H16")
    elif chance:
        return _hear_answers(play, chance) if chance.stage == "asked" else judging.hear_verdict(play, chance)
    elif board.stage == "order":
        rounds.decide_order(play)
    elif board.stage == "phases":
        _go_on_with_round(play)
    else:
        return False
    return True


def _hear_answers(play: Play[HordeBoard], chance: Chance) -> bool:
    """Once all who were asked have declined, the hit lands."""
    if play.board.undecided(chance) and play.board.sheets[chance.target].alive:
        return False
    chances.land_hit(play, chance)
    return True


def _go_on_with_round(play: Play[HordeBoard]) -> None:
    phase = play.board.phase
    if phase and phase.opened < phase.chances:
        if play.spent:
            play.emit(RoundHalted(chances_left=phase.chances - phase.opened))
        else:
            chances.open_chance(play, phase)
    elif play.board.to_come:
        rounds.begin_phase(play)
    else:
        rounds.end_round(play)
