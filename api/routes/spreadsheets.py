"""Importing characters from a spreadsheet, and downloading sheets and events as CSV."""

import hashlib
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from flask import Response
from marshmallow import fields

from api.http import reply_schemas
from api.http.call import Call
from api.http.command_results import logged
from api.http.request_schemas import from_query
from api.http.responses import HEADERS, page, reply
from api.http.routing import Count, Routes
from api.spreadsheets.exporting import as_csv, event_rows, sheet_rows, template_rows
from api.spreadsheets.faults import quoted
from api.spreadsheets.importing import read_roster
from api.spreadsheets.roster import MAX_NOTES, Roster
from api.spreadsheets.vocabulary import Language
from projections.models.views import show_sheet
from projections.telling.catalogue import Catalogue, catalogue
from projections.telling.phrases import say
from tracker.application.inputs import ServerInputs
from tracker.application.visibility import Viewer
from tracker.language.phrases import said
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.characters import ImportCharacters
from tracker.rules.codec import Json
from tracker.rules.refusal import Malformed, NoSuch, Refusal
from tracker.rules.roster import in_order
from tracker.rules.shapes import fields_of
from tracker.rules.state import CampaignState
from tracker.rules.values import Typed

routes = Routes("spreadsheets")

_CSV = "text/csv"
_FORM = {"type": "object", "required": ["file"], "properties": {"file": {"type": "string", "format": "binary"}}}


@dataclass(frozen=True, kw_only=True)
class Upload:
    """Each can also be a field of the form."""

    dry_run: bool = False
    worksheet: Annotated[str, Typed(100)] | None = None
    expect: Count | None = None
    lang: Language = "en"


@dataclass(frozen=True, kw_only=True)
class Separated:
    separator: Literal["comma", "semicolon"] = "comma"
    public: bool = False
    """Leaves out the secrets that only you may see, so that the file is safe to share."""


@dataclass(frozen=True, kw_only=True)
class Template:
    lang: Language = "en"


class ImportedColumn(reply_schemas.Reply):
    column = reply_schemas.text("Its letter; or its row's number, where the labels stand one below another.")
    header = reply_schemas.text()
    field = reply_schemas.text("What it was read as. Null if it was left out.", allow_none=True)


class Import(reply_schemas.Reply):
    items = reply_schemas.several(reply_schemas.Sheet)
    next = reply_schemas.whole("Always null.", allow_none=True)
    dry_run = reply_schemas.flag()
    columns = reply_schemas.several(ImportedColumn)
    ignored = reply_schemas.several(fields.String, "The headers of the columns that were left out.")
    notes = reply_schemas.several(fields.String, "Rows that were left out, and anything else worth a look.")
    receipt = reply_schemas.text()
    logged = reply_schemas.one(
        reply_schemas.Event, "The event that records the import. A dry run has none.", required=False
    )


@routes.post(
    "characters/import",
    who="moderator",
    query=Upload,
    gives=Import,
    status=201,
    costly=True,
    extra={
        "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}},
        "responses": {"200": {"description": "A dry run.", "content": {"application/json": {"schema": Import}}}},
    },
)
def import_characters(call: Call) -> Response:
    """Enter all the characters of a `file`, or none. Headers may be English, German or French.

    It is CSV, .xlsx, .ods, .xls, or text with lines such as `Name: Mira`.
    A `dry_run` records nothing, and answers 200 with the same body. `lang` is for the notes and the faulty cells.
    """
    data, asked = _uploaded(call)
    campaign, language = call.campaign, catalogue(asked.lang)
    roster = read_roster(campaign.book, campaign.state, data, asked.worksheet, language)
    command = ImportCharacters(characters=tuple(roster.characters))
    try:
        if asked.dry_run:
            state, recorded = _rehearsed(call, command), {}
        else:
            once = call.once({"file": hashlib.sha256(data).hexdigest(), "worksheet": asked.worksheet})
            done = call.service.give(campaign, command, call.by, expect=asked.expect, once=once)
            campaign, state, recorded = done.campaign, done.campaign.state, {"logged": logged(done)}
    except Refusal as refusal:
        raise roster.located(refusal) from None
    shown = {**_report(call, roster, state, language), "dry_run": asked.dry_run, "receipt": campaign.receipt}
    return reply({**shown, **recorded}, 200 if asked.dry_run else 201)


def _rehearsed(call: Call, command: ImportCharacters) -> CampaignState:
    """The rules are pure, so running them without saving is the dry run."""
    campaign, service = call.campaign, call.service
    inputs = ServerInputs(service.keyring, campaign.book, campaign.state.nonce, lambda _: (), service.check_beacon)
    return campaign.book.execute(campaign.state, Order(command=command, by=call.by, at=0), inputs).campaign


def _uploaded(call: Call) -> tuple[bytes, Upload]:
    request = call.request
    files = request.files.getlist("file")
    if len(files) != 1 or len(request.files) > 1:
        raise Malformed(said("Send one CSV or .xlsx file, as the part `file` of a multipart/form-data body."), "file")
    options = {name: request.values.getlist(name) for name in request.values}
    if unknown := options.keys() - {field.name for field in fields_of(Upload)}:
        # A mistyped `dry_run` must not import for good.
        raise Malformed(said("Unknown field."), min(unknown)[:60])
    return files[0].read(), from_query(Upload, options)


def _report(call: Call, roster: Roster, state: CampaignState, language: Catalogue) -> Json:
    """`state` is the campaign just after the import, so the newcomers are its last characters."""
    everyone = in_order(state.characters)
    old, new = everyone[: -len(roster.characters)], everyone[-len(roster.characters) :]
    seen, twice = {_alike(state.characters[who].name) for who in old}, []
    for name in (state.characters[who].name for who in new):
        if _alike(name) in seen:
            twice.append(language.words(say("There is more than one {name}.", name=quoted(name))))
        seen.add(_alike(name))
    columns = roster.columns()
    return {
        **page([show_sheet(call.campaign.book, state, who, secrets=True) for who in new]),
        "columns": [column._asdict() for column in columns],
        "ignored": [column.header or f"({column.column})" for column in columns if column.field is None],
        "notes": [*roster.notes, *list(dict.fromkeys(twice))[:MAX_NOTES]],
    }


def _alike(name: str) -> str:
    return unicodedata.normalize("NFC", name.casefold())


@routes.get("characters.csv", query=Separated, gives=_CSV)
def download_sheets(call: Call) -> Response:
    """Every character's sheet, in a form that can be imported again."""
    return _download(call, sheet_rows(call.campaign.book, _viewer(call)), "characters")


@routes.get("characters/template.csv", query=Template, gives=_CSV)
def download_template(call: Call) -> Response:
    """A sheet to fill in and import, with one row as an example."""
    language = call.query(Template).lang
    return _download(call, template_rows(call.campaign.book, language), "template", "," if language == "en" else ";")


@routes.get("events.csv", query=Separated, gives=_CSV, costly=True)
def download_events(call: Call) -> Response:
    """Every event of the campaign, one a row. It is for reading; `export` is the file that proves.

    `data` that is too long for a cell of Excel goes on in rows of the kind `continued`.
    """
    call.service.store.verify(call.campaign.id)
    rows = call.service.store.rows(call.campaign.id, 0, call.campaign.size)
    return _download(call, event_rows(rows, _viewer(call)), "events")


@routes.get("fights/{fight}/events.csv", query=Separated, gives=_CSV, costly=True)
def download_fight_events(call: Call, fight: int) -> Response:
    """The events of one fight, one a row."""
    campaign = call.campaign
    if not 1 <= fight <= campaign.state.fights_started:
        raise NoSuch(said("There is no fight {fight}.", fight=fight))
    rows = list(call.service.store.fight_rows(campaign.id, fight, 0, campaign.size))  # Damage shows before the reply.
    return _download(call, event_rows(rows, _viewer(call)), f"fight-{fight}")


def _viewer(call: Call) -> Viewer:
    return call.viewer_of(public=call.query(Separated).public)


def _download(call: Call, rows: Iterable[Sequence[Any]], name: str, separator: str | None = None) -> Response:
    separator = separator or {"comma": ",", "semicolon": ";"}[call.query(Separated).separator]
    disposition = f'attachment; filename="reckon-{call.campaign.id[:8]}-{name}.csv"'
    headers = [*HEADERS, ("Content-Disposition", disposition)]
    return Response(as_csv(rows, separator), headers=headers, content_type=f"{_CSV}; charset=utf-8")
