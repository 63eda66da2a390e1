"""Every route against every role. A new route fails here until it has its line in the table."""

import pytest

from api.app import resources
from api.routes.commands import all_offers
from tests.support.http import HOST_TOKEN, Caller, Site
from tests.support.party import DIA_FAILS, SET_UP, seated

NOBODY = ("stranger", "forger", "moderator elsewhere", "revoked")
ROLES = (*NOBODY, "host", "other player", "delegate", "player", "moderator", "witness")
MEMBERS = {"other player", "delegate", "player", "moderator"}
READERS = {"stranger", "host", "witness", *MEMBERS}
ACTORS = {"delegate", "player", "moderator"}
OWNERS = {"player", "moderator"}
PLAYERS = MEMBERS - {"moderator"}
MODERATOR = {"moderator"}
HOST = {"host"}
WHO = {"who": "c1"}
ANA = {"name": "Ana", "speed": 5, "attack": 5, "defence": 5, "max_stamina": 20}
SIGNED = {"signature": "5a" * 64}
COSIGNED = {"cosignature": {"size": 1, "root": "5a" * 32, "time": 1, **SIGNED}}

# Method and path: who may, and a body that gets as far as that question. "player" is m2, who plays c1.
TABLE = {
    "POST /campaigns": (HOST,),
    "GET /host/campaigns": (HOST,),
    "GET /server": (set(ROLES),),
    "POST /host/welcome": (set(ROLES), {"code": "spent"}),
    "GET backup": (MODERATOR,),
    "GET /host/successor": (HOST,),
    "POST /host/continuations": (HOST,),
    "POST /campaigns/{campaign}/claims": (set(ROLES),),
    "PUT /host/campaigns/{campaign}": (HOST,),
    "DELETE /host/campaigns/{campaign}": (HOST,),
    **{
        f"GET {path}": (READERS,)
        for path in (
            *("", "members", "library", "events", "events.csv", "story", "post", "feed", "luck", "infections"),
            *("export", "secrets", "checkpoint", "consistency", "disputes", "disputes/{dispute}", "fights"),
            *("disputes/{dispute}/comments", "house-rules", "house-rules.json"),
            *("characters", "characters.csv", "characters/template.csv", "characters/{character}"),
            *("characters/{character}/history", "characters/{character}/fate", "fights/{fight}", "memorial"),
            *(f"fights/{{fight}}/{part}" for part in ("events", "events.csv", "replay", "story", "post")),
            *(f"fights/{{fight}}/{part}" for part in ("audit", "proof", "odds", "luck", "reach")),
        )
    },
    **{f"POST {path}": (READERS,) for path in ("fights/{fight}/audit", "forecast", "forecast/size")},
    **{f"{method} webhook": (MODERATOR,) for method in ("GET", "POST", "DELETE")},
    **{
        f"POST {path}": (MODERATOR,)
        for path in (
            *("settings", "clock/advance", "rest", "rulings", "rulings/secret", "disputes/{dispute}/decision"),
            *("house-rules", "upgrade", "close", "restores", "restores/loss", "fights/{fight}/resume"),
            *("members", "members/{member}", "members/{member}/revoke", "members/{member}/handover"),
            *("characters", "characters/import", "characters/{character}/repair", "characters/{character}/effort"),
            *("library/weapons", "library/items", "library/enemies", "fights"),
            *(f"fights/{{fight}}/{action}" for action in ("advance", "pass", "end", "rewind", "deadline")),
            *("fights/{fight}/drop_witness", "fights/{fight}/name_fight"),
            *("fights/{fight}/judge_rescue", "fights/{fight}/bite_hours"),
            *(f"fights/{{fight}}/{action}" for action in ("reinforce", "withdraw", "release", "place", "enemy_ruling")),
            "fights/{fight}/judge_flight",
        )
    },
    "POST dry-run": ({*MEMBERS, "witness"}, {"path": "rolls", "body": {"dice": "d6"}}),
    "POST bots": (MODERATOR,),
    "GET ties": ({*MEMBERS, "witness"},),
    "POST tie-codes": (MEMBERS, {"bot": "m3"}),
    "DELETE ties/{member}": ({"player"},),
    # Only a bot may, and tests/bot/test_ties.py has one.
    **dict.fromkeys(("POST ties", "GET ties/{member}/infections", "POST ties/{member}/moves"), (set(),)),
    "POST rolls": (MEMBERS, {"dice": "d6"}),
    "GET rolls/secret": ({*MEMBERS, "witness"},),
    "GET rolls/{roll}/post": (READERS,),
    **{f"POST {path}": (MEMBERS,) for path in ("rolls/{roll}/reveal", "asks/{ask}/roll")},
    **{f"POST {path}": (MODERATOR,) for path in ("asks", "asks/{ask}/withdraw")},
    "POST disputes": (MEMBERS, {"fight": 1, "text": "Why?"}),
    "POST disputes/{dispute}/comments": (MEMBERS, {"text": "Why?"}),
    "POST members/{member}/reissue": (OWNERS,),
    **{f"{method} members/{{member}}/contact": (OWNERS,) for method in ("GET", "POST", "DELETE")},
    **{f"{method} members/{{member}}/devices": ({"player"},) for method in ("POST", "DELETE")},
    "POST members/{member}/key": (OWNERS,),
    "POST characters/{character}/delegate": (OWNERS, {"to": "m4"}),
    "POST characters/{character}/acknowledge": ({"player"}, {"through": 1}),
    "POST characters/{character}/fields": (ACTORS, {"values": {"f1": {}}}),
    **{f"POST {path}": (MODERATOR,) for path in ("fields", "fields/{field}", "submissions/{submission}/accept")},
    **{f"{method} {path}": (MODERATOR,) for method in ("GET", "POST") for path in ("prepared", "private")},
    **{f"{method} prepared/{{prepared}}": (MODERATOR,) for method in ("GET", "POST", "DELETE")},
    **{f"POST prepared/{{prepared}}/{what}": (MODERATOR,) for what in ("seal", "unveil")},
    "GET prepared/{prepared}/odds": (MODERATOR,),
    "POST seals/withdraw": (MODERATOR,),
    "GET submissions": (READERS,),
    **{f"GET {path}": (READERS,) for path in ("dashboard", "changes")},
    "GET awaited": ({*MEMBERS, "witness"},),
    "POST submissions": (PLAYERS, {"character": ANA}),
    "POST submissions/{submission}/decline": (MEMBERS,),
    "POST transfers": (ACTORS, {"from": "c1", "item": "rope"}),
    **{
        f"POST characters/{{character}}/{what}": (ACTORS, {"weapon": "pistol"}) for what in ("reload", "unload", "lure")
    },
    **{f"POST {path}": (MODERATOR,) for path in ("loot", "groups", "groups/{group}")},
    **{f"POST groups/{{group}}/{what}": (MODERATOR,) for what in ("join", "meet")},
    "POST characters/{character}/reveal": (OWNERS,),
    "GET characters/{character}/notes": (OWNERS,),
    "POST characters/{character}/notes": (OWNERS, {"text": "Owes Ben a rope."}),
    "POST characters/{character}/orders": (ACTORS,),
    "GET characters/{character}/orders": (READERS,),
    "POST fights/{fight}/plan": (ACTORS, WHO),
    "POST fights/{fight}/hold": (MODERATOR,),
    "POST characters/{character}/use": (ACTORS, {"item": "food"}),
    "POST fights/{fight}/cut": (PLAYERS, {"cut": "ab" * 16}),
    "POST witnesses": ({"witness"}, {"key": "5a" * 32, **SIGNED}),
    "POST fights/{fight}/anchor": ({"witness"}, {"anchor": "5a" * 32, **SIGNED, **COSIGNED}),
    "POST fights/{fight}/link": ({"witness"}, {"throw": 1, "link": "5a" * 32, **COSIGNED}),
    "POST fights/{fight}/cosign": ({"witness"}, COSIGNED),
    "POST fights/{fight}/faces": (ACTORS,),
    "POST fights/{fight}/narrate": (ACTORS, {**WHO, "text": "Swings."}),
    "POST fights/{fight}/attack": (ACTORS, {**WHO, "target": "e1", "weapon": "fists"}),
    "POST fights/{fight}/use": (ACTORS, {**WHO, "item": "food"}),
    "POST fights/{fight}/improvise": (ACTORS, {**WHO, "text": "Shouts."}),
    "POST fights/{fight}/react": (ACTORS, {**WHO, "reaction": "dodge"}),
    **{f"POST fights/{{fight}}/{action}": (ACTORS, WHO) for action in ("rescue", "decline", "protect")},
    **{f"POST fights/{{fight}}/{action}": (ACTORS, WHO) for action in ("approach", "flee", "rejoin")},
}
D20_ALONE = {path for path, by_game in all_offers().items() if "horde" not in by_game}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("data")) as site:
        yield site


def table_of(site, path, **campaign):
    """A campaign whose fight waits for a die of c1's, and a token for each role."""
    campaign["version"] = "latest"
    if path in D20_ALONE:
        moderator = site.campaign("d20", dice="table", **campaign)
        moderator.post("characters", {"name": "Ana"})
        moderator.post("fights", {"party": ["c1"], "enemies": [{"kind": "shambler"}]})
    else:
        moderator = seated(site.campaign(dice="table", **campaign))
        moderator.post("fights", SET_UP)
        moderator.post("fights/1/advance", {"faces": DIA_FAILS})
        moderator.post("fights/1/rescue", WHO)
    tokens = {"stranger": None, "forger": "rk_made-up", "host": HOST_TOKEN, "moderator": moderator.token}
    for role, characters in [("player", ["c1"]), ("other player", []), ("delegate", []), ("revoked", [])]:
        tokens[role] = moderator.invite(role, *characters, role="moderator" if role == "revoked" else "player").token
    tokens["witness"] = moderator.invite("witness", role="witness").token
    moderator.post("characters/c1/delegate", {"to": "m4"})
    moderator.post("members/m5/revoke")
    moderator.post("disputes", {"fight": 1, "text": "Why?"})
    return moderator, {**tokens, "moderator elsewhere": site.campaign().token}


def statuses(site, route, body=None, **campaign):
    method, path = route.split(" ")
    moderator, tokens = table_of(site, path, **campaign)
    parts = {"campaign": "0" * 32, "fight": 1, "dispute": 1, "character": "c1", "member": "m2"}
    parts |= {"group": "g1", "field": "f1", "prepared": "p1", "submission": "s1", "roll": 1, "ask": "a1"}
    base = "/api/v1" if path.startswith("/") else moderator.base
    found = {}
    for role in ROLES:
        if method == "POST" and path.endswith("/faces"):
            body = {"faces": [10]}
            moderator.post("fights/1/rewind", {"to": _waiting_size(moderator), "reason": "Once more."})
        response = Caller(site, base, tokens[role]).send(method, path.format(**parts).lstrip("/"), body)
        found[role] = response.status_code
        response.close()
    return found


def _waiting_size(moderator):
    return next(event["n"] for event in moderator.items("fights/1/events") if event["kind"] == "dice_awaited")


def test_no_route_is_left_out():
    assert {f"{route.method} {route.path}" for resource in resources() for route in resource.routes} == set(TABLE)


def test_nothing_under_the_api_is_served_past_the_declared_routes(site):
    others = {
        rule.rule
        for rule in site.app.url_map.iter_rules()
        if rule.rule.startswith("/api") and not hasattr(site.app.view_functions[rule.endpoint], "route")
    }
    assert others == {"/api/v1/openapi.json", "/api/v1/docs/", "/api/v1/docs/<name>"}


@pytest.mark.parametrize("route", TABLE)
def test_each_role_is_let_in_or_turned_away(site, route):
    allowed, *body = TABLE[route]
    for role, status in statuses(site, route, *body).items():
        if role in allowed:
            assert status not in (401, 403) and status < 500, role
        else:
            assert status == (401 if role in NOBODY or allowed is HOST else 403), role


@pytest.mark.parametrize("route", [route for route in TABLE if TABLE[route][0] is READERS])
def test_a_campaign_for_members_only_shows_nothing_to_anyone_else(site, route):
    found = statuses(site, route, members_only=True)
    assert {role for role, status in found.items() if status not in (401, 403)} == {*MEMBERS, "witness"}
