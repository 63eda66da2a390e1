"""A fight as it is shown: who stands where, what it waits for, and what can be done."""

from typing import Any

from tracker.language.phrases import said
from tracker.rules.board import Combatant, Waiting
from tracker.rules.commands import Action, Move
from tracker.rules.horde.actions import Advance, Decline, Pass, Rescue
from tracker.rules.horde.arming import best_weapons
from tracker.rules.horde.board import STANDARD_ZOMBIE, HordeBoard, People, good_faces
from tracker.rules.horde.judging import JudgeRescue, SetBiteHours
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
    if chance.stage == "verdict":
        attempt = {"rescuer": chance.rescuer, "target": chance.target, "attack": chance.attack, "text": chance.attempt}
        return Waiting(what="judge_rescue", key=f"{board.place()}/{chance.rescuer}", details=attempt)
    if chance.stage == "hours":
        bite = {"target": chance.target, "suggested": board.hours_left(chance.target)}
        return Waiting(what="bite_hours", key=board.place(), details=bite | {"bitten": not board.settings.secret_bites})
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
        Combatant(id=who, side=side, status=sheet.status, sheet=sheet, details={"guard": board.guard(who)})
        for side in _sides(board)
        for who, sheet in ((who, board.sheets[who]) for who in board.roster(side))
    ]


def moves(board: HordeBoard) -> list[Move]:
    """In a window, a rescue for each of the target's allies, with its odds or with the reason against it."""
    chance = board.chance
    if chance is None:
        return [_move(board, Advance())]
    if chance.stage == "hours":
        return [_move(board, SetBiteHours(who=chance.target))]
    if chance.rescuer:
        decided = [_move(board, JudgeRescue(who=chance.rescuer, saved=saved)) for saved in (True, False)]
        return [*decided, _move(board, JudgeRescue(who=chance.rescuer), **_odds(board, chance.rescuer))]
    found = []
    for who in board.roster(board.tellers[chance.target]):
        if who != chance.target:
            odds = _odds(board, who) if board.settings.rescue_by == "die" else {}
            found.append(_move(board, Rescue(who=who), **odds))
    return [*found, *(_move(board, Decline(who=who)) for who in board.undecided(chance)), _move(board, Pass())]


def _odds(board: HordeBoard, rescuer: str) -> dict[str, tuple[int, int]]:
    sides = board.settings.die
    good = good_faces(board.guard(rescuer), sides)
    return {"saved": (good, sides), "failed": (sides - good, sides)}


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
    in_vain = not board.settings.stamina_counts and any(group.stamina > STANDARD_ZOMBIE for group in board.groups)
    shown: dict[str, Any] = {
        "against": board.foes,
        "standoff": board.standoff,
        "totals": {side: _totals(board, side) for side in _sides(board)},
        "story": {side: _story(board, side) for side in _sides(board)},
        "warnings": [STAMINA_WARNING] if in_vain else [],
    }
    if phase := board.phase:
        shown["phase"] = {"side": phase.side, "chance": phase.opened, "chances": phase.chances}
    if board.foes == "zombies":
        groups = [
            {"name": one.name, "count": one.count, "attack": one.attack, "stamina": one.stamina} for one in board.groups
        ]
        shown.update(zombies=board.zombies, groups=groups, zombie_defence=board.zombie_defence, killed=board.killed)
    if board.wound:
        shown["wound"] = board.wound
    if board.gear:
        shown["library"] = {"items": [dict(vars(entry)) for entry in board.gear]}
    return shown


def _totals(board: HordeBoard, side: People) -> dict[str, int]:
    """The attack is what their next phase would have."""
    totals: dict[str, int] = {stat: board.total(side, stat) for stat in ("speed", "attack", "guard", "stamina")}
    totals["attack"] += sum((one.attack + one.bonus) * one.targets - one.attack for one in best_weapons(board, side))
    return totals


def _story(board: HordeBoard, side: People) -> dict[str, int]:
    tale, (to_attack, to_kill) = board.tales[side], releasable(board, side)
    return {
        "may_hit": tale.released,
        "may_kill": tale.doomed,
        "told_dead": tale.slain,
        "can_release_attack": to_attack,
        "can_release_kill": to_kill,
    }
