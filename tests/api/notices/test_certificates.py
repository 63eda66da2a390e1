"""A certificate that the system does not trust is named, and one that it trusts is taken."""

import ipaddress
import ssl
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from api.notices.discord import sender
from tests.support.push import Subscription
from tests.support.skirmish import SeededSite
from tests.waits.test_beacon import at_the_round, fetched


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200 if self.command == "POST" else 425)
        self.end_headers()

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def certificate(tmp_path):
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=ours"),
        datetime.now(UTC),
    )
    made = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (path := tmp_path / "ours.pem").write_bytes(made.public_bytes(pem) + secret)
    return path


@pytest.fixture
def host(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def site(tmp_path, host):
    with SeededSite(tmp_path / "data", webhook_hosts=(host,), push_hosts=(host,), beacon_url=f"https://{host}") as site:
        yield site


def test_at_discord(site, host, certificate, monkeypatch, caplog):
    monkeypatch.setattr(sender, "CERTIFICATE_TRIES", 2)
    moderator, hook = site.campaign(), {"url": f"https://{host}/api/webhooks/1/token"}

    def delivered():
        site.runtime.discord.deliver(moderator.id)
        return moderator.get("webhook")

    moderator.post("webhook", hook)
    failure = delivered()["failure"]
    assert (failure["code"], failure["retry_at"]) == ("certificate", site.now + sender.LONGEST_BACKOFF)
    assert "certificate" in failure["message"] and failure["message"] in caplog.text
    site.now = failure["retry_at"]
    assert delivered()["state"] == "stopped"
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    moderator.post("webhook", hook)
    assert delivered()["delivered_at"] == site.now


def test_at_a_push_service(site, host, certificate, monkeypatch):
    def failure():
        site.now += 60
        site.runtime.push.deliver(moderator.id)
        return moderator.get("members/m1/contact")["devices"][0]["failure"]

    moderator = site.campaign()
    moderator.post("members/m1/devices", Subscription(f"https://{host}", "device").json)
    assert failure() == "certificate"
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert failure() is None


def test_at_the_beacons_relay(site, certificate, monkeypatch, caplog):
    moderator, _ = at_the_round(site)
    assert fetched(moderator)["trouble"] == "certificate"
    assert "certificate of the beacon's relay is not trusted" in caplog.text
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert fetched(moderator)["trouble"] is None
