"""Fetches a beacon's round from a drand relay. The relay is trusted with nothing: the signature is checked."""

import json
from functools import cached_property

import urllib3

from tracker.certificates import is_distrusted, system_trust
from tracker.fairness.beacon import CHAIN_HASH, PERIOD, SIGNATURE_SIZE

PATIENCE = PERIOD + 1
"""Seconds. A relay holds a request for the very next round until that round is out, and our clock may be fast."""
_MAX_REPLY = 4_096
_MAX_READS = 4


class RelayTrouble(Exception):
    """The throw goes on waiting. `kind` is `early`, `down`, `slow`, `certificate` or `lying`."""

    def __init__(self, kind: str) -> None:
        super().__init__(kind)
        self.kind = kind


class Relay:
    def __init__(self, url: str) -> None:
        self._url = url

    @cached_property
    def _pool(self) -> urllib3.PoolManager:
        timeout, headers = urllib3.Timeout(connect=2, read=PATIENCE), {"User-Agent": "dead-reckoning"}
        return urllib3.PoolManager(timeout=timeout, retries=False, headers=headers, ssl_context=system_trust())

    def signature(self, beacon_round: int) -> str:
        try:
            status, body = self._get(f"{self._url}/{CHAIN_HASH}/public/{beacon_round}")
        except urllib3.exceptions.ReadTimeoutError:
            raise RelayTrouble("slow") from None
        except (urllib3.exceptions.HTTPError, OSError) as error:
            raise RelayTrouble("certificate" if is_distrusted(error) else "down") from None
        if status != 200:
            raise RelayTrouble("early" if status in (404, 425) else "down")
        if not body:  # What drand's relay answers a held request with, if it missed a round meanwhile.
            raise RelayTrouble("early")
        try:
            reply = json.loads(body)
            signature = bytes.fromhex(reply["signature"])
        except (ValueError, KeyError, TypeError, RecursionError):
            raise RelayTrouble("lying") from None
        if reply.get("round") != beacon_round or len(signature) != SIGNATURE_SIZE:
            raise RelayTrouble("lying")
        return signature.hex()

    def _get(self, url: str) -> tuple[int, bytes]:
        reply = self._pool.request("GET", url, redirect=False, preload_content=False, decode_content=False)
        try:
            if reply.status != 200:  # An error page may be of any length.
                return reply.status, b""
            # The timeout holds for each read, so their number is bounded too, against a relay that drips.
            body = b""
            for _ in range(_MAX_READS):
                part = reply.read1(_MAX_REPLY)
                if not part:
                    return reply.status, body
                body += part
            raise RelayTrouble("slow" if len(body) < _MAX_REPLY else "lying")
        finally:
            reply.close()
            reply.release_conn()
