"""A search of an old campaign beside one of a young campaign, on SQLite and on PostgreSQL."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from http import HTTPStatus
from tempfile import TemporaryFile
from urllib.error import HTTPError
from urllib.request import urlopen

from benchmarks.age import Installation
from benchmarks.figures import Figure, times
from benchmarks.over_http import UNLIMITED
from benchmarks.playing import SHEETS
from benchmarks.traffic import Client
from tests.support.servers import Postgres, Reckon
from tracker.store.backup import Backup, write_backup
from tracker.store.connecting import connect
from tracker.store.database import meta

PAGE = 20
RARE = "version"
"""Only the campaign's creation has it, which is as far as can be from where a search starts."""


def _copy(installation: Installation, url: str) -> None:
    data = installation.data
    with closing(connect(data, None)) as source, closing(connect(data, url)) as target, TemporaryFile() as file:
        write_backup(source, file, Reckon.secret, Reckon.host_token, 0, lambda *_: None, {})
        file.seek(0)
        Backup(file).restore(target, str(meta(source, "fingerprint")), lambda *_: None, replace=False)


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
    with ExitStack() as stack:
        clients = [stack.enter_context(Client.of(server, one.campaign)) for server, one in served]
        for name, word, matches in (("rare", RARE, 1), ("common", common, PAGE)):
            path = f"story?q={word}&limit={PAGE}"
            old, young = zip(*([client.ask(path) for client in clients] for _ in range(samples)), strict=True)
            assert [len(json.loads(client.body)["items"]) for client in clients] == [matches, matches]
            yield times(f"Old against young, {where}: a search for a {name} word", old, young, 2)


def searching(rules: str, old: Installation, young: Installation, samples: int) -> Iterator[Figure]:
    common = SHEETS[rules][0]["name"]
    with ExitStack() as stack:
        served = [(stack.enter_context(Reckon(one.data, **UNLIMITED)), one) for one in (old, young)]
        yield from _compared(f"{rules} on SQLite", common, served, samples)
    with Postgres() as postgres, ExitStack() as stack:
        served = []
        for one in (old, young):
            _copy(one, url := stack.enter_context(postgres.database()))
            served.append((stack.enter_context(Reckon(None, database_url=url, **UNLIMITED)), one))
        yield from _compared(f"{rules} on PostgreSQL", common, served, samples)
