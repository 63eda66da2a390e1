"""H10 to H15: one chance. Each function is one step, and rolls its dice before it emits."""

from typing import Any, NamedTuple

from tracker.rules.horde.board import Chance, HordeBoard, Phase, good_faces
from tracker.rules.horde.chance_events import (
    ChanceClosed,
    ChanceDropped,
    ChanceOpened,
    DefenceRolled,
    HitLanded,
    RescueAsked,
    RescueAttempted,
    RescueDeclared,
    Worn,
)
from tracker.rules.horde.orders import is_asked, steps_in
from tracker.rules.horde.sheet import HordeSheet
from tracker.rules.horde.sheet_events import StaminaChanged
from tracker.rules.play import Play
from tracker.rules.shapes import changed


class Attacker(NamedTuple):
    attack: int
    face: int | None
    who: str | None = None
    group: str | None = None


def open_chance(play: Play[HordeBoard], phase: Phase) -> None:
    """H10: the attacker is rolled first, then the target."""
    board, number = play.board, phase.opened + 1
    place = board.place(number)
    attacker = _zombie(play, place) if phase.side == "zombies" else _human(play, place, board.able(phase.side))
    candidates = board.candidates(phase.side)
    face = _choose(play, place, len(candidates), "target")
    play.emit(
        ChanceOpened(
            side=phase.side,
            number=number,
            of=phase.chances,
            attacker=attacker.who,
            group=attacker.group,
            attack=attacker.attack,
            attacker_face=attacker.face,
            target=candidates[(face or 1) - 1],
            candidates=len(candidates),
            face=face,
        )
    )


def _choose(play: Play[HordeBoard], place: str, among: int, purpose: str) -> int | None:
    """A choice among one takes no die; among N it takes a dN."""
    return play.roll(f"{place}/{purpose}", among, purpose) if among > 1 else None


def _human(play: Play[HordeBoard], place: str, able: list[str]) -> Attacker:
    face = _choose(play, place, len(able), "attacker")
    who = able[(face or 1) - 1]
    return Attacker(play.board.blow(who), face, who=who)


def _zombie(play: Play[HordeBoard], place: str) -> Attacker:
    """Rolled only if the zombies differ in attack, counting through the groups in order."""
    groups = play.board.groups
    first = groups[0]
    if len(groups) == 1:
        return Attacker(first.attack, None, group=first.name)
    if all(group.attack == first.attack for group in groups):
        return Attacker(first.attack, None)
    left = face = play.roll(f"{place}/attacker", play.board.zombies, "attacker")
    for group in groups:
        left -= group.count
        if left <= 0:
            break
    return Attacker(group.attack, face, group=group.name)


def wear(sheet: HordeSheet, points: int) -> Worn:
    """H11: defence loses the points, never below 0. Once it is 0, armour that breaks loses them."""
    defence, armour = sheet.defence, sheet.armour
    if lost := min(points, defence):
        return Worn("defence", lost, defence - lost, armour)
    if sheet.armour_breaks and (lost := min(points, armour)):
        return Worn("armour", lost, defence, armour - lost)
    return Worn(None, 1, defence, armour)


def _test_guard(play: Play[HordeBoard], who: str, purpose: str, points: int = 1) -> tuple[bool, dict[str, Any]]:
    """H11: a face below the guard holds, and so does a 1. Also gives the working, with the wear."""
    board = play.board
    sheet, sides = board.sheets[who], board.settings.die
    face, guard = play.roll(f"{board.place()}/{purpose}/{who}", sides, purpose, who), board.guard(who)
    return face <= good_faces(guard, sides), {
        "who": who,
        "guard": guard,
        "sides": sides,
        "face": face,
        **wear(sheet, points)._asdict(),
    }


def defend(play: Play[HordeBoard], chance: Chance) -> None:
    """H11: the target rolls against their own guard."""
    fended, working = _test_guard(play, chance.target, "defence")
    play.emit(DefenceRolled(fended=fended, **working))


def open_window(play: Play[HordeBoard], chance: Chance) -> None:
    """Who rescues: the best guard among those on `auto`; otherwise those on `ask` decide; otherwise the hit lands."""
    allies = play.board.rescuers(chance)
    if ready := [who for who in allies if steps_in(play.board, who, chance.target)]:
        play.emit(RescueDeclared(who=best_guard(play.board, ready), target=chance.target, auto=True))
    elif asked := tuple(who for who in allies if is_asked(play.board, who, chance.target)):
        play.emit(RescueAsked(target=chance.target, asked=asked))
    else:
        land_hit(play, chance)


def best_guard(board: HordeBoard, allies: list[str]) -> str:
    """On a tie, the first in the roster."""
    return max(allies, key=board.guard)


def attempt_rescue(play: Play[HordeBoard], chance: Chance) -> None:
    """H12: the rescuer's own H11 roll. If it holds nobody is hit; if not, the rescuer is the new target."""
    assert chance.rescuer
    saved, working = _test_guard(play, chance.rescuer, "rescue", play.board.settings.rescue_wear)
    play.emit(RescueAttempted(target=chance.target, saved=saved, **working))


def land_hit(play: Play[HordeBoard], chance: Chance) -> None:
    """H13: the last target loses stamina equal to the attacker's attack."""
    board, who = play.board, chance.target
    before = board.sheets[who]
    if not before.alive:
        play.emit(ChanceDropped(target=who))
        return
    after = changed(before, stamina=before.stamina - chance.attack)
    check = board.foes == "zombies" and after.alive and board.settings.bite_die > 0
    play.emit(HitLanded(who=who, attacker=chance.attacker, attack=chance.attack, status=after.status, bite_check=check))
    play.emit(StaminaChanged(who=who, before=before.stamina, after=after.stamina, cause="hit", clause="H13"))
    if not after.alive:
        play.kill(who, "wounds", "H13")


def check_bite(play: Play[HordeBoard], chance: Chance) -> None:
    """H14: a zombie's hit that did not kill may bite. H15: the stamina left sets the time left."""
    board, who = play.board, chance.target
    left, hours = max(board.sheets[who].stamina, 0), chance.hours or board.hours_left(who)
    play.check_bite(f"{board.place()}/bite/{who}", who, hours=hours, left=left, clause="H15", check="H14")
    play.emit(ChanceClosed())
