"""A search of an old campaign beside one of a young campaign."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack
from http import HTTPStatus
from urllib.error import HTTPError
from urllib.request import urlopen

from benchmarks.figures import Figure, times
from benchmarks.installation import Installation
from benchmarks.playing import SHEETS
from benchmarks.traffic import Client
from tests.support.servers import Reckon

PAGE = 20
RARE = "version"
"""Only the campaign's creation has it, which is as far as can be from where a search starts."""


def _index(server: Reckon, campaign: str) -> float:
    """The seconds that the first search takes, asked again for as long as it says so."""
    began = time.perf_counter()
    while True:
        try:
            with urlopen(f"{server.url}/api/v1/campaigns/{campaign}/story?q={RARE}", timeout=600):
                return time.perf_counter() - began
        except HTTPError as error:
            with error:
                if error.code != HTTPStatus.SERVICE_UNAVAILABLE or json.load(error)["error"]["code"] != "indexing":
                    raise


def _compared(where: str, common: str, served: list[tuple[Reckon, Installation]], samples: int) -> Iterator[Figure]:
    aged, fresh = (_index(server, one.campaign[0]) for server, one in served)
    yield Figure(
        f"Old against young, {where}: the first search, which makes the index", f"{aged:.1f} s", f"{fresh:.1f} s"
    )
    for server, _ in served:
        server.restart()  # For a while after a long read, a worker's remembered answer would be measured.
    with ExitStack() as stack:
        clients = [stack.enter_context(Client.of(server, one.campaign)) for server, one in served]
        for name, word, matches in (("rare", RARE, 1), ("common", common, PAGE)):
            path = f"story?q={word}&limit={PAGE}"
            old, young = zip(*([client.ask(path) for client in clients] for _ in range(samples)), strict=True)
            assert [len(json.loads(client.body)["items"]) for client in clients] == [matches, matches]
            yield times(f"Old against young, {where}: a search for a {name} word", old, young, 2)


def searching(old: Installation, young: Installation, samples: int) -> Iterator[Figure]:
    with old.server() as first, young.server() as second:
        yield from _compared(old.name, SHEETS[old.rules][0]["name"], [(first, old), (second, young)], samples)
