"""Routes, commands and public names are only ever added to; and the checks that say so can fail."""

import dataclasses
import json
import shutil
from abc import ABC, abstractmethod
from functools import cache
from importlib.metadata import version as installed

import click
import pytest

from tests.promises import command_line, http_breaks, python_names
from tests.promises.refresh import COMMAND_LINE, HTTP, PROMISES, PYTHON, SURFACE, refresh, surfaces
from tests.support.http import Site
from tests.support.skirmish import GAMES, skirmish

GONE = object()
FIRST, THIS = SURFACE / "1.0.0", SURFACE / installed("dead-reckoning")
CAMPAIGN = "/api/v1/campaigns/{campaign}"
CREATE, EVENTS, ADD = "/api/v1/campaigns post", f"{CAMPAIGN}/events get", f"{CAMPAIGN}/characters post"
BODY = "requestBody content application/json schema"


@pytest.mark.parametrize("promise", PROMISES, ids=lambda promise: promise.file)
def test_nothing_that_any_release_promised_is_broken(promise):
    assert {FIRST, THIS} <= set(surfaces())
    today = promise.today()
    assert [(then.name, found) for then in surfaces() for found in promise.compare(promise.recorded(then), today)] == []


def test_the_addresses_outside_the_document_still_answer(tmp_path):
    with Site(tmp_path) as site:
        page = f"/c/{site.campaign().id}"
        for path in ("/", page, f"{page}/fights/1", "/healthz", "/readyz", "/metrics", "/api/v1/docs/"):
            with site.app.test_client().get(path) as response:
                assert response.status_code == 200, path
        assert site.caller().get("openapi.json") == HTTP.today()


@pytest.mark.parametrize(("version", "title"), [(1, "{}"), (2, "{}, version 2")])
@pytest.mark.parametrize("rules", GAMES)
def test_the_document_names_every_field_of_a_games_sheet_and_settings(tmp_path, rules, version, title):
    schemas = HTTP.today()["components"]["schemas"]

    def fields(schema):
        """Those that every game has are optional only where version 1 lacks them."""
        forms = [schemas[form["$ref"].rpartition("/")[2]] for form in schema["anyOf"]]
        own = next(form for form in forms if form["title"] == title.format(rules))["required"]
        return {*schema.get("required" if version == 1 else "properties", ()), *own}

    with Site(tmp_path) as site:
        moderator, _ = skirmish(site, rules, version=version)
        if version > 1:  # A sheet has no `fields` until one is filled in.
            moderator.post("fields", {"name": "Luck", "kind": "number"})
            moderator.post("characters/c1/fields", {"values": {"f1": {"number": 3}}})
        assert fields(schemas["Sheet"]) == moderator.items("characters")[0].keys()
        assert fields(schemas["Fight"]["properties"]["settings"]) == moderator.get("fights/1")["settings"].keys()


def test_what_a_route_adds_to_its_entry_takes_nothing_away():
    assert {"200", "201", "422"} < HTTP.today()["paths"][f"{CAMPAIGN}/characters/import"]["post"]["responses"].keys()


def test_the_manual_still_names_the_public_names():
    assert {("tracker.audit", "audit"), ("tracker.rules.ruleset", "RuleSet")} < {*python_names.promised()}


def test_refreshing_records_an_addition_and_refuses_a_break_of_any_release(tmp_path):
    def files(folder):
        return {path: path.read_bytes() for path in folder.rglob("*.*") if path.is_file()}

    first = shutil.copytree(FIRST, tmp_path / FIRST.name)
    before = files(first)
    refresh(tmp_path)
    assert "reckon witness" in COMMAND_LINE.recorded(tmp_path / THIS.name)
    assert files(first) == before

    (first / PYTHON.file).write_text('{"tracker.audit.acquit": {}}', encoding="ascii")
    (tmp_path / THIS.name / "help.txt").write_text("Older help.", encoding="ascii")
    before = files(tmp_path)
    with pytest.raises(SystemExit, match=r"1\.0\.0: tracker\.audit\.acquit is gone"):
        refresh(tmp_path)
    assert files(tmp_path) == before


def changed(document, where, value):
    """In a list, a step is the `name` or `title` of an item. A function is given the old value."""
    document = part = json.loads(json.dumps(document))
    *steps, last = where.split()

    def key(step):
        if isinstance(part, list):
            return next(index for index, item in enumerate(part) if step in (item.get("name"), item.get("title")))
        return step

    for step in steps:
        part = part[key(step)]
    if value is GONE:
        del part[key(last)]
    else:
        part[key(last)] = value(part[key(last)]) if callable(value) else value
    return document


@cache
def some_of_the_api():
    document = HTTP.recorded(THIS)
    kept = [operation.split()[0] for operation in (CREATE, EVENTS, ADD)]
    return {**document, "paths": {path: document["paths"][path] for path in kept}}


HORDE, D20 = (f"paths {ADD} {BODY} anyOf {game}" for game in ("horde", "d20"))
PARAMETERS, REPLIES = f"paths {EVENTS} parameters", "components schemas"
IN_THE_API = [
    (f"paths {CAMPAIGN}/events", GONE, "/events is gone"),
    (f"paths {ADD}", GONE, "/characters is gone"),
    (f"paths {ADD} operationId", "enrol", "operationId"),
    (f"paths {EVENTS} security", [{"token": []}], "newly needs a token"),
    (f"paths {EVENTS} requestBody", {"required": True}, "a body is newly required"),
    (f"{PARAMETERS} after", GONE, "query.after is gone"),
    (f"{PARAMETERS} after required", True, "query.after is newly required"),
    (f"{PARAMETERS} limit schema maximum", 10, "query.limit has a narrower maximum"),
    (f"{PARAMETERS} limit schema default", 10, "query.limit has another default"),
    (f"paths {ADD} parameters Idempotency-Key schema pattern", "^a$", "another pattern"),
    (f"paths {ADD} requestBody content application/json", GONE, "body as application/json is gone"),
    (HORDE, GONE, "body.speed is gone"),
    (f"{HORDE} properties armour", GONE, "body.armour is gone"),
    (f"{HORDE} required", lambda names: [*names, "armour"], "body.armour is newly required"),
    (f"{HORDE} properties rescue enum", ["ask"], "body.rescue has lost an enum value"),
    (f"{HORDE} properties name enum", ["Ana"], "body.name has lost an enum value"),
    (f"{HORDE} properties speed minimum", 1, "narrower minimum"),
    (f"{HORDE} properties name maxLength", 5, "narrower maxLength"),
    (f"{HORDE} properties stamina type", "integer", "body.stamina can no longer be null"),
    (f"{D20} properties weapons maxItems", 1, "narrower maxItems"),
    (f"{D20} properties weapons items properties ammo", GONE, "body.weapons.*.ammo is gone"),
    (f"{D20} properties items additionalProperties maximum", 1, "body.items.* has a narrower maximum"),
    (f"paths {CREATE} responses 201", GONE, "reply 201 is gone"),
    (f"{REPLIES} Pool properties full", GONE, "pool.full is gone"),
    (f"{REPLIES} Pool required", [], "pool.full may now be missing"),
    (f"{REPLIES} Pool properties full type", ["integer", "null"], "pool.full may now be null"),
    (f"{REPLIES} Fault properties code", GONE, "error.code is gone"),
    (f"{REPLIES} HordeSheetV1 properties defence", GONE, "defence is gone"),
    (f"{REPLIES} D20SettingsV1 properties reach", GONE, "settings.reach is gone"),
    ("paths /api/v1/weather", {"get": {}}, None),
    (PARAMETERS, lambda old: [*old, {"name": "kind", "in": "query", "schema": {}}], None),
    (f"paths {ADD} summary", "Reworded.", None),
    (f"paths {ADD} {BODY} anyOf", lambda old: [{"title": "third", "required": ["grit"]}, *old], None),
    (f"paths {ADD} responses 200", {}, None),
    (f"{HORDE} properties luck", {"type": "integer"}, None),
    (f"{HORDE} required", [], None),
    (f"{HORDE} properties rescue enum", lambda old: [*old, "maybe"], None),
    (f"{HORDE} properties speed maximum", 10**6, None),
    (f"{HORDE} properties speed type", ["integer", "null"], None),
    (f"{REPLIES} Pool properties colour", {"type": "string"}, None),
]


def insist(found, said):
    found = list(found)
    assert any(said in one for one in found) if said else not found, found


@pytest.mark.parametrize(("where", "value", "said"), IN_THE_API, ids=[said or "fine" for *_, said in IN_THE_API])
def test_a_change_to_the_api_is_told_from_an_addition(where, value, said):
    insist(http_breaks.breaks(some_of_the_api(), changed(some_of_the_api(), where, value)), said)


FILE, LANG = click.Argument(["file"]), click.Option(["--lang", "-l"], type=click.Choice(["en", "de"]), default="en")


def flag(*spellings, **options):
    return click.Option(spellings, **options)


@pytest.mark.parametrize(
    ("then", "now", "said"),
    [
        ([FILE], None, "reckon tell is gone"),
        ([FILE], [], "argument 1 is gone"),
        ([FILE], [FILE, click.Argument(["other"])], "argument 2 is newly required"),
        ([LANG], [], "--lang is gone"),
        ([LANG], [flag("--lang", type=LANG.type, default="en")], "-l is gone"),
        ([LANG], [flag("--lang", "-l", type=click.Choice(["en"]), default="en")], "has lost a choice"),
        ([LANG], [flag("--lang", "-l", type=LANG.type, default="de")], "has another default"),
        ([flag("--why")], [flag("--why", required=True)], "--why is newly required"),
        ([flag("--why", multiple=True)], [flag("--why")], "can no longer be repeated"),
        ([flag("--json", is_flag=True)], [flag("--json")], "takes text, not nothing"),
        ([flag("--runs", type=int)], [flag("--runs", type=click.IntRange(1))], "narrower min"),
        ([flag("--runs", type=click.IntRange(1, 9))], [flag("--runs", type=click.IntRange(1, 8))], "narrower max"),
        ([flag("--runs", type=click.IntRange(1, 9))], [flag("--runs", type=int)], None),
        ([FILE], [click.Argument(["proof"]), LANG, click.Argument(["more"], required=False)], None),
        ([LANG], [flag("--lang", "-l", type=click.Choice(["en", "de", "fr"]), default="en")], None),
        (None, [FILE], None),
    ],
)
def test_a_change_to_the_command_line_is_told_from_an_addition(then, now, said):
    def described(params):
        commands = [] if params is None else [click.Command("tell", params=params)]
        return command_line.describe(click.Group(commands=commands))

    insist(command_line.breaks(described(then), described(now)), said)


def audit(stream, receipts=(), *, check): ...


def game(**members):
    return type("Game", (ABC,), {"__module__": __name__, **members})


def verdict(*fields):
    return dataclasses.make_dataclass("Verdict", fields)


@pytest.mark.parametrize(
    ("then", "now", "said"),
    [
        (audit, lambda stream, *, check: None, "receipts is gone"),
        (audit, lambda file, receipts=(), *, check: None, "stream is gone"),
        (audit, lambda stream, live=None, receipts=(), *, check: None, "receipts has moved"),
        (audit, lambda stream, *, receipts=(), check: None, "receipts can no longer be passed as it was"),
        (audit, lambda stream, receipts, *, check: None, "receipts is newly required"),
        (audit, lambda stream, receipts=(), *, check, live: None, "live is newly required"),
        (game(step=audit), game(), "name.step is gone"),
        (game(), game(step=abstractmethod(lambda self: None)), "must newly be written"),
        (verdict("ok", "checks"), verdict("ok"), "name.checks is gone"),
        (audit, lambda stream, receipts=(), live=None, check=None: None, None),
        (game(), game(step=audit), None),
    ],
)
def test_a_change_to_a_python_name_is_told_from_an_addition(then, now, said):
    insist(python_names.breaks(*(python_names.describe({"name": one}) for one in (then, now))), said)
