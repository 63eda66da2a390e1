"""The host's one-time link, and the flags of `reckon serve` that let players in."""

import os
import pty
import re
import subprocess
from types import SimpleNamespace

import pytest

from api import reach, serving
from tests.support.http import HOST_TOKEN, Site
from tests.support.servers import Reckon, wait_for
from tracker.application.welcome import LIFETIME, issue_code


def test_a_code_works_once_at_any_server_and_not_for_long(tmp_path, database_url):
    with Site(tmp_path, database_url=database_url) as one, Site(tmp_path, database_url=database_url) as other:
        first, second = (issue_code(one.service.store, one.now) for _ in range(2))
        assert first not in str(one.service.store.database.query("SELECT * FROM reckon_meta"))
        assert other.caller().post("host/welcome", {"code": first}) == {"token": HOST_TOKEN}
        other.now += LIFETIME + 1
        for site, code in [(one, first), (one, "made0up"), (other, second)]:
            assert site.caller().send("POST", "host/welcome", {"code": code}).status_code == 404


def test_the_first_start_in_a_terminal_opens_the_link(tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}\n', encoding="ascii")
    browser.chmod(0o700)
    server, (screen, terminal) = Reckon(), pty.openpty()
    environ = {**server.environ, "BROWSER": str(browser)}
    server.process = subprocess.Popen(server.command(), env=environ, stdout=terminal, stderr=subprocess.DEVNULL)
    try:
        link = wait_for(lambda: opened.exists() and opened.read_text(encoding="ascii").strip(), "the browser")
        assert link.startswith(f"{server.url}/#welcome=") and link in os.read(screen, 4_096).decode()
    finally:
        server.__exit__()
        os.close(screen)
        os.close(terminal)


@pytest.fixture
def serve(command, tmp_path, monkeypatch):
    """`reckon serve` up to the moment at which it would listen."""

    def pretend(config, host, port, ready):
        started.config, started.host = config, host
        ready(f"http://{host}:{port}")

    def run(*flags):
        result = command("serve", "--data", tmp_path, *flags)
        started.output, started.exit_code = result.output, result.exit_code
        return started

    started = SimpleNamespace()
    monkeypatch.setattr(serving, "serve", pretend)
    return run


def test_a_log_gets_no_link_once_there_are_campaigns_but_the_host_can_ask_for_one(serve, command, tmp_path):
    assert "#welcome=" in serve().output
    with Site(tmp_path) as site:
        site.campaign()
        assert "#welcome=" not in serve().output
        told = command("welcome", "--data", tmp_path, public_url="https://reckon.example.org").output
        site.now = 0
        code = re.search(r"https://reckon\.example\.org/#welcome=(\w+)", told)[1]
        assert site.caller().post("host/welcome", {"code": code})["token"] == HOST_TOKEN


def adapters(monkeypatch, **addresses):
    found = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in addresses.items()]
    monkeypatch.setattr(reach.ifaddr, "get_adapters", lambda: found)


def test_on_wifi_links_name_the_computers_address_at_home(serve, monkeypatch):
    adapters(monkeypatch, lo="127.0.0.1", vboxnet0="192.168.56.1", wlan0="10.0.0.7", eth0=("fe80::1", 0, 2))
    started = serve("--wifi")
    assert (started.host, started.config.public_url) == ("0.0.0.0", "http://10.0.0.7:8000")
    assert "http://127.0.0.1:8000/#welcome=" in started.output and "192.168.56.1" in started.output
    assert serve("--wifi", "--host", "192.168.56.1").config.public_url == "http://192.168.56.1:8000"
    adapters(monkeypatch, lo="127.0.0.1")
    assert "no home network" in serve("--wifi").output


def test_through_a_tunnel_links_name_it_and_its_headers_are_believed(serve):
    started = serve("--tunnel", "https://Laptop.example.org/")
    assert (started.host, started.config.public_url) == ("127.0.0.1", "https://laptop.example.org")
    assert "127.0.0.1" in str(started.config.trusted_proxy)
    for wrong in (["http://laptop.example.org"], ["https://example.org/reckon"], ["example.org", "--wifi"]):
        assert serve("--tunnel", *wrong).exit_code == 2
