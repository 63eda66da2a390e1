"""Witnessed dice on the pages: inviting a witness, trusting it, waiting for it, and going on without it."""

from playwright.sync_api import expect

from tests.pages.stage import PHONE, button, flaws, submit, tab
from tests.support.witness import RemoteWitness, settle

WORDS = "The eight words that they posted"


def fighting(stage):
    moderator = stage.horde(dice="witnessed")
    witness = RemoteWitness(moderator)
    moderator.post("fights", {"party": ["c1", "c2", "c3", "c4"], "zombies": [{"count": 30}]})
    settle(witness)
    return moderator, witness


def test_a_moderator_invites_a_witness_whose_link_says_what_to_do(stage):
    moderator = stage.horde()
    page = stage.visit(moderator)
    expect(page.locator("main")).not_to_contain_text("itness")
    tab(page, "Settings")
    dice = page.get_by_role("group", name="Who runs this server?")
    expect(dice.get_by_role("radio")).to_have_count(3)
    dice.get_by_role("radio", name="Witnessed").check()
    button(page, "Save").click()
    tab(page, "Table")
    expect(page.locator(".witnesses")).to_contain_text("No fight can start until a witness is running.")
    submit(page, "Invite a witness", {"Name": "Wanda"})
    link = page.get_by_label("The witness's link").input_value()
    expect(page.locator(".witnesses")).to_contain_text("Not started yet")

    page.goto(link)
    expect(page.locator("h1")).to_have_text("You are asked to be a witness")
    expect(page.get_by_label("Command")).to_have_value(f'reckon witness "{link}"')
    assert flaws(page) == []
    button(page, "Go to the campaign").click()
    tab(page, "Members")
    button(page, "Invite someone").click()
    page.get_by_role("checkbox", name="Ana").check()
    submit(page, None, {"Name": "Walter", "Role": "Witness"})
    assert [(one["role"], one["characters"]) for one in moderator.items("members")[1:]] == [("witness", [])] * 2


def test_a_fight_is_blind_only_in_the_browser_whose_reader_compared_the_words(stage):
    moderator, witness = fighting(stage)
    moderator.post("fights/1/advance")
    settle(witness)
    player, words = moderator.invite("Pat", "c1"), witness.caller.get()["you"]["fingerprint"]
    page = stage.visit(player, "/fights/1", viewport=PHONE)
    verdict = page.locator(".verdict")
    expect(verdict).to_contain_text("You trust no witness of this fight yet.")
    dialog = submit(page, "Compare the words", {WORDS: " ".join(reversed(words.split()))}, stays=True)
    expect(dialog).to_contain_text("These are not this witness's words.")
    submit(page, None, {WORDS: f"Mine: {words.title()}."})
    expect(verdict).to_contain_text("Nobody could foresee a throw")
    page.reload()
    expect(verdict).to_contain_text("Nobody could foresee a throw")
    assert flaws(page) == []
    expect(stage.visit(player, "/fights/1").locator(".verdict")).to_contain_text("could still have chosen the dice")
    button(page, "Stop trusting").click()
    expect(verdict).to_contain_text("could still have chosen the dice")


def test_a_waiting_fight_says_for_whom_and_the_moderator_is_told_the_price_of_going_on(stage):
    moderator, _ = fighting(stage)
    page = stage.visit(moderator)
    button(page, "Go on without a witness").click()
    expect(page.locator("dialog .warn")).to_contain_text("Players who trust no other")
    button(page, "Cancel").click()
    button(page, "Play round 1").click()
    expect(page.locator(".question")).to_contain_text("Waiting for the witness Wanda.")
    expect(page.locator(".question")).to_contain_text("Wanda was last seen: 15 Jan 2027")
    assert "The dice are waiting for the witness Wanda." in str(moderator.get("fights/1/post"))
    for way_out in ("Rewind", "End the fight", "Go on without a witness"):
        button(page, way_out).click()
        expect(page.locator("dialog .warn")).to_contain_text("No witness will vouch for this fight")
        if way_out != "Go on without a witness":
            button(page, "Cancel").click()
    submit(page, None, {"Reason": "Her laptop is asleep."})
    expect(page.locator(".question")).not_to_contain_text("witness")
    page.get_by_role("link", name="Replay").click()
    expect(page.locator(".verdict")).to_contain_text("A throw was given up after the witnesses were asked")
