from playwright.sync_api import expect

from tests.pages.stage import PHONE, button, too_wide


def test_a_forums_post_length_is_remembered_for_its_format(stage):
    moderator = stage.site.campaign(date="7999-12-31")
    for number in range(8):
        moderator.post(
            "characters", {"name": f"{'Ж' * 60} {number}", "speed": 5, "attack": 4, "defence": 2, "max_stamina": 8}
        )
    page = stage.visit(moderator, viewport=PHONE)
    button(page, "Format and language of the post").click()
    expect(page.get_by_label("Part 1 of 1")).to_be_visible()
    page.get_by_label("Longest post").fill("1200")
    page.get_by_label("Longest post").press("Enter")
    page.get_by_label("Counted in").select_option("bytes")
    expect(page.get_by_label("Part 2 of 2")).to_be_visible()
    assert not too_wide(page)

    page.reload()
    button(page, "Copy a post").click()
    expect(page.get_by_label("Part 2 of 2")).to_be_visible()
    expect(page.get_by_label("Longest post")).to_have_value("1200")
    page.get_by_role("dialog").get_by_role("combobox", name="Format").select_option(label="Markdown")
    expect(page.get_by_label("Longest post")).to_have_value("")
