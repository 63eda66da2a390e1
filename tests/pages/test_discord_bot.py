"""Inviting the Discord bot, and tying and untying an account, on the pages."""

from playwright.sync_api import expect

from tests.pages.devices import Device
from tests.pages.stage import PHONE, button, flaws, tab
from tests.support.party import seated
from tests.support.skirmish import logged


def test_the_moderator_invites_the_bot_and_a_player_ties_and_unties_with_their_key(stage):
    moderator = seated(stage.site.campaign(version=2))
    paula = moderator.invite("Paula", "c1", "c2")
    phone = Device(stage, paula, viewport=PHONE).page
    expect(button(phone, "Delegate").first).to_be_attached()
    expect(button(phone, "Play in Discord")).to_have_count(0)

    desk = stage.visit(moderator)
    tab(desk, "Members")
    desk.get_by_text("Discord bot", exact=True).click()
    button(desk, "Invite the bot").click()
    command = desk.get_by_label("The command that starts it").input_value()
    bot = moderator.with_token(command.split("#token=")[1].rstrip('"'))
    desk.keyboard.press("Escape")
    phone.reload()
    for page, member in ((desk, "m1"), (phone, "m2")):
        button(page, "Play in Discord").first.click()
        expect(button(page, "Get a code")).to_be_visible()
        assert flaws(page) == []
        button(page, "Get a code").click()
        assert bot.post("ties", {"code": page.get_by_label("Your code").input_value()})["member"] == member
    delegations = logged(moderator, "command_given", command="delegate")
    assert [(one["actor"], one["args"]["to"], "signed" in one) for one in delegations] == [
        ("c1", "m3", True),
        ("c2", "m3", True),
    ]

    phone.keyboard.press("Escape")
    button(phone, "Play in Discord").first.click()
    button(phone, "Untie").click()
    expect(phone.get_by_text("Your account is untied.")).to_be_visible()
    assert ([one["member"] for one in bot.items("ties")], bot.get()["you"]["delegated"]) == (["m1"], [])
