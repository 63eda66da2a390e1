"""The limits that protect a public host, and lists that stay small whatever was stored."""

import pytest

from api.app import resources
from tests.support.http import Site
from tests.support.skirmish import audited
from tracker.application import quotas
from tracker.config import ConfigError, read_settings

SHEET = {"speed": 5, "attack": 1, "defence": 2, "max_stamina": 4000}
LONG = "ö" * 10_000


def in_a_fight(site):
    moderator = site.campaign(version="latest", settings={"bite_die": 0})
    for name in ("Ana", "Ben"):
        moderator.post("characters", {"name": name, **SHEET})
    moderator.post("fights", {"party": ["c1", "c2"], "zombies": [{"count": 30}]})
    return moderator, moderator.invite("Paula", "c1", "c2"), moderator.invite("Quinn")


def roll_until_refused(caller):
    for rolls in range(60):
        if (response := caller.send("POST", "rolls", {"dice": "1000d6"})).status_code != 201:
            return rolls, response.get_json()["error"]
    raise AssertionError("Never refused.")


def test_a_member_who_rolls_in_a_loop_is_stopped_and_can_still_defend_their_character(tmp_path, database_url):
    with Site(tmp_path, database_url=database_url, member_megabytes=1) as site:
        moderator, player, other = in_a_fight(site)
        before = len(moderator.download("export"))
        _, error = roll_until_refused(player)
        assert error["code"] == "over_quota"
        assert "1 MB" in error["message"]
        assert 1_000_000 <= len(moderator.download("export")) - before < 1_400_000

        site.restart()
        assert player.refuses("fights/1/narrate", {"who": "c1", "text": LONG}, 409)["code"] == "over_quota"
        other.post("rolls", {"dice": "d6"})
        [asked] = moderator.post("fights/1/advance")["waiting"]["who"]
        player.post("fights/1/rescue", {"who": asked})
        player.post("members/m2/reissue")


def test_a_full_campaign_can_finish_its_fight_declare_a_restore_and_move_and_its_log_verifies(tmp_path):
    with Site(tmp_path, campaign_megabytes=1) as site:
        moderator, player, _ = in_a_fight(site)
        first = moderator.post("rolls", {"dice": "d6"}, headers={"Idempotency-Key": "first"})
        assert "campaign" in roll_until_refused(moderator)[1]["message"]
        assert player.refuses("rolls", {"dice": "d6"}, 409)["code"] == "over_quota"
        assert moderator.post("rolls", {"dice": "d6"}, headers={"Idempotency-Key": "first"}) == first
        site.campaign().post("rolls", {"dice": "d6"})

        player.post("characters/c1/orders", {"rescue": "never"})
        moderator.post("fights/1/advance")
        moderator.post("restores", {"reason": "The disk failed."})
        moderator.post("fights/1/end", {"reason": "No room."})
        assert player.refuses("characters/c1/orders", {"rescue": "ask"}, 409)["code"] == "over_quota"
        moderator.post("close", {"successor": "5a" * 16})
        assert audited(moderator).checks["rules"] == "proved"


def test_two_servers_share_one_quota(tmp_path):
    with Site(tmp_path, member_megabytes=1) as one, Site(tmp_path, member_megabytes=1) as two:
        _, player, _ = in_a_fight(one)
        player.through(two).post("rolls", {"dice": "d6"})
        assert roll_until_refused(player)[0] > 3
        assert roll_until_refused(player.through(two))[0] <= 1


def test_only_so_many_campaigns_are_counted_in_memory_and_no_count_is_lost(tmp_path, monkeypatch):
    monkeypatch.setattr(quotas, "KEPT", 2)
    monkeypatch.setattr(quotas, "MEGABYTE", 10_000)
    with Site(tmp_path, campaign_megabytes=1) as site:
        site.service.store.purge(site.campaign().id)
        moderators, counted = [site.campaign() for _ in range(5)], site.service._quotas
        for _ in range(30):
            statuses = {one.send("POST", "rolls", {"dice": "d6"}).status_code for one in moderators}
            assert len(counted._unsaved) <= 2
            assert len(counted._saved.cache) <= 2
        assert statuses == {409}
        assert all(10_000 <= len(one.download("events")) < 11_500 for one in moderators)


def test_a_page_of_large_fights_ends_early_and_loses_nothing(tmp_path, monkeypatch):
    with Site(tmp_path) as site:
        moderator, _, _ = in_a_fight(site)
        for number in range(1, 14):
            moderator.post(f"fights/{number}/end", {"reason": "Dawn."})
            moderator.post("fights", {"party": ["c1", "c2"], "zombies": [{"count": 30}]})
        whole = moderator.get("fights")["items"]
        assert [one["number"] for one in whole] == list(range(1, 15))
        monkeypatch.setattr("api.routes.fights.MOST_LISTED", 5)
        assert moderator.get("fights")["next"] == 3
        assert moderator.items("fights") == whole == moderator.items("fights", order="newest")[::-1]


def test_every_list_can_be_paged(tmp_path):
    routes = [route for resource in resources() for route in resource.routes if route.method == "GET"]
    lists = [one for one in routes if "items" in getattr(one.gives, "_declared_fields", ())]
    unpaged = {one.path for one in lists if not (hasattr(one.query, "after") and hasattr(one.query, "limit"))}
    # These are one text each, in parts.
    assert unpaged == {"characters/{character}/fate", "post", "fights/{fight}/post", "rolls/{roll}/post"}
    with Site(tmp_path) as site:
        moderator, player, _ = in_a_fight(site)
        player.post("disputes", {"fight": 1, "text": "Why?"})
        assert [one["what"] for one in moderator.get("awaited", limit=1)["items"]] == ["move"]
        assert [one["what"] for one in moderator.items("awaited", limit=1)] == ["move", "dispute"]


def test_kept_replies_count_too(tmp_path, monkeypatch):
    monkeypatch.setattr("tracker.application.quotas.MEGABYTE", 2_000)
    with Site(tmp_path, member_megabytes=1) as site:
        _, player, _ = in_a_fight(site)
        statuses = [
            player.send("POST", "characters/c1/notes", {"text": ""}, headers={"Idempotency-Key": str(n)}).status_code
            for n in range(50)
        ]
        assert (statuses[0], statuses[-1]) == (200, 409)


def test_nobody_can_fill_a_dispute_alone_and_a_full_one_can_be_decided(tmp_path):
    with Site(tmp_path, dispute_comments=4) as site:
        moderator, player, other = in_a_fight(site)
        for _ in range(2):
            player.post("disputes", {"fight": 1, "text": "Why?"})
        for member in (player, other):
            for _ in range(2):
                member.post("disputes/1/comments", {"text": "Well?"})
            assert member.refuses("disputes/1/comments", {"text": "Well?"}, 409)["code"] == "over_quota"
        assert "4 comments" in moderator.refuses("disputes/1/comments", {"text": "So."}, 409)["message"]
        player.post("disputes/2/comments", {"text": "And this?"})
        assert moderator.post("disputes/1/decision", {"upheld": False, "text": "No."})["status"] == "decided"


def test_comments_come_whole_within_a_bound_and_can_be_paged(tmp_path):
    with Site(tmp_path, dispute_comments=None) as site:
        moderator, player, _ = in_a_fight(site)
        for _ in range(2):
            player.post("disputes", {"fight": 1, "text": "Why?"})
        for n in range(60):
            player.post("disputes/1/comments", {"text": f"{n} {LONG}"[:10_000]})
            player.post("disputes/2/comments", {"text": str(n)})
        moderator.post("disputes/1/decision", {"upheld": True, "text": "Yes."})

        assert len(player.download("disputes")) < 2.2 * 2**20
        long, short = player.items("disputes")
        assert (len(short["comments"]), short["comments_next"]) == (60, None)
        assert long["decision"]["upheld"]
        rest = player.items("disputes/1/comments", after=long["comments_next"], limit=7)
        assert [int(one["text"].split()[0]) for one in long["comments"] + rest] == list(range(60))
        bare = player.get("disputes/2", comments=0)
        assert bare["comments"] == []
        assert player.items("disputes/2/comments", after=bare["comments_next"]) == short["comments"]
        assert player.get("disputes/2", comments=60)["comments_next"] is None


@pytest.mark.parametrize(("cursor", "start"), [("after", {"after": 0}), ("before", {})])
def test_a_page_of_the_story_over_large_rolls_ends_early_and_loses_nothing(tmp_path, cursor, start):
    with Site(tmp_path) as site:
        moderator = site.campaign()
        for _ in range(7):
            moderator.post("rolls", {"dice": "1000d6"})
        first = moderator.get("story", limit=1000, **start)
        second = moderator.get("story", limit=1000, **{cursor: first["next"]})
        assert second["next"] is None
        assert second["items"]
        assert [step["kind"] for step in first["items"] + second["items"]].count("roll_made") == 7


def test_the_luck_report_can_be_paged(tmp_path):
    with Site(tmp_path) as site:
        moderator, _, _ = in_a_fight(site)
        moderator.post("fights/1/advance")
        for _ in range(8):
            moderator.post("fights/1/pass")
        whole, first = moderator.get("luck"), moderator.get("luck", limit=1)
        assert len(whole["characters"]) == 2
        assert first["characters"] + moderator.get("luck", after=first["next"])["characters"] == whole["characters"]


def test_a_quota_is_a_number_or_off():
    given = {"RECKON_MEMBER_MEGABYTES": "OFF", "RECKON_DISPUTE_COMMENTS": "20"}
    assert read_settings(given) == {"member_megabytes": None, "dispute_comments": 20}
    with pytest.raises(ConfigError, match="RECKON_CAMPAIGN_MEGABYTES must be a whole number"):
        read_settings({"RECKON_CAMPAIGN_MEGABYTES": "2 GB"})
