"""A drand relay on loopback, with a BLS key of its own, which can misbehave in every way that a real one might."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from py_arkworks_bls12381 import G1Point, G2Point, Scalar

from tracker.fairness import beacon
from tracker.keys import check_beacon

_SECRET = Scalar(28)
_KEY = bytes((G2Point() * _SECRET).to_compressed_bytes())


@cache
def beacon_signature(number):
    point = G1Point.hash_to_curve(beacon.round_message(number), beacon.SIGNATURE_TAG) * _SECRET
    return bytes(point.to_compressed_bytes()).hex()


@cache
def check_our_beacon(number, signature):
    """For `Site(beacon_check=...)` and audits."""
    return check_beacon(number, signature, _KEY)


def round_reply(number, signature=None):
    signature = signature or beacon_signature(number)
    randomness = sha256(bytes.fromhex(signature)).hexdigest()
    return json.dumps({"round": number, "randomness": randomness, "signature": signature}).encode()


@contextmanager
def stand_in(answer):
    """The URL of a server on which `answer(request)` gives (status, body), or (status, body, headers).

    A body that is a list is sent piece by piece, and a number in it is a pause.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, *headers = answer(self)
            pieces = body if isinstance(body, list) else [body]
            length = sum(len(piece) for piece in pieces if isinstance(piece, bytes))
            with suppress(OSError):
                self.send_response(status)
                for name, value in {"Content-Length": length, **dict(*headers)}.items():
                    self.send_header(name, value)
                self.end_headers()
                for piece in pieces:
                    self.wfile.write(piece) if isinstance(piece, bytes) else time.sleep(piece)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class LocalRelay:
    """`with LocalRelay() as relay`, then `beacon_url=relay.url`. Set `answer` to a function of the round asked for."""

    def __init__(self):
        self.asked = []
        self.answer = self.honestly
        self._serving = stand_in(self._serve)

    def __enter__(self):
        self.url = self._serving.__enter__()
        return self

    def __exit__(self, *_):
        self._serving.__exit__(None, None, None)

    @staticmethod
    def honestly(number):
        return 200, round_reply(number)

    def _serve(self, request):
        folder, _, number = request.path.rpartition("/")
        if folder != f"/{beacon.CHAIN_HASH}/public":
            return 404, b"unknown chain"
        self.asked.append(int(number))
        return self.answer(int(number))
