import pytest

from api.notices.discord.client import Address, address_of
from tracker.config import Config
from tracker.rules.refusal import Malformed

HOOK = "/api/webhooks/123/abc-_DEF"


def test_a_url_as_discord_copies_it_is_taken_with_its_thread():
    found = address_of(f" https://Discord.com{HOOK}/?wait=false&thread_id=77 ", Config.webhook_hosts)
    assert found == Address(True, "discord.com", HOOK, "77")
    assert "abc" not in repr(found)


@pytest.mark.parametrize(
    "url",
    [
        f"http://discord.com{HOOK}",
        f"https://discord.com.example{HOOK}",
        f"https://discord.com@host.example{HOOK}",
        f"https://someone@discord.com{HOOK}",
        f"https://discord.com:8443{HOOK}",
        f"https://discord.com{HOOK}/../../../users/@me",
        f"https://discord.com{HOOK}/slack",
        f"https://discord.com{HOOK}?thread_id=1%26x",
        f"https://[discord.com{HOOK}",
        "https://discord.com/channels/1/2",
        HOOK,
    ],
)
def test_any_other_address_is_refused_without_being_repeated(url):
    with pytest.raises(Malformed) as refusal:
        address_of(url, Config.webhook_hosts)
    assert "abc" not in str(refusal.value)


def test_plain_http_needs_a_loopback_host_that_the_owner_has_allowed(discord):
    assert not address_of(discord.url, [discord.host]).secure
    with pytest.raises(Malformed, match="may call only"):
        address_of(discord.url, Config.webhook_hosts)
    with pytest.raises(Malformed, match="https"):
        address_of(f"http://chat.example:80{HOOK}", ["chat.example:80"])
