"""A push service on loopback, and the browsers behind it. It follows RFC 8291 and 8292, with no push library."""

import json
import os
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


def _text(raw):
    return urlsafe_b64encode(raw).decode().rstrip("=")


def _raw(text):
    return urlsafe_b64decode(text + "==")


def _point(raw):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), raw)


class Subscription:
    def __init__(self, origin, name):
        self._origin, self._key, self._auth = origin, ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._public = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.json = {"endpoint": f"{origin}/{name}", "keys": {"p256dh": _text(self._public), "auth": _text(self._auth)}}
        self.server_key, self.taken = None, []

    def read(self):
        """The messages since the last call."""
        taken, self.taken = self.taken, []
        return [self._opened(headers, body) for headers, body in taken]

    def _opened(self, headers, body):
        self._check_sender(headers["Authorization"])
        assert headers["Content-Encoding"] == "aes128gcm" and int(headers["TTL"]) > 0 and len(body) <= 4_096
        salt, sender, sealed = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        shared = self._key.exchange(ec.ECDH(), _point(sender))
        material = HKDF(SHA256(), 32, self._auth, b"WebPush: info\0" + self._public + sender).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(material)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(material)
        padded = AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0")
        assert padded[-1] == 2
        return json.loads(padded[:-1])

    def _check_sender(self, authorization):
        scheme, _, parameters = authorization.partition(" ")
        given = dict(part.strip().split("=", 1) for part in parameters.split(","))
        assert (scheme, given["k"]) == ("vapid", self.server_key)
        signed, _, signature = given["t"].rpartition(".")
        r, s = int.from_bytes(_raw(signature)[:32]), int.from_bytes(_raw(signature)[32:])
        _point(_raw(given["k"])).verify(encode_dss_signature(r, s), signed.encode(), ec.ECDSA(SHA256()))
        claims = json.loads(_raw(signed.partition(".")[2]))
        assert claims["aud"] == self._origin and claims["sub"].startswith("https://")
        assert 0 < claims["exp"] - time.time() <= 24 * 3_600


class PushService:
    """`answers` are given first, each as (status, headers) or a function that gives one; then all goes well."""

    def __init__(self):
        self.answers, self.requests, self._subscriptions = [], 0, {}
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                service.requests += 1
                answer = service.answers.pop(0) if service.answers else (201, {})
                status, headers = answer() if callable(answer) else answer
                if status == 201:
                    service._subscriptions[self.path[1:]].taken.append((self.headers, body))
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def subscribe(self):
        name = f"a-secret-address-{len(self._subscriptions)}"
        return self._subscriptions.setdefault(name, Subscription(f"http://{self.host}", name))
