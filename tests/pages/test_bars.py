from playwright.sync_api import expect


def test_stamina_below_zero_is_shown_as_it_is_and_not_as_a_full_bar(stage):
    moderator = stage.horde()
    moderator.post("rulings", {"character": "c1", "set": {"stamina": -4}, "reason": "A fall."})
    pool = stage.visit(moderator).locator(".party .pool").first
    expect(pool.locator("b")).to_have_text("\N{MINUS SIGN}4")
    expect(pool.locator(".bar.owed rect")).to_have_attribute("width", "25%")
