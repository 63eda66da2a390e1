"""Whose seat a tab has, when links are opened beside it or the browser has forgotten them."""

from playwright.sync_api import expect

from tests.pages.stage import button


def seat(page):
    return page.get_by_role("combobox", name="Seat")


def test_a_bookmark_in_a_browser_that_has_lost_its_storage_says_what_to_do(stage):
    page = stage.visit(stage.horde().invite("Paula", "c1"))
    expect(page.locator(".unseated")).to_have_count(0)
    forgetful = stage.browser()
    forgetful.goto(page.url)
    expect(forgetful.locator(".unseated")).to_contain_text("open your personal link again")


def test_neither_a_players_link_nor_an_old_one_displaces_the_seat_of_other_tabs(stage):
    moderator = stage.horde()
    old = moderator.invite("Paula", "c1")
    player = old.with_token(moderator.post("members/m2/reissue")["token"])
    first = stage.visit(moderator)

    def another_tab(address):
        page = first.context.new_page()
        page.goto(address)
        return page

    bookmarked, look = another_tab(first.url), another_tab(stage.link(player))
    expect(seat(look)).to_have_value("m2")
    stage.allowed.append("401")
    dead = another_tab(stage.link(old))
    button(dead, "Go on without it").click()
    for page, member in ((bookmarked, "m1"), (look, "m2")):
        page.reload()
        expect(seat(page)).to_have_value(member)
    for page in (dead, another_tab(first.url)):
        expect(seat(page)).to_have_value("m1")


def test_a_visitors_seat_does_not_lock_a_member_out_of_a_members_only_campaign(stage):
    moderator = stage.horde()
    page = stage.visit(moderator)
    seat(page).select_option(label="Visitor")
    expect(page.get_by_role("link", name="Settings")).to_have_count(0)
    stage.allowed.append("401")
    moderator.post("settings", {"members_only": True})
    button(page, "Go on as Moderator").click()
    expect(page.get_by_role("link", name="Settings")).to_be_visible()
    expect(seat(page).locator("option")).to_have_text(["Moderator"])
