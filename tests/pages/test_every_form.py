"""Each form is sent untouched, and again after everything has moved under it. Nothing else may change."""

import re
from collections import Counter
from contextlib import nullcontext

import pytest
from playwright.sync_api import expect

from api.pages import STATIC
from tests.pages.forms import FORMS, PATS_KEY
from tests.pages.stage import Stage, button, forms_at_rest
from tests.support.http import HOST_TOKEN, Caller
from tests.support.signing import PlayerKey
from tests.support.witness import RemoteWitness

SHEETS = {
    "horde": {"speed": 5, "attack": 5, "defence": 4, "max_defence": 5, "max_stamina": 20, "armour": 1, "max_armour": 3},
    "d20": {"life": 50, "items": {"medkit": 2}, "weapons": [{"name": "pistol", "ammo": 6}]},
}
MOVED = {
    "horde": {"stamina": 11, "attack": 6, "defence": 3, "max_defence": 6, "armour_breaks": True},
    "d20": {"life": 40, "climbing": 3, "items": {"medkit": 1}, "weapons": [{"name": "pistol", "ammo": 5}]},
}
FOES = {"horde": {"zombies": [{"count": 30}]}, "d20": {"enemies": [{"kind": "shambler"}], "first": "party"}}
SPEAR = {"name": "spear", "label": "Spear", "damage": "1d20", "stuns": 2}
# These move with every command, or repeat what stands elsewhere.
UNWATCHED = re.compile(
    r"^campaign\.groups\.\d\.(clock|date|characters)|\.(size|receipt|last_command)$|^fight\.moves|^campaign\.you"
)
NOTE_MAKERS = """
    const create = document.createElement.bind(document);
    Error.stackTraceLimit = 20;
    document.createElement = (tag) => Object.assign(create(tag), tag === "form" && { madeBy: new Error().stack });
"""


@pytest.fixture(scope="module")
def stage(browser, tmp_path_factory):
    with Stage(browser, tmp_path_factory.mktemp("data")) as stage:
        stage.allowed += ["409", "422"]
        yield stage


@pytest.fixture
def page(stage):
    page = stage.browser()
    page.add_init_script(NOTE_MAKERS)
    yield page
    stage.close_pages()


def campaign_for(stage, form):
    moderator = stage.site.campaign(form.rules, version=form.version, dice=form.dice, date="2031-10-31T18:00")
    for name in ("Ana", "Ben", "Cem"):
        moderator.post("characters", {"name": name, **SHEETS[form.rules]})
    moderator.heir = moderator.invite("Pat", "c1")
    kim = moderator.invite("Kim")
    if form.button == "Turn down":
        kim.post("submissions", {"character": {"name": "Eva", **SHEETS[form.rules]}})
    if form.module.endswith("fields.js"):
        moderator.post("fields", {"name": "Stealth", "kind": "number"})
        moderator.post("fields", {"name": "Luck", "kind": "counter", "maximum": 5})
        moderator.post("characters/c1/fields", {"values": {"f1": {"number": 4}, "f2": {"number": 4}}})
    if form.dice == "witnessed":
        RemoteWitness(moderator)
    hours = 1 if form.button == "+1 h" else 99
    moderator.post("rulings", {"character": "c2", "reason": "Bitten.", "infection_hours": hours})
    if form.rules == "d20":
        moderator.post("library/weapons", SPEAR)
    for path, body in form.before:
        moderator.post(path, body)
    if form.by == "visitor":
        moderator = continued(stage, moderator)
    if form.fight:
        moderator.post("fights", {"party": ["c1", "c2"], **FOES[form.rules]})
        moderator.post("fights/1/deadline", {"seconds": 0})
        moderator.post("disputes", {"fight": 1, "text": "Why?"})
    if form.dice == "table":
        moderator.post("fights/1/advance")
    for path, body in form.then:
        moderator.post(path, body)
    return moderator


def continued(stage, moderator):
    """The moderator of its successor, where Pat's seat is free for Pat's key."""
    moderator.heir.post("members/m2/key", PlayerKey(moderator.id, "m2", PATS_KEY).enrolment())
    made = stage.site.caller(HOST_TOKEN).post("host/continuations", moderator.download("export"))
    successor = Caller(stage.site, f"/api/v1/campaigns/{made['id']}", made["token"])
    successor.post("members/m3/reissue")
    return successor


def move_everything(moderator, form):
    if form.dice != "table":  # While a die is awaited, nothing in its fight can move.
        moderator.post("rulings", {"character": "c1", "reason": "Meanwhile.", "name": "Anna", "set": MOVED[form.rules]})
        moderator.post(
            "characters/c1/orders", {"rescue_min_guard": 3} if form.rules == "horde" else {"reaction": "take"}
        )
        if form.fight:
            moderator.post("fights/1/deadline", {"seconds": 3_600})
    if form.module.endswith("fields.js"):
        moderator.post("fields/f1", {"player_may": True})
        moderator.post("characters/c1/fields", {"values": {"f2": {"number": 1, "maximum": 3}}})
    moderator.post("characters/c1/delegate", {"to": "m3"})
    moderator.post("members/m2", {"name": "Patty", "characters": ["c1", "c3"]})
    moderator.post("clock/advance", {"minutes": 5})
    if form.rules == "d20":
        moderator.post("library/weapons", {**SPEAR, "damage": "2d20", "stuns": 4, "cripples": True})
        if form.fight:
            moderator.post(
                "fights/1/place", {"reason": "Meanwhile.", "place": {"description": "Fog", "flee_modifier": 2}}
            )
    if form.module == "play/notes.js":
        moderator.post("characters/c1/notes", {"note": "moderator", "text": "Meanwhile."})
    shut = form.by != "visitor"
    moderator.post("settings", {"name": "Moved", "members_only": shut, "settings": {"infection_base_hours": 30}})


def flat(value, path):
    if not isinstance(value, dict | list):
        return {path: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {name: leaf for key, part in parts for name, leaf in flat(part, f"{path}.{key}").items()}


def state_of(moderator):
    campaign = moderator.get()
    if campaign["you"]["role"] != "moderator":
        return state_of(moderator.heir)
    sheets, private = moderator.items("characters"), moderator.get("private")
    library = moderator.get("library")
    entries = [one for shelf in ("weapons", "items", "enemies") for one in library.get(shelf, [])]
    parts = {
        "campaign": campaign,
        "characters": {one["id"]: {**one, "flags": {}} for one in sheets},
        "flags": {one["id"]: {flag["kind"]: flag["count"] for flag in one.get("flags", [])} for one in sheets},
        "drafts": {one["id"]: one for one in private["drafts"]},
        "notes": {f"{one['character']}.{one['note']}": one["text"] for one in private["notes"]},
        "members": {one["id"]: one for one in moderator.items("members")},
        "infections": moderator.items("infections"),
        "library": {one["name"]: one for one in entries},
        "fight": moderator.get("fights/1") if campaign["fights"] else {},
        "webhook": moderator.get("webhook"),
    }
    return {
        path: leaf for name in parts for path, leaf in flat(parts[name], name).items() if not UNWATCHED.search(path)
    }


def opened(stage, page, moderator, form):
    user = moderator.invite("Quinn") if form.by == "player" else moderator
    if form.by == "visitor":
        user = moderator.with_token(None)
    if form.at != "/" or form.button == "Forget":
        page.goto(stage.link(user, form.at if form.at.startswith("/fights") else ""))
        expect(page.locator("h1")).to_be_visible()
    if form.module == "campaign/own-link.js":
        button(page, "Your link").click()
        button(page, "I have saved it").click()
    if form.at == "/":
        page.goto(stage.url)
    elif form.at.startswith("#"):
        page.evaluate("(hash) => { location.hash = hash }", form.at)
    if form.behind:
        page.locator(form.within).get_by_text(form.behind, exact=True).click()
    control = button(page.locator(form.within), form.button)
    if control.get_attribute("type") == "submit":
        element = control.locator("xpath=ancestor::form")
    else:
        control.click()
        element = page.locator("dialog[open] form")
    assert f"/static/{form.module}" in element.evaluate("(form) => form.madeBy")
    for label, value in form.needs.items():
        enter(element, label, value(moderator) if callable(value) else value)
    return element


def enter(element, label, value):
    if isinstance(value, dict):
        element.locator(label).set_input_files(value)
        return
    control = element.get_by_role("combobox", name=label).or_(element.get_by_label(label, exact=True)).first
    if isinstance(value, bool):
        control.set_checked(value)
    elif control.evaluate("(control) => control.tagName") == "SELECT":
        control.select_option(label=value)
    else:
        control.fill(str(value))


def insist(page, element, moderator, form):
    """Sends it as someone would who reads no warning, and returns the parts of the state that this changed."""
    before, size, address = state_of(moderator), moderator.get()["size"], page.url
    for _ in range(3):
        if element.count() and moderator.get()["size"] == size and page.url == address:
            with page.expect_event("load") if form.leaves else nullcontext():
                element.locator("[type=submit]").click()
            forms_at_rest(page)
            if form.at == "/":
                break
    after = state_of(moderator)
    return {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}


def unasked(form, changed):
    return {path for path in changed if not (form.does and re.search(form.does, path))} - flags(changed)


def flags(changed):
    return {path for path in changed if path.startswith("flags.")}


@pytest.mark.parametrize("form", FORMS, ids=str)
def test_a_form_changes_nothing_that_its_user_did_not_ask_for(stage, page, form):
    moderator = campaign_for(stage, form)
    changed = insist(page, opened(stage, page, moderator, form), moderator, form)
    assert not unasked(form, changed)

    moderator = campaign_for(stage, form)
    element = opened(stage, page, moderator, form)
    if form.edit:
        enter(element, *form.edit[:2])
    move_everything(moderator, form)
    if form.at != "/":
        expect(page).to_have_title(re.compile("Moved"))
    moved = insist(page, element, moderator, form)
    assert unasked(form, moved) == ({form.edit[2]} if form.edit else set())
    assert not form.does or form.button == "Rewind" or (changed and moved), "it was never sent"
    assert flags(changed | moved) == {f"flags.{who}.{kind}" for kind, whom in form.flags.items() for who in whom}


def test_no_form_is_left_out():
    made = Counter()
    for path in STATIC.rglob("*.js"):
        calls = re.findall(r"(?<![\w.#])(?<!async )(?:ask|form)\(", path.read_text(encoding="utf-8"))
        # The forms that are made from schemas are sent in test_plain_game.py.
        if path.parent.name not in ("kit", "plain"):
            made[path.relative_to(STATIC).as_posix()] = len(calls)
    assert +made == Counter(form.module for form in FORMS if not form.twin), "add it to tests/pages/forms.py"
