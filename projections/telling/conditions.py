"""Tells how an enemy stands in words, such as "badly hurt", for a post that leaves out their numbers."""

from typing import Literal

from projections.telling.narration import Scene, Told
from projections.telling.phrases import Value, joined, say
from tracker.rules.board import Combatant

Enemies = Literal["numbers", "words"]


def is_enemy(one: Combatant) -> bool:
    return one.side != "party"


def condition(one: Combatant, scene: Scene) -> Value:
    """With their name."""
    _, left, full = one.sheet.pool
    how: Value
    if one.status != "able":
        how = scene.term(one.status)
    elif left >= full:
        how = say("unhurt")
    elif left * 2 > full:
        how = say("hurt")
    else:
        how = say("badly hurt") if left * 4 > full else say("close to falling")
    return say("{what}: {value}", what=scene.combatant(one), value=how)


def in_words(told: Told, kind: str, who: object, scene: Scene) -> Told:
    """Only the party's own working stays: a side's sums hold the enemies' numbers too."""
    one = next((one for one in scene.book.rules.combatants(scene.board) if one.id == who), None)
    if one and not is_enemy(one):
        return told
    if one and one.status == "able" and kind in scene.narration.wounds:
        told = told._replace(text=joined("", (condition(one, scene), ".")))
    return told._replace(sum=None)
