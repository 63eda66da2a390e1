"""Reads the columns that name each character's group and player."""

from collections.abc import Iterator
from typing import TypeVar

from api.spreadsheets import cells
from api.spreadsheets.faults import Unfit, more_than_one
from api.spreadsheets.rows import Table, by_name
from api.spreadsheets.vocabulary import NPCS, Words, key_of
from tracker.rules.campaign.importing import Grouping, Seating
from tracker.rules.state import CampaignState
from tracker.rules.values import Typed

T = TypeVar("T")

_NAME = Typed(100)
_MODERATOR = Words("GM, DM, Moderator", "SL, Spielleitung, Spielleiter, Spielleiterin, Meister", "MJ, Meneur")
_NO_PLAYER = _MODERATOR.keys() | NPCS.keys()


def read_groups(campaign: CampaignState, table: Table, place: int | None) -> Iterator[Grouping]:
    """The new groups, and those that somebody joins."""
    named = _named_in(table, place, by_name((one.name, one) for one in campaign.all_groups()))
    placed = {who for _, _, whom in named for who in whom}
    newcomers = (row.who for row in table.rows if row.who not in campaign.characters)
    at_home = [*campaign.members_of(campaign.home), *newcomers]
    # If the file gives everybody there a group, the first one takes the unnamed group's place and its stash.
    vacant = campaign.group(campaign.home).name is None and placed.issuperset(at_home)
    for name, group, whom in named:
        target = group.id if group else None
        if group is None and vacant:
            target, vacant = campaign.home, False
        coming = tuple(who for who in whom if who not in campaign.characters or campaign.group_of(who) != target)
        if group is None or coming:
            yield Grouping(group=target, name=None if group else name, characters=coming)


def read_players(campaign: CampaignState, table: Table, place: int | None) -> Iterator[Seating]:
    """The new players, and the members who get a character."""
    members = by_name((one.name, one) for one in campaign.members.values() if one.role != "witness")
    for name, member, whom in _named_in(table, place, members):
        if key_of(name) in _NO_PLAYER and not (member and member.role == "player"):
            continue
        if given := tuple(who for who in whom if not (member and who in member.characters)):
            yield Seating(member=member.id if member else None, name=None if member else name, characters=given)


def _named_in(table: Table, place: int | None, known: dict[str, list[T]]) -> list[tuple[str, T | None, list[str]]]:
    """Each name in a column, with what it stands for already, and its characters."""
    if place is None:
        return []
    named = []
    filled = ((text, row) for text, row in table.column(place) if text and not cells.says_nothing(text))
    for key, rows in by_name(filled).items():
        with table.reading(rows[0].line, place):
            name = " ".join(cells.as_text(table.header.grid.text(rows[0].line, place)).split())
            _NAME.check(name)
            if len(found := known.get(key, [])) > 1:
                raise Unfit(more_than_one(name))
            named.append((name, found[0] if found else None, [row.who for row in rows]))
    return named
