"""What an import has done, or would do: the campaign before and after it, side by side."""

from collections.abc import Sequence

from api.http.responses import page
from api.spreadsheets.exporting import SheetCells
from api.spreadsheets.faults import more_than_one
from api.spreadsheets.roster import MAX_NOTES, Roster
from api.spreadsheets.vocabulary import alike
from api.spreadsheets.whole_sheet import WholeSheet
from projections.models.field_views import show_field
from projections.models.views import show_member, show_sheet
from tracker.language.phrases import Catalogue, say
from tracker.rules.codec import Json
from tracker.rules.roster import in_order
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState

_UPGRADE = say(
    "With version 2 of the rules, an import keeps such columns as fields, makes gear, groups and players, "
    "and updates the characters that are there. You can upgrade in the settings."
)


def report(book: Rulebook, roster: Roster, before: CampaignState, after: CampaignState, language: Catalogue) -> Json:
    added = [f"c{number}" for number in range(len(before.characters) + 1, len(after.characters) + 1)]
    whose = [row.who for row in roster.rows] if isinstance(roster, WholeSheet) else added
    columns, cells = roster.columns(), SheetCells(book, after)
    rows, private = {who: cells.of(who, secrets=True) for who in whose}, roster.private_notes()
    beside = ("player", "group", "infection_hours")
    shown = {
        **page([show_sheet(book, after, who, secrets=True) for who in whose]),
        "rows": [{**{name: rows[who].get(name) for name in beside}, "notes": private.get(who, [])} for who in whose],
        "added": added,
        "columns": [column._asdict() for column in columns],
        "ignored": [column.header or f"({column.column})" for column in columns if column.field is None],
        "notes": [*roster.notes, *_namesakes(before, after, added, language)],
    }
    if not isinstance(roster, WholeSheet):
        return shown | ({"upgrade": language.words(_UPGRADE)} if shown["ignored"] else {})
    named = {one.name for one in before.all_groups()}
    things = {name for sheet in shown["items"] for name in sheet.get("items", ())}
    return shown | {
        "changes_nothing": after.size == before.size,
        "optional": [one._asdict() for one in roster.optional_columns()],
        "updated": _updated(SheetCells(book, before), after, rows),
        "fields": [show_field(one) for one in after.fields[len(before.fields) :]],
        "groups": [one.name for one in after.all_groups() if one.name and one.name not in named],
        "players": [show_member(after, after.members[one]) for one in in_order(after.members.keys() - before.members)],
        "gear": sorted(name for name in things if not book.rules.known(name, after.library)),
    }


def _updated(before: SheetCells, after: CampaignState, rows: dict[str, Json]) -> list[Json]:
    own, updated = {f"field {one.id}": one.name for one in after.fields}, []
    for who in (one for one in rows if one in before.campaign.characters):
        was = before.of(who, secrets=True)
        changes = [
            {"what": own.get(name, name), "own": name in own, "before": was.get(name), "after": cell}
            for name, cell in rows[who].items()
            if cell != was.get(name) and name not in ("status", "bitten")
        ]
        if changes:
            updated.append({"character": who, "changes": changes})
    return updated


def _namesakes(before: CampaignState, after: CampaignState, added: Sequence[str], language: Catalogue) -> list[str]:
    seen, twice = {alike(one.name) for one in before.characters.values()}, []
    for name in (after.characters[who].name for who in added):
        if alike(name) in seen:
            twice.append(language.words(more_than_one(name)))
        seen.add(alike(name))
    return list(dict.fromkeys(twice))[:MAX_NOTES]
