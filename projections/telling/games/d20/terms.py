"""The game's own words, its clauses' marks, its commands and its waits."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, Literal

from projections.telling.narration import Narration, Scene
from projections.telling.phrases import Value, count, die, joined, say, signed, then
from projections.telling.steps import Mark, Tone
from tracker.rules.board import Waiting
from tracker.rules.d20.board import side_of
from tracker.rules.d20.library import additions
from tracker.rules.d20.odds import SIDES
from tracker.rules.d20.sheets import Enemy
from tracker.rules.things import unescaped

# D20 only lists the ways in which a fight ends, and has no mark. A step that applies a house part says so itself.
_MARKS: dict[str, Mark] = {f"D{n}": "house" if n in (4, 11, 25, 26) else "text" for n in range(1, 27) if n != 20}

_KINDS = {
    "shambler": say("Shambler"),
    "crawler": say("Crawler"),
    "runner": say("Runner"),
    "brute": say("Brute"),
    "raider": say("Raider"),
    "soldier": say("Soldier"),
}
_WIELDED = {
    "fists": say("with bare fists"),
    "knife": say("with a knife"),
    "hammer": say("with a hammer"),
    "bat": say("with a bat"),
    "machete": say("with a machete"),
    "axe": say("with an axe"),
    "crossbow": say("with a crossbow"),
    "pistol": say("with a pistol"),
    "shotgun": say("with a shotgun"),
    "teeth": say("with its teeth"),
    "claws": say("with its claws"),
    "maul": say("with a crushing blow"),
}
_USED = {
    "bandage": say("a bandage"),
    "medkit": say("a medkit"),
    "food": say("some food"),
    "energy_drink": say("an energy drink"),
    "adrenaline": say("a shot of adrenaline"),
    "smoke": say("a smoke grenade"),
}
_TERMS = {
    "fists": say("fists"),
    "knife": say("knife"),
    "hammer": say("hammer"),
    "bat": say("bat"),
    "machete": say("machete"),
    "axe": say("axe"),
    "crossbow": say("crossbow"),
    "pistol": say("pistol"),
    "shotgun": say("shotgun"),
    "teeth": say("teeth"),
    "claws": say("claws"),
    "maul": say("maul"),
    "bandage": say("bandage"),
    "medkit": say("medkit"),
    "food": say("food"),
    "energy_drink": say("energy drink"),
    "adrenaline": say("adrenaline"),
    "smoke": say("smoke"),
    "life": say("life"),
    "max_life": say("full life"),
    "endurance": say("endurance"),
    "max_endurance": say("full endurance"),
    "combat": say("combat"),
    "climbing": say("climbing"),
    "unarmed": say("unarmed combat"),
    "weapons": say("weapons"),
    "items": say("items"),
    "name": say("name"),
    "label": say("name"),
    "ammo": say("ammunition"),
    "reaction": say("reaction"),
    "dodge": say("dodge"),
    "counter": say("counter"),
    "take": say("take the hit"),
    "ask": say("ask"),
    "intelligent": say("intelligent"),
    "agile": say("agile"),
    "bites": say("bites"),
    "crippled": say("crippled"),
    "acts_first": say("acts first"),
    "flee_cost": say("cost of a flight"),
    "distance": say("distance"),
    "enemies": say("the enemies"),
    "hidden": say("hidden"),
    "fled": say("fled"),
    "difficulty": say("difficulty"),
    "normal": say("normal"),
    "easy": say("easy"),
    "detail": say("detail"),
    "precise": say("precise"),
    "simple": say("simple"),
    "reach": say("melee attacks on one character"),
    "to_hit": say("to-hit"),
    "hit": say("to-hit"),
    "damage": say("damage"),
    "ranged": say("ranged"),
    "firearm": say("firearm"),
    "stuns": say("stuns up to"),
    "cripples": say("cripples"),
    "revives": say("revives at"),
    "attacker": say("attacker"),
    "target": say("target"),
    "bite": say("bite"),
    "climb": say("climbing"),
    "flight": say("flight"),
    "noise": say("noise"),
    "shamblers": say("shamblers drawn"),
    "test": say("test"),
    "targets": say("targets of one attack"),
    "allowed": say("allowed"),
    "forbidden": say("forbidden"),
    "by_the_rules": say("by the rules"),
    "approach_step": say("distance covered by an approach"),
    "hits_up_to": say("an attack always hits up to"),
    "misses_from": say("an attack always misses from"),
    "dodges_up_to": say("a dodge always works up to"),
    "dodge_fails_from": say("a dodge always fails from"),
    "stun_turns": say("turns that a stun lasts"),
    "legs_penalty": say("penalty for aiming at the legs"),
    "bite_below": say("a wound can bite below (% of life)"),
    "halved_bites": say("halved damage can bite too"),
    "life_per_hour": say("life for each further hour after a bite"),
    "endurance_to_run": say("endurance needed to run"),
    "climb_cost": say("cost of a climb"),
    "character_flee_cost": say("cost of fleeing a character"),
    "noise_die": say("noise die"),
    "shamblers_die": say("die for the shamblers drawn"),
    "noise_distance": say("distance of the shamblers drawn"),
    "rest_endurance": say("endurance for an hour's rest"),
    "night_life": say("life for a night's sleep"),
    "night_hours": say("hours in a night"),
}


def own_name(shelf: Literal["weapons", "items", "enemies"], key: str, scene: Scene) -> str:
    """One of the campaign's own entries. What a fight has frozen goes before what the campaign has made of it since."""
    frozen = getattr(scene.board.frozen, shelf).get(key) if scene.fight else None
    entry = frozen or getattr(additions(scene.campaign.library), shelf).get(key)
    return (entry and entry.label) or key.replace("_", " ")


def entry_name(key: str, entry: dict[str, Any]) -> Value:
    """Of an entry as it is dumped, which may replace one of the rules' own."""
    stock = _TERMS[key] if key in _WIELDED or key in _USED else _KINDS.get(key)
    return entry.get("label") or stock or key


def weapon_name(key: str, scene: Scene) -> Value:
    return _TERMS[key] if key in _WIELDED else own_name("weapons", key, scene)


def item_name(key: str, scene: Scene) -> Value:
    """Of anything that can be moved, so also of a weapon or its ammunition."""
    library = additions(scene.campaign.library)
    if key not in _USED and key not in library.items:
        weapon = key.removesuffix("_ammo")
        if weapon in _WIELDED or weapon in library.weapons:
            name = weapon_name(weapon, scene)
            return name if weapon == key else say("ammunition ({weapon})", weapon=name)
    return _TERMS[key] if key in _USED else own_name("items", key, scene)


def _weapons(carried: Iterable[dict[str, Any]], scene: Scene) -> Value:
    def told(name: str, ammo: int = 0) -> Value:
        return then(weapon_name(name, scene), scene.value({"ammo": ammo}) if ammo else None)

    return joined(", ", (told(**one) for one in carried))


def _items(held: dict[str, int], scene: Scene) -> Value:
    return joined("", ("(", joined(", ", (then(item_name(key, scene), n) for key, n in unescaped(held).items())), ")"))


def wielded(weapon: str, scene: Scene) -> Value:
    return _WIELDED.get(weapon) or say("with {weapon}", weapon=own_name("weapons", weapon, scene))


def used(item: str, scene: Scene) -> Value:
    return _USED.get(item) or own_name("items", item, scene)


def kind_of(enemy: Enemy) -> Value:
    return enemy.label or kind_name(enemy.kind)


def kind_name(kind: str) -> Value:
    return _KINDS.get(kind) or kind.replace("_", " ").capitalize()


def tone(who: str, *, lucky: bool) -> Tone:
    """As the party sees it."""
    return "good" if lucky == (side_of(who) == "party") else "bad"


def rolled_against(face: int, number: int, base: Value, *terms: tuple[Value, int]) -> Value:
    """Such as "d20 = 7 against 14 (combat 12 + 2 weapon)"."""
    added = [then(signed(amount), what) for what, amount in terms if amount]
    if not added:
        return say("{die} against {number}", die=die(SIDES, face), number=base)
    return say("{die} against {number} ({sum})", die=die(SIDES, face), number=number, sum=then(base, *added))


def _enemy(who: str, scene: Scene) -> Value:
    """Numbered only if another has the same name."""
    enemies: dict[str, Enemy] = scene.board.enemy_sheets if scene.fight else {}
    if who not in enemies:
        return who
    name, number = kind_of(enemies[who]), int(who[1:])
    # Groups arrive together, so in a crowd a neighbour settles it.
    others = chain((f"e{number - 1}", f"e{number + 1}"), enemies)
    shared = any(one != who and one in enemies and kind_of(enemies[one]) == name for one in others)
    return then(name, who[1:]) if shared else name


def _bite_sum(hours: int, left: int, scene: Scene) -> Value:
    base, each = scene.board.settings.infection_base_hours, scene.board.settings.life_per_hour
    if not each:
        return then(scene.term("infection_base_hours"), base)
    if each != 2:
        return say("{base} + life {left} ÷ {each}, rounded up = {hours}", base=base, left=left, each=each, hours=hours)
    return say("{base} + half of life {left}, rounded up = {hours}", base=base, left=left, hours=hours)


def _wait_for_action(waiting: Waiting, scene: Scene) -> Value:
    if scene.board.side == "enemies":
        return say("It is the enemies' turn, which the moderator plays.")
    return count(
        "{names} has yet to act.", "{names} have yet to act.", len(waiting.who), names=scene.names(waiting.who)
    )


def _wait_for_reaction(waiting: Waiting, scene: Scene) -> Value:
    who, attacker = scene.names(waiting.who), scene.name(waiting.details["attacker"])
    return say("{attacker} has hit {who}, who must answer: dodge, counter or take it?", attacker=attacker, who=who)


NARRATION = Narration(
    terms=_TERMS,
    values={"weapons": _weapons, "items": _items},
    labels={
        "aim": say("aim"),
        "cost": say("cost"),
        "description": say("description"),
        "drive_off": say("drive off"),
        "enemy": say("enemy"),
        "enemies": say("enemies"),
        "first": say("who goes first"),
        "flight_judged": say("flight judged"),
        "flee_modifier": say("flight modifier"),
        "hits": say("hits"),
        "item": say("item"),
        "kind": say("kind"),
        "lure": say("lure"),
        "night": say("night"),
        "no_cover": say("no cover"),
        "place": say("place"),
        "stun": say("stun"),
        "then": say("afterwards"),
        "weapon": say("weapon"),
    },
    gear={"weapon": weapon_name, "item": item_name},
    stock_name=lambda key: entry_name(key, {}),
    marks=_MARKS,
    commands={
        "advance": say("{by} finishes the turn."),
        "pass": say("{by} answers for those who have not."),
        "attack": say("{by} declares an attack for {who}."),
        "protect": say("{by} declares protection for {who}."),
        "approach": say("{by} declares an approach for {who}."),
        "use": say("{by} picks an item for {who}."),
        "use_item": say("{by} picks an item for {who}."),
        "flee": say("{by} declares a flight for {who}."),
        "improvise": say("{by} improvises for {who}."),
        "rejoin": say("{by} brings {who} out of hiding."),
        "react": say("{by} picks the reaction for {who}."),
        "place": say("{by} changes the place."),
        "enemy_ruling": say("{by} makes a ruling on an enemy."),
        "effort": say("{by} logs an effort for {who}."),
        "rest": say("{by} calls a rest."),
        "define_weapon": say("{by} defines a weapon."),
        "define_item": say("{by} defines an item."),
        "define_enemy": say("{by} defines an enemy."),
    },
    endings={
        ("won", "nobody_able"): say("No enemy is left standing."),
        ("lost", "nobody_able"): say("Nobody in the party is left standing."),
        ("escaped", "nobody_able"): say("Nobody in the party is left in the fight."),
    },
    waits={"action": _wait_for_action, "reaction": _wait_for_reaction},
    gauges=(("endurance", "max_endurance"),),
    bite_sum=_bite_sum,
    stranger=_enemy,
    wounds=frozenset({"life_changed"}),
    musters=frozenset({"enemies_joined"}),
    phases=frozenset({"turn_began"}),
    openings=frozenset({"attack_declared"}),
)
tells = NARRATION.tells
