"""From an empty server, with nothing but the pages."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.stage import PHONE, button, clipboard, flaws, play, submit, tab
from tests.support.http import HOST_TOKEN

SPREADSHEET = """Unsere Gruppe;;;;
Name;Geschwindigkeit;Angriff;Verteidigung;Durchhaltevermögen
Ana;6;3;1;12
Jörg;4;3;1;12
""".encode("cp1252")


def create(stage, name, rules):
    page = stage.browser()
    page.goto(f"{stage.url}/#host={HOST_TOKEN}")
    page.get_by_label("Campaign's name").fill(name)
    assert page.url == f"{stage.url}/"
    page.get_by_role("radio", name=rules).check()
    if rules == "Horde":
        page.get_by_label("A long campaign").uncheck()
    button(page, "Create the campaign").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    expect(page.get_by_text("No characters yet")).to_be_visible()
    return page


def invite(stage, moderator, name, *characters):
    submit(moderator, "Invite someone", {"Name": name, **dict.fromkeys(characters, True)})
    button(moderator, "Copy").click()
    link = clipboard(moderator)
    button(moderator, "Close").click()
    player = stage.browser(viewport=PHONE)
    player.goto(link)
    expect(player.get_by_role("heading", name=characters[0])).to_be_visible()
    assert "token" not in player.url
    return player


@pytest.mark.whole_odds
def test_a_failed_rescue_is_bitten_disputed_and_replayed_by_a_stranger(stage):
    moderator = create(stage, "The Last Ferry", "Horde")
    button(moderator, "Import a spreadsheet").click()
    moderator.get_by_label("A CSV or .xlsx file").set_input_files(
        {"name": "gruppe.csv", "mimeType": "text/csv", "buffer": SPREADSHEET}
    )
    expect(moderator.get_by_role("dialog")).to_contain_text("2 characters found. Nothing is saved yet.")
    expect(moderator.get_by_text("No characters yet")).to_be_attached()
    submit(moderator, None)
    player = invite(stage, moderator, "Both of them", "Jörg", "Ana")

    button(moderator, "Set up a fight").click()
    odds = moderator.locator(".odds-figure")
    expect(odds).to_have_text("0% to win")
    moderator.get_by_role("slider").fill("2")
    expect(odds).to_have_text("100% to win")
    submit(moderator, None, {"How many": 6})

    play(moderator, button(moderator, "Play round 1"))
    hero = player.locator(".rescuer b").inner_text()
    expect(moderator.locator(".timer")).to_have_count(0)
    expect(player.get_by_text("Your move")).to_be_visible()
    expect(button(player, "Step in")).to_contain_text("10% to succeed")
    assert flaws(player) == []
    button(player, "Step in").click()
    expect(moderator.locator(".latest")).to_contain_text(f"now {hero} is the target")
    expect(moderator.locator(".timer").filter(has_text=hero)).to_contain_text("22 h")

    submit(player, "Dispute this fight", {"What is wrong, as you see it?": "Those dice hate me."})
    moderator.get_by_role("link", name="1 dispute waits for a decision").click()
    expect(moderator.locator(".dispute")).to_contain_text("Those dice hate me.")
    expect(moderator.locator(".dispute")).to_contain_text("The rules were kept.")
    submit(moderator, "Decide", {"Reason": "They hate everyone."})
    tab(player, "Disputes")
    expect(player.locator(".dispute")).to_contain_text("They hate everyone.")
    expect(player.locator(".alarms > *")).to_have_count(0)

    stranger = stage.browser()
    stranger.goto(moderator.url.split("#")[0] + "/fights/1")
    expect(stranger.locator(".checks .badge")).to_have_text(["✓ proved"] * 3 + ["? unproved"])
    expect(stranger.locator(".choices")).to_contain_text("to win")
    button(stranger, f"Why is {hero} infected?").click()
    stranger.get_by_role("dialog").locator(".step").filter(has_text=f"now {hero} is the target").get_by_role(
        "link"
    ).click()
    present = stranger.locator(".present")
    expect(present).to_contain_text("H12")
    expect(present.locator(".die")).to_contain_text("d10")
    expect(present.locator(".sum")).to_contain_text("guard")
    expect(stranger.locator(".legend")).to_contain_text(f"{hero}12 / 12")
    stranger.keyboard.press("ArrowRight")
    expect(stranger.locator(".legend")).to_contain_text(f"{hero}8 / 12")
    told = present.inner_text()
    stranger.get_by_role("button", name=re.compile("Copy the link to event")).click()
    other = stage.browser()
    other.goto(clipboard(stranger))
    expect(other.locator(".present")).to_have_text(told, use_inner_text=True)
    with stranger.expect_download() as proof:
        button(stranger, "Download the proof").click()
    assert b"reckon-log/2" in proof.value.path().read_bytes()


def test_a_d20_fight_ends_in_flight(stage):
    moderator = create(stage, "Night Shift", "d20")
    button(moderator, "Add a character").click()
    button(moderator, "Add a weapon").click()
    submit(moderator, None, {"Name": "Mei", "Full endurance": 30, "Weapon": "Machete"})
    player = invite(stage, moderator, "Mei's player", "Mei")
    submit(moderator, "Set up a fight", {"Kind": "Brute", "How many": 2})

    player.get_by_role("combobox", name="Target").select_option(label="Brute 2 (80)")
    expect(button(player, "Machete")).to_contain_text("60% to hit · 1d20+6")
    assert flaws(player) == []
    button(player, "Machete").click()
    expect(moderator.locator(".latest")).to_contain_text("Mei attacks Brute 2")
    button(moderator, "Let the enemies act").click()
    expect(button(player, "Flee")).to_contain_text("100% clean escape")
    button(player, "Flee").click()

    expect(moderator.get_by_role("heading", name="Fight 1")).to_contain_text("Escaped")
    expect(player.locator(".alarms > *")).to_have_count(0)
    moderator.get_by_role("link", name="Replay").click()
    button(moderator, "Last step").click()
    expect(moderator.locator(".legend")).to_contain_text("Fled")
    expect(moderator.locator(".checks .badge")).to_have_text(["✓ proved"] * 4)
