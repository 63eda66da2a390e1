"""Each group's own channel."""

from tests.support.camp import Camp


def test_a_group_with_a_channel_gets_its_own_posts_and_the_campaign_the_rest(site, discord):
    camp = Camp(site, "d20")
    moderator = camp.moderator
    moderator.post("groups", {"name": "Scouts", "characters": ["c3", "c4"]})
    moderator.post("webhook", {"url": discord.url})
    moderator.post("webhook", {"url": discord.url, "group": "g2", "thread_id": "2"})
    moderator.refuses("webhook", {"url": discord.url, "group": "g9"}, 422)

    def posted():
        discord.requests.clear()
        site.runtime.discord.deliver(moderator.id)
        return [
            " ".join(body["content"] for path, _, body in discord.requests if ("thread_id" in path) == own)
            for own in (False, True)
        ]

    assert all(posted())
    camp.ana.post("transfers", {"to": "c1", "item": "medkit", "count": 10})
    moderator.post("rulings", {"character": "c3", "infection_hours": 30, "reason": "A scratch."})
    camp.fight("c4")
    moderator.post("clock/advance", {"hours": 1})
    main, scouts = posted()
    assert "Ana finds 10 × medkit" in main and "Cem" not in main and "Dia" not in main
    assert "Cem has 29 hours to live" in scouts and "Dia" in scouts and "Ana" not in scouts
    moderator.post("groups/g2/join", {"characters": ["c1"]})
    assert all("Ana goes with" in channel for channel in posted())
    assert moderator.send("DELETE", "webhook?group=g2").status_code == 200
    assert (moderator.get("webhook")["connected"], moderator.get("webhook", group="g2")["connected"]) == (True, False)
    camp.ana.post("transfers", {"from": "c1", "item": "medkit"})
    main, scouts = posted()
    assert "Ana parts with" in main and not scouts
