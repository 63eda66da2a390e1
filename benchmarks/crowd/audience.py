"""How long a move takes to reach every page of one campaign, against reaching a single page."""

import json
import selectors
import time
from collections.abc import Iterator
from contextlib import ExitStack

from benchmarks.crowd.feeds import Feed
from benchmarks.figures import Figure, tails
from benchmarks.over_http import UNLIMITED
from benchmarks.playing import fighting
from benchmarks.traffic import PATIENCE, Client, Part, create
from tests.support.servers import Reckon


class Page:
    """Does as the dashboard does: it follows the feed, and asks for what has changed, one request at a time."""

    def __init__(self, stack: ExitStack, server: Reckon, seat: tuple[str, str]) -> None:
        self.feed = stack.enter_context(Feed(server, seat))
        self.client = stack.enter_context(Client.of(server, seat))
        self.client.headers = "Reckon-Language: en\r\n"
        self.client.ask("dashboard")
        self.tag: str = json.loads(self.client.body)["tag"]
        self._asking = False

    @property
    def size(self) -> int:
        return int(self.tag.partition("-")[0])

    def hear(self) -> None:
        self.feed.receive()
        self._catch_up()

    def read(self) -> None:
        if self.client.receive() is not None:
            self.tag, self._asking = json.loads(self.client.body)["tag"], False
            self._catch_up()

    def _catch_up(self) -> None:
        if self.feed.heard > self.size and not self._asking:
            self.client.part.next, self._asking = (f"changes?since={self.tag}", None), True
            self.client.send()


class Audience:
    """A fight whose pages each belong to another member."""

    def __init__(self, stack: ExitStack, server: Reckon, rules: str, pages: int) -> None:
        campaign = create(server, rules, version="latest")
        self._moderator = moderator = stack.enter_context(Client.of(server, campaign))
        tokens = []
        for number in range(pages):
            moderator.ask("members", {"name": f"Player {number}"})
            tokens.append(json.loads(moderator.body)["token"])
        moderator.part = Part.of(campaign, fighting(rules))
        while not moderator.part.next[0].startswith("fights/"):
            moderator.step()
        self._pages = [Page(stack, server, (campaign[0], token)) for token in tokens]
        self._selector = stack.enter_context(selectors.DefaultSelector())
        for page in self._pages:
            self._selector.register(page.feed.socket, selectors.EVENT_READ, (page, page.hear))
            self._selector.register(page.client.socket, selectors.EVENT_READ, (page, page.read))

    def move(self) -> list[float]:
        """For each page, the time from sending the move until that page has its changes."""
        behind, taken = {page: page.size for page in self._pages}, []
        began = time.perf_counter()
        self._moderator.step()
        while behind:
            ready = self._selector.select(PATIENCE)
            if not ready:
                raise TimeoutError("A move did not reach every page.")
            for key, _ in ready:
                page, receive = key.data
                receive()
                if page.size > behind.get(page, page.size):
                    taken.append(time.perf_counter() - began)
                    del behind[page]
        return taken


def one_campaign(pages: int, moves: int) -> Iterator[Figure]:
    with Reckon(None, **UNLIMITED) as server:
        for rules in ("horde", "d20"):
            with ExitStack() as stack:
                full, single = (Audience(stack, server, rules, count) for count in (pages, 1))
                full.move(), single.move()
                turns = [(full.move(), single.move()) for _ in range(moves)]
            many, one = ([seconds for turn in turns for seconds in turn[side]] for side in (0, 1))
            yield tails(f"A {rules} move reaching {pages} pages, against one", many, one, 20)
