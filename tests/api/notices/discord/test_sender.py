import io
import logging
import re
import threading

import pytest

from api.notices.discord import client, sender
from projections.posts.media import length
from tests.api.notices.discord.conftest import TOKEN
from tests.projections.stored import Stored
from tests.support.party import DIA_FAILS, PARTY, SET_UP, seated
from tests.support.servers import wait_for
from tests.support.skirmish import GAMES, SeededSite
from tracker.audit import audit
from tracker.keys import check_ed25519

WHY = {"reason": "For the story."}


def deliver(caller):
    caller.site.runtime.discord.deliver(caller.id)


def connected(site, discord, **webhook):
    """With the greeting out of the way, and Dia in trouble."""
    moderator = seated(site.campaign(dice="table", settings={"wait_seconds": 3_600}))
    moderator.post("webhook", {"url": discord.url, **webhook})
    deliver(moderator)
    assert len(discord.posts) == 1
    discord.posts.clear()
    discord.requests.clear()
    moderator.post("fights", SET_UP)
    moderator.post("fights/1/advance", {"faces": DIA_FAILS})
    return moderator


def sizes(posts):
    return [int(re.search(r"RECKON1\.\w+\.(\d+)\.\w+$", post)[1]) for post in posts]


def test_a_round_its_wait_and_the_infection_are_posted_as_discord_wants_them(site, discord):
    moderator = connected(site, discord, lang="de", thread_id="77")
    deliver(moderator)
    assert "Dia retten oder ablehnen? Antwort bitte bis 15.01.2027, 09:00" in discord.posts[-1]
    moderator.post("fights/1/pass")
    moderator.post("fights/1/end", WHY)
    moderator.post("clock/advance", {"hours": 20})
    deliver(moderator)
    assert "Dia hat noch 2 Stunden zu leben." in discord.posts[-1]
    moderator.post("clock/advance", {"hours": 2})
    deliver(moderator)
    assert "Dia stirbt an der Infektion." in discord.posts[-1]
    export = moderator.download("export")
    for path, headers, body in discord.requests:
        assert path == f"/api/v10/webhooks/123/{TOKEN}?wait=true&thread_id=77"
        assert headers["User-Agent"].startswith("DiscordBot (")
        assert body["allowed_mentions"] == {"parse": []}
        assert audit(io.BytesIO(export), [body["content"]], check_signature=check_ed25519).witnessed
    assert moderator.get("webhook").items() >= {"state": "ok", "behind": 0, "delivered_at": site.now}.items()


def test_housekeeping_is_not_posted(site, discord):
    moderator = connected(site, discord)
    deliver(moderator)
    discord.posts.clear()
    moderator.invite("Paula", "c1")
    moderator.post("clock/advance", {"hours": 1})
    deliver(moderator)
    assert (discord.posts, moderator.get("webhook")["behind"]) == ([], 0)


@pytest.mark.parametrize(
    ("answer", "code", "pause"),
    [
        ((429, {"retry_after": 64.57}, {"Retry-After": "65"}), "rate_limited", 64.57),
        ((429, "<html>", {"Retry-After": "30"}), "rate_limited", 30),
        ((429, {"retry_after": "NaN"}, {}), "rate_limited", 2),
        ((502, {}, {}), "unavailable", 2),
        ((None, {}, {}), "unreachable", 2),
    ],
)
def test_after_a_setback_the_same_post_is_tried_when_its_time_has_come(site, discord, answer, code, pause):
    moderator = connected(site, discord)
    discord.answers.append(answer)
    deliver(moderator)
    shown = moderator.get("webhook")
    assert (shown["state"], shown["failure"]["code"], shown["behind"] > 0) == ("retrying", code, True)
    site.now += pause - 0.1
    deliver(moderator)
    assert len(discord.requests) == 1
    site.now += 0.2
    deliver(moderator)
    assert discord.posts[0] == discord.requests[0][2]["content"]
    assert moderator.get("webhook")["failure"] is None


def test_pauses_grow_while_discord_is_down(site, discord):
    moderator, pauses = connected(site, discord), []
    discord.answers += [(503, {}, {})] * 11
    while discord.answers:
        deliver(moderator)
        pauses.append(moderator.get("webhook")["failure"]["retry_at"] - site.now)
        site.now += pauses[-1]
    assert pauses == [2, 4, 8, 16, 32, 64, 128, 256, 512, 900, 900]


def test_a_spent_rate_limit_is_waited_out_before_discord_has_to_say_so(site, discord):
    moderator = connected(site, discord)
    moderator.post("fights/1/pass")
    moderator.post("clock/advance", {"hours": 1})
    discord.answers.append((200, {}, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "1.5"}))
    deliver(moderator)
    assert len(discord.requests) == 1
    site.now += 2
    deliver(moderator)
    assert len(discord.requests) > 1


@pytest.mark.parametrize(("status", "code"), [(404, "gone"), (401, "refused"), (400, "refused"), (307, "redirected")])
def test_a_refusal_stops_delivery_until_the_moderator_acts(site, discord, status, code):
    moderator = connected(site, discord)
    discord.answers.append((status, {"message": TOKEN}, {"Location": f"http://{discord.host}/elsewhere"}))
    deliver(moderator)
    site.restart()
    site.now += 10**6
    moderator.post("fights/1/pass")
    deliver(moderator)
    shown = moderator.get("webhook")
    assert (shown["state"], shown["failure"]["code"], shown["failure"]["retry_at"]) == ("stopped", code, None)
    assert len(discord.requests) == 1 and TOKEN not in str(shown)
    moderator.post("webhook", {"url": discord.url, "thread_id": "5"})
    deliver(moderator)
    assert "Fight 1 begins." in discord.posts[0]


def test_a_host_that_the_owner_no_longer_allows_is_not_called(site, discord, tmp_path):
    moderator = connected(site, discord)
    with SeededSite(tmp_path, webhook_hosts=()) as stricter:
        deliver(moderator.through(stricter))
    assert (discord.requests, moderator.get("webhook")["failure"]["code"]) == ([], "not_allowed")


def test_a_restart_between_two_parts_loses_and_repeats_nothing(tmp_path, discord, database_url):
    with SeededSite(tmp_path, webhook_hosts=(discord.host,), database_url=database_url) as site:
        moderator = connected(site, discord)
        moderator.post("fights/1/narrate", {"text": " ".join(f"w{n}" for n in range(1_500))})
        discord.answers += [(200, {}, {}), (200, {}, {}), (500, {}, {})]
        deliver(moderator)
        site.restart()
        site.now += 5
        deliver(moderator)
    assert re.findall(r"\bw(\d+)", " ".join(discord.posts)) == [str(n) for n in range(1_500)]


def test_one_server_posts_at_a_time_and_another_takes_over_from_one_that_hangs(tmp_path, discord, database_url):
    config = {"webhook_hosts": (discord.host,), "database_url": database_url}
    with SeededSite(tmp_path, **config) as one, SeededSite(tmp_path, seed=1, **config) as other:
        moderator, seen = connected(one, discord), []

        def meanwhile():
            for other.now in (one.now + sender.LEASE - 1, one.now + sender.LEASE):
                deliver(moderator.through(other))
                seen.append(len(discord.posts))
            return 500, {}, {}

        discord.answers.append(meanwhile)
        deliver(moderator)
        assert seen[0] == 0 and seen[1] == len(discord.posts) > 0
        assert moderator.get("webhook").items() >= {"state": "ok", "behind": 0}.items()


def test_commands_go_on_while_discord_hangs(site, discord, monkeypatch):
    monkeypatch.setattr(sender, "TICK", 0.02)
    moderator, answer = connected(site, discord), threading.Event()
    discord.answers.append(lambda: answer.wait(20) and (200, {}, {}))
    site.runtime.start()
    wait_for(lambda: discord.requests, "the first post")
    moderator.post("fights/1/pass")
    assert discord.posts == []
    answer.set()
    wait_for(lambda: "Dia is bitten" in "".join(discord.posts), "the bite's post")


def test_a_silent_discord_is_given_up_on_for_now(site, discord, monkeypatch):
    moderator, answer = connected(site, discord), threading.Event()
    monkeypatch.setattr(client, "TIMEOUT", 0.1)
    discord.answers.append(lambda: answer.wait(20) and (None, {}, {}))
    deliver(moderator)
    answer.set()
    assert moderator.get("webhook")["failure"]["code"] == "slow"


def test_disconnecting_while_a_post_is_under_way_is_final(site, discord):
    moderator = connected(site, discord)
    moderator.post("fights/1/narrate", {"text": "word " * 1_000})
    discord.answers.append(lambda: moderator.send("DELETE", "webhook") and (200, {}, {}))
    deliver(moderator)
    assert (len(discord.requests), moderator.get("webhook")["state"]) == (1, "off")


def test_the_url_is_in_no_reply_event_or_log(site, discord, caplog):
    caplog.set_level(logging.DEBUG)
    moderator = connected(site, discord)
    discord.answers.append((500, {}, {}))
    deliver(moderator)
    replies = [moderator.post("webhook", {"url": discord.url}), moderator.get("webhook"), moderator.download("export")]
    replies += [
        moderator.refuses("webhook", {"url": discord.url + "/x"}),
        moderator.refuses("webhook", {"url": [TOKEN]}),
    ]
    assert TOKEN not in str(replies) + caplog.text


def test_a_round_against_thousands_does_not_bury_the_channel(site, discord):
    moderator = site.campaign(settings={"bite_die": 0})
    moderator.post("characters", {**PARTY[0], "armour": 100, "rescue": "never"})
    moderator.post("webhook", {"url": discord.url})
    moderator.post("fights", {"party": ["c1"], "zombies": [{"count": 1_000}]})
    moderator.post("fights/1/advance")
    deliver(moderator)
    assert moderator.get("webhook")["behind"] == 0
    assert len(discord.posts) < 12 and "more steps, under the link." in "".join(discord.posts)


@pytest.mark.parametrize("rules", GAMES)
def test_years_of_play_arrive_in_order_and_without_their_secrets(site, discord, rules):
    stored = Stored(site, rules, "cut", seed=1)
    moderator = stored.caller()
    moderator.post("webhook", {"url": discord.url})
    for _ in range(25):
        stored.play(8)
        while moderator.get("webhook")["behind"]:
            deliver(moderator)
    assert sizes(discord.posts) == sorted(sizes(discord.posts))
    assert all(length(post) <= 2_000 for post in discord.posts)
    assert "secret" in "".join(discord.posts) and "for a player to cut" in "".join(discord.posts)


def test_a_secret_infection_is_posted_like_a_secret_cure(tmp_path, discord):
    def posts(ruling):
        with SeededSite(tmp_path / next(iter(ruling)), webhook_hosts=(discord.host,)) as site:
            moderator = seated(site.campaign())
            moderator.post("webhook", {"url": discord.url})
            moderator.post("fights", SET_UP)
            moderator.post("rulings/secret", {"character": "c1", **ruling, "reason": next(iter(ruling))})
            moderator.post("fights/1/end", WHY)
            moderator.post("clock/advance", {"hours": 1})
            discord.posts.clear()
            deliver(moderator)
            return [post.rpartition(".")[0] for post in discord.posts]

    assert posts({"infection_hours": 5}) == posts({"cure": True})
