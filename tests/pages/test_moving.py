"""A moderator moves a campaign between two servers from the pages, and a player takes their seat with their key."""

from playwright.sync_api import expect

from tests.pages.stage import PHONE, Stage, button, caught_up, flaws, submit, tab
from tests.support.http import HOST_TOKEN, Caller

HOST = {"Host's token": HOST_TOKEN}


def test_a_campaign_moves_and_a_player_follows_with_their_own_link(browser, stage, tmp_path_factory):
    old = stage.horde()
    player = stage.visit(old.invite("Paula", "c1"), viewport=PHONE)
    old.invite("Quinn", "c2")
    button(player, "Your link").click()
    link = player.get_by_label("Personal link").input_value()
    with Stage(browser, tmp_path_factory.mktemp("new"), secret="another secret, for the new server") as there:
        front = there.browser()
        front.goto(there.url)
        submit(front, "Prepare a move", {"The campaign's link on the old server": stage.link(old), **HOST})
        successor = front.get_by_label("The campaign's new link").input_value()
        front.keyboard.press("Escape")

        moderator = stage.visit(old)
        tab(moderator, "Settings")
        submit(moderator, "Move to another server", {"The campaign's new link": successor})
        with moderator.expect_download() as saved:
            button(moderator, "Download the campaign").click()
        expect(button(moderator, "Ruling")).to_have_count(0)
        button(front, "Continue from a file").click()
        front.get_by_label("The campaign's export").set_input_files(saved.value.path())
        submit(front, None)
        front.get_by_role("link", name="Open the campaign").click()
        expect(front.get_by_text("Not here yet")).to_contain_text("Quinn")

        player.keyboard.press("Escape")
        expect(player.get_by_role("link", name=there.url)).to_be_visible()
        player.get_by_role("link", name=there.url).click()
        submit(player, "Take my seat after a move", {"Your personal link from the old server": link})
        expect(button(player, "Save your link")).to_be_visible()
        assert flaws(player) == []
        player.goto("about:blank")  # Its stream would keep the new server from stopping.

        new = Caller(there.site, f"/api/v1/campaigns/{successor[-32:]}", None)
        caught_up(front, new)
        tab(front, "Settings")
        submit(front, "Declare a restore", {"Reason": "The disk failed."})
        expect(button(front, "More was lost")).to_be_visible()
        assert [one["has_token"] for one in new.items("members")] == [True, True, False]
        assert new.get()["moves"][0]["consent"]
