"""The contract's writes, on both stores."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.cases import cases, play_case
from tests.support.http import HOST_TOKEN, SECRET, Site
from tests.support.party import DIA_FAILS, PARTY, SET_UP, seated
from tracker.application import repository

ANA = PARTY[0]


@pytest.fixture
def site(tmp_path, database_url):
    with Site(tmp_path, database_url=database_url) as site:
        yield site


@pytest.fixture
def moderator(site):
    """At the worked example's first rescue."""
    moderator = seated(site.campaign(dice="table"))
    moderator.post("fights", SET_UP)
    moderator.post("fights/1/advance", {"faces": DIA_FAILS})
    return moderator


def key(text):
    return {"headers": {"Idempotency-Key": text}}


@pytest.mark.parametrize("case", cases("horde") + cases("d20"))
def test_a_case_plays_out_and_its_fights_verify(site, case):
    moderator = play_case(case, site.campaign(case["rules"], dice="table", settings=case["settings"]))
    for fight in moderator.items("fights"):
        checks = moderator.get(f"fights/{fight['number']}/audit")["checks"]
        assert (checks["log"], checks["rules"]) == ("proved", "proved")


def test_a_rescue_chain_waits_across_a_restart(site, moderator):
    moderator.post("fights/1/rescue", {"who": "c3", "faces": [9]})
    site.restart()
    assert moderator.get("fights/1")["waiting"]["who"] == ["c1", "c2"]
    moderator.post("fights/1/rescue", {"who": "c1", "faces": [5]})
    moderator.post("fights/1/decline", {"who": "c2"})
    assert [(one["name"], one["minutes_left"]) for one in moderator.items("infections")] == [("Ana", 30 * 60)]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("fights/1/rescue", {"who": "c3", "faces": [9]}),
        ("fights/1/end", {"reason": "Dawn."}),
        ("characters", ANA),
        ("characters/c1/orders", {"rescue": "never"}),
        ("rolls", {"dice": "10d100"}),
        ("members", {"name": "A player"}),
        ("clock/advance", {"hours": 1}),
        ("disputes", {"fight": 1, "text": "Why Dia?"}),
    ],
)
def test_twice_is_once_even_after_a_restart_and_later_play(site, moderator, path, body):
    first = moderator.send("POST", path, body, **key("k"))
    moderator.post("rulings", {"character": "c1", "set": {"attack": 1}, "reason": "Drops the axe."})
    size = moderator.get()["size"]
    site.restart()
    second = moderator.send("POST", path, dict(reversed(body.items())), **key("k"))
    assert (second.status_code, second.get_json()) == (first.status_code, first.get_json())
    assert "receipt" in first.get_json()
    assert moderator.get()["size"] == size


def test_a_campaign_asked_for_twice_is_made_once_with_the_same_token(site):
    host, body = site.caller(HOST_TOKEN), {"name": "Twice", "rules": "horde"}
    first = host.post("campaigns", body, **key("k"))
    site.restart()
    assert host.post("campaigns", body, **key("k")) == first
    assert len(site.service.store.campaigns()) == 1


def test_a_key_belongs_to_one_request_and_one_caller(moderator):
    first = moderator.post("rolls", {"dice": "d6"}, **key("k"))
    assert moderator.refuses("rolls", {"dice": "d8"}, 422, **key("k"))["code"] == "key_reused"
    assert moderator.invite("A player").post("rolls", {"dice": "d6"}, **key("k"))["n"] > first["n"]


@pytest.mark.parametrize("elsewhere", [False, True], ids=["the same server", "another server"])
def test_a_repeat_that_overtakes_its_first_sending_acts_once(site, moderator, tmp_path, database_url, elsewhere):
    """The key was free when the request came in, and is taken by the time that it has the campaign's lock."""
    give, replies = site.service.give, []
    with Site(tmp_path, database_url=database_url) as other:

        def overtaken(*given, **options):
            assert options["key_is_free"]
            del site.service.give
            caller = moderator.through(other) if elsewhere else moderator
            replies.append(caller.post("fights/1/pass", **key("k")))
            return give(*given, **options)

        site.service.give = overtaken
        assert [moderator.post("fights/1/pass", **key("k"))] == replies


def test_a_refusal_does_not_use_up_its_key(moderator):
    moderator.refuses("fights/1/advance", {}, 409, **key("k"))
    moderator.post("fights/1/pass")
    assert moderator.post("fights/1/advance", **key("k"))["round"] == 2


def test_a_double_click_through_two_servers_acts_once(site, moderator, tmp_path):
    with Site(tmp_path, database_url=site.config.database_url) as other, ThreadPoolExecutor(8) as pool:
        callers = [moderator, moderator.through(other)] * 4
        replies = list(pool.map(lambda caller: caller.post("fights/1/pass", **key("k")), callers))
    assert all(reply == replies[0] for reply in replies)
    assert moderator.get("characters/c4")["stamina"] == 8


def test_a_button_from_an_earlier_state_does_not_fire(moderator):
    seen = moderator.get("fights/1")["size"]
    moderator.post("rolls", {"dice": "d6"})  # The campaign moves on, but not the fight.
    moderator.post("fights/1/decline", {"who": "c1", "expect": seen})
    assert moderator.refuses("fights/1/decline", {"who": "c2", "expect": seen}, 409)["code"] == "stale"
    moderator.refuses("clock/advance", {"hours": 1, "expect": seen}, 409)
    assert moderator.post("clock/advance", {"hours": 1, "expect": moderator.get()["size"]})["clock"] == 60


def test_events_are_paged_by_n_with_no_gap(moderator):
    moderator.post("rolls", {"dice": "d6"})
    events = moderator.items("events", limit=7)
    assert [event["n"] for event in events] == list(range(1, moderator.get()["size"] + 1))
    assert moderator.items("fights/1/events", limit=3) == [event for event in events if event.get("fight") == 1]
    assert moderator.get("events", limit=len(events))["next"] is None


def test_no_token_and_no_secret_is_in_the_log_or_the_database(site, moderator, tmp_path):
    player = moderator.invite("Ana's player", "c1")
    stored = moderator.download("export") + b"".join(file.read_bytes() for file in tmp_path.glob("*.sqlite3*"))
    for secret in (moderator.token, player.token, HOST_TOKEN, SECRET):
        assert secret.encode() not in stored


def test_a_revoked_or_replaced_token_stops_working(moderator):
    player = moderator.invite("Ana's player", "c1")
    renewed = player.with_token(player.post("members/m2/reissue")["token"])
    player.refuses("rolls", {"dice": "d6"}, 401)
    assert renewed.get()["you"]["characters"] == ["c1"]
    moderator.post("members/m2/revoke")
    renewed.refuses("rolls", {"dice": "d6"}, 401)


def test_a_dispute_records_the_audits_verdict_and_is_decided_once(moderator):
    player = moderator.invite("Dia's player", "c4")
    assert player.refuses("disputes", {"fight": 1, "event": 2, "text": "?"}, 422)["fields"].keys() == {"event"}
    forged = {"log": "failed", "rules": "failed", "dice": "failed", "history": "failed", "through": 1}
    player.refuses("disputes", {"fight": 1, "text": "?", "verdict": forged}, 422)
    player.post("disputes", {"fight": 1, "event": moderator.get("fights/1")["size"], "text": "Why Dia?"})
    verdict = moderator.items("events")[-1]["data"]["verdict"]
    assert (verdict["rules"], verdict["dice"]) == ("proved", "unproved")
    assert moderator.post("disputes/1/decision", {"upheld": False, "text": "The die said so."})["status"] == "decided"
    player.refuses("disputes/1/comments", {"text": "But!"}, 409)
    player.refuses("disputes/2/comments", {"text": "But!"}, 404)


def test_snapshots_give_the_same_campaign_as_the_events_at_every_size(site, monkeypatch):
    monkeypatch.setattr(repository, "SNAPSHOT_EVERY", 10)
    moderator, states = seated(site.campaign()), {}
    waiting = moderator.post("fights", {**SET_UP, "zombies": [{"count": 21}]})["waiting"]
    while waiting:
        campaign = site.service.campaigns.get(moderator.id)
        states[campaign.size] = campaign
        waiting = moderator.post("fights/1/" + ("pass" if waiting["for"] == "rescue" else "advance"))["waiting"]
    site.restart()
    now = site.service.campaigns.get(moderator.id)
    assert json.loads(site.service.store.snapshot(now.id)[1])["state"]["size"] > now.size - 10
    for size, then in states.items():
        loaded = site.service.campaigns.at(now, size)
        assert (loaded.state, loaded.receipt) == (then.state, then.receipt)


@pytest.mark.parametrize(("path", "body"), [("members/m2/handover", {}), ("members/m1", {"role": "player"})])
def test_a_moderator_who_steps_down_can_repeat_that_and_nothing_else(moderator, path, body):
    moderator.invite("The heir", role="moderator")
    first = moderator.post(path, body, **key("k"))
    assert moderator.post(path, body, **key("k")) == first
    moderator.refuses(path, body, 403, **key("another"))
    moderator.refuses("members/m2/revoke", {}, 403, **key("k"))
    moderator.refuses("clock/advance", b"{", 403, **key("k"))
    assert moderator.send("GET", "webhook", **key("k")).status_code == 403


def test_the_webhooks_writes_are_done_once_too_and_share_the_callers_keys(site, moderator):
    hook = {"url": "https://discord.com/api/webhooks/1/not-a-real-one"}  # Nothing is sent: no sender is running.
    first = moderator.post("webhook", hook, **key("on"))
    gone = moderator.send("DELETE", "webhook", **key("off")).get_json()
    moderator.post("rolls", {"dice": "d6"}, **key("roll"))
    site.restart()
    assert moderator.post("webhook", hook, **key("on")) == first
    assert (first["connected"], moderator.get("webhook")["connected"]) == (True, False)
    moderator.post("webhook", hook)
    assert moderator.send("DELETE", "webhook", **key("off")).get_json() == gone
    assert moderator.get("webhook")["connected"]
    for path, body, used in [
        ("webhook", {**hook, "lang": "de"}, "on"),
        ("webhook", hook, "off"),
        ("webhook", hook, "roll"),
        ("rolls", {"dice": "d6"}, "on"),
    ]:
        assert moderator.refuses(path, body, 422, **key(used))["code"] == "key_reused"


def test_members_are_paged_like_any_list(moderator):
    for _ in range(10):
        moderator.invite("A player")
    assert moderator.get("members", after="m2", limit=2)["next"] == "m4"
    assert [one["id"] for one in moderator.items("members", limit=3)] == [f"m{n}" for n in range(1, 12)]
    assert moderator.get("members", limit=11)["next"] is moderator.get("members", after="m99")["next"] is None


def test_a_page_of_long_events_ends_early_and_loses_none(moderator, monkeypatch):
    every = moderator.items("events")
    monkeypatch.setattr("api.routes.events.MAX_PAGE_BYTES", 500)
    assert moderator.get("events")["next"] < 5
    assert moderator.items("events") == every


def test_an_event_that_no_verifier_would_read_is_not_written(moderator, monkeypatch):
    monkeypatch.setattr("tracker.application.campaign.MAX_LINE", 900)
    assert "too long to audit" in moderator.refuses("fights/1/end", {"reason": "Dawn." * 200}, 409)["message"]


def test_a_link_is_relative_where_the_servers_name_is_unusable(moderator):
    link = moderator.post("members", {"name": "A player"}, environ_overrides={"HTTP_HOST": ""})["link"]
    assert link.startswith(f"/c/{moderator.id}#token=")
