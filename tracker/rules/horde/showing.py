"""A fight as it is shown: who stands where, what it waits for, and what can be done."""

from typing import Any

from tracker.language.phrases import said
from tracker.rules.board import Combatant, Waiting
from tracker.rules.commands import Action, Move
from tracker.rules.horde.actions import Advance, Decline, Pass, Rescue
from tracker.rules.horde.board import STANDARD_ZOMBIE, HordeBoard, People, good_faces
from tracker.rules.horde.story import releasable
from tracker.rules.refusal import Refusal

STAMINA_WARNING = said(
    "Raising the zombies' stamina does not slow the killing: every 4 points of strike kill one (H3). "
    "Make tougher zombies with zombie_defence."
)


def waiting(board: HordeBoard) -> Waiting:
    chance = board.chance
    if chance is None:
        return Waiting(what="advance", key=f"r{board.round}", details={"resumes": True} if board.phase else {})
    return Waiting(
        what="rescue",
        who=tuple(board.undecided(chance)),
        key=f"{board.place()}/{len(chance.targets)}",
        details={"target": chance.target, "attack": chance.attack, "eligible": board.rescuers(chance)},
    )


def _sides(board: HordeBoard) -> tuple[People, ...]:
    return ("party",) if board.foes == "zombies" else ("party", "opponents")


def combatants(board: HordeBoard) -> list[Combatant]:
    return [
        Combatant(id=who, side=side, status=sheet.status, sheet=sheet, details={"guard": sheet.guard})
        for side in _sides(board)
        for who, sheet in ((who, board.sheets[who]) for who in board.roster(side))
    ]


def moves(board: HordeBoard) -> list[Move]:
    """In a window, a rescue for each of the target's allies, with its odds or with the reason against it."""
    chance = board.chance
    if chance is None:
        return [_move(board, Advance())]
    sides, found = board.settings.die, []
    for who in board.roster(board.tellers[chance.target]):
        if who != chance.target:
            good = good_faces(board.sheets[who].guard, sides)
            found.append(_move(board, Rescue(who=who), saved=(good, sides), failed=(sides - good, sides)))
    return [*found, *(_move(board, Decline(who=who)) for who in board.undecided(chance)), _move(board, Pass())]


def _move(board: HordeBoard, action: Action[HordeBoard], **odds: tuple[int, int]) -> Move:
    try:
        action.check(board)
    except Refusal as refusal:
        return Move(action=action, refused=refusal.message)
    return Move(action=action, odds=odds)


def candidates(board: HordeBoard, purpose: str) -> list[str]:
    if board.phase and purpose == "target":
        return board.candidates(board.phase.side)
    if board.phase and purpose == "attacker" and board.phase.side != "zombies":
        return board.able(board.phase.side)
    return []


def describe(board: HordeBoard) -> dict[str, Any]:
    shown: dict[str, Any] = {
        "against": board.foes,
        "standoff": board.standoff,
        "totals": {side: _totals(board, side) for side in _sides(board)},
        "story": {side: _story(board, side) for side in _sides(board)},
        "warnings": [STAMINA_WARNING] if any(group.stamina > STANDARD_ZOMBIE for group in board.groups) else [],
    }
    if phase := board.phase:
        shown["phase"] = {"side": phase.side, "chance": phase.opened, "chances": phase.chances}
    if board.foes == "zombies":
        groups = [
            {"name": one.name, "count": one.count, "attack": one.attack, "stamina": one.stamina} for one in board.groups
        ]
        shown.update(zombies=board.zombies, groups=groups, zombie_defence=board.zombie_defence, killed=board.killed)
    return shown


def _totals(board: HordeBoard, side: People) -> dict[str, int]:
    return {stat: board.total(side, stat) for stat in ("speed", "attack", "guard", "stamina")}


def _story(board: HordeBoard, side: People) -> dict[str, int]:
    tale, (to_attack, to_kill) = board.tales[side], releasable(board, side)
    return {
        "may_hit": tale.released,
        "may_kill": tale.doomed,
        "told_dead": tale.slain,
        "can_release_attack": to_attack,
        "can_release_kill": to_kill,
    }
