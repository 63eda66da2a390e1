"""Importing characters from a spreadsheet, and downloading sheets and events as CSV."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from flask import Response
from marshmallow import fields

from api.http import reply_schemas
from api.http.apart import IF_LONG, WRITING, Apart, has_few_characters
from api.http.call import Call
from api.http.command_results import invitations, logged
from api.http.reply_fields import Reply, flag, one, several, text, whole
from api.http.request_schemas import from_query
from api.http.responses import HEADERS, reply
from api.http.routing import Count, Routes
from api.spreadsheets.columns import Choices
from api.spreadsheets.exporting import as_csv, event_rows, sheet_rows, template_rows
from api.spreadsheets.importing import read_roster
from api.spreadsheets.private_notes import longer_notes
from api.spreadsheets.report import report
from api.spreadsheets.roster import Roster
from api.spreadsheets.whole_sheet import WholeSheet
from tracker.application.campaign import Campaign
from tracker.application.inputs import ServerInputs
from tracker.application.notes import Notes
from tracker.application.service import Done, Once, Stale
from tracker.application.visibility import Viewer
from tracker.language.catalogue import Language, catalogue
from tracker.language.phrases import said
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.characters import ImportCharacters
from tracker.rules.refusal import Malformed, Refusal
from tracker.rules.shapes import fields_of
from tracker.rules.state import CampaignState
from tracker.rules.values import Matches, Typed
from tracker.store import Key

routes = Routes("spreadsheets")

Columns = Annotated[str, Matches("[A-Z0-9]{1,6}(,[A-Z0-9]{1,6}){0,199}", said("columns, such as C,O"))]
_TRIES = 5
_CSV = "text/csv"
_FORM = {"type": "object", "required": ["file"], "properties": {"file": {"type": "string", "format": "binary"}}}


@dataclass(frozen=True, kw_only=True)
class Upload:
    """Each can also be a field of the form."""

    dry_run: bool = False
    worksheet: Annotated[str, Typed(100)] | None = None
    expect: Count | None = None
    lang: Language = "en"
    publish: Columns | None = None
    leave_out: Columns | None = None


@dataclass(frozen=True, kw_only=True)
class Separated:
    separator: Literal["comma", "semicolon"] = "comma"
    public: bool = False
    """Leaves out the secrets that only you may see, so that the file is safe to share."""


@dataclass(frozen=True, kw_only=True)
class Template:
    lang: Language = "en"


class ImportedColumn(Reply):
    column = text("Its letter; or its row's number, where the labels stand one below another.")
    header = text()
    field = text("What it was read as. Null if it was left out.", allow_none=True)


class OptionalColumn(Reply):
    column = text()
    header = text()
    taken = flag("Into the public log.")
    private = flag("Unless `publish` or `leave_out` names it, it goes to the moderator's notes.")


class Import(Reply):
    items = several(reply_schemas.Sheet)
    next = whole("Always null.", allow_none=True)
    dry_run = flag()
    columns = several(ImportedColumn)
    ignored = several(fields.String, "The headers of the columns that were left out.")
    notes = several(fields.String, "Rows that were left out, and anything else worth a look.")
    rows = several(fields.Dict, "For each of `items`: its `player`, `group`, `infection_hours` and private `notes`.")
    added = several(fields.String, "Those of `items` that are new.")
    upgrade = text("In version 1, if columns are left out: what an upgrade brings.", required=False)
    changes_nothing = flag("From version 2 on, like the next six. Nothing is logged then.", required=False)
    optional = several(OptionalColumn, "For `publish` and `leave_out`.", required=False)
    updated = several(fields.Dict, "Each `character` that differs, with its `changes`.", required=False)
    own_fields = several(reply_schemas.OwnField, "The new ones.", required=False, data_key="fields")
    groups = several(fields.String, "The names of the new ones.", required=False)
    players = several(reply_schemas.Member, "The new ones. A dry run has no tokens.", required=False)
    gear = several(fields.String, "What is carried, and has no effect in a fight.", required=False)
    receipt = text()
    logged = one(reply_schemas.Event, "The event that records the import. A dry run has none.", required=False)


@routes.post(
    "characters/import",
    who="moderator",
    query=Upload,
    gives=Import,
    status=201,
    costly=True,
    apart=WRITING,
    extra={
        "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}},
        "responses": {"200": {"description": "A dry run.", "content": {"application/json": {"schema": Import}}}},
    },
)
def import_characters(call: Call) -> Response:
    """Enter all the characters of a `file`, or none. Headers may be English, German or French.

    It is CSV, .xlsx, .ods, .xls, or text with lines such as `Name: Mira`.
    A `dry_run` records nothing, and answers 200 with the same body. `lang` is for the notes and the faulty cells.

    From version 2 on, other columns become fields, gear, groups and players, and a known name is an update. A column
    that is hidden, or that looks like notes, goes to the moderator's notes, unless `publish` names it.
    If nothing is logged, it answers 200.
    """
    data, asked = _uploaded(call)
    choices = Choices(*((one or "").split(",") for one in (asked.publish, asked.leave_out)))
    chosen = {"columns": choices} if asked.publish or asked.leave_out else {}
    once = call.once({"file": hashlib.sha256(data).hexdigest(), "worksheet": asked.worksheet, **chosen})
    campaign, language = call.campaign, catalogue(asked.lang)

    def read(before: Campaign) -> Roster:
        return read_roster(before.book, before.state, data, asked.worksheet, language, choices)

    if done := call.service.recall(Key(campaign.id, call.by, *once) if once and not asked.dry_run else None):
        campaign = call.service.campaigns.at(done.campaign, done.records[0].n - 1)
    roster, after = read(campaign), campaign.state
    notes = Notes(call.service.store, call.campaign)
    try:
        if done:
            after = done.campaign.state
        elif not roster.changes_nothing and (asked.dry_run or roster.private_notes()):
            after = _rehearsed(call, roster.command())
        longer = longer_notes(notes, roster.private_notes(), after)  # A note that is too long stops it all.
        if not (asked.dry_run or done or roster.changes_nothing):
            campaign, roster, done = _given(call, roster, read, asked.expect, once)
            after = (done.campaign if done else campaign).state
            longer = longer_notes(notes, roster.private_notes(), after)
    except Refusal as refusal:
        raise roster.located(refusal) from None
    for who, note in () if asked.dry_run else longer.items():
        notes.write(who, "moderator", note, None)
    shown = report(campaign.book, roster, campaign.state, after, language)
    if longer:
        shown["changes_nothing"] = False
    if done:
        shown["logged"] = logged(done)
        for player, issued in zip(shown.get("players", ()), invitations(call, done), strict=True):
            player |= issued
    receipt = (done.campaign if done else campaign).receipt
    return reply({**shown, "dry_run": asked.dry_run, "receipt": receipt}, 201 if done else 200)


def _given(
    call: Call, roster: Roster, read: Callable[[Campaign], Roster], expect: int | None, once: Once | None
) -> tuple[Campaign, Roster, Done | None]:
    """A whole sheet names things by the ids that they will get. So if a command comes between, it is read again."""
    campaign, service = call.campaign, call.service
    if expect is not None or not isinstance(roster, WholeSheet):
        done = service.give(campaign, roster.command(), call.by, expect=expect, once=once)
        return service.campaigns.at(done.campaign, done.records[0].n - 1), roster, done
    for _ in range(_TRIES):
        with suppress(Stale):
            return campaign, roster, service.give(campaign, roster.command(), call.by, expect=campaign.size, once=once)
        campaign = service.campaigns.get(campaign.id)
        if (roster := read(campaign)).changes_nothing:
            return campaign, roster, None
    return campaign, roster, service.give(campaign, roster.command(), call.by, expect=campaign.size, once=once)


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


@routes.get("characters.csv", query=Separated, gives=_CSV, apart=Apart(unless=has_few_characters))
def download_sheets(call: Call) -> Response:
    """Every character's sheet, in a form that can be imported again."""
    return _download(call, sheet_rows(call.campaign.book, _viewer(call)), "characters")


@routes.get("characters/template.csv", query=Template, gives=_CSV)
def download_template(call: Call) -> Response:
    """A sheet to fill in and import, with one row as an example."""
    language = call.query(Template).lang
    return _download(call, template_rows(call.campaign.book, language), "template", "," if language == "en" else ";")


@routes.get("events.csv", query=Separated, gives=_CSV, costly=True, apart=IF_LONG)
def download_events(call: Call) -> Response:
    """Every event of the campaign, one a row. It is for reading; `export` is the file that proves.

    `data` that is too long for a cell of Excel goes on in rows of the kind `continued`.
    """
    call.service.store.verify(call.campaign.id)
    rows = call.service.store.rows(call.campaign.id, 0, call.campaign.size)
    return _download(call, event_rows(rows, _viewer(call)), "events")


@routes.get("fights/{fight}/events.csv", query=Separated, gives=_CSV, costly=True, apart=IF_LONG)
def download_fight_events(call: Call, fight: int) -> Response:
    """The events of one fight, one a row."""
    campaign = call.campaign
    call.insist_on_fight(fight)
    rows = list(call.service.store.fight_rows(campaign.id, fight, 0, campaign.size))  # Damage shows before the reply.
    return _download(call, event_rows(rows, _viewer(call)), f"fight-{fight}")


def _viewer(call: Call) -> Viewer:
    return call.viewer_of(public=call.query(Separated).public)


def _download(call: Call, rows: Iterable[Sequence[Any]], name: str, separator: str | None = None) -> Response:
    separator = separator or {"comma": ",", "semicolon": ";"}[call.query(Separated).separator]
    disposition = f'attachment; filename="reckon-{call.campaign.id[:8]}-{name}.csv"'
    headers = [*HEADERS, ("Content-Disposition", disposition)]
    return Response(as_csv(rows, separator), headers=headers, content_type=f"{_CSV}; charset=utf-8")
