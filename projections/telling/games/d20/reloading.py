"""The sentences for loading and unloading a weapon."""

from projections.telling.games.d20.terms import NARRATION, item_name, weapon_name
from projections.telling.narration import Scene, Told
from projections.telling.phrases import moved, say
from tracker.rules.d20.reloading import AmmunitionChosen, WeaponLoaded

NARRATION.commands |= {
    "reload": say("{by} has {who} load a weapon."),
    "unload": say("{by} has {who} unload a weapon."),
}


@NARRATION.tells(AmmunitionChosen)
def ammunition_chosen(event: AmmunitionChosen, scene: Scene) -> Told:
    text = say("From here on, this weapon is loaded with {item}: {weapon}.")
    return Told(text.given(item=item_name(event.item, scene), weapon=weapon_name(event.weapon, scene)))


@NARRATION.tells(WeaponLoaded)
def weapon_loaded(event: WeaponLoaded, scene: Scene) -> Told:
    loads = event.after > event.before
    text = say("{who} loads a weapon: {weapon}.") if loads else say("{who} unloads a weapon: {weapon}.")
    return Told(
        text.given(who=scene.name(event.who), weapon=weapon_name(event.weapon, scene)),
        moved(scene.term("ammo"), event.before, event.after),
    )
