"""A real `reckon witness` on loopback: what it adds to a command, and what a throw costs it in an old campaign."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from benchmarks.figures import Figure, times
from benchmarks.installation import Installation
from benchmarks.memory import peak_mb, within_limit
from benchmarks.playing import fighting
from benchmarks.traffic import Client
from tests.support.servers import RECKON
from tracker.rules.codec import Json

LIMIT_MB = 100


class _Play:
    """Plays on in an installation's campaign, under the latest rules and with these dice."""

    def __init__(self, stack: ExitStack, installation: Installation, rules: str, dice: str) -> None:
        self._server = server = stack.enter_context(installation.server())
        self._client = stack.enter_context(Client.of(server, installation.campaign))
        for fight in self._ask("fights?order=newest&limit=1")["items"]:
            if fight["status"] == "open":
                self._ask(f"fights/{fight['number']}/end", {"reason": "Dawn."})
        if not self._is_upgraded():
            self._ask("upgrade", {})
        self._ask("settings", {"dice": dice})
        self._dice, self._script = dice, fighting(rules)
        self._next = next(self._script)
        if dice == "witnessed":
            token = self._ask("members", {"name": "Wanda", "role": "witness"})["token"]
            link = f"{server.url}/c/{installation.campaign[0]}#token={token}"
            command = [RECKON, "witness", link, "--state", stack.enter_context(TemporaryDirectory())]
            self.witness = stack.enter_context(subprocess.Popen(command, env=server.environ, stdout=subprocess.PIPE))
            stack.callback(self.witness.kill)
            self._hear(b"Enrolled")

    def _is_upgraded(self) -> bool:
        with urlopen(f"{self._server.url}{self._client.part.base}") as reply:
            return bool(json.load(reply)["version"] > 1)

    def _ask(self, path: str, body: Json | None = None) -> Json:
        self._client.ask(path, body)
        reply: Json = json.loads(self._client.body)
        return reply

    def _hear(self, words: bytes) -> None:
        assert self.witness.stdout
        if not any(words in line for line in self.witness.stdout):
            raise RuntimeError("The witness has stopped.")

    def throw(self) -> float:
        """The time from the next command that needs a throw until the server has answered the link that opens it.

        With sealed dice it is that of the next command in a fight.
        """
        while True:
            path, body = self._next
            began = time.perf_counter()
            reply = self._ask(path, body)
            seconds, counts = time.perf_counter() - began, self._dice == "sealed"
            if path == "fights" and not counts:
                self._hear(b"Committed")
                reply = self._ask(f"fights/{reply['number']}")
            while (reply.get("waiting") or {}).get("for") == "witness":
                self._hear(b"Gave my share")
                seconds, counts = seconds if counts else time.perf_counter() - began, True
                reply = self._ask(f"fights/{reply['number']}")
            self._next = self._script.send(reply)
            if counts and path.startswith("fights/"):
                return seconds

    def work(self) -> float:
        """The witness's CPU time for a throw. It reads /proc, so it needs Linux."""
        before = self._cpu()
        self.throw()
        return self._cpu() - before

    def _cpu(self) -> float:
        threads = Path(f"/proc/{self.witness.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_bytes().split()[0]) for thread in threads) / 1e9


def witnessing(
    rules: str, old: Installation, young: Installation, sealed: Installation, samples: int
) -> Iterator[Figure]:
    with ExitStack() as stack:
        aged, fresh = (_Play(stack, installation, rules, "witnessed") for installation in (old, young))
        plain = _Play(stack, sealed, rules, "sealed")
        with_one, without = zip(*((fresh.throw(), plain.throw()) for _ in range(samples)), strict=True)
        yield times(f"A witnessed command and its throw against a sealed command, {rules}", with_one, without, 5)
        late, early = zip(*((aged.work(), fresh.work()) for _ in range(samples)), strict=True)
        yield times(f"Old against young, {rules}: a witness's CPU time for a throw", late, early, 1.2)
        yield within_limit(f"{rules}: witness, from the first event on", peak_mb(aged.witness.pid), LIMIT_MB)
