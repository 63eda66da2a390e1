"""The dashboard, its 304, the changes since it, and what waits for a reader."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from api.routes.dashboard import screen
from api.routes.dashboard.patches import patch
from tests.support.skirmish import GAMES, SET_UPS, SHEETS, SeededSite, push_on, skirmish, until

SECRETLY = {"settings": {"secret_bites": True, "bite_die": 2}}
WHY = {"reason": "As agreed."}


@pytest.fixture
def site(tmp_path):
    with SeededSite(tmp_path) as site:
        yield site


def patched(document, steps):
    holder = {"": json.loads(json.dumps(document))}
    for step in steps:
        *way, last = (part.replace("~1", "/").replace("~0", "~") for part in step["path"].split("/"))
        place = holder
        for part in way:
            place = place[int(part) if isinstance(place, list) else part]
        if isinstance(place, list):
            last = int(last)
            assert last < len(place) + (step["op"] == "add")
        if step["op"] == "add" and isinstance(place, list):
            place.insert(last, step["value"])
            continue
        if step["op"] != "add":
            place[last]
        if step["op"] == "remove":
            del place[last]
        else:
            place[last] = step["value"]
    return holder[""]


class Follower:
    def __init__(self, caller, **query):
        self.caller, self.query, self.held = caller, query, caller.get("dashboard", **query)

    def catch_up(self):
        changes = self.caller.get("changes", since=self.held["tag"], **self.query)
        self.held = patched(self.held, changes["patch"])
        assert self.held["tag"] == changes["tag"]
        return changes

    def agrees_with_the_other_routes(self):
        caller, held, query = self.caller, self.held, self.query
        assert {**held["campaign"], "you": held["you"]} == caller.get(**query)
        for part in ("characters", "members", "infections"):
            assert held[part] == caller.items(part, **query), part
        assert held["library"] == caller.get("library")
        assert held["latest"] == caller.get("story", limit=60, bookkeeping="true", **query)["items"]
        for fight in held["fights"]:
            whole = caller.get(f"fights/{fight['number']}/replay", **query)
            assert fight == {name: one for name, one in whole.items() if name not in ("receipt", "steps")}


def asks_again(caller, first, **options):
    headers = {"If-None-Match": first.headers["ETag"], **options}
    return caller.send("GET", "dashboard", headers=headers)


def test_a_patch_turns_any_value_into_any_other():
    dice = random.Random(1)

    def value(depth):
        return dice.choice(
            [
                lambda: dice.choice([None, 2, 3, "a"]),
                lambda: [value(depth - 1) for _ in range(dice.randrange(6))],
                lambda: {name: value(depth - 1) for name in dice.sample(["a", "b/c", "~1", ""], dice.randrange(4))},
            ][: 3 if depth else 1]
        )()

    for _ in range(2_000):
        old, new = value(3), value(3)
        assert patched(old, json.loads(json.dumps(list(patch(old, new))))) == new


@pytest.mark.parametrize(("rules", "version"), [("horde", 1), ("horde", 2), ("d20", 2)])
def test_whoever_follows_the_changes_holds_what_the_other_routes_tell_them(site, rules, version):
    moderator, player = skirmish(site, rules, version=version, **SECRETLY)
    other = moderator.invite("Otto", "c2")
    followers = [Follower(moderator), Follower(player, lang="de"), Follower(other), Follower(other.with_token(None))]
    laggard, dice = Follower(player), random.Random(version)

    def then(path=None, **body):
        if path:
            moderator.post(path, body)
        for follower in followers:
            assert follower.catch_up()["patch"][0]["path"]
            follower.agrees_with_the_other_routes()

    then("rulings/secret", character="c1", infection_hours=90, **WHY)
    assert [len(one.held["infections"]) for one in followers] == [1, 1, 0, 0]
    back = push_on(moderator)["size"]
    for _ in range(7):
        if moves := [one for one in moderator.get("fights/1")["moves"] if not one["refused"]]:
            move = dice.choice([one for one in moves if one["action"] not in ("improvise", "flee")])
            then(f"fights/1/{move['action']}", **move["body"])
    then("fights/1/rewind", to=back, **WHY)
    then("rulings", character="c3", name="Ana", **WHY)
    then("characters/c3/delegate", to="m2")
    then("characters/c1/reveal")
    then("fights/1/end", **WHY)
    then("rolls", dice="2d6")
    then("characters", **SHEETS[rules][0])
    if version == 1:
        then("upgrade")
    then("rolls", dice="d6", secret=True)
    then("fights", **{**SET_UPS[rules], "party": ["c5"]})
    site.restart()
    laggard.catch_up()
    laggard.agrees_with_the_other_routes()


def test_steps_cite_the_dice_that_were_typed_before_the_last_change(site):
    moderator, _ = skirmish(site, "d20", dice="table")
    follower = Follower(moderator)
    for _ in range(12):
        waiting = follower.held["fights"][0]["waiting"]
        if waiting["for"] == "faces":
            moderator.post("fights/1/faces", {"faces": [min(waiting["sides"], 4)]})
        else:
            push_on(moderator)
        follower.catch_up()
        assert follower.held["latest"] == moderator.get("story", limit=60, bookkeeping="true")["items"]


def test_a_change_of_more_events_than_the_latest_steps_hold(site):
    moderator, _ = skirmish(site, "d20")
    follower = Follower(moderator)
    while moderator.get()["size"] < follower.held["campaign"]["size"] + 80:
        push_on(moderator)
    assert follower.catch_up()["patch"][0]["path"]
    follower.agrees_with_the_other_routes()


def test_it_is_a_304_until_the_log_the_reader_the_language_or_something_outside_the_log_differs(site):
    moderator, player = skirmish(site, version="latest")
    witness = moderator.invite("Wanda", role="witness")
    first = moderator.send("GET", "dashboard")
    same = asks_again(moderator, first)
    assert (same.status_code, same.data, same.headers["ETag"]) == (304, b"", f'"{first.json["tag"]}"')
    assert asks_again(player, first).status_code == 200
    assert asks_again(moderator, first, **{"Reckon-Language": "fr"}).status_code == 200

    follower = Follower(moderator)
    assert follower.catch_up()["patch"] == []
    for change in (
        witness.get,
        lambda: moderator.post("webhook", {"url": "https://discord.com/api/webhooks/1/" + "a" * 68}),
        lambda: player.post("rolls", {"dice": "d6"}),
    ):
        change()
        first = asks_again(moderator, first)
        follower.catch_up()
        assert (first.status_code, first.json) == (200, follower.held)
    assert follower.held["last_seen"] == {"m3": site.now}
    assert [one["state"] for one in follower.held["webhooks"]] == ["ok"]
    assert player.get("dashboard")["webhooks"] == []


def test_a_tag_of_another_seat_or_past_gets_the_whole_dashboard_and_no_secret(site):
    moderator, player = skirmish(site, version="latest")
    other = moderator.invite("Otto", "c2")
    moderator.post("rulings/secret", {"character": "c1", "infection_hours": 9, **WHY})
    owner, heir, tag = Follower(player), Follower(other), moderator.get("dashboard")["tag"]
    moderator.post("members/m2", {"characters": []})
    moderator.post("members/m3", {"characters": ["c1"]})
    for follower, timers in ((owner, 0), (heir, 1)):
        follower.catch_up()
        follower.agrees_with_the_other_routes()
        assert len(follower.held["infections"]) == timers
    for since in (tag, f"3{tag[tag.index('-') :]}", f"9999{tag}"):
        (step,) = player.get("changes", since=since)["patch"]
        assert step == {"op": "replace", "path": "", "value": owner.held}
    assert player.send("GET", "changes?since=7").json["error"]["fields"].keys() == {"since"}


def test_a_change_brings_its_events_and_its_proof_and_is_worked_out_once_for_a_crowd(site, monkeypatch):
    moderator, player = skirmish(site, "d20", **SECRETLY)
    crowd = [Follower(one) for one in (player, *(moderator.invite(f"Reader {n}") for n in range(8)))]
    for follower in crowd:
        follower.catch_up()
    size, worked, since = moderator.get()["size"], [], screen.Screen.since
    monkeypatch.setattr(screen.Screen, "since", lambda *given: worked.append(1) or since(*given))
    player.post("fights/1/attack", {"who": "c1", "target": "e1", "weapon": "axe"})
    with ThreadPoolExecutor(4) as threads:
        changes, *_ = threads.map(Follower.catch_up, crowd)
    assert len(worked) == 1
    assert changes["events"] == player.items("events", after=size)
    assert changes["consistency"].items() <= player.get("consistency", old=size).items()
    assert len(json.dumps(changes)) < len(json.dumps(crowd[0].held)) / 3


def test_characters_past_the_first_page_are_left_to_their_own_route(site, monkeypatch):
    monkeypatch.setattr(screen, "MAX_PAGE", 4)
    moderator, _ = skirmish(site)
    follower = Follower(moderator)
    moderator.post("characters", SHEETS["horde"][0])
    follower.catch_up()
    assert follower.held == moderator.get("dashboard")
    rest = moderator.items("characters", after=follower.held["more_characters"])
    assert follower.held["characters"] + rest == moderator.items("characters")


@pytest.mark.parametrize("rules", GAMES)
def test_a_smaller_reply_has_the_events_that_its_reader_may_see_in_place_of_the_board(site, rules):
    moderator, _ = skirmish(site, rules, **SECRETLY)
    size = moderator.get()["size"]
    headers = {"Prefer": "wait=1, return=minimal", "Idempotency-Key": "once"}
    brief, whole = moderator.post("fights/1/advance", headers=headers), moderator.get("fights/1")
    assert brief["events"] == moderator.items("events", after=size)
    assert (brief["combatants"], brief["moves"]) == ([], [])
    assert all(brief[name] == whole[name] for name in ("size", "status", "round", "waiting", "receipt"))
    site.restart()
    assert moderator.post("fights/1/advance", headers=headers) == brief
    assert "events" not in push_on(moderator)


def test_a_smaller_reply_withholds_the_bite_check_that_a_players_move_leads_to(site):
    moderator, player = skirmish(site, **SECRETLY)
    told = []
    while not any("withheld" in event for event in told):
        waiting = until(moderator, "rescue")["waiting"]
        for who in set(waiting["who"]) - {"c1"}:
            moderator.post("fights/1/decline", {"who": who})
        if "c1" in waiting["who"]:
            told = player.post("fights/1/decline", {"who": "c1"}, headers={"Prefer": "return=minimal"})["events"]
            assert told == player.items("events", after=told[0]["n"] - 1)


def test_each_member_is_told_what_waits_for_them_alone(site):
    moderator, player = skirmish(site, "d20", version="latest")
    idle = moderator.invite("Otto")

    def waits():
        return [[(one["what"], one["names"]) for one in who.items("awaited")] for who in (moderator, player, idle)]

    assert waits() == [[], [("move", ["Ana"])], []]
    player.post("fights/1/protect", {"who": "c1"})
    assert waits() == [[("move", [])], [], []]
    moderator.post("characters/c2/delegate", {"to": "m3"})
    moderator.post("asks", {"characters": ["c1"], "dice": "d20"})
    player.post("disputes", {"fight": 1, "text": "Why?"})
    idle.post("submissions", {"character": {"name": "Eva"}})
    assert waits() == [[("dispute", []), ("submission", ["Eva"])], [("roll", ["Ana"])], [("move", ["Ben"])]]
