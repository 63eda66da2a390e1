"""Twin campaigns with the same ids, dice and commands. Only the peppers differ, so that one has a bite and one none."""

import gzip
import itertools
import re
from contextlib import ExitStack
from dataclasses import fields
from hashlib import sha256

import pytest

from api.app import resources
from tests.support.http import filled
from tests.support.skirmish import GAMES, SET_UPS, SeededSite, audited, logged, push_on, skirmish

WHY = {"reason": "For the story."}
_HASHES = re.compile(r"RECKON1\.\w+\.\d+\.\w+|\b[0-9a-f]{64}\b|(?<=\d-)[0-9a-f]{16}(?=-)|[A-Za-z0-9+/]{43,}=")


class Twin:
    """Played up to its first bite check. `owner` plays the `victim`, and `other` is only their delegate."""

    def __init__(self, site, rules, luck):
        site.service.keyring.pepper = lambda campaign, nonce, who: sha256(f"{luck}/{nonce}/{who}".encode()).digest()
        self.rules = rules
        self.moderator = moderator = skirmish(site, rules, settings={"secret_bites": True, "bite_die": 2})[0]
        while not (checks := logged(moderator, "bite_checked")):
            self.before = moderator.get("fights/1")["size"]
            push_on(moderator)
        self.checks, self.victim = checks, checks[0]["who"]
        self.bitten = {check["who"] for check in checks if check["bitten"]}
        self.owner, self.other = moderator.invite("Olga", self.victim), moderator.invite("Quentin")
        self.stranger = moderator.with_token(None)
        readers = (self.owner, self.other, self.stranger)
        self.tags = {reader.token: reader.get("dashboard")["tag"] for reader in readers}
        self.owner.post(f"characters/{self.victim}/delegate", {"to": self.other.get()["you"]["id"]})

    def pending(self, reader):
        return reader.get("fights/1/audit")["pending"]


@pytest.fixture(params=GAMES)
def twins(request, tmp_path):
    """The one whose victim is bitten, and the one in which nobody is."""
    with ExitStack() as sites:
        found = {}
        for luck in range(60):
            twin = Twin(sites.enter_context(SeededSite(tmp_path / str(luck))), request.param, luck)
            found.setdefault(frozenset(twin.bitten), twin)
            if {frozenset({twin.victim}), frozenset()} <= found.keys():
                break
        yield found[frozenset({twin.victim})], found[frozenset()]


def readings(twin, reader):
    """Every route under a campaign that records nothing, with each of its query's fields tried in turn."""
    size = reader.get()["size"]
    check = next(one["n"] for one in twin.moderator.items("events") if one["kind"] == "bite_checked")
    values = {
        "at": [check, size - 1],
        "after": [check - 1],
        "public": ["true"],
        "fight": [1],
        "comments": [0],
        "before": [check + 1],
        "through": [size],
        "size": [check],
        "old": [check],
        "new": [],
        "limit": [1],
        "length": [],
        "unit": ["bytes"],
        "round": [1],
        "receipt": [reader.get()["receipt"]],
        "order": ["newest", "oldest"],
        "status": ["open"],
        "lang": ["de"],
        "format": ["markdown", "text"],
        "separator": ["semicolon"],
        "gzip": ["true"],
        "bookkeeping": ["true"],
        "runs": [5],
        "trust": ["5a" * 32],
        "q": ["bite", "bitten"],
        "character": [twin.victim],
        "group": ["g1"],
        "kind": ["bite_checked", "withheld"],
        "enemies": ["words"],
        "gear": ["true"],
        "beat": ["true"],
        "since": [twin.tags[reader.token]],
    }
    set_up = {**SET_UPS[twin.rules], "runs": 5}
    bodies = {"forecast": set_up, "forecast/size": set_up, "fights/{fight}/audit": {}}
    for route in (route for resource in resources() for route in resource.routes if not route.path.startswith("/")):
        path = filled(route.path, character=twin.victim, member="m3")
        if route.method == "GET":
            # A new field in a query is a KeyError here, until it is given values above.
            asked = (
                [{one.name: value} for one in fields(route.query) for value in values[one.name]] if route.query else []
            )
            for query in ({}, *asked):
                yield f"GET {path} {sorted(query)}", _read(reader.send("GET", path, query_string=query), query, size)
        elif route.who == "reader":
            yield f"POST {path}", _read(reader.send(route.method, path, bodies[route.path]))


def _read(response, query=(), size=0):
    with response:
        if response.mimetype == "text/event-stream":
            body = b""
            for chunk in response.response:
                body += chunk
                if "after" not in query or b"id: %d\n" % size in body:
                    break
        else:
            body = gzip.decompress(response.data) if response.mimetype == "application/gzip" else response.data
    headers = {name: value for name, value in response.headers if name not in ("Date", "X-Request-Id")}
    return f"{response.status_code} {headers} {body.decode()}"


def attempts(twin, reader):
    """Every command, aimed at the victim: whether it is refused or not, its answer must give nothing away."""
    bodies = ({}, {"who": twin.victim}, {"character": twin.victim, "cure": True, **WHY}, {"hours": 1_000})
    (commands,) = (resource for resource in resources() if resource.name == "commands")
    for route, body in itertools.product(commands.routes, bodies):
        path = filled(route.path, character=twin.victim, member="m3")
        yield f"POST {path} {body}", _read(reader.send("POST", path, body))


def differences(twins, who, look=readings):
    one, other = (list(look(twin, getattr(twin, who))) for twin in twins)
    assert [name for name, _ in one] == [name for name, _ in other]
    assert not [name for name, text in one if text.startswith("5")]
    if who in ("other", "stranger"):
        secrets = [secret for check in twins[0].checks for secret in (check["pepper"], f'"{check["salt"]}"')]
        assert not [name for name, text in one if any(secret in text for secret in secrets)]
    masked = ([_HASHES.sub(lambda found: "#" * len(found[0]), text) for _, text in seen] for seen in (one, other))
    return [name for (name, _), mine, theirs in zip(one, *masked, strict=True) if mine != theirs]


def test_a_bite_and_an_escape_look_the_same_to_everyone_else(twins):
    for twin in twins:
        twin.other.post("disputes", {"fight": 1, "text": "Was that a bite?"})
    assert differences(twins, "other") == differences(twins, "stranger") == []

    told = {name.partition(" [")[0] for name in differences(twins, "owner")}
    victim = f"characters/{twins[0].victim}"
    assert {f"GET {path}" for path in ("infections", victim, "events", "feed", "export")} <= told

    assert differences(twins, "other", attempts) == []


def test_nothing_that_comes_later_gives_the_bite_away(twins):
    for twin, ruling in zip(twins, ({"cure": True, **WHY}, {"infection_hours": 9, "reason": "A scratch"}), strict=True):
        moderator = twin.moderator
        bitten_at = moderator.get("fights/1")["size"]
        moderator.post("fights/1/rewind", {"to": twin.before, **WHY})
        moderator.post("fights/1/rewind", {"to": bitten_at, **WHY})
        moderator.post("fights/1/end", WHY)
        moderator.post("rulings/secret", {"character": "c4" if twin.victim != "c4" else "c3", **ruling})
        moderator.post("rest", {"hours": 1})
        moderator.post("fights", {**SET_UPS[twin.rules], "party": [twin.victim]})
    assert [len(twin.owner.items("infections")) for twin in twins] == [1, 0]
    assert differences(twins, "other") == differences(twins, "stranger") == []


REVEALS = {
    "by the player": lambda twin: twin.owner.post(f"characters/{twin.victim}/reveal"),
    "by the moderator": lambda twin: twin.moderator.post(f"characters/{twin.victim}/reveal"),
    "by death": lambda twin: twin.moderator.post("rulings", {"character": twin.victim, "fate": "dead", **WHY}),
    "by the infection": lambda twin: twin.moderator.post("clock/advance", {"hours": 1_000}),
}


@pytest.mark.parametrize("how", REVEALS)
def test_a_revealed_bite_is_proved_against_the_receipt_from_when_it_was_secret(twins, how):
    twin = twins[0]
    receipt = twin.moderator.post("fights/1/end", WHY)["receipt"]
    theirs = [check for check in twin.checks if check["who"] == twin.victim]
    others = len(twin.checks) - len(theirs)
    assert [twin.pending(reader) for reader in (twin.moderator, twin.owner)] == [0, others]
    assert twin.pending(twin.other) == audited(twin.stranger).pending == len(twin.checks)
    twin.other.refuses(f"characters/{twin.victim}/reveal", status=403)

    REVEALS[how](twin)

    assert logged(twin.stranger, "bite_checked") == theirs
    assert twin.stranger.get(f"characters/{twin.victim}")["bitten"]
    verdict = twin.stranger.get("fights/1/audit", receipt=receipt)
    assert (set(verdict["checks"].values()), verdict["pending"]) == ({"proved"}, others)
    assert audited(twin.stranger).checks["dice"] == "proved"


@pytest.mark.parametrize("campaign", [{"dice": "table"}, {"settings": {"secret_bites": True, "bite_die": 1}}])
def test_a_bite_cannot_be_secret_where_everyone_would_know(tmp_path, campaign):
    with SeededSite(tmp_path) as site:
        moderator = site.campaign(settings={"secret_bites": True, "bite_die": 2})
        assert "settings.secret_bites" in moderator.refuses("settings", campaign, 422)["fields"]
