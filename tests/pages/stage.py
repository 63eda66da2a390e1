"""The real server on a loopback port, with seeded dice, and browsers that look at it."""

import re
import threading
from contextlib import ExitStack

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from api.http.server import HttpServer
from tests.pages.profiles import Profiles, caching, undo_later
from tests.support.skirmish import SeededSite
from tracker.fairness.public_keys import FINGERPRINT_WORDS, WORDS

PHONE = {"width": 360, "height": 740}
SHEETS = [("Ana", 6, 7, 5, 16), ("Ben", 4, 6, 6, 24), ("Cem", 5, 4, 8, 20), ("Dia", 7, 8, 4, 12)]
PATIENCE = 60_000
_EIGHT_WORDS = re.compile(" ".join([f"(?:{'|'.join(WORDS)})"] * FINGERPRINT_WORDS))
_CRYPTOGRAPHY = re.compile(
    r"\b(?:hash\w*|keys?|(?:un)?sign(?:s|ed|atures?)?|root|merkle|checkpoints?|fingerprint|tokens?|committed|enrol\w*)\b",
    re.I,
)

expect.set_options(timeout=PATIENCE)


class Served:
    """The server alone. It takes another port if that one is in use."""

    def __init__(self, data, port=0, **config):
        self._data, self._stack = data, ExitStack()
        self.site = self.another_site(**config)
        try:
            self._server = self._listen(port)
        except OSError:
            self._server = self._listen(0)
        self.url = f"http://127.0.0.1:{self._server.port}"
        self._thread = threading.Thread(target=self._server.run)

    def _listen(self, port):
        return HttpServer(caching(lambda *call: self.site.app(*call)), "127.0.0.1", port, threads=16, max_body=2**23)

    def another_site(self, **config):
        """Given the same commands, it has the same campaigns, down to their signatures."""
        folder = self._data / str(len(list(self._data.iterdir())))
        folder.mkdir()
        site = self._stack.enter_context(SeededSite(folder, **config))
        site.usual = {"version": "latest"}
        site.runtime.start()
        return site

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._server.stop()
        self._thread.join()
        self.site.runtime.stop()
        self._server.finish()
        self._stack.close()

    def link(self, caller, path=""):
        return f"{self.url}/c/{caller.id}{path}" + (f"#token={caller.token}" if caller.token else "")

    def horde(self, zombies=None, **fields):
        """The moderator of four survivors, who may be in a fight."""
        moderator = self.site.campaign(**fields)
        for sheet in SHEETS:
            moderator.post(
                "characters", dict(zip(("name", "speed", "attack", "defence", "max_stamina"), sheet, strict=True))
            )
        if zombies:
            moderator.post("fights", {"party": ["c1", "c2", "c3", "c4"], "zombies": [{"count": zombies}]})
        return moderator


class Stage(Served):
    """At its end, it insists that no page logged an error but for the refusals that the test has `allowed`."""

    def __init__(self, browser, data, **config):
        self._browser, self._profiles, self._in_use = browser, Profiles.of(browser), ExitStack()
        self.errors, self.allowed = [], []
        super().__init__(data, self._profiles.port, **config)

    def __exit__(self, failure, *_):
        errors = [error for error in self.errors if not any(allowed in error for allowed in self.allowed)]
        try:
            self.close_pages()
        finally:
            super().__exit__()
        assert failure or not errors, errors

    def browser(self, **options):
        """A page in a browser that has stored nothing yet."""
        options = {"locale": "en-GB", "permissions": ["clipboard-read", "clipboard-write"], **options}
        page = self._profiles.page(self._browser, self.url, options)
        context = page.context
        context.set_default_timeout(PATIENCE)
        self._in_use.callback(self._profiles.put_away, page, self.url, options)
        for target in (context, page):
            undo_later(target, self._in_use)
        context.on("console", lambda said: said.type == "error" and self.errors.append(f"{said.text} {said.location}"))
        context.on("weberror", lambda raised: self.errors.append(str(raised.error.stack)))
        return page

    def hand_on_no_more(self, page):
        """For a tab that was changed in a way that would outlast the test."""
        self._in_use.callback(page.close)

    def close_pages(self):
        self._in_use.close()

    def visit(self, caller, path="", **options):
        page = self.browser(**options)
        page.goto(self.link(caller, path))
        expect(page.locator("h1")).to_be_visible()
        return page


def button(within, name):
    """By the start of its name, since a move's name goes on with its odds."""
    exactly = within.get_by_role("button", name=name, exact=True)
    return exactly.or_(within.locator(f'button.move[data-key="{name}"]')).first


def tab(page, name):
    """A player has some behind one entry, and a moderator on a phone has some behind two."""
    bars = page.get_by_role("navigation")
    link, records = bars.get_by_role("link", name=name), bars.locator("[data-key=records]")
    expect(link.or_(records).first).to_be_visible()
    for entry in (records, bars.locator("[data-key=manage]")):
        if not link.count():
            entry.click()
            expect(entry).to_have_attribute("aria-current", "true")
    link.click()
    # The view is drawn with its tab. Until then a locator would find the last view's parts.
    expect(link).to_have_attribute("aria-current", "page")


def submit(page, opener, fields=None, *, stays=False):
    """Opens a dialog, fills it in and sends it."""
    if opener:
        button(page, opener).click()
    dialog = page.locator(f'dialog[aria-labelledby="{page.get_by_role("dialog").get_attribute("aria-labelledby")}"]')
    for label, value in (fields or {}).items():
        control = dialog.get_by_role("combobox", name=label).or_(dialog.get_by_label(label, exact=True)).first
        if isinstance(value, bool):
            control.set_checked(value)
        elif control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(label=value)
        else:
            control.fill(str(value))
    dialog.locator("[type=submit]").click()
    if not stays:
        expect(dialog).to_have_count(0)
    return dialog


def play(page, move):
    """Clicks a move, and waits until the page has taken in its result."""
    with page.expect_response(lambda reply: "idempotency-key" in reply.request.headers and reply.ok) as answered:
        move.click()
    size = answered.value.json()["size"]
    while (shown := int(page.locator(".page-head").get_attribute("data-size"))) < size:
        expect(page.locator(".page-head")).not_to_have_attribute("data-size", str(shown))


def caught_up(page, caller):
    """A write from a page that has not yet heard of the last event would be refused as stale."""
    expect(page.locator(".page-head")).to_have_attribute("data-size", str(caller.get()["size"]))


def forms_at_rest(page):
    """The feed can show a form's result before its reply has come. Until then it takes nothing, and then it resets."""
    expect(page.locator("form[aria-busy]")).to_have_count(0)


def terms_of_cryptography(text):
    """But for somebody's eight words, which are random, and may have "key" among them."""
    return _CRYPTOGRAPHY.findall(_EIGHT_WORDS.sub(" ", text))


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def flaws(page):
    """What axe-core calls serious or critical, and any sideways scroll."""
    expect(page.locator(".loading, form[aria-busy]")).to_have_count(0)  # A form that is being sent is dimmed.
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = page.evaluate(
        """async () => {
            const scope = document.querySelector("dialog") ?? document;
            const { violations } = await axe.run(scope, { resultTypes: ["violations"] });
            const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
            return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
        }"""
    )
    return found + too_wide(page)


def too_wide(page):
    return page.evaluate(
        """[document.documentElement, ...document.querySelectorAll("dialog")]
            .filter((box) => box.scrollWidth > box.clientWidth)
            .map((box) => `${box.tagName} scrolls sideways at ${location.hash}: ${box.scrollWidth}`)"""
    )
