"""The d20 game's words in a spreadsheet, and its lists of weapons and items."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from api.spreadsheets.cells import MAX_LIST
from api.spreadsheets.dialect import Dialect
from api.spreadsheets.faults import Unfit, quoted, thousands
from api.spreadsheets.vocabulary import FIELDS, Words, key_of, spellings
from projections.telling.phrases import say
from tracker.rules.codec import Json
from tracker.rules.shapes import Field

_FIELDS = {
    "life": Words("Life, HP, Hit points, Health, Life points", "Leben, Lebenspunkte, LP", "Vie, Points de vie, PV"),
    "endurance": Words("Endurance", "Ausdauer", "Endurance, Points d'endurance"),
    "combat": Words("Combat", "Kampf, Kampfwert", "Combat"),
    "climbing": Words("Climbing, Climb", "Klettern", "Escalade"),
    "unarmed": Words(
        "Unarmed, Unarmed combat",
        "Waffenlos, Waffenloser Kampf, Unbewaffnet, Faustkampf",
        "Mains nues, À mains nues, Combat à mains nues",
    ),
    "weapons": Words("Weapons, Weapon", "Waffen, Waffe", "Armes, Arme"),
    "items": Words("Items, Item, Inventory", "Gegenstände, Gegenstand, Inventar", "Objets, Objet, Inventaire"),
    "reaction": Words("Reaction", "Reaktion", "Réaction"),
    "ammo": Words("Ammo, Ammunition", "Munition", "Munitions"),
}
_VALUES = {
    "ask": Words("ask", "fragen, nachfragen", "demander"),
    "dodge": Words("dodge", "ausweichen", "esquiver, esquive"),
    "counter": Words("counter, counter-attack", "kontern, Konter, Gegenangriff", "contrer, contre, contre-attaque"),
    "take": Words("take", "einstecken, hinnehmen", "encaisser"),
    "fists": Words("fists", "Fäuste", "poings"),
    "knife": Words("knife", "Messer", "couteau"),
    "hammer": Words("hammer", "Hammer", "marteau"),
    "bat": Words("bat, baseball bat", "Schläger, Baseballschläger", "batte, batte de baseball"),
    "machete": Words("machete", "Machete", "machette"),
    "axe": Words("axe, ax", "Axt", "hache"),
    "crossbow": Words("crossbow", "Armbrust", "arbalète"),
    "pistol": Words("pistol", "Pistole", "pistolet"),
    "shotgun": Words("shotgun", "Schrotflinte", "fusil à pompe"),
    "bandage": Words("bandage, bandages", "Verband, Verbände", "bandage, pansement, pansements"),
    "medkit": Words(
        "medkit, medkits, first aid kit",
        "Erste-Hilfe-Set, Erste-Hilfe-Sets, Verbandskasten, Erste-Hilfe-Kasten",
        "trousse de soins, trousse de secours, trousses de soins, trousses de secours",
    ),
    "food": Words("food", "Essen, Nahrung, Proviant", "nourriture, vivres"),
    "energy_drink": Words("energy drink, energy drinks", "Energydrink", "boisson énergisante, boissons énergisantes"),
    "adrenaline": Words("adrenaline", "Adrenalin", "adrénaline"),
    "smoke": Words("smoke, smokes, smoke grenade", "Rauchgranate, Rauchgranaten, Rauch", "fumigène, fumigènes"),
}
_COUNT_AFTER = re.compile(r"(.+?)(?:\s*\(\s*([0-9]{1,9})[^0-9()]*\)|(?:\s*[:=]\s*|\s+)([0-9]{1,9}))")
_TIMES = re.compile(r"(?:([0-9]{1,9})\s*[x×]?\s+|([0-9]{1,9})×)(.+)|(.+?)(?:\s+x|\s*[×*])\s*([0-9]{1,9})")

Entries = Sequence[Mapping[str, Any]]
"""Weapons or items, as a rule set's catalogue lists them."""


class Gear:
    """Knows a campaign's weapons, or its items, by name, by label and in translation."""

    def __init__(self, entries: Entries) -> None:
        self.entries = {entry["name"]: entry for entry in entries}
        self._names = {key: name for name in self.entries for key in spellings(name, _VALUES)}
        self._names |= {key_of(entry["label"]): name for name, entry in self.entries.items() if entry["label"]}

    def listed(self, text: str, *, times: bool) -> list[tuple[str, int | None]]:
        """Reads `axe, pistol (6)`. With `times`, also `2 bandages` and `bandage x2`."""
        if len(text) > MAX_LIST:
            raise Unfit(say("Must be at most {most} characters long.", most=thousands(MAX_LIST)))
        parts = (" ".join(part.split()) for part in re.split(r"[,;/+&|\r\n]", text))
        return [self._one(part[:200], times=times) for part in parts if part]

    def _one(self, text: str, *, times: bool) -> tuple[str, int | None]:
        if name := self._named(text):
            return name, None
        if times and (found := _TIMES.fullmatch(text)) and (name := self._named(found[3] or found[4])):
            return name, int(found[1] or found[2] or found[5])
        if (found := _COUNT_AFTER.fullmatch(text)) and (name := self._named(found[1])):
            return name, int(found[2] or found[3])
        unknown = say("{text} is not in the campaign's library. Add it first, or write a list like {example}.")
        example = say("“bandage (2), smoke”") if times else say("“axe, pistol (6)”")
        raise Unfit(unknown.given(text=quoted(text), example=example))

    def _named(self, text: str) -> str | None:
        if text in self.entries:
            return text
        return None if text.endswith(")") and text[:-1][-1:].isdigit() else self._names.get(key_of(text))


def _labels(entries: Sequence[dict[str, Any]], shelf: str) -> dict[str, str]:
    """Each key's label, or the key itself where an import would read the label as something else."""
    gear = Gear(entries)

    def is_read_back(label: str, key: str) -> bool:
        try:
            return gear.listed(f"{label}, {label} (2)", times=shelf == "items") == [(key, None), (key, 2)]
        except Unfit:
            return False

    pairs = ((one["label"], one["name"]) for one in entries)
    return {key: label if label and is_read_back(label, key) else key for label, key in pairs}


class D20Dialect(Dialect):
    fields = FIELDS | _FIELDS
    values = _VALUES
    vital = frozenset({"life"})
    extra_numbers = ("ammo",)

    @cached_property
    def _gear(self) -> dict[str, Gear]:
        return {shelf: Gear(self.catalogue[shelf]) for shelf in ("weapons", "items")}

    @cached_property
    def _shown(self) -> dict[str, dict[str, str]]:
        return {shelf: _labels(self.catalogue[shelf], shelf) for shelf in self._gear}

    def read(self, field: Field, text: str) -> Any:
        if field.name == "weapons":
            return [{"name": name, "ammo": ammo or 0} for name, ammo in self._gear["weapons"].listed(text, times=False)]
        counts: Counter[str] = Counter()
        for name, count in self._gear["items"].listed(text, times=True):
            counts[name] += 1 if count is None else count
        return dict(counts)

    def complete(self, values: Json) -> None:
        if ammo := values.pop("ammo", 0):
            ranged = [one for one in values.get("weapons", ()) if self._gear["weapons"].entries[one["name"]]["ranged"]]
            if len(ranged) != 1 or ranged[0]["ammo"] not in (0, ammo):
                raise Unfit(say("Which weapon is it for? Write it beside the weapon, as in “pistol (6)”."), "ammo")
            ranged[0]["ammo"] = ammo

    def for_export(self, sheet: Json) -> Json:
        weapons = ((self._shown["weapons"][one["name"]], one["ammo"]) for one in sheet["weapons"])
        items = sorted((self._shown["items"][name], count) for name, count in sheet["items"].items())
        return sheet | {
            "weapons": ", ".join(f"{name} ({ammo})" if ammo else name for name, ammo in weapons),
            "items": ", ".join(f"{name} ({count})" for name, count in items),
        }


DIALECT = D20Dialect
