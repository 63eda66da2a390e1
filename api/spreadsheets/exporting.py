"""Sheets and events as CSV that any spreadsheet opens, and in which users' text stays text."""

import codecs
import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from api.spreadsheets.cells import written
from api.spreadsheets.columns import is_plain_title
from api.spreadsheets.dialect import Dialect
from api.spreadsheets.games import dialect_of
from api.spreadsheets.headers import Lexicon
from api.spreadsheets.own_fields import cell_of, is_plain_text, kind_of
from api.spreadsheets.roster import entry_fields
from api.spreadsheets.updates import hours_left
from projections.models.views import show_sheet
from tracker.application.visibility import Viewer
from tracker.language.catalogue import Language, catalogue
from tracker.language.phrases import say
from tracker.rules.campaign.fields import value_of
from tracker.rules.codec import Json
from tracker.rules.own_fields import OwnField
from tracker.rules.roster import in_order
from tracker.rules.rulebook import Rulebook
from tracker.rules.shapes import Field
from tracker.rules.state import CampaignState
from tracker.rules.values import Between
from tracker.store import Row

_CHUNK = 64 * 1024
MAX_CELL = 32_767
"""What Excel holds in a cell, in UTF-16 code units: an emoji is two."""


def as_csv(rows: Iterable[Sequence[Any]], separator: str) -> Iterator[bytes]:
    """Begins with a byte-order mark, without which Excel does not take it for UTF-8."""
    yield codecs.BOM_UTF8
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    for row in rows:
        writer.writerow(map(written, row))
        if text.tell() > _CHUNK:
            yield text.getvalue().encode()
            text.seek(0)
            text.truncate()
    yield text.getvalue().encode()


class SheetCells:
    """Each character as the cells of a row, by column. One of the campaign's own fields is under `field f1`."""

    def __init__(self, book: Rulebook, campaign: CampaignState) -> None:
        self.campaign, self._book, self.dialect = campaign, book, dialect_of(book, campaign.library)
        self._players = {who: member.name for member in campaign.members.values() for who in member.characters}
        self.own = {f"field {one.id}": one for one in campaign.fields if not one.removed}
        fields = [name for name in entry_fields(book) if name not in ("name", "infection_hours")]
        self.columns = ["id", "name", "status", *fields, "bitten", "infection_hours"]
        self.columns += ["player", "group", *self.own] if book.version > 1 else []

    def of(self, who: str, *, secrets: bool) -> Json:
        campaign = self.campaign
        sheet = self.dialect.for_export(show_sheet(self._book, campaign, who, secrets=secrets))
        if sheet["bitten"] and sheet["status"] not in ("dead", "retired"):
            sheet["infection_hours"] = hours_left(campaign, campaign.characters[who], secrets=secrets)
        sheet |= {"player": self._players.get(who), "group": campaign.group(campaign.group_of(who)).name}
        sheet |= {column: cell_of(one, value_of(campaign, who, one.id)) for column, one in self.own.items()}
        return {column: sheet.get(column) for column in self.columns}


def sheet_rows(book: Rulebook, viewer: Viewer) -> Iterator[Sequence[Any]]:
    """They can be imported again."""
    cells = SheetCells(book, viewer.campaign)
    rows = [cells.of(who, secrets=viewer.knows_secrets_of(who)) for who in in_order(viewer.campaign.characters)]
    lexicon = Lexicon(entry_fields(book), cells.dialect)
    titles = {column: _title(lexicon, one, [row[column] for row in rows]) for column, one in cells.own.items()}
    yield [titles.get(column, column) for column in cells.columns]
    yield from (list(row.values()) for row in rows)


def _title(lexicon: Lexicon, field: OwnField, values: Sequence[Any]) -> str:
    """Its name; with its kind before it, if another campaign would read the column as something else."""
    name, texts = field.name, [str(one) for one in values if one is not None]
    taken = lexicon.meaning(name) or lexicon.resembles(name) or not is_plain_title(name)
    is_plain = not taken and kind_of(texts) == field.kind and all(map(is_plain_text, texts))
    return name if is_plain else f"{field.kind}: {name}"


def event_rows(rows: Iterable[Row], viewer: Viewer) -> Iterator[Sequence[Any]]:
    """What is most often sorted or filtered by has a column of its own, and `data` holds everything.

    `data` that is too long for a cell goes on in rows of the kind `continued`.
    """
    picked = ("command", "by", "who", "target", "clause", "sides", "face")
    yield ["n", "fight", "kind", "time", *picked, "reason", "data"]
    for row in rows:
        event = json.loads(viewer.line(row))
        if "withheld" in event:
            yield [event["n"], None, "withheld", *[None] * (len(picked) + 3)]
            continue
        data = event["data"]
        found = {**data.get("args", {}), "who": data.get("actor"), **data}
        time = datetime.fromtimestamp(data["at"], UTC).strftime("%Y-%m-%d %H:%M:%S") if "at" in data else None
        first, *rest = _in_cells(json.dumps(data, ensure_ascii=False, separators=(",", ":")))
        yield [event["n"], event.get("fight"), event["kind"], time, *map(found.get, picked), found.get("reason"), first]
        for more in rest:
            yield [event["n"], event.get("fight"), "continued", *[None] * (len(picked) + 2), more]


def _in_cells(text: str) -> list[str]:
    if len(text.encode("utf-16-le")) <= 2 * MAX_CELL:
        return [text]
    safe = MAX_CELL // 2
    return [text[start : start + safe] for start in range(0, len(text), safe)]


def template_rows(book: Rulebook, language: Language) -> list[Sequence[Any]]:
    """A header in that language, and one row to overwrite. Each pool has one column, which also takes `12/16`."""
    fields, dialect = entry_fields(book), dialect_of(book, book.rules.library())
    shown = [name for name in fields if not (name.startswith("max_") and name[4:] in fields)]
    return [
        [dialect.fields[name].first(language) if name in dialect.fields else name for name in shown],
        [_example(dialect, fields[name], fields.get(f"max_{name}"), language) for name in shown],
    ]


def _example(dialect: Dialect, field: Field, full: Field | None, language: Language) -> Any:
    if field.name == "name":
        return "Ana"
    if field.shape.form == "choice":
        choice = field.shape.choices[0] if field.required else field.default
        return dialect.values[choice].first(language) if choice in dialect.values else choice
    if field.shape.form == "bool":
        return catalogue(language).words(say("no"))
    if field.required and field.shape.form == "int":
        limits = [one for one in field.shape.limits if isinstance(one, Between)]
        return min([max([5, *(one.low for one in limits)]), *(one.high for one in limits)])
    if field.shape.form != "int":
        return field.default if isinstance(field.default, str) else None
    if full and field.default is None:
        return 16 if full.required else full.default
    return field.default
