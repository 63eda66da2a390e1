"""The rest of a moderator's work, each through its own button."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.pages.stage import Stage, button, caught_up, clipboard, play, submit, tab


def test_a_secret_infection_is_seen_by_its_player_alone_until_they_reveal_it(stage):
    moderator = stage.horde()
    ana, ben = (stage.visit(moderator.invite(name, who)) for name, who in (("A", "c1"), ("B", "c2")))
    tab(ben, "Table")
    page = stage.visit(moderator)
    page.get_by_role("link", name="Ana").click()
    submit(page, "Secret ruling", {"Reason": "The dog.", "Hours until the infection kills": 5})
    expect(ana.locator(".sheet")).to_contain_text("Ana has been bitten, and has 5 h left.")
    moderator.post("clock/advance", {"hours": 1})
    expect(ben.locator(".clock-face")).to_have_text("Day 1, 01:00")
    expect(ben.locator(".infections")).to_contain_text("Nobody is bitten, as far as you know.")
    caught_up(ana, moderator)
    submit(ana, "Reveal secrets")
    expect(ben.locator(".timer")).to_contain_text("4 h")
    expect(ana.locator(".alarm")).to_have_count(0)
    expect(ben.locator(".alarm")).to_have_count(0)

    tab(page, "Table")
    caught_up(page, moderator)
    button(page, "Rest").click()
    expect(page.get_by_role("dialog")).to_contain_text("That reaches the deadline of Ana.")
    submit(page, None)
    page.get_by_text("Dead and retired (1)").click()
    page.get_by_role("link", name="Ana").click()
    expect(page.locator(".history")).to_contain_text("Died of the infection")
    dream = {"Reason": "It was only a dream.", "Fate": "Back in the game", "Armour": 2, "Unbroken armour": 3}
    submit(page, "Ruling", dream)
    submit(page, "Repair armour")
    sheet = moderator.get("characters/c1")
    assert (sheet["status"], sheet["armour"], sheet["defence"]) == ("able", 3, 5)


def test_a_horde_is_sized_reinforced_narrated_posted_and_ended(stage):
    moderator = stage.horde()
    page = stage.visit(moderator)
    button(page, "Set up a fight").click()
    button(page, "80%").click()
    expect(page.get_by_role("slider")).to_have_value("21")
    submit(page, None, {"How many": 8})
    submit(page, "Withdraw someone", {"Who": "Dia", "Reason": "She keeps watch."})
    submit(page, "Reinforce", {"How many": 2, "Name, if any": "Runner", "Dia": True, "Reason": "The noise."})
    submit(page, "Time limit", {"Time for each decision": "24 h"})
    play(page, button(page, "Play round 1"))
    page.get_by_text("Tell the story").click()
    page.get_by_label("To kill").fill("2")
    play(page, button(page, "Release enemies"))
    expect(page.locator(".fight")).to_contain_text("2 of them to kill")

    button(page, "Copy this round").click()
    expect(page.locator(".notice")).to_have_text("Copied as BBCode. Links from this server work only on this computer.")
    assert "[b]" in clipboard(page) and moderator.get()["receipt"] in clipboard(page)
    button(page, "Format and language of the post").click()
    page.get_by_role("dialog").get_by_role("combobox", name="Format").select_option(label="Markdown")
    expect(page.get_by_label("Part 1 of")).to_contain_text("**")
    button(page, "Close").click()

    submit(page, "End the fight", {"Reason": "Dawn."})
    fight = moderator.get("fights/1")
    assert (fight["status"], fight["wait_seconds"], fight["zombies"] + fight["killed"]) == ("ended", 86_400, 10)
    button(page, "Set up a fight").click()
    page.get_by_role("group", name="Party").get_by_label("Dia").uncheck()
    page.get_by_role("combobox", name="Against").select_option(label="Other people")
    page.get_by_role("group", name="Opponents").get_by_label("Dia").check()
    submit(page, None)
    assert moderator.get("fights/2")["against"] == "opponents"


def test_a_d20_campaign_has_its_own_gear_reactions_and_places(stage):
    moderator = stage.site.campaign("d20")
    moderator.post("characters", {"name": "Mei", "life": 50, "items": {"bandage": 2}, "reaction": "ask"})
    page = stage.visit(moderator)
    tab(page, "Library")
    submit(page, "Add a weapon", {"Name": "Hache d'été", "Damage": "2d20", "Can cripple": True})
    submit(page, "Add an enemy", {"Name": "Sniper", "Combat": 100, "Intelligent": True})
    submit(page, "Sniper", {"Life": 70})
    tab(page, "Table")
    page.get_by_role("link", name="Mei").click()
    submit(page, "Use an item")
    submit(page, "Effort", {"Cost in endurance": 3, "Reason": "The stairs."})
    button(page, "Ruling").click()
    button(page, "Add a weapon").click()
    submit(page, None, {"Reason": "Found.", "Weapon": "Hache d'été"})
    expect(page.locator(".sheet")).to_contain_text("Hache d'été, 1 × Bandage")

    tab(page, "Table")
    submit(page, "Set up a fight", {"Kind": "Sniper", "How many": 1})
    submit(page, "Change the place", {"No way out": True, "Reason": "The door slams."})
    expect(page.locator(".prompt")).to_contain_text("No flight: there is no way out")
    submit(page, "Improvise", {"What happens": "Topples a shelf."})
    submit(page, "Ruling on an enemy", {"Life now": 9, "Reason": "The shelf."})
    page.get_by_text("Choose an enemy's move yourself").click()
    button(page, "Fists").click()
    expect(page.locator(".question-text")).to_have_text("Sniper hits Mei. How do they react?")
    play(page, button(page, "Take the hit"))
    mei, sniper = moderator.get("fights/1")["combatants"]
    assert (mei["endurance"], sniper["life"], sniper["max_life"]) == (7, 9, 70) and mei["life"] < 65


def test_settings_exports_and_the_hand_over(stage):
    moderator = stage.horde()
    moderator.invite("Heir")
    page = stage.visit(moderator)
    tab(page, "Settings")
    page.get_by_label("The date in the game now").fill("2031-10-31T18:00")
    page.get_by_label("Secret bites").check()
    stage.allowed.append("422")
    button(page, "Save").click()
    expect(page.get_by_label("Secret bites")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Bite die").fill("10")
    page.get_by_text("Older modes").click()
    page.get_by_role("radio", name="Cut by a player").check()
    button(page, "Save").click()
    expect(page.locator(".notice")).to_have_text("Saved.")
    expect(page.get_by_label("Bite die")).to_have_value("10")
    campaign = moderator.get()
    assert (campaign["dice"], campaign["date"], campaign["settings"]["secret_bites"]) == (
        "cut",
        "2031-10-31T18:00",
        True,
    )

    tab(page, "Proof")
    for name, holds in (
        ("The whole campaign, as a proof", b"reckon-log/2"),
        ("Sheets as CSV", b"Ana"),
        ("Events as CSV", b"character_added"),
    ):
        with page.expect_download() as file:
            button(page, name).click()
        assert holds in file.value.path().read_bytes()

    tab(page, "Members")
    button(page.locator(".entry").filter(has_text="Heir"), "Change").click()
    submit(page, None, {"Cem": True})
    page.get_by_text("More", exact=True).click()
    submit(page, "Hand over")
    expect(page.get_by_text("You have no character yet")).to_be_visible()
    assert [(one["role"], one["characters"]) for one in moderator.items("members")] == [
        ("player", []),
        ("moderator", ["c3"]),
    ]


class DeletedWebhook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_error(404)

    def log_message(self, *_):
        pass


@pytest.fixture
def host():
    with ThreadingHTTPServer(("127.0.0.1", 0), DeletedWebhook) as discord:
        threading.Thread(target=discord.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{discord.server_port}"
        discord.shutdown()


def test_a_webhook_that_is_gone_is_shown_on_the_dashboard(browser, tmp_path, host):
    with Stage(browser, tmp_path, webhook_hosts=(host,)) as stage:
        moderator = stage.horde(zombies=30)
        page = stage.visit(moderator)
        tab(page, "Settings")
        page.get_by_text("Connect a channel").click()
        page.get_by_label("Webhook address").fill(f"http://{host}/api/webhooks/1/a-secret")
        button(page, "Connect").click()
        expect(page.locator(".webhook code")).to_have_text(host)
        tab(page, "Table")
        button(page, "Play round 1").click()
        expect(page.get_by_text("Posting to Discord has stopped.")).to_be_visible()
        tab(page, "Settings")
        button(page, "Disconnect").click()
        expect(page.locator(".webhook code")).to_have_count(0)
