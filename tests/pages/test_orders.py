"""Players set orders with conditions and read them back, give a move ahead, and the fight goes on without them."""

from playwright.sync_api import expect

from tests.pages.stage import PHONE, button, flaws, forms_at_rest, play, submit


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).select_option(label=option)


def test_a_horde_player_reads_their_orders_back_and_one_click_plays_the_fight(stage):
    moderator = stage.horde()
    page = stage.visit(moderator.invite("Paula", "c1"), viewport=PHONE)
    expect(page.locator(".read-back")).to_have_text("Ask me whether I step in for anyone.")
    choose(page, "When an ally needs rescuing", "Ask me once a round")
    page.get_by_text("Conditions").click()
    page.get_by_role("checkbox", name="Dia").check()
    page.get_by_label("Most rescues in a round").fill("2")
    choose(page, "Once I am bitten", "Stay back")
    button(page, "Save the orders").click()
    expect(page.locator(".read-back")).to_have_text(
        "Ask me once a round. After that, or if I do not answer: I step in for Dia, at most 2 times a round. "
        "Once everyone knows that I am bitten, I stay back."
    )
    assert flaws(page) == []
    assert "Ich springe für Dia ein, höchstens 2-mal" in moderator.get("characters/c1/orders", lang="de")["text"]

    page = stage.visit(moderator)
    page.evaluate("location.hash = '#settings'")
    page.get_by_label("Fights run by themselves").check()
    button(page.locator(".card.settings"), "Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    moderator.post("fights", {"party": ["c1", "c2", "c3", "c4"], "zombies": [{"count": 8}]})
    page.evaluate("location.hash = '#table'")
    play(page, button(page, "Play round 1"))
    assert (moderator.get("fights/1")["status"], moderator.get("fights/1")["round"]) == ("won", 2)


def test_a_d20_player_visits_once_for_two_rounds_and_their_orders_play_the_third(stage):
    moderator = stage.site.campaign("d20", settings={"runs_by_itself": True, "bite_die": 0, "wait_seconds": 600})
    moderator.post("characters", {"name": "Mei", "weapons": [{"name": "machete"}], "items": {"bandage": 1}})
    page = stage.visit(moderator.invite("Paula", "c1"), viewport=PHONE)
    page.get_by_text("If I miss my turn", exact=True).click()
    choose(page, "What I do", "Attack an enemy")
    choose(page, "With what", "Machete")
    button(page, "Save the orders").click()
    expect(page.locator("form .read-back")).to_contain_text("I attack the nearest enemy with a machete.")
    forms_at_rest(page)
    page.get_by_label("Heal when life is under").fill("30")
    choose(page, "With what", "My usual weapon")
    button(page, "Save the orders").click()
    expect(page.locator("form .read-back")).to_contain_text("with my usual weapon. Under 30 life, I use something")

    moderator.post("fights", {"party": ["c1"], "enemies": [{"kind": "crawler", "max_life": 900, "count": 2}]})
    submit(page, "Give a move ahead", {"Next turn": "Machete, at the legs", "Which enemy": "Crawler 2 (900)"})
    expect(page.locator(".actions .read-back")).to_have_text(
        "Next turn: I attack Crawler 2 with a machete. I aim at the legs. If that cannot be done: Wait for me."
    )
    assert flaws(page) == []
    play(page, button(page, "Protect"))
    expect(page.locator(".actions .read-back")).to_have_count(0)
    assert moderator.get("fights/1")["round"] == 3

    play(moderators := stage.visit(moderator), button(moderators, "Have the fight wait for me"))
    stage.site.now += 600
    expect(page.get_by_text("The fight waits, as the moderator asked.")).to_be_visible()
    expect(page.get_by_text("Mei follows their standing orders.")).to_be_visible()
    verdict = moderator.get("fights/1/audit")
    assert ([flag["kind"] for flag in verdict["flags"]], verdict["standing"]) == (["timed_out"], "lawful")
