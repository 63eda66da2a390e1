"""A careful client: it repeats a command under one idempotency key until it has an answer, and keeps every receipt."""

import json
import secrets
import time
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from typing import Any

GIVE_UP = 90
"""Seconds after which a server counts as never having come back."""


class Broken(AssertionError):
    """The service broke a promise."""


@dataclass
class Campaign:
    id: str
    token: str
    receipts: list[str] = field(default_factory=list)
    """One for each command that was acknowledged."""


class Client:
    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=GIVE_UP)
        self.refused = 0
        """Replies of 503."""
        self.slowest = 0.0
        """Seconds, of any one request."""

    def close(self) -> None:
        self._connection.close()

    def found(self, host_token: str, **campaign: object) -> Campaign:
        reply = self._post("/campaigns", host_token, campaign)
        return Campaign(reply["id"], reply["token"], [reply["receipt"]])

    def give(self, campaign: Campaign, path: str, **command: object) -> Any:
        reply = self._post(f"/campaigns/{campaign.id}{path}", campaign.token, command)
        campaign.receipts.append(reply["receipt"])
        return reply

    def read(self, campaign: Campaign, path: str) -> bytes:
        return self._insist("GET", f"/campaigns/{campaign.id}{path}", None, {})

    def _post(self, path: str, token: str, body: object) -> Any:
        headers = {
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "Idempotency-Key": secrets.token_hex(8),
        }
        return json.loads(self._insist("POST", path, json.dumps(body).encode(), headers))

    def _insist(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> bytes:
        deadline = time.monotonic() + GIVE_UP
        while (began := time.monotonic()) < deadline:
            try:
                self._connection.request(method, f"/api/v1{path}", body, headers)
                response = self._connection.getresponse()
                status, text = response.status, response.read()
            except (OSError, HTTPException):
                self._connection.close()
                status, text = 0, b""
            self.slowest = max(self.slowest, time.monotonic() - began)
            if status in (200, 201):
                return text
            if status == 503 and "error" in json.loads(text):
                self.refused += 1
            elif status:
                raise Broken(f"{method} {path} got {status}: {text!r}")
            time.sleep(0.05)
        raise Broken(f"{method} {path} had no answer for {GIVE_UP} s.")
