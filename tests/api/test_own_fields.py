"""A campaign's own fields, and characters that players submit."""

import io

import pytest

from tests.support.http import Site
from tracker.audit import audit
from tracker.keys import check_ed25519

NUMBERS = {"horde": {"speed": 5, "attack": 5, "defence": 5, "max_stamina": 20}, "d20": {}}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("data")) as site:
        yield site


@pytest.fixture(params=NUMBERS)
def table(site, request):
    moderator = site.campaign(request.param, version="latest")
    for name in ("Ana", "Ben"):
        moderator.post("characters", {"name": name, **NUMBERS[request.param]})
    moderator.post("fields", {"name": "Stealth", "kind": "number"})
    moderator.post("fields", {"name": "Luck", "kind": "counter", "maximum": 5, "player_may": True})
    moderator.post("fields", {"name": "Looks", "kind": "text", "player_may": True})
    return moderator, moderator.invite("Pia", "c1"), NUMBERS[request.param]


def flags(caller, who):
    return {flag["kind"]: flag["count"] for flag in caller.get(f"characters/{who}")["flags"]}


def verifies(caller):
    verdict = audit(io.BytesIO(caller.download("export")), check_signature=check_ed25519)
    return verdict.ok


def test_values_are_read_now_and_as_of_any_event(table):
    moderator, player, _ = table
    first = {"f1": {"number": -2}, "f2": {"number": 7, "maximum": 9}, "f3": {"text": "Tall.\nZoé"}}
    assert moderator.post("characters/c1/fields", {"values": first})["fields"] == first
    then = moderator.get()["size"]
    player.post("characters/c1/fields", {"values": {"f2": {"number": 8}, "f3": {}}})
    assert player.get("characters/c1")["fields"] == {"f1": {"number": -2}, "f2": {"number": 8, "maximum": 9}}
    assert player.get("characters/c1", at=then)["fields"] == first
    assert verifies(moderator)


def test_a_player_changes_only_what_they_may(table):
    _, player, _ = table
    for who, values in (("c1", {"f1": {"number": 9}}), ("c1", {"f2": {"number": 6, "maximum": 6}}), ("c2", {"f3": {}})):
        player.refuses(f"characters/{who}/fields", {"values": values}, 403)


@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({"f2": {"number": 6}}, "values.f2.number"),
        ({"f2": {"number": -1}}, "values.f2.number"),
        ({"f1": {"text": "3"}}, "values.f1.text"),
        ({"f1": {"number": 1, "maximum": 2}}, "values.f1.maximum"),
        ({"f1": {"number": 1}, "f3": {"number": 1}}, "values.f3.number"),
        ({"f4": {}}, "values.f4"),
        ({}, "values"),
    ],
)
def test_a_value_must_fit_its_field(table, values, field):
    assert list(table[0].refuses("characters/c1/fields", {"values": values}, 422)["fields"]) == [field]


def test_only_a_moderators_change_to_a_number_is_flagged(table):
    moderator, player, _ = table
    player.post("characters/c1/fields", {"values": {"f2": {"number": 3}}})
    moderator.post("characters/c1/fields", {"values": {"f3": {"text": "Tall."}}})
    moderator.post("characters/c1/fields", {"values": {"f2": {"number": 3}, "f3": {"text": "Short."}}})
    assert flags(player, "c1") == {}
    assert moderator.post("characters/c1/fields", {"values": {"f2": {"number": 0}}})["logged"]["data"]["discretion"]
    assert (flags(player, "c1"), flags(player, "c2")) == ({"ruling": 1}, {})


def test_a_removed_field_keeps_its_values_and_frees_its_name(table):
    moderator, *_ = table
    moderator.post("characters/c1/fields", {"values": {"f2": {"number": 4}}})
    moderator.refuses("fields", {"name": "LUCK ", "kind": "text"}, 409)
    moderator.refuses("fields/f2", {"maximum": 3}, 409)
    assert moderator.post("fields/f2", {"removed": True})["removed"]
    moderator.refuses("characters/c1/fields", {"values": {"f2": {"number": 1}}}, 422)
    assert moderator.post("fields", {"name": "Luck", "kind": "text"})["id"] == "f4"
    moderator.refuses("fields/f2", {"removed": False}, 409)
    moderator.post("fields/f2", {"removed": False, "name": "Old luck"})
    assert moderator.get("characters/c1")["fields"] == {"f2": {"number": 4}}


def test_version_1_says_that_fields_need_an_upgrade(site):
    moderator = site.campaign("d20")
    assert moderator.refuses("fields", {"name": "Luck", "kind": "text"}, 409)["code"] == "needs_upgrade"
    assert "fields" not in moderator.get()


def test_an_accepted_character_is_its_players_as_submitted(table):
    moderator, player, numbers = table
    body = {"character": {"name": "Cleo", **numbers}, "values": {"f1": {"number": 12}}}
    submitted = player.post("submissions", body)
    assert [one["name"] for one in moderator.items("submissions")] == ["Cleo"]
    assert len(moderator.items("characters")) == 2
    sheet = moderator.post(f"submissions/{submitted['id']}/accept")
    assert (sheet["id"], sheet["pool"], sheet["fields"]) == ("c3", submitted["pool"], body["values"])
    assert (player.get()["you"]["characters"], sheet["flags"]) == (["c1", "c3"], [])
    moderator.refuses(f"submissions/{submitted['id']}/accept", status=404)
    assert verifies(moderator)


def test_a_submission_is_turned_down_by_a_moderator_or_taken_back_by_its_player(table):
    moderator, player, numbers = table
    body = {"character": {"name": "Cleo", **numbers}}
    first, second, third = (player.post("submissions", body)["id"] for _ in range(3))
    player.refuses("submissions", body, 409)
    moderator.invite("Quinn").refuses(f"submissions/{first}/decline", status=403)
    player.post(f"submissions/{first}/decline")
    assert moderator.post(f"submissions/{second}/decline", {"reason": "Too strong."})["open_submissions"] == [third]
    told = [step["text"] for step in player.items("story")]
    assert {"Pia takes Cleo back.", "The moderator turns Cleo down."} <= set(told)
