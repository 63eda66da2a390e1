"""`python -m benchmarks.dashboard`: the dashboard's opening in Chromium, after many fights and after few."""

from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from benchmarks.figures import HEADER, Figure, times
from benchmarks.playing import SHEETS, foes, new_group, service_in
from tests.support.browser import chromium
from tests.support.servers import Reckon

FEW = 10
# The story of the open fight is the last thing that the dashboard draws.
_OPENED = """() => new Promise((resolve) => {
    const look = () => document.querySelector(".latest .step") && resolve(performance.now());
    new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
    look();
})"""


def _played(data: Path, fights: int) -> str:
    """The moderator's link to a campaign whose last fight is open. Nobody dies, so only the fights differ."""
    with closing(service_in(data)) as service:
        group = new_group(service, "horde")
        for sheet in SHEETS["horde"]:
            group.give("add_character", **{**sheet, "max_stamina": 10_000})
        for number in range(1, fights + 1):
            group.give("start_fight", party=["c1", "c2", "c3", "c4"], **foes("horde"))
            if number < fights:
                group.play_out()
        return f"/c/{group.campaign.id}#token={group.tokens['m1']}"


def _opening(browser: Browser, link: str) -> float:
    """Seconds from the navigation's start, by the page's own clock, in a browser that has kept nothing."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(link, wait_until="domcontentloaded")
        return float(page.evaluate(_OPENED)) / 1000


def opening(scratch: Path, fights: int = 1_000, samples: int = 20) -> Figure:
    """Each campaign has a server and a database of its own, and they are opened in turn."""
    with ExitStack() as stack:
        links = []
        for name, count in (("many", fights), ("few", FEW)):
            path = _played(scratch / name, count)
            links.append(stack.enter_context(Reckon(scratch / name)).url + path)
        browser = stack.enter_context(chromium())
        # The first of each fills the server's caches, and is left out.
        _, *rounds = ([_opening(browser, link) for link in links] for _ in range(samples + 1))
    many, few = zip(*rounds, strict=True)
    return times(f"Opening the dashboard, {fights:,} fights against {FEW}", many, few, 1.2)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        print(HEADER, opening(Path(folder)).row(), sep="\n")
