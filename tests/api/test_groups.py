"""Groups, each with its own clock, stash and posts."""

import pytest

from tests.support.camp import NUMBERS, Camp, verifies
from tests.support.http import Site

HOUR = 60


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("data")) as site:
        yield site


@pytest.fixture(params=NUMBERS)
def camp(site, request):
    """Cem and Dia are the scouts, g2."""
    camp = Camp(site, request.param)
    assert camp.moderator.post("groups", {"name": "Scouts", "characters": ["c3", "c4"]})["id"] == "g2"
    return camp


def infect(camp, who, hours, path="rulings"):
    camp.moderator.post(path, {"character": who, "infection_hours": hours, "reason": "A scratch."})


def wait(camp, hours, **group):
    camp.moderator.post("clock/advance", {"hours": hours, **group})


def left(caller):
    return {one["character"]: one["minutes_left"] // HOUR for one in caller.items("infections")}


def clocks(camp):
    return {one["id"]: one["clock"] // HOUR for one in camp.moderator.get()["groups"]}


def test_a_journey_is_not_refused_because_of_a_fight_elsewhere(camp):
    infect(camp, "c1", 10)
    infect(camp, "c3", 50)
    camp.fight("c1", "c2")
    wait(camp, 48, group="g2")
    assert (clocks(camp), left(camp.ana)) == ({"g1": 0, "g2": 48}, {"c1": 10, "c3": 2})
    camp.moderator.refuses("clock/advance", {"hours": 48, "group": "g1"}, 409)
    camp.moderator.post("rest", {"hours": 8, "group": "g2"})
    assert camp.sheet("c3")["status"] == "dead"
    assert verifies(camp.ana) and verifies(camp.ana, "fights/1/proof")


def test_with_no_group_named_time_passes_for_all(camp):
    wait(camp, 3, group="g2")
    wait(camp, 1)
    camp.moderator.post("rest", {"hours": 8, "characters": ["c1", "c2"]})
    assert (clocks(camp), camp.flags()) == ({"g1": 9, "g2": 4}, {})
    camp.moderator.refuses("clock/advance", {"hours": 1, "group": "g3"}, 422)
    camp.moderator.refuses("rest", {"hours": 8, "group": "g2", "characters": ["c1"]}, 409)


def test_a_change_of_group_keeps_the_hours_left_and_shows_no_secret(camp):
    infect(camp, "c1", 10, "rulings/secret")
    infect(camp, "c3", 130)
    wait(camp, 100, group="g2")
    before = camp.moderator.get()["size"]
    camp.moderator.post("groups/g2/join", {"characters": ["c1", "c2"]})
    camp.moderator.post("groups/g1/join", {"characters": ["c3"]})
    assert (left(camp.ana), left(camp.ben)) == ({"c1": 10, "c3": 30}, {"c3": 30})
    ana, ben = (one["data"] for one in camp.ben.items("events", after=before)[1:3])
    assert {**ana, "who": "c2"} == ben
    wait(camp, 9, group="g2")
    assert camp.sheet("c1")["status"] == "able"
    assert verifies(camp.ben)
    wait(camp, 1, group="g2")
    assert camp.sheet("c1")["status"] == "dead"
    assert verifies(camp.ben)


def test_when_groups_meet_the_one_behind_catches_up_with_the_usual_warning(camp):
    infect(camp, "c1", 10)
    infect(camp, "c2", 30)
    camp.moderator.refuses("loot", {"shares": [{"item": "rope"}]}, 422)
    for group in ("g1", "g2"):
        camp.moderator.post("loot", {"shares": [{"item": "rope"}], "group": group})
    wait(camp, 24, group="g2")
    foreseen = camp.moderator.post("dry-run", {"path": "groups/g2/meet", "body": {"other": "g1"}})["events"]
    assert [one["data"]["who"] for one in foreseen if one["kind"] == "character_died"] == ["c1"]
    met = camp.moderator.post("groups/g2/meet", {"other": "g1"})
    assert (met["name"], met["characters"], met["stash"]) == ("Scouts", ["c2", "c3", "c4"], {"rope": 2})
    assert (clocks(camp), left(camp.ana)) == ({"g1": 24}, {"c2": 6})
    wait(camp, 1)
    assert camp.ana.items("story")[0]["text"] == "The clock moves on by 1 hour."
    assert verifies(camp.ana)


def test_a_fight_and_a_gift_stay_within_one_clock(camp):
    camp.moderator.refuses("fights", camp.set_up("c1", "c3"), 409)
    camp.ana.post("transfers", {"to": "c1", "item": "rope"})
    camp.ana.refuses("transfers", {"from": "c1", "to": "c3", "item": "rope"}, 409)
    camp.ana.refuses("transfers", {"from": "c1", "to": "stash", "group": "g2", "item": "rope"}, 409)
    start = camp.fight("c3")["size"]
    camp.moderator.refuses("fights/1/reinforce", {"party": ["c1"], "reason": "Help."}, 409)
    camp.moderator.refuses("groups/g1/join", {"characters": ["c3"]}, 409)
    camp.moderator.post("fights/1/end", {"reason": "Enough."})
    wait(camp, 5, group="g1")
    camp.moderator.post("fights/1/rewind", {"to": start, "reason": "The other group's clock is no obstacle."})
    camp.moderator.post("fights/1/end", {"reason": "Enough."})
    assert verifies(camp.ana, "fights/1/proof")
    wait(camp, 5, group="g2")
    camp.moderator.refuses("fights/1/rewind", {"to": start, "reason": "Too late."}, 409)


def test_time_that_passes_for_one_alone_is_a_flag(camp):
    wait(camp, 5, group="g2")
    assert camp.flags() == {}
    camp.moderator.post("groups", {"name": "Lookout", "characters": ["c1"]})
    camp.add("Dog", npc=True, group="g3")
    wait(camp, 1)
    assert camp.flags() == {}
    wait(camp, 1, group="g3")
    assert camp.flags() == {("c1", "steered"): 1}
    camp.moderator.post("groups/g2/meet", {"other": "g3"})
    assert camp.flags() == {("c1", "steered"): 2}


def test_a_first_group_that_everybody_has_left_is_not_shown(camp):
    camp.moderator.post("groups/g2/join", {"characters": ["c1", "c2"]})
    wait(camp, 2)
    assert (clocks(camp), camp.moderator.get()["clock"], camp.add("Eli")["group"]) == ({"g2": 2}, 2 * HOUR, "g2")
    camp.moderator.refuses("groups", {"name": "scouts"}, 422)


def test_each_group_has_its_own_post_which_can_list_gear(camp):
    infect(camp, "c1", 10)
    camp.moderator.post("loot", {"shares": [{"to": "c3", "item": "Œuf dur", "count": 2}, {"item": "rope"}]})
    wait(camp, 30, group="g2")
    (scouts,) = camp.ana.get("post", group="g2", gear="true", format="text")["items"]
    assert all(part in scouts for part in ("Scouts", "Cem", "2 × Œuf dur", "Stash: 1 × rope")) and "Ana" not in scouts
    (everyone,) = camp.ana.get("post", format="text")["items"]
    assert all(part in everyone for part in ("Scouts", "Main group", "Ana")) and "Œuf" not in everyone
    assert camp.ana.send("GET", "post?group=g7").status_code == 422


def test_a_proof_holds_what_others_did_meanwhile(camp):
    camp.fight("c1", "c2")
    for path, body in (
        ("loot", {"shares": [{"to": "c3", "item": "bandage", "count": 3}, {"to": "c4", "item": "bandage"}]}),
        ("transfers", {"from": "c3", "to": "c4", "item": "bandage"}),
        ("rest", {"characters": ["c3", "c4"], "hours": 8, "ration": "bandage"}),
        ("clock/advance", {"group": "g2", "hours": 1}),
    ):
        camp.moderator.post(path, body)
    camp.moderator.post("fights/1/deadline", {"seconds": 3600})
    verdict = camp.ana.get("fights/1/audit")
    assert verdict["ok"] and verifies(camp.ana, "fights/1/proof")
    assert not any(flag["kind"] == "ruling" for flag in verdict["flags"])


def test_a_proof_of_version_1_holds_the_rest_of_someone_outside_its_fight(site):
    moderator = site.campaign("d20", version=1)
    for name in ("Ana", "Ben"):
        moderator.post("characters", {"name": name})
    moderator.post("fights", {"party": ["c1"], "enemies": [{"kind": "brute"}]})
    moderator.post("rest", {"characters": ["c2"], "hours": 1})
    moderator.post("fights/1/advance")
    assert verifies(moderator, "fights/1/proof")
