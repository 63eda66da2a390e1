"""What becomes of the columns that the game has no field for: players, groups, gear, and fields of the campaign's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from api.spreadsheets import cells
from api.spreadsheets.faults import Unfit
from api.spreadsheets.vocabulary import Words, key_of, words_of
from projections.telling.phrases import say
from tracker.rules.own_fields import BLANK_VALUE, MAX_AMOUNT, FieldKind, FieldValue, OwnField

Role = Literal["id", "player", "group", "gear", "arms"]
_ROLES: dict[Role, Words] = {
    "id": Words("Id", "ID", "ID"),
    "player": Words(
        "Player, Player name, Played by",
        "Spieler, Spielerin, Spieler/in, Spieler/-in, Spielername, Gespielt von",
        "Joueur, Joueuse, Joueur/se, Joueur(se), Nom du joueur, Joué par",
    ),
    "group": Words("Group, Team, Squad, Party", "Gruppe, Trupp", "Groupe, Équipe"),
    "gear": Words(
        "Gear, Equipment, Backpack, Ammo, Ammunition",
        "Ausrüstung, Rucksack, Gepäck, Munition",
        "Équipement, Sac à dos, Matériel, Munitions",
    ),
    "arms": Words(
        "Weapon, Weapons, Main weapon, Second weapon, Sidearm, Melee weapon, Ranged weapon",
        "Waffe, Waffen, Hauptwaffe, Zweitwaffe, Nahkampfwaffe, Fernkampfwaffe, Schusswaffe",
        "Arme, Armes, Arme principale, Arme secondaire, Arme à feu",
    ),
}
_ROLE_OF: dict[str, Role] = {key: role for role in _ROLES for key in Words.keys(_ROLES[role])}
_PRIVATE = re.compile(
    "notiz|notes?$|nota|anmerk|bemerk|kommentar|comment|remar[kq]|geheim|secret|priv[aée]|intern$|internal|hidden|"
    "confiden|vertraulich|spoiler|mail|phone|telefon|handy|adresse|address|kontakt|contact|discord|passw|"
    "spielleit|moderat|meneur|^(?:gm|dm|sl|mj|mod|memo|tel)$"
)
NO_PLAYER = Words("GM, DM, Moderator", "SL, Spielleitung, Spielleiter, Spielleiterin, Meister", "MJ, Meneur").keys()
_DECLARED = re.compile(r"(number|counter|text): (.+)", re.DOTALL)


def alike(name: str) -> str:
    """The same for two spellings of one name. Accents count."""
    return unicodedata.normalize("NFC", " ".join(unicodedata.normalize("NFD", name).casefold().split()))


def role_of(header: str) -> Role | None:
    return _ROLE_OF.get(key_of(header).rstrip("0123456789"))


def looks_private(header: str) -> bool:
    """Notes, secrets and ways to reach a player. The log is public and cannot be erased."""
    return any(_PRIVATE.search(word) for word in (*words_of(header), *header[:200].casefold().split()))


def declared(header: str) -> tuple[FieldKind | None, str]:
    """A header such as `text: Age` is a field of that kind, whatever its name or its cells look like."""
    found = _DECLARED.fullmatch(header)
    return (found[1], found[2]) if found else (None, header)  # type: ignore[return-value]


def is_plain_title(name: str) -> bool:
    """Whether a column with this header becomes a field of this name, unasked."""
    return bool(key_of(name)) and not (role_of(name) or looks_private(name) or declared(name)[0] or ":" in name)


def is_plain_text(text: str) -> bool:
    with suppress(Unfit):
        return value_in("text", text, exact=False).text == text
    return False


def kind_of(texts: Sequence[str]) -> FieldKind | None:
    """By what all of a column's cells hold. None if they hold nothing."""
    filled = [text for text in texts if text and not cells.says_nothing(text)]
    try:
        values = [_amount(text) for text in filled]
    except Unfit:
        return "text"
    if any(re.match("0[0-9]", text) for text in filled) or any(abs(one.number or 0) > MAX_AMOUNT for one in values):
        return "text"
    if (maximum := usual_maximum(values)) is None:
        return "number" if values else None
    limits = ((one.number or 0, maximum if one.maximum is None else one.maximum) for one in values)
    return "counter" if all(0 <= number <= most <= MAX_AMOUNT for number, most in limits) else "text"


def usual_maximum(values: Sequence[FieldValue]) -> int | None:
    counted = Counter(one.maximum for one in values if one.maximum is not None)
    return counted.most_common(1)[0][0] if counted else None


def _amount(text: str) -> FieldValue:
    number, *maximum = map(cells.as_number, cells.current_and_full(text))
    return FieldValue(number=number, maximum=maximum[0] if maximum else None)


def value_in(kind: FieldKind, text: str, *, exact: bool) -> FieldValue:
    """A dash makes a field blank, unless its text is to be taken `exact`ly."""
    if kind == "text" and exact:
        return FieldValue(text=text.replace("\r\n", "\n"))
    if cells.says_nothing(text):
        return BLANK_VALUE
    if kind == "text":
        return FieldValue(text="\n".join(map(cells.as_text, text.splitlines())))
    if (value := _amount(text)).maximum is not None and kind == "number":
        raise Unfit(say("Only a counter has a maximum."))
    return value


def cell_of(field: OwnField, value: FieldValue) -> str | int | None:
    """`3 of 5`, since a spreadsheet would make a date of `3/5`."""
    if field.kind == "counter" and value.number is not None:
        return f"{value.number} of {field.maximum if value.maximum is None else value.maximum}"
    return value.text if field.kind == "text" else value.number
