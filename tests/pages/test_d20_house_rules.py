"""House numbers, a changed stock weapon, a judged flight, a cure and a lure, by clicks alone."""

from playwright.sync_api import expect

from tests.pages.stage import PHONE, Stage, button, caught_up, flaws, submit, tab

WHY = {"Reason": "The window is open."}


def test_a_group_plays_by_its_own_rules_and_one_of_them_runs(browser, tmp_path):
    with Stage(browser, tmp_path) as stage:
        moderator = stage.site.campaign("d20")
        kit = {"weapons": [{"name": "shotgun", "ammo": 3}], "items": {"serum": 1}}
        moderator.post("characters", {"name": "Ana", "infection_hours": 5, **kit})
        moderator.post("characters", {"name": "Ben"})
        page = stage.visit(moderator, viewport=PHONE)
        tab(page, "Settings")
        below = page.get_by_label("A wound can bite below (% of life)")
        expect(below).to_be_hidden()
        page.get_by_text("House numbers").click()
        below.fill("100")
        button(page.locator(".card.settings"), "Save").click()
        expect(page.get_by_text("Saved.")).to_be_visible()
        assert moderator.get()["settings"]["bite_below"] == 100

        tab(page, "Library")
        submit(page, "Add an item", {"Name": "Serum", "Cures an infection": True})
        submit(page, "Shambler", {"Life": 5})
        submit(page, "Shotgun", {"Targets of one attack": 3})
        changed = page.get_by_role("row").filter(has_text="House rule")
        expect(changed).to_have_count(2)
        button(page, "Shambler").click()
        button(page, "Fill in the usual values").click()
        submit(page, None)
        expect(changed).to_have_count(1)

        set_up = {"party": ["c1", "c2"], "enemies": [{"kind": "crawler", "count": 3}], "place": {"sealed": True}}
        moderator.post("fights", set_up)
        player = stage.visit(moderator.invite("Pat", "c1"), viewport=PHONE)
        expect(button(player, "Shotgun")).to_contain_text("up to 3 targets")
        expect(player.get_by_text("No flight: there is no way out (D12).")).to_be_visible()
        tab(page, "Table")
        caught_up(page, moderator)
        submit(page, "Judge a flight", {"Who": "Ana", "Cost in endurance": 4, **WHY})
        expect(button(player, "Flee")).to_contain_text("costs 4")
        assert not flaws(player)
        button(player, "Flee").click()
        expect(button(player, "Fire a lure")).to_be_visible()

        submit(player, "Use an item", {"Item": "Serum"})
        submit(player, "Fire a lure", {"What happens": "From the roof."})
        ana = moderator.get("characters/c1")
        assert (ana["bitten"], ana["endurance"], ana["weapons"][0]["ammo"]) == (False, 6, 2)
        assert moderator.get("fights/1")["status"] == "open"
