"""Rolls on Discord, and enemies in words."""

from tests.support.camp import Camp


def posted(site, moderator, discord):
    discord.requests.clear()
    site.runtime.discord.deliver(moderator.id)
    return " ".join(body["content"] for _, _, body in discord.requests)


def test_a_secret_roll_is_posted_only_at_its_reveal(site, discord):
    moderator = Camp(site, "d20").moderator
    moderator.post("webhook", {"url": discord.url})
    moderator.post("rolls", {"dice": "d1", "character": "c1", "target": 1})
    roll = moderator.post("rolls", {"dice": "d1", "character": "c3", "reason": "Ambush", "secret": True})
    before = posted(site, moderator, discord)
    assert "Ana rolls d1, gets 1, and succeeds" in before
    assert "rolls in secret" in before
    assert "Ambush" not in before and "Cem" not in before
    moderator.post(f"rolls/{roll['n']}/reveal")
    after = posted(site, moderator, discord)
    assert "Cem rolls d1" in after and "Ambush" in after


def test_a_channel_can_have_enemies_in_words(site, discord):
    moderator = Camp(site, "d20").moderator
    assert moderator.post("webhook", {"url": discord.url, "enemies": "words"})["enemies"] == "words"
    moderator.post("fights", {"party": ["c1"], "enemies": [{"kind": "raider"}]})
    for numbers in ({"max_life": 977, "life": 977}, {"life": 431}):
        moderator.post("fights/1/enemy_ruling", {"enemy": "e1", "set": numbers, "reason": "A boss."})
    text = posted(site, moderator, discord)
    assert "Raider: badly hurt" in text
    assert " 431" not in text and " 977" not in text
