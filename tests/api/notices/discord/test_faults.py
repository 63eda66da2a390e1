"""Discord as it is: pauses, refused content and slow replies."""

import json
import threading

import pytest

from api.notices import requests
from api.notices.discord import client, sender
from tests.api.notices.discord.conftest import TOKEN
from tests.api.notices.discord.test_sender import connected, deliver
from tests.support.servers import wait_for


@pytest.mark.parametrize("version", ["", "/v6", "/v10"])
def test_version_10_is_called_and_a_pause_is_never_longer_than_the_header_says(site, discord, version):
    moderator = connected(site, discord)
    moderator.post("webhook", {"url": discord.url.replace("/api", f"/api{version}")})
    discord.answers.append((429, {"retry_after": 43_000}, {"Retry-After": "43"}))
    deliver(moderator)
    assert discord.requests[0][0] == f"/api/v10/webhooks/123/{TOKEN}?wait=true"
    assert "Fight 1 begins." in discord.requests[0][2]["content"]
    assert moderator.get("webhook")["failure"]["retry_at"] == site.now + 43


@pytest.mark.parametrize(
    ("error", "times"),
    [({"code": 200000}, 1), ({"code": 240000}, 2), ({"code": 50035, "errors": {"content": {}}}, 1)],
)
def test_a_post_that_is_refused_for_its_content_blocks_no_other(site, discord, error, times):
    moderator = connected(site, discord)
    deliver(moderator)
    discord.posts.clear()
    moderator.post("fights/1/narrate", {"text": "A forbidden word."})
    moderator.post("rulings", {"character": "c1", "reason": "Between.", "set": {"attack": 6}})
    discord.answers += [(400, error, {})] * times
    deliver(moderator)
    moderator.post("fights/1/pass")
    deliver(moderator)
    assert "forbidden" not in "".join(discord.posts) and "Dia is bitten" in "".join(discord.posts)
    assert ("has refused a post" in discord.posts[0] and "RECKON1." in discord.posts[0]) == (times == 1)
    assert moderator.get("webhook").items() >= {"state": "ok", "behind": 0, "skipped": 1}.items()


@pytest.mark.parametrize("error", [{"code": 220001}, {"code": 50035, "errors": {"thread_id": {}}}, [200000]])
def test_a_refusal_that_would_meet_every_post_loses_none(site, discord, error):
    moderator = connected(site, discord)
    discord.answers.append((400, error, {}))
    deliver(moderator)
    assert moderator.get("webhook")["state"] == "stopped" and "skipped" not in moderator.get("webhook")


def test_a_reply_may_take_longer_than_a_connection(site, discord, monkeypatch):
    assert 30 < client.TIMEOUT < sender.LEASE - 2 * requests.CONNECT_TIMEOUT
    moderator = connected(site, discord)
    monkeypatch.setattr(requests, "CONNECT_TIMEOUT", 0.5)
    discord.answers.append(lambda: threading.Event().wait(0.7) or (200, {}, {}))
    deliver(moderator)
    assert moderator.get("webhook")["state"] == "ok" and len(set(discord.posts)) == len(discord.requests)


def test_a_post_that_gets_no_reply_is_sent_twice_at_most(site, discord, monkeypatch):
    moderator, over = connected(site, discord), threading.Event()
    discord.answers += [lambda: over.wait(20) and (None, {}, {})] * 2
    with monkeypatch.context() as patch:
        patch.setattr(client, "TIMEOUT", 0.1)
        for pause in (0, sender.AFTER_SILENCE - 1, 1):
            site.now += pause
            deliver(moderator)
    wait_for(lambda: len(discord.requests) == 2 and not discord.answers, "both tries to arrive")
    over.set()
    site.now += sender.AFTER_SILENCE
    moderator.post("fights/1/pass")
    deliver(moderator)
    sent = [body["content"] for _, _, body in discord.requests]
    assert sent.count(sent[0]) == 2 and "Dia is bitten" in "".join(discord.posts)
    assert moderator.get("webhook").items() >= {"state": "ok", "skipped": 1}.items()


def test_posts_that_release_1_0_0_left_waiting_go_out(site, discord):
    moderator, store = connected(site, discord), site.service.store
    note = store.note(moderator.id, "webhook")
    old = {name: value for name, value in json.loads(note).items() if name not in ("calls", "remind_at", "skipped")}
    assert store.swap_note(moderator.id, "webhook", note, json.dumps({**old, "outbox": ["From before."]}))
    deliver(moderator)
    assert discord.posts[0] == "From before."
