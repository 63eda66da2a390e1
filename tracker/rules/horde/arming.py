"""H23 and H24: the gear that counts in a fight, and the weapon that each attacker takes up."""

from collections.abc import Iterable
from dataclasses import dataclass

from tracker.rules.board import Library
from tracker.rules.events import BoardEvent, Conduct
from tracker.rules.horde.board import Arm, HordeBoard, Side
from tracker.rules.horde.library import Gear, Shelf, armoury
from tracker.rules.horde.sheet import MAX_STAT, HordeSheet
from tracker.rules.play import Play
from tracker.rules.state import CampaignState
from tracker.rules.things import folded


@dataclass(frozen=True, kw_only=True)
class GearFrozen(BoardEvent[HordeBoard]):
    """The entries for what the fighters carry, as they are now and will stay for this fight."""

    kind = "gear_frozen"
    entries: Shelf
    clause: str = "H23"

    def change(self, board: HordeBoard) -> None:
        board.gear += self.entries

    def assume(self, campaign: CampaignState) -> None:
        campaign.library = armoury(campaign.library).holding(self.entries)

    def conduct(self) -> Conduct:
        return Conduct(redefined=tuple(entry.name for entry in self.entries))


@dataclass(frozen=True, kw_only=True)
class WeaponUsed(BoardEvent[HordeBoard]):
    """`attack` is the character's own, and `bonus` the weapon's. `left` is what remains of its `ammunition`."""

    kind = "weapon_used"
    who: str
    item: str
    attack: int
    bonus: int
    targets: int
    ammunition: str | None = None
    left: int | None = None
    clause: str

    def change(self, board: HordeBoard) -> None:
        board.arms[self.who] = Arm(bonus=self.bonus, targets=self.targets)
        if self.ammunition:
            board.sheets[self.who] = board.sheets[self.who].without(self.ammunition, 1)


def entries_for(library: Library, sheets: Iterable[HordeSheet]) -> tuple[Gear, ...]:
    """Those that count in a fight."""
    shelf = armoury(library).items
    carried = {folded(name) for sheet in sheets for name in sheet.holding()} if shelf else set()
    return tuple(entry for entry in shelf if entry.fights and folded(entry.name) in carried)


def freeze(play: Play[HordeBoard], newcomers: Iterable[str]) -> None:
    frozen = {folded(entry.name) for entry in play.board.gear}
    carried = entries_for(play.library, (play.board.sheets[who] for who in newcomers))
    if entries := tuple(entry for entry in carried if folded(entry.name) not in frozen):
        play.emit(GearFrozen(entries=entries))


def best_weapons(board: HordeBoard, side: Side) -> list[WeaponUsed]:
    """For each able member, the weapon that adds most, if any adds something."""
    if not board.gear:
        return []
    foes = board.facing(side)
    enemies = board.zombies if foes == "zombies" else len(board.able(foes))
    return [used for who in board.able(side) if (used := _best_weapon(board, who, enemies))]


def _best_weapon(board: HordeBoard, who: str, enemies: int) -> WeaponUsed | None:
    """Of two that are as good, one that spends nothing, and then the first by name."""
    sheet = board.sheets[who]

    def bonus(weapon: Gear) -> int:
        return min(weapon.attack, MAX_STAT - sheet.attack)

    def worth(weapon: Gear) -> int:
        return (sheet.attack + bonus(weapon)) * min(weapon.targets, enemies)

    def is_ready(weapon: Gear) -> bool:
        return not weapon.ammunition or (not sheet.saves_ammunition and sheet.count_of(weapon.ammunition) > 0)

    ready = [one for one in board.carried(who) if worth(one) > sheet.attack and is_ready(one)]
    if not ready:
        return None
    weapon = min(ready, key=lambda one: (-worth(one), one.ammunition is not None, folded(one.name)))
    targets = min(weapon.targets, enemies)
    return WeaponUsed(
        who=who,
        item=weapon.name,
        attack=sheet.attack,
        bonus=bonus(weapon),
        targets=targets,
        ammunition=weapon.ammunition,
        left=sheet.count_of(weapon.ammunition) - 1 if weapon.ammunition else None,
        clause="H24" if targets > 1 else "H23",
    )


EVENTS = (GearFrozen, WeaponUsed)
