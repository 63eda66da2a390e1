"""The real application on a real store, called through Flask's test client."""

import hashlib
import itertools
import json
import os
from collections import Counter
from types import MappingProxyType

from api.app import create_app
from api.runtime import runtime_of
from tracker.application.service import Service
from tracker.config import Config

HOST_TOKEN = "the-host-token"
SECRET = "a secret for tests"

_sites = Counter()


def _own_seed():
    """One for each site of each test, so that a test has the same dice on every run."""
    test = os.environ.get("PYTEST_CURRENT_TEST", "")
    _sites[test] += 1
    return hashlib.sha256(f"{test} {_sites[test]}".encode()).hexdigest()[:16]


class Site:
    """`with Site(tmp_path) as site`. `site.now` is the server's clock; background work runs only if started."""

    usual = MappingProxyType({})
    """What each of its campaigns is created with, unless a test says otherwise."""

    def __init__(self, data, *, seed=None, beacon_check=None, **config):
        self.now = 1_800_000_000
        # Whether a long test stays within the costly routes' rate would depend on the machine's speed.
        self.config = Config(data=data, **{"secret": SECRET, "host_token": HOST_TOKEN, "rate_costly": "off", **config})
        seed, count = _own_seed() if seed is None else seed, itertools.count()
        self._options = {"fresh": lambda: f"{seed}-{next(count)}"}
        if beacon_check:
            self._options["beacon_check"] = beacon_check
        self._open()

    def _open(self):
        self.service = Service(self.config, now=lambda: self.now, **self._options)
        self.app = create_app(self.config, self.service)
        self.runtime = runtime_of(self.app)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.runtime.close()

    def restart(self):
        self.runtime.close()
        self._open()

    def caller(self, token=None):
        return Caller(self, "/api/v1", token)

    def campaign(self, rules="horde", **fields):
        """Its moderator."""
        made = self.caller(HOST_TOKEN).post("campaigns", {"name": "Test", "rules": rules, **self.usual, **fields})
        return Caller(self, f"/api/v1/campaigns/{made['id']}", made["token"])


class Caller:
    """Somebody with a token, or with none. Paths are relative to their campaign."""

    def __init__(self, site, base, token):
        self.site, self.base, self.token = site, base, token
        self.id = base.rsplit("/", 1)[-1]

    def with_token(self, token):
        return Caller(self.site, self.base, token)

    def through(self, site):
        """The same caller, at another server."""
        return Caller(site, self.base, self.token)

    def invite(self, name, *characters, role="player"):
        return self.with_token(self.post("members", {"name": name, "role": role, "characters": characters})["token"])

    def send(self, method, path, body=None, *, headers=None, **options):
        """The raw response."""
        headers = {**({"Authorization": f"Bearer {self.token}"} if self.token else {}), **(headers or {})}
        if body is not None:
            options["data"] = body if isinstance(body, bytes) else json.dumps(body)
        url = f"{self.base}/{path}" if path else self.base
        return self.site.app.test_client().open(url, method=method, headers=headers, **options)

    def get(self, path="", **query):
        return _succeeded(self.send("GET", path, query_string=query or None)).get_json()

    def download(self, path, **query):
        return _succeeded(self.send("GET", path, query_string=query or None)).get_data()

    def post(self, path, body=None, **options):
        return _succeeded(self.send("POST", path, body or {}, **options)).get_json()

    def items(self, path, **query):
        found = self.get(path, **query)
        items = found["items"]
        while found["next"] is not None:
            found = self.get(path, **{**query, "after": found["next"]})
            items += found["items"]
        return items

    def refuses(self, path, body=None, status=(409, 422), **options):
        """Insists that nothing was recorded, and returns the error."""
        size = self.site.service.store.head(self.id).size
        response = self.send("POST", path, {} if body is None else body, **options)
        assert response.status_code in (status if isinstance(status, tuple) else (status,)), response.text
        assert self.site.service.store.head(self.id).size == size
        return response.get_json()["error"]


def _succeeded(response):
    assert response.status_code < 300, f"{response.status_code} {response.text}"
    return response


def filled(path, **parts):
    """A route's path, with the first of everything unless `parts` names another."""
    firsts = {"character": "c1", "member": "m1", "group": "g1", "field": "f1", "ask": "a1", "prepared": "p1"}
    return path.format(**{"fight": 1, "dispute": 1, "roll": 1, "submission": "s1", **firsts, **parts})
