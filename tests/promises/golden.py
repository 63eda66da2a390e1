"""Reads what a release left in golden/, and plays its recorded requests against today's server."""

import gzip
import json
from hashlib import sha256
from pathlib import Path

from tests.support.relay import LocalRelay
from tests.support.skirmish import SeededSite
from tracker.config import SQLITE_FILE

GOLDEN = Path(__file__).parent / "golden"
PROSE = {"message", "refused", "warnings", "limits", "what", "sentence"}
"""Sentences for people, which a release may reword. Only whether there is one is promised."""


class Release:
    """One folder of golden/. Once it is made, its files are only ever read; a server gets a copy."""

    def __init__(self, folder):
        self.folder, self.name = folder, folder.name
        self.backup = folder / "backup.gz"

    def recorded(self, name):
        return json.loads(gzip.decompress((self.folder / f"{name}.json.gz").read_bytes()))

    def keep(self, name, content):
        (self.folder / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))

    def record(self, name, value):
        self.keep(f"{name}.json", json.dumps(value, indent=1).encode())

    def logs(self):
        return sorted(self.folder.glob("*.jsonl.gz"))

    def unpack(self, data):
        """Makes `data` the directory of the installation as it was."""
        data.mkdir(parents=True, exist_ok=True)
        (data / SQLITE_FILE).write_bytes(gzip.decompress((self.folder / f"{SQLITE_FILE}.gz").read_bytes()))
        for name, value in self.recorded("installation")["secrets"].items():
            (data / name).write_text(value, encoding="ascii")
        return data


def releases():
    return [Release(folder) for folder in sorted(GOLDEN.iterdir()) if folder.is_dir()]


class Reopened(SeededSite):
    """A server on the secrets in `data`, whose beacon is a relay on loopback. The clock is each request's own."""

    def __init__(self, data, **config):
        self._relay = LocalRelay().__enter__()
        secret, host_token = ((data / name).read_text(encoding="ascii").strip() for name in ("secret", "host-token"))
        super().__init__(data, seed="later", secret=secret, host_token=host_token, beacon_url=self._relay.url, **config)

    def __exit__(self, *_):
        super().__exit__()
        self._relay.__exit__()

    def answer(self, request):
        """A file is answered by its hash, and a `chore` is what the scheduler would do at that moment."""
        self.now = request["now"]
        if "chore" in request:
            return getattr(self.runtime.scheduler, request["chore"])()
        headers = {"Idempotency-Key": request["key"]} if "key" in request else {}
        caller = self.caller(request["token"])
        response = caller.send(request["method"], request["path"], request.get("body"), headers=headers)
        body = response.get_json() if response.is_json else sha256(response.get_data()).hexdigest()
        return {"status": response.status_code, "body": body}

    def departures(self, exchanges):
        """Where today's answers differ from the recorded ones."""
        return [
            f"{request.get('method')} {request.get('path')}: {found}"
            for request, answer in exchanges
            for found in departures(answer, self.answer(request))
        ]


def departures(then, now, where=""):
    """Everything that was said must still be said. New fields are no departure."""
    if isinstance(then, dict) and isinstance(now, dict):
        for name, value in then.items():
            if name not in now:
                yield f"{where}.{name} is gone"
            elif not (name in PROSE and _is_prose(value) and _is_prose(now[name])):
                yield from departures(value, now[name], f"{where}.{name}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from departures(*pair, f"{where}.{index}")
    elif type(then) is not type(now) or then != now:
        yield f"{where} was {then!r:.200}, and is {now!r:.200}"


def _is_prose(value):
    """A history's `what` is one word, and a promise; a choice's is a sentence."""
    return all(map(_is_prose, value)) and bool(value) if isinstance(value, list) else " " in str(value or "")
