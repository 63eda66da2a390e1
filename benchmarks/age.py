"""An old campaign beside a young one, each on a server and a database of its own, from one client."""

import json
import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from urllib.request import urlopen

from benchmarks.figures import Figure, timed, times
from benchmarks.installation import Installation
from benchmarks.playing import fighting
from benchmarks.traffic import Client

BETWEEN_STARTS = 40
"""Commands."""


class _Visit:
    def __init__(self, stack: ExitStack, installation: Installation) -> None:
        self.campaign, self.random = installation.campaign, random.Random(1)
        self.server = stack.enter_context(installation.server())
        self.address = f"{self.server.url}/api/v1/campaigns/{self.campaign[0]}"
        self.reader = stack.enter_context(Client.of(self.server, self.campaign))
        self.player = stack.enter_context(Client.of(self.server, self.campaign, fighting(installation.rules)))
        standing = json.loads(self._download(""))
        self.size, self.fights = standing["size"], standing["fights"]

    def _download(self, path: str) -> bytes:
        with urlopen(self.address + path, timeout=60) as reply:
            return bytes(reply.read())

    def command(self) -> float:
        return self.player.step()

    def read(self) -> float:
        """Just after a command, so that nothing remembered can answer it, and its projection must catch up."""
        self.player.catch_up()
        self.player.step()
        return self.reader.ask("characters/c1")

    def old_sheet(self) -> float:
        return self.reader.ask(f"characters/c1?at={self.random.randint(20, self.size)}")

    def old_proof(self) -> float:
        return timed(lambda: self._download(f"/fights/{self.random.randint(1, self.fights)}/proof"))

    def first_request(self) -> float:
        """Play goes on between starts, since the time depends on how far back the last snapshot lies."""
        with Client(self.server, self.player.part) as player:
            for _ in range(BETWEEN_STARTS):
                player.step()
            player.catch_up()
        self.server.restart()
        return timed(lambda: self._download("/characters/c1"))


def ageing(old: Installation, young: Installation, samples: int) -> Iterator[Figure]:
    works: list[tuple[str, Callable[[_Visit], float], int, float]] = [
        ("a sheet as of an old event", _Visit.old_sheet, samples, 2),
        ("an old fight's proof", _Visit.old_proof, samples, 2),
        ("a command", _Visit.command, samples, 1.2),
        ("a read after a command", _Visit.read, samples, 1.2),
        ("the first request after a start", _Visit.first_request, max(samples // 40, 1), 2),
    ]
    with ExitStack() as stack:
        visits = [_Visit(stack, installation) for installation in (old, young)]
        for work, measure, count, at_most in works:
            aged, fresh = zip(*([measure(visit) for visit in visits] for _ in range(count)), strict=True)
            yield times(f"Old against young, {old.name}: {work}", aged, fresh, at_most)
