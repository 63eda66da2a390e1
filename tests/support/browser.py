"""Real Chromium, driven by Playwright. Typed, so that a benchmark may use it too."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Playwright, sync_playwright

from run import find_program
from tests.support.servers import program

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"]
# Chromium draws its own address bar as a web page in every new context, which costs as much as the page under test.
_OWN_PAGES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton"
# Only the last --disable-features counts, so this repeats what Playwright relies on in its own.
_PLAYWRIGHTS = (
    "PaintHolding,HttpsUpgrades,ThirdPartyStoragePartitioning,DestroyProfileOnBrowserClose,AimEnabled,LensOverlay,"
    "MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,PreconnectToSearch"
)
_LEAN = ["--disable-gpu", f"--disable-features={_OWN_PAGES},{_PLAYWRIGHTS},SpareRendererForSitePerProcess"]

_running: list[Playwright] = []


@contextmanager
def _playwright() -> Iterator[Playwright]:
    """A thread can hold only one, so a browser that is started beside another uses the same."""
    if _running:
        yield _running[0]
        return
    with sync_playwright() as playwright:
        _running.append(playwright)
        try:
            yield playwright
        finally:
            _running.clear()


@contextmanager
def chromium(*flags: str, whole: bool = True) -> Iterator[Browser]:
    """Its headless shell is the same engine for less CPU time, but it shows no notices and installs no page."""
    path = (not whole and find_program("chromium-headless-shell")) or program("chromium")
    with _playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*_QUIET, *_LEAN, *flags])
        try:
            yield browser
        finally:
            browser.close()
