"""With `hold_kills`, neither a post nor Discord tells a kill before its release."""

from api.notices.discord.messages import messages
from projections.posts.writing import Writer
from tests.support.party import DIA_FAILS, SET_UP, seated


def table(site, set_up=SET_UP):
    moderator = seated(site.campaign(version="latest", dice="table", settings={"hold_kills": True}))
    moderator.post("fights", set_up)
    return moderator


def announced(moderator, path, body=None):
    """What Discord is sent for one command."""
    before, service = moderator.get()["size"], moderator.site.service
    moderator.post(path, body)
    campaign = service.campaigns.get(moderator.id)
    sent = messages(Writer(service, campaign, "en", "http://localhost"), before, campaign.size)
    return "\n".join(one.text for one in sent)


def post(moderator):
    return "\n".join(moderator.get("fights/1/post?format=markdown")["items"])


def test_kills_and_the_sums_that_show_them_wait_for_the_release(site):
    moderator = table(site)
    chat = announced(moderator, "fights/1/advance", {"faces": DIA_FAILS})
    chat += announced(moderator, "fights/1/rescue", {"who": "c3", "text": "Hurls a chair", "faces": [1]})
    for text in (chat, post(moderator)):
        for there in ("The party strikes", "The zombies get 2 chances", "Hurls a chair", "15 zombies are left"):
            assert there in text
        assert "kills 7" not in text and "pressure" not in text

    assert "12 zombies are left" in announced(moderator, "fights/1/release", {"kill": 3})
    assert "kills 7" not in post(moderator)
    moderator.post("fights/1/release", {"kill": 4})
    assert "kills 7" in post(moderator) and "pressure 9" in post(moderator)


def test_a_win_is_told_with_the_last_release(site):
    moderator = table(site, {**SET_UP, "zombies": [{"count": 2}]})
    assert "has won" not in announced(moderator, "fights/1/advance") + post(moderator)
    assert "has won" not in announced(moderator, "fights/1/release", {"kill": 1})
    assert "has won" in announced(moderator, "fights/1/release", {"kill": 1})
    assert "overruns all 2" in post(moderator)
