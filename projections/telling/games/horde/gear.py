"""H23 to H25: the library, weapons and remedies."""

from projections.telling.games.horde.terms import tells
from projections.telling.narration import Scene, Told
from projections.telling.phrases import Value, count, listed, moved, say, then, working
from tracker.rules.horde import arming, stocking, treating
from tracker.rules.horde.library import Gear


def _effects(entry: Gear, scene: Scene) -> Value:
    plain = vars(Gear(name=entry.name))
    effects = {name: getattr(entry, name) for name, usual in plain.items() if getattr(entry, name) != usual}
    return say("{what}: {value}", what=entry.name, value=scene.fields(effects) if effects else "–")


@tells(stocking.ItemDefined)
def item_defined(event: stocking.ItemDefined, scene: Scene) -> Told:
    return Told(say("The campaign's library now holds {names}.", names=event.entry.name), _effects(event.entry, scene))


@tells(arming.GearFrozen)
def gear_frozen(event: arming.GearFrozen, scene: Scene) -> Told:
    text = say("This gear counts in the fight: {names}.", names=listed(entry.name for entry in event.entries))
    return Told(text, working(*(_effects(entry, scene) for entry in event.entries)))


@tells(arming.WeaponUsed)
def weapon_used(event: arming.WeaponUsed, scene: Scene) -> Told:
    blow = event.attack + event.bonus
    added = then(scene.term("attack"), event.attack, "+", event.bonus, "=", blow) if event.bonus else None
    swept = count("{blow} × {n} enemy = {product}", "{blow} × {n} enemies = {product}", event.targets)
    spent = moved(event.ammunition, event.left + 1, event.left) if event.ammunition and event.left is not None else None
    return Told(
        say("{who} attacks with a weapon: {item}.", who=scene.name(event.who), item=event.item),
        working(added, swept.given(blow=blow, product=blow * event.targets) if event.targets > 1 else None, spent),
    )


@tells(treating.RemedyUsed)
def remedy_used(event: treating.RemedyUsed, scene: Scene) -> Told:
    text = say("{who} takes a remedy: {item}.") if event.who == event.target else say("{who} treats {target}: {item}.")
    return Told(text.given(who=scene.name(event.who), target=scene.name(event.target), item=event.item))
