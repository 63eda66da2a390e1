"""What people call a sheet's fields and their values, in English, German and French.

A game's own words are in `games/`. A field or a choice that is listed nowhere is still known by its own name.
"""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from tracker.language.catalogue import LANGUAGES, Language, catalogue


class Words(NamedTuple):
    """Each language's words, separated by commas. A blank sheet uses the first.

    Any other language has one word: its catalogues' translation of the first English one.
    """

    en: str
    de: str
    fr: str

    def first(self, language: Language) -> str:
        if language in self._fields:
            return str(getattr(self, language)).split(", ")[0]
        english = self.first("en")
        told = catalogue(language, "pages").forms.get(english) or catalogue(language).forms.get(english.lower())
        return told[0] if told else english

    def keys(self) -> set[str]:
        return {key_of(word) for words in self for word in words.split(", ")} | {
            key_of(self.first(one)) for one in LANGUAGES
        }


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


def alike(name: str) -> str:
    """The same for two spellings of one name. Accents count."""
    return unicodedata.normalize("NFC", " ".join(unicodedata.normalize("NFD", name).casefold().split()))


FIELDS = {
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
ITEMS = Words("Items, Item, Inventory", "Gegenstände, Gegenstand, Inventar", "Objets, Objet, Inventaire")
HEALTH = Words(
    "Life, HP, Hit points, Health, Health points, Life points, Vitality",
    "Leben, Lebenspunkte, LP, Lebensenergie, LeP, Lebenskraft, Trefferpunkte, TP, Gesundheit",
    "Vie, Points de vie, PV, PdV, Santé, Vitalité",
)
LOOSE = {"status": Words("State, Condition", "Verfassung", "Situation")}
"""These stand for a field only where no column has one of the field's own words."""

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


def spellings(name: str, known: Mapping[str, Words]) -> set[str]:
    return {key_of(name), *(known[name].keys() if name in known else ())}
