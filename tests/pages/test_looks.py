"""Every page and dialog: accessible, within a phone's width, and showing hostile names as text."""

import pytest
from playwright.sync_api import expect

from tests.pages.stage import PHONE, button, flaws, too_wide

NAMES = ["<img src=x onerror=alert(1)><script>alert(1)</script>", "[url=//x]@everyone **x** {name} $&", "W" * 100]
DESK = {"width": 1280, "height": 900}
TABS = ("table", "fights", "disputes", "log", "luck", "members", "proof", "settings", "c1")


def hostile(stage, rules):
    """A campaign with a death, a bite, a dispute and a fight that waits, and such a name wherever one fits."""
    moderator = stage.site.campaign(rules, name=NAMES[0], moderator=NAMES[2])
    sheet = {"speed": 5, "attack": 4, "defence": 2, "max_stamina": 8} if rules == "horde" else {"items": {"medkit": 1}}
    for name in (*NAMES, NAMES[0]):
        moderator.post("characters", {"name": name, **sheet})
    player = moderator.invite(NAMES[1], "c1", "c3")
    foes = {"zombies": [{"count": 12, "name": NAMES[0]}]}
    if rules == "d20":
        moderator.post("library/enemies", {"name": "odd", "label": NAMES[2], "max_life": 1})
        foes = {"enemies": [{"kind": "odd", "count": 2}], "place": {"description": NAMES[0]}}
    moderator.post("fights", {"party": ["c1", "c2", "c3", "c4"], **foes})
    moderator.post("rulings", {"character": "c4", "fate": "dead", "reason": NAMES[0]})
    moderator.post("rulings", {"character": "c3", "infection_hours": 3, "reason": NAMES[2]})
    if rules == "horde":
        moderator.post("fights/1/advance")
    player.post("disputes", {"fight": 1, "text": NAMES[0]})
    moderator.post("characters", {"name": NAMES[2], **sheet})
    return moderator, player


def turn_to(page, name):
    page.evaluate("name => location.hash = name", name)
    expect(page.locator(f'main > [data-key="{name}"]')).to_be_visible()
    expect(page.locator(".loading")).to_have_count(0)


def load(page, address):
    """A link that differs only after the # has the page reload itself, for which `goto` does not wait."""
    with page.expect_event("load"):
        page.goto(address)


def is_only_text(page):
    return page.locator("main, dialog").locator("img, script").count() == 0


@pytest.mark.parametrize(("rules", "viewport", "theme"), [("horde", PHONE, "light"), ("d20", DESK, "dark")])
def test_every_page_and_dialog_is_accessible_and_shows_names_as_text(stage, rules, viewport, theme):
    moderator, player = hostile(stage, rules)
    page, found = stage.visit(moderator, viewport=viewport, color_scheme=theme), []
    expect(page.locator("h1")).to_have_text(NAMES[0])
    expect(page.locator(".tile h3")).to_have_text([*NAMES, NAMES[2], NAMES[0]])
    dialogs = {"table": ("Set up another fight", "Rewind", "Format and language of the post"), "c1": ("Ruling",)}
    for name in TABS + (("library",) if rules == "d20" else ()):
        turn_to(page, name)
        found += flaws(page)
        for opener in dialogs.get(name, ()):
            button(page, opener).click()
            expect(page.get_by_role("dialog")).to_be_visible()
            found += flaws(page)
            assert is_only_text(page)
            page.keyboard.press("Escape")
            expect(page.locator("dialog")).to_have_count(0)
        assert is_only_text(page)
    for address in (stage.link(player), stage.url, stage.link(player, "/fights/1")):
        load(page, address)
        expect(page.locator(".sheet, .known, .stage").first).to_be_visible()
        found += flaws(page)
        assert is_only_text(page)
    button(page, f"Why did {NAMES[0]} die?").click()
    expect(page.get_by_role("dialog")).to_contain_text(NAMES[0])
    assert is_only_text(page)
    assert found + flaws(page) == []


@pytest.mark.parametrize(
    ("rules", "locale", "term"),
    [("horde", "de-DE", "Durchhaltevermögen"), ("d20", "fr-FR", "Endurance")],
)
def test_the_pages_speak_the_browsers_language_and_still_fit_a_phone(stage, rules, locale, term):
    moderator, player = hostile(stage, rules)
    page, found = stage.visit(moderator, viewport=PHONE, locale=locale), []
    expect(page.locator("html")).to_have_attribute("lang", locale[:2])
    expect(page.locator(".tile").first).to_contain_text(term)
    for name in TABS + (("library",) if rules == "d20" else ()):
        turn_to(page, name)
        found += too_wide(page)
        assert page.evaluate(
            "[...document.querySelectorAll('.scroller')].every((box) => box.scrollWidth <= box.clientWidth)"
        ), name
    for address in (stage.link(player), stage.url, stage.link(player, "/fights/1")):
        load(page, address)
        expect(page.locator(".sheet, .known, .stage").first).to_be_visible()
        expect(page.locator(".loading")).to_have_count(0)
        found += too_wide(page)
    assert found == []
    first = page.locator(".present .step-text")
    expect(first).not_to_contain_text("Fight 1 begins")
    page.locator(".colophon select").first.select_option(label="English")
    expect(first).to_contain_text("Fight 1 begins")
