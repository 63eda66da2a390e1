import json

import pytest

from tests.support.http import HOST_TOKEN, Site
from tests.support.party import PARTY, SET_UP, seated

ANA = PARTY[0]


@pytest.fixture(scope="module")
def moderator(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("data")) as site:
        moderator = seated(site.campaign())
        moderator.post("fights", {**SET_UP, "party": ["c1", "c2"]})
        moderator.post("rulings", {"character": "c4", "fate": "dead", "reason": "A fall."})
        yield moderator


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("characters", {**ANA, "speed": "7"}, "speed"),
        ("characters", {**ANA, "speed": 1.5}, "speed"),
        ("characters", {**ANA, "speed": True}, "speed"),
        ("characters", {**ANA, "speed": None}, "speed"),
        ("characters", {**ANA, "speed": 2**53}, "speed"),
        ("characters", {**ANA, "speed": float("nan")}, "speed"),
        ("characters", {**ANA, "npc": 1}, "npc"),
        ("characters", {**ANA, "luck": 1}, "luck"),
        ("characters", {**ANA, "name": "  "}, "name"),
        ("characters", {**ANA, "name": "A\x00na"}, "name"),
        ("characters", {**ANA, "name": "\ud800"}, "name"),
        ("characters", {**ANA, "name": "A" * 101}, "name"),
        ("characters", {**ANA, "stamina": 17}, "stamina"),
        ("characters", {**ANA, "rescue": "always"}, "rescue"),
        ("characters", b'{"name": "Ana", "name": "Ben"}', "name"),
        ("fights", {**SET_UP, "party": []}, "party"),
        ("fights", {**SET_UP, "party": ["c3"] * 201}, "party"),
        ("fights", {**SET_UP, "party": ["c9"]}, "party"),
        ("fights", {"party": ["c3"], "zombies": [{"count": 10_001}]}, "zombies.0.count"),
        ("fights", {"party": ["c3"], "zombies": [{"count": 1, "\ud800": 1}]}, "zombies.0.\ud800"),
        ("fights", {"party": ["c3"], "zombies": []}, "zombies"),
        ("fights/1/advance", {"faces": [1]}, "faces"),
        ("fights/1/advance", {"expect": "1"}, "expect"),
        ("fights/1/end", {}, "reason"),
        ("rolls", {"dice": "999999d999999"}, "dice"),
        ("clock/advance", {"hours": -1}, "hours"),
        ("rulings", {"character": "c9", "cure": True, "reason": "Why not."}, "character"),
        ("rulings/secret", {"character": "c9", "cure": True, "reason": "Why not."}, "character"),
        ("settings", {"settings": {"die": 1}}, "settings.die"),
        ("settings", {"settings": {"value": 1}}, "settings.value"),
    ],
)
def test_a_malformed_field_is_named(moderator, path, body, field):
    error = moderator.refuses(path, body, 422)
    assert list(error["fields"]) == [field]
    assert field in error["message"]


@pytest.mark.parametrize(("item", "count"), [("rope", -1), ("key", -1), ("value", "1"), ("Rope", 1)])
def test_a_faulty_item_is_named_whatever_it_is_called(tmp_path, item, count):
    with Site(tmp_path) as site:
        error = site.campaign("d20").refuses("characters", {"name": "Ana", "items": {item: count}}, 422)
    assert list(error["fields"]) == [f"items.{item}"]


def test_every_field_at_fault_is_named_at_once_up_to_twenty(moderator):
    assert moderator.refuses("characters", {"name": "Ana"}, 422)["fields"].keys() == ANA.keys() - {"name"}
    assert len(moderator.refuses("characters", dict.fromkeys(map(str, range(9_000)), 1), 422)["fields"]) == 20


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"dice": ', "not JSON"),
        (b"[]", "must be a JSON object"),
        (b'{"dice": "\xff"}', "not UTF-8"),
        (b'{"dice": ' + b"9" * 5_000 + b"}", "too long"),
        (b"[" * 400_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_body_is_a_422_with_its_cause(moderator, body, cause):
    assert cause in moderator.refuses("rolls", body, 422)["message"]


def test_a_body_past_the_limit_is_a_413(moderator):
    assert moderator.refuses("rolls", {"dice": "d6", "reason": "a" * 2**20}, 413)["code"] == "too_large"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_as_windows_saves_it_is_read(moderator, encoding):
    body = json.dumps({**ANA, "name": "Zoé"}, ensure_ascii=False).encode(encoding)
    assert moderator.post("characters", body)["name"] == "Zoé"


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("fights", {**SET_UP, "party": ["c4"]}, "Dia is dead"),
        ("fights", {**SET_UP, "party": ["c1"]}, "Ana is in fight 1"),
        ("fights/1/rescue", {"who": "c1"}, "Nobody is waiting"),
    ],
)
def test_what_the_game_does_not_allow_now_is_a_409(moderator, path, body, cause):
    assert cause in moderator.refuses(path, body, 409)["message"]


@pytest.mark.parametrize(
    "path",
    [
        "fights/2/advance",
        "fights/0/advance",
        "fights/one/advance",
        f"fights/{10**30}/advance",
        "fights/1/dance",
        "fights/1/protect",
        "fights/1/timeout",
        "characters/c99/reveal",
        "characters/Ana/reveal",
        "members/m9/revoke",
    ],
)
def test_no_such_thing_in_the_path_is_a_404(moderator, path):
    assert moderator.refuses(path, {}, 404)["code"] == "not_found"


@pytest.mark.parametrize("query", ["after=-1", "after=x", "limit=0", "limit=1.5", f"after={10**40}"])
def test_a_bad_cursor_is_named(moderator, query):
    response = moderator.send("GET", f"events?{query}")
    assert (response.status_code, list(response.get_json()["error"]["fields"])) == (422, [query.split("=")[0]])


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"name": "X"}, "rules"),
        ({"name": "X", "rules": "chess"}, "rules"),
        ({"name": "X", "rules": "horde", "dice": "loaded"}, "dice"),
        ({"name": "X", "rules": "horde", "settings": {"reach": 2}}, "settings.reach"),
        ({"name": "X", "rules": "horde", "settings": {"secret_bites": True}}, "settings.secret_bites"),
    ],
)
def test_a_bad_campaign_is_not_made(moderator, body, field):
    response = moderator.site.caller(HOST_TOKEN).send("POST", "campaigns", body)
    assert (response.status_code, list(response.get_json()["error"]["fields"])) == (422, [field])
    assert len(moderator.site.service.store.campaigns()) == 1


def test_a_wrong_method_is_the_contracts_error_too(moderator):
    response = moderator.send("DELETE", "fights/1/end")
    assert (response.status_code, response.get_json()["error"]["code"]) == (405, "wrong_method")
    assert "POST" in response.headers["Allow"]
