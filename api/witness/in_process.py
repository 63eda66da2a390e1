"""A `Remote` that calls the application in the same process, for the demo and the benchmarks."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from flask import Flask

from api.witness.remote import Remote


@dataclass(frozen=True, kw_only=True)
class InProcess(Remote):
    app: Callable[[], Flask] = field(compare=False)
    """Asked each time, since a server may have been started again."""

    def fetch(self, path: str, query: Mapping[str, object], most: int, body: bytes | None = None) -> Iterator[bytes]:
        client, method = self.app().test_client(use_cookies=False), "GET" if body is None else "POST"
        headers = {"Authorization": f"Bearer {self.token}"}
        with client.open(self.address(path, query), method=method, data=body, headers=headers) as reply:
            if reply.status_code >= 300:
                raise self.trouble(reply.status_code, dict(reply.headers), reply.data)
            yield reply.data
