"""Sorts the columns that the game has no field for: players, groups, gear, private notes and the campaign's fields."""

import re
from collections.abc import Collection
from typing import Literal, NamedTuple

from api.spreadsheets.headers import MAX_HEADERS, Header
from api.spreadsheets.vocabulary import Words, alike, key_of, words_of
from tracker.rules.own_fields import FieldKind
from tracker.rules.state import CampaignState

Role = Literal["id", "player", "group", "gear", "arms"]
GEAR = ("gear", "arms")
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
_DECLARED = re.compile(r"(number|counter|text): (.+)", re.DOTALL)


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


class Choices(NamedTuple):
    """The moderator's choice of columns, each named as in the reply's `columns`."""

    publish: Collection[str] = ()
    leave_out: Collection[str] = ()


class ColumnUses:
    """Each such column is in one of `roles`, `own_fields` and `held_back`."""

    def __init__(self, header: Header, campaign: CampaignState, choices: Choices, *, has_items: bool) -> None:
        self._header, self._choices, self._has_items = header, choices, has_items
        self._own = {alike(one.name) for one in campaign.fields if not one.removed}
        self.roles: dict[int, Role] = {}
        self.own_fields: list[int] = []
        self.held_back: list[int] = []
        """They stay out of the log."""
        self.private: set[int] = set()
        """They are held back, unless the moderator publishes them."""
        for place in sorted(header.cells)[:MAX_HEADERS]:
            if place not in header.meanings and key_of(header.cells[place].text):
                self._sort(place)
        self.for_notes = [place for place in self.held_back if not self._is_in(choices.leave_out, place)]

    def place_of(self, role: Role) -> int | None:
        return next((place for place, one in self.roles.items() if one == role), None)

    def may_be_misspelt(self, place: int) -> bool:
        """Whether it would become a new field that nobody has asked for."""
        asked_for = self._names_a_field(place) or self._is_in(self._choices.publish, place)
        return place in self.own_fields and not asked_for

    def _sort(self, place: int) -> None:
        header, role = self._header, self._role(place)
        titles = (header.cells[place].text, header.lowest_title(place))
        if place in header.grid.hidden_places or (any(map(looks_private, titles)) and not self._names_a_field(place)):
            self.private.add(place)
        unasked = place in self.private and not self._is_in(self._choices.publish, place)
        if unasked or self._is_in(self._choices.leave_out, place):
            self.held_back.append(place)
        elif role in GEAR or (role and role not in self.roles.values()):
            self.roles[place] = role
        else:
            self.own_fields.append(place)

    def _role(self, place: int) -> Role | None:
        header = self._header
        role = role_of(header.cells[place].text)
        if role in GEAR and (not self._has_items or self._names_a_field(place)):
            return None
        if role == "id" and not any(re.fullmatch("c[0-9]+", header.grid.text(line, place)) for line in header.body):
            return None
        return role

    def _names_a_field(self, place: int) -> bool:
        kind, name = declared(self._header.lowest_title(place))
        return kind is not None or alike(name) in self._own

    def _is_in(self, names: Collection[str], place: int) -> bool:
        return self._header.grid.place_name(place) in names
