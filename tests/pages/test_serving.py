"""The shell's headers, the modules' manners, and the catalogues."""

import re

import pytest

from api.pages import STATIC
from api.translations import sentences
from tests.support.http import Site

MODULES = {path: path.read_text(encoding="utf-8") for path in STATIC.rglob("*.js") if path.parent.name != "vendor"}


@pytest.fixture
def client(tmp_path):
    with Site(tmp_path) as site:
        yield site.app.test_client()


@pytest.mark.parametrize("address", ["/", "/c/abc", "/c/abc/", "/c/abc/fights/3"])
def test_a_page_runs_only_this_servers_scripts_and_names_no_referrer(client, address):
    reply = client.get(address)
    policy = reply.headers["Content-Security-Policy"]
    assert (reply.status_code, reply.mimetype, reply.headers["Referrer-Policy"]) == (200, "text/html", "no-referrer")
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy


@pytest.mark.parametrize("address", ["/static/../__init__.py", "/static/none.js", "/static/kit", "/catalogues/xx.json"])
def test_nothing_else_is_served(client, address):
    assert client.get(address).status_code == 404


@pytest.mark.parametrize("address", ["/static/main.js", "/catalogues/de.json"])
def test_what_a_browser_has_already_is_not_sent_again(client, address):
    assert client.get(address, headers={"If-None-Match": client.get(address).headers["ETag"]}).status_code == 304


def test_no_module_writes_markup_or_names_another_site():
    forbidden = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|https?://(?!www\.w3\.org/2000/svg)")
    assert [path.name for path, source in MODULES.items() if forbidden.search(source)] == []


def test_every_sentence_is_found_where_it_is_written():
    calls = [call for source in MODULES.values() for call in re.findall(r'\btn?\(\s*("[^"]*"|.)', source)]
    assert {call.strip('"') for call in calls} <= {source[0] for source in sentences("pages")}
