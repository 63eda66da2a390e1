"""H1 to H9: a round, and the sums of each side's phase."""

from tracker.rules.horde.arming import best_weapons
from tracker.rules.horde.board import STANDARD_ZOMBIE, HordeBoard, Side
from tracker.rules.horde.round_events import (
    MarginCounted,
    OrderDecided,
    PressureCounted,
    RoundEnded,
    StandoffBroken,
    ZombiesKilled,
)
from tracker.rules.play import Play


def order_against_zombies(board: HordeBoard) -> OrderDecided:
    """H1: the party goes first if its total speed is greater than the number of zombies."""
    speed, zombies = board.total("party", "speed"), board.zombies
    return OrderDecided(first="party" if speed > zombies else "zombies", speed=speed, against=zombies, clause="H1")


def strike_zombies(board: HordeBoard) -> ZombiesKilled:
    """H2: a strike above the horde's whole stamina wins at once. H3: otherwise it kills in fours, rounded up."""
    attack, zombies = board.force("party"), board.zombies
    strike = attack - board.zombie_defence
    stamina = sum(group.count * group.stamina for group in board.groups) - board.wound
    fours = max(divided_up(strike, STANDARD_ZOMBIE), 0)
    if strike > stamina:
        killed, wound, clause = zombies, 0, "H2"
    elif board.settings.stamina_counts:
        (killed, wound), clause = _cut_down(board, fours * STANDARD_ZOMBIE), "H22"
    else:
        killed, wound, clause = min(fours, zombies), 0, "H3"
    return ZombiesKilled(
        attack=attack,
        zombie_defence=board.zombie_defence,
        strike=strike,
        stamina=stamina,
        killed=killed,
        left=zombies - killed,
        wound=wound,
        clause=clause,
    )


def _cut_down(board: HordeBoard, damage: int) -> tuple[int, int]:
    """H22: each zombie in turn takes as much as it has stamina. Gives the dead, and the wound of the next one."""
    killed, damage = 0, damage + board.wound
    for group in board.groups:
        dead = min(damage // group.stamina, group.count)
        killed, damage = killed + dead, damage - dead * group.stamina
        if dead < group.count:
            return killed, damage
    return killed, 0


def zombie_chances(board: HordeBoard) -> PressureCounted:
    """H4: the horde's attack beyond the party's guard, in fours, rounded down."""
    attack, guard = sum(group.count * group.attack for group in board.groups), board.total("party", "guard")
    pressure = attack - guard
    chances = max(pressure, 0) // STANDARD_ZOMBIE
    return PressureCounted(attack=attack, guard=guard, pressure=pressure, chances=chances, clause="H4")


def order_between_humans(play: Play[HordeBoard]) -> OrderDecided:
    """H5: the faster side goes first. On a tie, the only side with a player character; failing that, a die."""
    board = play.board
    speed, against = board.total("party", "speed"), board.total("opponents", "speed")
    if speed != against:
        return OrderDecided(first=_party_if(speed > against), speed=speed, against=against, clause="H5")
    if (players := board.has_player("party")) != board.has_player("opponents"):
        return OrderDecided(first=_party_if(players), speed=speed, against=against, tie="players", clause="H5")
    sides = board.settings.tie_die
    face = play.roll(f"r{board.round}/order", sides, "order") if sides > 1 else 1
    return OrderDecided(first=_party_if(face == 1), speed=speed, against=against, tie="die", face=face, clause="H5")


def human_chances(board: HordeBoard, attackers: Side) -> MarginCounted:
    """H6: a margin above the defenders' stamina wins at once. H7: otherwise one chance for each average attack."""
    defenders = board.facing(attackers)
    attack, able = board.force(attackers), len(board.able(attackers))
    blows = sum(map(board.blow, board.able(attackers))) if board.arms else attack
    guard, stamina = board.total(defenders, "guard"), board.total(defenders, "stamina")
    margin, down = attack - guard, rounds_down(board, attackers)
    chances = 0
    if 0 < margin <= stamina:
        chances = margin * able // blows if down else divided_up(margin * able, blows)
    return MarginCounted(
        side=attackers,
        attack=attack,
        guard=guard,
        margin=margin,
        stamina=stamina,
        able=able,
        blows=blows if blows != attack else 0,
        rounding="down" if down else "up",
        chances=chances,
        clause="H6" if margin > stamina else "H7",
    )


def rounds_down(board: HordeBoard, attackers: Side) -> bool:
    """H8: only when the defenders' roster has a player character and the attackers' has none."""
    return board.has_player(board.facing(attackers)) and not board.has_player(attackers)


def decide_order(play: Play[HordeBoard]) -> None:
    play.emit(order_against_zombies(play.board) if play.board.foes == "zombies" else order_between_humans(play))


def begin_phase(play: Play[HordeBoard]) -> None:
    """Totals are taken afresh, and fix the phase's number of chances."""
    board = play.board
    side = board.to_come[0]
    for weapon in best_weapons(board, side) if side != "zombies" else ():
        play.emit(weapon)
    if side == "party" and board.foes == "zombies":
        play.emit(strike := strike_zombies(board))
        if strike.clause == "H2":
            play.end("won", "overwhelmed", "H2")
        return
    play.emit(counted := zombie_chances(board) if side == "zombies" else human_chances(board, side))
    if counted.clause == "H6":
        play.end("won" if side == "party" else "lost", "overwhelmed", "H6")
    elif board.standoff and not counted.chances:
        # H9: right after a standoff, a phase that comes to no chance gets some.
        play.emit(StandoffBroken(side=side, chances=board.settings.standoff_chances))


def end_round(play: Play[HordeBoard]) -> None:
    """H9: a round with no kill and no chance is a standoff."""
    play.emit(RoundEnded(round=play.board.round, standoff=not play.board.eventful))


def divided_up(number: int, by: int) -> int:
    return -(-number // by)


def _party_if(condition: bool) -> Side:
    return "party" if condition else "opponents"
