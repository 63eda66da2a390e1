"""D5 to D9 and D11: an attack, step by step."""

from collections.abc import Sequence
from typing import Literal

from tracker.rules.d20.blow_events import (
    AttackDeclared,
    BlowEnded,
    BlowStopped,
    Crippled,
    DamageRolled,
    DodgeRolled,
    HitRolled,
    ReactionAsked,
    ReactionChosen,
    Stunned,
    SweepStopped,
)
from tracker.rules.d20.board import Blow, Field, Sweep, side_of
from tracker.rules.d20.gear import FISTS, Weapon, damage_of
from tracker.rules.d20.odds import SIDES, Odds, dodge_odds, dodges, hit_odds, hits
from tracker.rules.d20.sheet_events import AmmoSpent, life_to
from tracker.rules.d20.sheets import Reaction
from tracker.rules.play import Play

PROTECTION = 3


def declare(play: Play[Field], attack: AttackDeclared) -> None:
    """D5: a ranged weapon spends one round of ammunition."""
    play.emit(attack)
    if play.board.frozen.weapon(attack.weapon).ranged:
        weapons = play.board.sheet(attack.who).weapons
        slot = next(slot for slot, one in enumerate(weapons) if one.name == attack.weapon and one.ammo)
        play.emit(AmmoSpent(who=attack.who, weapon=attack.weapon, slot=slot, left=weapons[slot].ammo - 1))


def also_struck(board: Field, target: str, weapon: Weapon, among: Sequence[str] | None = None) -> tuple[str, ...]:
    """D25: those who follow the target on their side, going round, and stand at the same distance."""
    if weapon.targets == 1:
        return ()
    side = side_of(target)
    row = list(board.able(side) if among is None else among)
    if side == "enemies":
        row = [who for who in row if board.enemy_sheets[who].distance == board.enemy_sheets[target].distance]
    at = row.index(target)
    return tuple((row[at + 1 :] + row[:at])[: weapon.targets - 1])


def sweep_on(play: Play[Field], sweep: Sweep) -> None:
    """D25: each further target gets an attack of their own, with no more ammunition or noise."""
    board = play.board
    left = [who for who in sweep.targets if board.is_able(who)]
    if not left or not board.is_able(sweep.who) or board.is_stunned(sweep.who):
        play.emit(SweepStopped(who=sweep.who))
        return
    play.emit(
        AttackDeclared(
            who=sweep.who,
            target=left[0],
            weapon=sweep.weapon,
            occasion="sweep",
            aim="legs" if sweep.legs else None,
            also=tuple(left[1:]),
            clause="D25",
        )
    )


def odds_to_hit(board: Field, number: int) -> Odds:
    return hit_odds(number, board.settings.hits_up_to, board.settings.misses_from)


def odds_to_dodge(board: Field, number: int) -> Odds:
    settings = board.settings
    return dodge_odds(number, settings.detail, settings.dodges_up_to, settings.dodge_fails_from)


def hit_number(board: Field, who: str, weapon: Weapon, *, legs: bool = False) -> int:
    """D5, D9: combat + the weapon's modifier, and less for the legs."""
    return board.sheet(who).combat + weapon.to_hit - (board.settings.legs_penalty if legs else 0)


def may_react(board: Field, who: str) -> bool:
    """D7: the agile who are not stunned; on easy to every hit, on normal once a turn."""
    unused = board.settings.difficulty == "easy" or board.stances[who].reacted_in < board.turn
    return unused and board.is_agile(who) and not board.is_stunned(who)


def may_counter(board: Field, blow: Blow) -> bool:
    """D9: with `unarmed`, against a melee hit."""
    return board.sheet(blow.target).unarmed and not board.frozen.weapon(blow.weapon).ranged


def dodge_number(board: Field, who: str) -> int:
    """D8, D6: the current endurance, and on normal 3 more for someone who protects."""
    protected = board.settings.difficulty == "normal" and board.is_protected(who)
    return board.sheet(who).endurance + (PROTECTION if protected else 0)


def stun_range(board: Field, who: str, weapon: Weapon) -> int:
    """D9: fists stun with `unarmed` only."""
    return weapon.stuns if weapon.name != FISTS.name or board.sheet(who).unarmed else 0


def react(play: Play[Field], wanted: Reaction, cause: Literal["standing_order", "choice", "pass"]) -> None:
    """D7: a counter dodges where D9 allows none."""
    blow = play.board.blows[-1]
    reaction: Reaction = "dodge" if wanted == "counter" and not may_counter(play.board, blow) else wanted
    play.emit(ReactionChosen(who=blow.target, reaction=reaction, cause=cause))


def stun(play: Play[Field], who: str, face: int | None = None, stuns: int | None = None) -> None:
    """D9: for `stun_turns` of their side's turns, from the next to begin."""
    through = play.board.stun_ends(who)
    play.emit(Stunned(who=who, through_round=(through + 1) // 2, face=face, stuns=stuns))


def carry_on(play: Play[Field]) -> bool:
    """Takes the top blow one stage further. False while it waits for a reaction."""
    board = play.board
    blow = board.blows[-1]
    if blow.stage == "to_hit":
        _roll_to_hit(play, blow)
    elif blow.stage == "bite":
        _check_bite(play, blow)
    elif cause := _stopped_by(board, blow):
        play.emit(BlowStopped(who=blow.who, target=blow.target, cause=cause))
    elif blow.stage == "dodge":
        _dodge(play, blow)
    elif blow.stage == "counter":
        declare(play, AttackDeclared(who=blow.target, target=blow.who, weapon="fists", occasion="counter", clause="D9"))
    elif blow.stage == "damage" or not may_react(board, blow.target):
        _land(play, blow)
    elif blow.stage == "asked":
        return False
    elif (order := board.sheet(blow.target).reaction) == "ask":
        play.emit(ReactionAsked(who=blow.target, attacker=blow.who))
    else:
        react(play, order, "standing_order")
    return True


def _stopped_by(board: Field, blow: Blow) -> Literal["attacker_fell", "attacker_stunned", "target_gone"] | None:
    """D9: a blow does not land if its attacker was killed, brought down or stunned in the meantime."""
    if not board.is_able(blow.who):
        return "attacker_fell"
    if board.is_stunned(blow.who):
        return "attacker_stunned"
    return None if board.is_able(blow.target) else "target_gone"


def _roll_to_hit(play: Play[Field], blow: Blow) -> None:
    board = play.board
    weapon, settings = board.frozen.weapon(blow.weapon), board.settings
    number = hit_number(board, blow.who, weapon, legs=blow.legs)
    face = play.roll(f"{blow.place}/hit", SIDES, "hit", blow.who)
    play.emit(
        HitRolled(
            who=blow.who,
            target=blow.target,
            combat=board.sheet(blow.who).combat,
            modifier=weapon.to_hit,
            aim=-settings.legs_penalty if blow.legs else 0,
            number=number,
            face=face,
            hit=hits(face, number, settings.hits_up_to, settings.misses_from),
            hits_up_to=settings.hits_up_to,
            misses_from=settings.misses_from,
        )
    )


def _dodge(play: Play[Field], blow: Blow) -> None:
    board, who = play.board, blow.target
    endurance, number, detail = board.sheet(who).endurance, dodge_number(board, who), board.settings.detail
    sure, hopeless = board.settings.dodges_up_to, board.settings.dodge_fails_from
    face = play.roll(f"{blow.place}/dodge", SIDES, "dodge", who)
    play.emit(
        DodgeRolled(
            who=who,
            endurance=endurance,
            bonus=number - endurance,
            number=number,
            face=face,
            detail=detail,
            result=dodges(face, number, detail, sure, hopeless),
            dodges_up_to=sure,
            fails_from=hopeless,
        )
    )


def _halvings(board: Field, blow: Blow) -> tuple[Literal["dodge", "protect"], ...]:
    """D8's near dodge, and D6's protection on easy."""
    dodged: tuple[Literal["dodge", "protect"], ...] = ("dodge",) if blow.grazed else ()
    return (*dodged, "protect") if board.settings.difficulty == "easy" and board.is_protected(blow.target) else dodged


def after_halving(total: int, halvings: int, target: str) -> int:
    """D8: halvings multiply and are rounded once, down for a character and up for an enemy."""
    divisor = 1 << halvings
    return total // divisor if side_of(target) == "party" else -(-total // divisor)


def _calls_for_bite_check(board: Field, blow: Blow, damage: int, *, halved: bool) -> bool:
    """D11: the enemy bites, and leaves a character below `bite_below` percent of their maximum life."""
    enemy, victim, settings = board.enemy_sheets.get(blow.who), board.sheet(blow.target), board.settings
    if not (enemy and enemy.bites and damage and settings.bite_die) or (halved and not settings.halved_bites):
        return False
    return max(0, victim.life - damage) * 100 < victim.max_life * settings.bite_below


def _land(play: Play[Field], blow: Blow) -> None:
    board, who, target = play.board, blow.who, blow.target
    weapon, victim = board.frozen.weapon(blow.weapon), board.sheet(target)
    dice, bonus = damage_of(weapon.damage)
    faces = tuple(play.roll(f"{blow.place}/damage/{n}", sides, "damage", who) for n, sides in enumerate(dice, 1))
    total, halved = max(0, sum(faces) + bonus), _halvings(board, blow)
    damage = after_halving(total, len(halved), target)
    play.emit(
        DamageRolled(
            who=who,
            target=target,
            weapon=weapon.name,
            dice=weapon.damage,
            faces=faces,
            bonus=bonus,
            total=total,
            halved=halved,
            damage=damage,
            bite_check=_calls_for_bite_check(board, blow, damage, halved=bool(halved)),
            clause="D8" if halved else "D5",
        )
    )
    for event in life_to(target, victim, victim.life - damage, "attack", "D5", by=who):
        play.emit(event)
    if damage and blow.face <= (stuns := stun_range(board, who, weapon)) and board.is_able(target):
        stun(play, target, blow.face, stuns)
    if damage and blow.legs and board.status(target) != "dead" and not board.is_crippled(target):
        play.emit(Crippled(who=target))


def _check_bite(play: Play[Field], blow: Blow) -> None:
    """D11: the hours left are the base, and one for every `life_per_hour` of the remaining life, rounded up."""
    left, settings = play.board.sheet(blow.target).life, play.board.settings
    hours = settings.infection_base_hours + (-(-left // settings.life_per_hour) if settings.life_per_hour else 0)
    play.check_bite(f"{blow.place}/bite", blow.target, hours=hours, left=left, clause="D11")
    play.emit(BlowEnded())
