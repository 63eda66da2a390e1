"""Real dice, cut dice and beacon dice, as the pages run them."""

from playwright.sync_api import expect

from tests.pages.stage import Stage, button, submit, tab
from tests.support.relay import LocalRelay


def test_real_dice_are_clicked_or_typed_and_a_slip_is_rewound(stage):
    moderator = stage.horde(zombies=15, dice="table")
    page = stage.visit(moderator)
    question, faces = page.locator(".question-text"), page.get_by_label("Or type several faces")
    button(page, "Play round 1").click()
    expect(question).to_have_text("Roll a d4: Which target")
    button(page.locator(".faces"), "3").click()
    expect(question).to_have_text("Roll a d10: Defence")
    stage.allowed.append("422")
    faces.fill("7 9 4")
    faces.press("Enter")
    expect(faces).to_have_accessible_description("9 is not a face of a d4, the target die.")
    faces.fill("7, 4, 4")
    faces.press("Enter")
    expect(question).to_contain_text("Dia is about to lose 4 stamina")
    submit(page, "Rewind", {"Reason": "That was a 1."})
    expect(question).to_have_text("Roll a d10: Defence")


def test_a_players_page_cuts_by_itself_with_the_same_bytes_after_a_dropped_request(stage):
    moderator, cuts = stage.horde(zombies=30, dice="cut"), []
    page = stage.visit(moderator.invite("Ana's player", "c1"))

    def drop_the_first_two(route):
        cuts.append(route.request.post_data_json["cut"])
        route.abort() if len(cuts) <= 2 else route.continue_()

    page.context.route("**/cut", drop_the_first_two)
    stage.allowed.append("ERR_FAILED")
    with page.expect_event("requestfailed"):
        moderator.post("fights/1/advance")
    page.reload()
    expect(page.locator(".question-text")).to_contain_text("Who steps in?")
    (throw,) = (one["data"] for one in moderator.items("events") if one["kind"] == "throw_opened")
    assert len(cuts) >= 3 and set(cuts) == {throw["outside"]}
    tab(page, "Proof")
    expect(page.locator(".sent")).to_contain_text("The throw used your cut")
    expect(page.locator(".alarm")).to_have_count(0)


def test_a_throw_that_used_other_bytes_than_the_players_raises_the_alarm(stage):
    moderator = stage.horde(zombies=30, dice="cut")
    page = stage.visit(moderator.invite("Ana's player", "c1"))
    page.route("**/cut", lambda route: route.continue_(post_data={**route.request.post_data_json, "cut": "00" * 32}))
    moderator.post("fights/1/advance")
    expect(page.get_by_text("A throw did not use your cut")).to_be_visible()


def test_a_beacon_whose_relay_is_down_keeps_the_throw_waiting_and_says_so(browser, tmp_path):
    with LocalRelay() as relay, Stage(browser, tmp_path, beacon_url=relay.url) as stage:
        relay.answer = lambda number: (500, b"")
        page = stage.visit(stage.horde(zombies=30, dice="beacon"))
        button(page, "Play round 1").click()
        expect(page.locator(".question-text")).to_contain_text("of the public beacon")
        stage.site.now += 60
        expect(page.locator(".question")).to_contain_text("The throw keeps waiting.")
        relay.answer = relay.honestly
        stage.site.now += 60
        expect(page.locator(".question-text")).to_contain_text("Who steps in?")
