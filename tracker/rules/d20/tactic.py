"""How a forecast plays."""

from tracker.language.phrases import said
from tracker.rules.commands import Action
from tracker.rules.d20.actions import Approach, Attack, Protect, React, Use
from tracker.rules.d20.blows import hit_number, odds_to_hit
from tracker.rules.d20.board import Field
from tracker.rules.d20.gear import Weapon, damage_of
from tracker.rules.d20.moderating import Advance

TACTICS = said(
    "Each character, in roster order, revives an ally who is down if they can, or heals themselves "
    "when below a third of their life, or else attacks the weakest enemy in range with the weapon "
    "that does the most damage on average. With nobody in range they close in on an enemy that won't "
    "come to them, or else protect. Nobody flees, aims or lures; whoever is asked dodges; enemies act "
    "by themselves."
)


def tactic(board: Field) -> Action[Field]:
    if board.blows:
        return React(who=board.blows[-1].target, reaction="dodge")
    if board.side == "enemies":
        return Advance()
    who = next(board.yet_to_act())
    return _first_aid(board, who) or _attack(board, who) or _close_in(board, who) or Protect(who=who)


def _first_aid(board: Field, who: str) -> Use | None:
    sheet = board.sheets[who]
    if not sheet.items:
        return None
    items = [board.frozen.item(name) for name in sorted(sheet.items) if sheet.items[name]]
    reviver = next((item for item in items if item.revives), None)
    if reviver and (down := [one for one in board.party if board.status(one) == "down"]):
        return Use(who=who, item=reviver.name, target=down[0])
    if sheet.life * 3 < sheet.max_life and (healing := [item for item in items if item.life]):
        return Use(who=who, item=max(healing, key=lambda item: item.life).name)
    return None


def _attack(board: Field, who: str) -> Attack | None:
    sheets, enemies = board.enemy_sheets, board.able("enemies")
    near = [one for one in enemies if not sheets[one].distance]
    weapons = board.loaded(who)
    if near:
        carried = (board.frozen.weapon(one.name) for one in board.sheets[who].weapons)
        weapons += (*(weapon for weapon in carried if not weapon.ranged), board.fists)
    if not weapons:
        return None
    weapon = max(
        weapons, key=lambda one: _worth(board, who, one) * min(one.targets, len(enemies if one.ranged else near))
    )
    target = min(enemies if weapon.ranged else near, key=lambda one: sheets[one].life)
    return Attack(who=who, target=target, weapon=weapon.name)


def _worth(board: Field, who: str, weapon: Weapon) -> int:
    """In proportion to the damage that an attack does on average."""
    dice, bonus = damage_of(weapon.damage)
    return odds_to_hit(board, hit_number(board, who, weapon))["hit"][0] * (sum(dice) + len(dice) + 2 * bonus)


def _close_in(board: Field, who: str) -> Approach | None:
    aloof = [one for one in board.able("enemies") if board.is_crippled(one) or board.loaded(one)]
    return Approach(who=who, target=min(aloof, key=lambda one: board.enemy_sheets[one].distance)) if aloof else None
