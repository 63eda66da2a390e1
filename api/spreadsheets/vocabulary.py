"""What people call a sheet's fields and their values, in English, German and French.

A field, a choice or a piece of gear that is not listed here is still known by its own name.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

Language = Literal["en", "de", "fr"]


class Words(NamedTuple):
    """Each language's words, separated by commas. A blank sheet uses the first."""

    en: str
    de: str
    fr: str

    def first(self, language: Language) -> str:
        return str(getattr(self, language)).split(", ")[0]

    def keys(self) -> set[str]:
        return {key_of(word) for words in self for word in words.split(", ")}


_ARTICLES = frozenset(("de", "d", "du", "la", "le", "l", "des", "of"))


@lru_cache(maxsize=4_096)
def words_of(text: str) -> tuple[str, ...]:
    """Without case, accents or punctuation, and with `ue` the same as `ü`."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", text[:200])
    bare = "".join(one for one in unicodedata.normalize("NFKD", spaced.casefold()) if not unicodedata.combining(one))
    words = re.findall(r"[^\W_]+", re.sub("(?<=[aou])e", "", bare.replace("\xad", "")))
    return tuple(word for word in words if word not in _ARTICLES)


def key_of(text: str) -> str:
    return "".join(words_of(text[:200]))


_ANY_GAME = {
    "name": Words(
        "Name, Names, Character, Character name, Survivor",
        "Name, Charakter, Charaktername, Figur, Überlebender",
        "Nom, Personnage, Nom du personnage, Perso, Survivant",
    ),
    "npc": Words("NPC", "NSC, Nichtspielercharakter", "PNJ"),
    "infection_hours": Words(
        "Infection hours, Hours left, Infection, Hours to live",
        "Infektion Stunden, Infektion, Reststunden, Stunden übrig, Verbleibende Stunden",
        "Heures d'infection, Heures restantes, Infection heures",
    ),
    # These are no fields of a new character, but say something about them.
    "status": Words("Status", "Status, Zustand", "Statut, État"),
    "dead": Words("Dead, Deceased", "Tot, Verstorben", "Mort, Décédé, Sans vie"),
    "alive": Words("Alive", "Lebt, Lebendig, Am Leben", "Vivant, En vie"),
    "bitten": Words("Bitten, Infected", "Gebissen, Infiziert", "Mordu, Mordue, Morsure, Infecté, Infectée"),
}
_HORDE = {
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
}
_D20 = {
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
FIELDS = _ANY_GAME | _HORDE | _D20

VITAL = frozenset(("stamina", "life"))
"""The pools whose end is death."""
_HEALTH = Words(
    "Life, HP, Hit points, Health, Health points, Life points, Vitality",
    "Leben, Lebenspunkte, LP, Lebensenergie, LeP, Lebenskraft, Trefferpunkte, TP, Gesundheit",
    "Vie, Points de vie, PV, PdV, Santé, Vitalité",
)
LOOSE = {"status": Words("State, Condition", "Verfassung", "Situation"), **dict.fromkeys(VITAL, _HEALTH)}
"""These stand for a field only where no column has one of the field's own words."""

VALUES = {
    "ask": Words("ask", "fragen, nachfragen", "demander"),
    "auto": Words("auto, automatic, always", "automatisch, immer", "automatique, toujours"),
    "never": Words("never", "nie, niemals", "jamais"),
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

FULL = Words("max, maximum, full", "max, maximal, maximale, maximales", "max, maxi, maximum, maximaux")
CURRENT = Words(
    "current, cur, curr, now, left, remaining",
    "aktuell, aktuelle, aktuelles, akt, übrig",
    "actuel, actuelle, actuels, act, restant, restante, restants",
)
YES = Words("yes, y, true, t, x, on, 1", "ja, j, wahr", "oui, o, vrai")
NO = Words("no, n, false, f, off, 0", "nein, falsch", "non, faux")
ABLE = Words(
    "able, alive, living, active, ok, okay, fine, healthy, well, normal, unhurt, not bitten, not infected",
    "lebt, lebend, lebendig, am Leben, aktiv, gesund, fit, unverletzt, kampffähig, nicht gebissen",
    "vivant, vivante, en vie, actif, valide, sain, saine, indemne, en forme, non mordu",
)
GONE = Words(
    "dead, deceased, died, killed, KIA, RIP, fallen, turned, zombie, retired",
    "tot, Tote, verstorben, Verstorbene, gestorben, getötet, gefallen, Gefallene, ausgeschieden",
    "mort, morte, morts, sans vie, décédé, décédée, décédés, tué, tuée, transformé, retiré, retirée",
)
NPCS = Words("NPC, NPCs, Non-player characters", "NSC, NSCs, Nichtspielercharaktere", "PNJ, PNJs")
GROUP = Words(
    "party, group, team, squad, all, PC, PCs, players, characters, survivors, allies, others, reserve",
    "Gruppe, Gruppen, Trupp, alle, SC, SCs, Spieler, Charaktere, Überlebende, Verbündete",
    "groupe, équipe, tous, PJ, PJs, joueurs, personnages, survivants, alliés, autres",
)
CORNER = Words("Stat, Stats, Attribute, Attributes", "Wert, Werte, Attribut, Eigenschaft", "Caractéristique, Carac")
"""What stands above the labels, and before the names, in a sheet with one character a column."""
HOURS = Words("h, hrs, hours", "Std., Stunden", "heures")
UNITS = Words(
    "points, point, pts, pt, number, text, yes/no", "Punkte, Punkt, Pkt., Zahl, ja/nein", "nombre, texte, oui/non"
)
TOTAL = Words(
    "Total, Totals, Sum, Subtotal, Grand total, Average, Avg, Mean",
    "Summe, Gesamt, Gesamtsumme, Gesamtergebnis, Ergebnis, Insgesamt, Zwischensumme, Durchschnitt, Gruppensumme",
    "Totaux, Total général, Sous-total, Somme, Moyenne",
)


def spellings(name: str, known: dict[str, Words]) -> set[str]:
    return {key_of(name), *(known[name].keys() if name in known else ())}
