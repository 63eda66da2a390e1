"""The d20 game's words in a spreadsheet, and its lists of weapons and items."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from api.spreadsheets import things
from api.spreadsheets.cells import as_list
from api.spreadsheets.dialect import Dialect
from api.spreadsheets.faults import Unfit, quoted
from api.spreadsheets.vocabulary import FIELDS, ITEMS, Words, key_of, spellings
from tracker.language.phrases import say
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
    "items": ITEMS,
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
_TOO_MANY = 31
"""More weapons than a sheet holds, so that the rules refuse them."""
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
        parts = (" ".join(part.split()) for part in re.split(r"[,;/+&|\r\n]", as_list(text)))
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

    def stow(self, values: Json, lists: Mapping[str, things.Listing], held: Json) -> None:
        """A weapon of the library is one in any column. What the library lacks is carried, with no effect."""
        found = [self._sorted(one) for field, one in lists.items() if field != "ammo"]
        weapons, items = [one for some, _ in found for one in some], [some for _, some in found]
        rounds = lists["ammo"].number if "ammo" in lists else None
        if "weapons" not in lists and (weapons or rounds is not None):
            kept = [one for one in held.get("weapons", ()) if one["name"] not in {new["name"] for new in weapons}]
            weapons = [*({**one, "ammo": 0} if rounds is not None else one for one in kept), *weapons]
        if weapons or "weapons" in lists:
            values["weapons"] = weapons
        if rounds is not None and any(self._gear["weapons"].entries[one["name"]]["ranged"] for one in weapons):
            values["ammo"] = rounds
            self.complete(values)
        elif "ammo" in lists and rounds != 0:
            items.append(things.read_things(lists["ammo"]))
        things.put_items(values, items, whole="items" in lists, held=held)

    def _sorted(self, listing: things.Listing) -> tuple[list[Json], dict[str, int]]:
        if (exact := things.as_json(listing.text)) is not None:
            return [], exact
        weapons, items = list[Json](), Counter[str]()
        for part in things.parts_of(listing.text):
            if known := self._known(part, "items"):
                for name, count in known:
                    items[name] += 1 if count is None else count
            elif known := self._known(part, "weapons"):
                for name, count in known:
                    loaded = self._gear["weapons"].entries[name]["ranged"] or listing.arms
                    copies = 1 if loaded or count is None else min(count, _TOO_MANY)
                    weapons += [{"name": name, "ammo": count or 0 if loaded else 0} for _ in range(copies)]
            else:
                name, count = things.thing_of(part, arms=listing.arms)
                if known := self._known(name, "weapons"):
                    weapons += [{"name": known[0][0], "ammo": 0} for _ in range(min(count, _TOO_MANY))]
                else:
                    items[name] += count
        return weapons, dict(items)

    def _known(self, text: str, shelf: str) -> list[tuple[str, int | None]]:
        with suppress(Unfit):
            return self._gear[shelf].listed(text, times=shelf == "items")
        return []

    def for_export(self, sheet: Json) -> Json:
        weapons = ((self._shown["weapons"][one["name"]], one["ammo"]) for one in sheet["weapons"])
        items = sorted((self._shown["items"].get(name, name), count) for name, count in sheet["items"].items())
        listed = ", ".join(f"{name} ({count})" for name, count in items)
        if self.any_gear:
            listed = things.written(sheet["items"], listed, lambda one: self._sorted(one)[1])
        return sheet | {"weapons": ", ".join(f"{n} ({ammo})" if ammo else n for n, ammo in weapons), "items": listed}


DIALECT = D20Dialect
