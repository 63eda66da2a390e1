"""The horde game's words in a spreadsheet."""

from api.spreadsheets.dialect import Dialect
from api.spreadsheets.vocabulary import FIELDS, ITEMS, Words

_FIELDS = {
    "speed": Words("Speed, Spd", "Geschwindigkeit, Geschw., Schnelligkeit, Tempo", "Vitesse, Rapidité"),
    "attack": Words("Attack, Attack power, Atk", "Angriff, Angriffskraft, Angriffswert", "Attaque, Force d'attaque"),
    "defence": Words("Defence, Defense, Def", "Verteidigung, Verteidigungskraft, Verteidigungswert, Abwehr", "Défense"),
    "stamina": Words("Stamina", "Durchhaltevermögen, Ausdauer", "Résistance, Endurance"),
    "armour": Words("Armour, Armor", "Rüstung, Panzerung", "Armure"),
    "armour_breaks": Words(
        "Armour breaks, Armor breaks",
        "Rüstung nutzt sich ab, Rüstung bricht, Rüstung zerbricht",
        "Armure fragile, L’armure s’use, L’armure se brise",
    ),
    "rescue": Words("Rescue", "Rettung, Retten", "Sauvetage, Secours"),
    "rescue_min_guard": Words("Rescue min guard", "Rettung ab Deckung, Mindestdeckung", "Garde minimale"),
    "items": ITEMS,
}
_VALUES = {
    "ask": Words("ask", "fragen, nachfragen", "demander"),
    "ask_first": Words("ask first, ask_first", "zuerst fragen", "demander d’abord"),
    "auto": Words("auto, automatic, always", "automatisch, immer", "automatique, toujours"),
    "never": Words("never", "nie, niemals", "jamais"),
}


class HordeDialect(Dialect):
    fields = FIELDS | _FIELDS
    values = _VALUES
    vital = frozenset({"stamina"})


DIALECT = HordeDialect
