"""The application on SQLite, called in process, with a clock and nonces that its owner sets."""

from itertools import count
from pathlib import Path
from typing import Any

from api.app import create_app
from api.runtime import runtime_of
from tests.support.relay import check_our_beacon
from tracker.application import installation
from tracker.application.service import Service
from tracker.config import Config
from tracker.rules.codec import Json

HOST_TOKEN = "the host's token"
NOW = 1_800_000_000


def _quietly(done: int, total: int) -> None:
    pass


class Refused(RuntimeError):
    """The API said no, with a 4xx."""


class Server:
    def __init__(self, data: Path, beacon_url: str) -> None:
        self.config = Config(data, "the benchmark's secret", HOST_TOKEN, beacon_url=beacon_url, rate_costly="off")
        self.now = NOW
        self.seed_nonces("")

    def start(self) -> None:
        service = Service(
            self.config, now=lambda: self.now, beacon_check=check_our_beacon, fresh=lambda: next(self._nonces)
        )
        app = self.app = create_app(self.config, service)
        self.runtime, self._client = runtime_of(app), app.test_client(use_cookies=False)

    def close(self) -> None:
        self.runtime.close()

    def seed_nonces(self, seed: str) -> None:
        """A fight's dice follow from its campaign's nonce and its own."""
        self._nonces = (f"{seed}/{index}" for index in count())

    def call(self, method: str, path: str, token: str | None = None, **request: Any) -> Json:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        response = self._client.open(f"/api/v1/{path}", method=method, headers=headers, **request)
        if response.status_code >= 300:
            raise (Refused if 400 <= response.status_code < 500 else RuntimeError)(
                f"{method} {path} was refused: {response.text}"
            )
        reply: Json = response.get_json()
        return reply

    def download(self, path: str) -> bytes:
        with self._client.get(f"/api/v1/{path}") as response:
            return bytes(response.data)

    def purge(self, campaign: str) -> None:
        """Frees its id, so that the next strategy can meet the same dice."""
        self.call("PUT", f"host/campaigns/{campaign}", HOST_TOKEN, json={"offline": True})
        self.call("DELETE", f"host/campaigns/{campaign}", HOST_TOKEN)

    def back_up(self) -> Path:
        path = self.config.data.with_suffix(".backup")
        installation.back_up(self.config, path, _quietly)
        return path

    def start_from(self, backup: Path) -> None:
        installation.restore(backup, self.config.data, {}, _quietly, replace=True)
        self.start()
