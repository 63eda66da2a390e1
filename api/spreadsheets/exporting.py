"""Sheets and events as CSV that any spreadsheet opens, and in which users' text stays text."""

import codecs
import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from api.spreadsheets.cells import written
from api.spreadsheets.dialect import Dialect
from api.spreadsheets.games import dialect_of
from api.spreadsheets.roster import entry_fields
from api.spreadsheets.vocabulary import Language
from projections.models.views import show_sheet
from tracker.application.visibility import Viewer
from tracker.language.catalogue import catalogue
from tracker.language.phrases import say
from tracker.rules.roster import in_order
from tracker.rules.rulebook import Rulebook
from tracker.rules.shapes import Field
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


def sheet_rows(book: Rulebook, viewer: Viewer) -> Iterator[Sequence[Any]]:
    """They can be imported again. An infection's time is rounded up to the hour."""
    campaign = viewer.campaign
    fields = [name for name in entry_fields(book) if name not in ("name", "infection_hours")]
    columns = ["id", "name", "status", *fields, "bitten", "infection_hours"]
    yield columns
    dialect = dialect_of(book, campaign.library)
    for who in in_order(campaign.characters):
        sheet = dialect.for_export(show_sheet(book, campaign, who, secrets=viewer.knows_secrets_of(who)))
        if sheet["bitten"] and sheet["status"] not in ("dead", "retired"):
            sheet["infection_hours"] = -((campaign.clock_of(sheet["id"]) - sheet["deadline"]) // 60)
        yield [sheet.get(column) for column in columns]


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
