"""What a page does by itself on a bad line, in a race and after a restore, and what it must not do."""

import pytest
from playwright.sync_api import expect

from tests.pages.devices import Device
from tests.pages.stage import PHONE, button, caught_up, flaws, tab
from tests.support.skirmish import logged, push_on, skirmish, until

SHIFTS = """() => {
    window.shifts = [];
    new PerformanceObserver((list) => {
        const moved = list.getEntries().flatMap(({ sources }) => sources.map(({ node }) => node));
        const page = document.getElementById("page");
        shifts.push(...moved.filter((node) => page.contains(node)).map((node) => node.textContent));
    }).observe({ type: "layout-shift" });
}"""

WHAT_A_TAP_WOULD_HIT = """([x, y]) => {
    window.hits = {};
    new MutationObserver(() => {
        const { key } = document.querySelector(".mover").dataset;
        if (key !== "c1" && !(key in hits)) hits[key] = document.elementFromPoint(x, y).closest("button")?.textContent;
    }).observe(document.body, { subtree: true, childList: true });
}"""


def test_nothing_that_comes_by_itself_moves_the_page(stage):
    moderator, player = skirmish(stage.site)
    until(moderator, "rescue")
    device = Device(stage, player, viewport=PHONE)
    page = device.page
    device.catch_up()
    expect(page.locator(".loading")).to_have_count(0)
    page.evaluate(SHIFTS)
    stage.allowed += ["ERR_FAILED", "404"]

    page.route("**/consistency?*", lambda route: route.fulfill(status=404, json={}))
    page.evaluate("localStorage.removeItem(`reckon/${session.witness.name}`)")
    behind = "session.refresh().then(() => until(() => session.witness.behind))"
    assert not page.evaluate(f"{behind}.then(() => seen.warnings.size)")
    expect(page.locator(".alarms")).to_contain_text("The server has not yet proved")
    page.unroute("**/consistency?*")
    expect(page.locator(".alarms")).to_be_hidden()

    page.route("**/changes?*", lambda route: route.abort())
    page.evaluate("session.refresh()")
    expect(page.locator(".connection")).to_contain_text("Offline")
    page.evaluate("session.witness.see('no receipt').then(session.draw)")
    page.evaluate("import('/static/kit/notices.js').then(({ notify }) => notify('Saved.'))")
    expect(page.locator(".alarm")).to_be_in_viewport()
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    assert page.evaluate("shifts") == []
    held = page.evaluate("session.witness.held")
    button(page, "Save the evidence and go on").click()
    assert page.evaluate("session.witness.held") == held != []


def test_a_command_whose_every_reply_is_lost_raises_nothing_then_or_when_it_is_sent_again(stage):
    moderator = stage.site.campaign("d20")
    moderator.post("characters", {"name": "Ana", "life": 20, "items": {"bandage": 2}})
    device = Device(stage, moderator.invite("Paula", "c1"))
    stage.allowed.append("ERR_FAILED")
    device.page.route("**/use", lambda route: (route.fetch(), route.abort()))
    use = "session.write('characters/c1/use', { item: 'bandage' }).then(() => 'done', ({ code }) => code)"
    assert device.page.evaluate(use) == "unreachable"
    assert device.questioned() == []
    device.page.unroute("**/use")
    assert device.page.evaluate(use) == "done"
    assert len(logged(moderator, "command_given", command="use_item")) == 1
    assert device.questioned() == device.disturbances() == []


def test_a_reply_cannot_pass_off_another_move_as_the_one_that_was_sent(stage):
    moderator, player = skirmish(stage.site, version=1)  # Version 2 refuses it, since the move is signed.
    while "c1" not in until(moderator, "rescue")["waiting"]["who"]:
        moderator.post("fights/1/pass")
    page = stage.visit(player)
    page.route("**/decline", lambda route: route.continue_(url=route.request.url.replace("decline", "rescue")))
    button(page, "Stay back").click()
    expect(page.locator(".alarm")).to_contain_text("The log does not show what you sent")


def overtaken(page, action, by):
    """Somebody else's commands arrive just before this page's."""
    others = [by]

    def let_them_first(route):
        while others:
            others.pop()()
        route.continue_()

    page.route(f"**/{action}", let_them_first)


def asked_with_another(moderator):
    while True:
        who = until(moderator, "rescue")["waiting"]["who"]
        if "c1" in who and len(who) > 1:
            return next(one for one in who if one != "c1")
        moderator.post("fights/1/pass")


def test_players_who_tap_at_once_need_not_tap_again(stage):
    stage.allowed.append("409")
    moderator, player = skirmish(stage.site)
    other = asked_with_another(moderator)
    ben, page = moderator.invite("Ben", other), stage.visit(player)
    overtaken(page, "rescue", lambda: ben.post("fights/1/decline", {"who": other}))
    with page.expect_response(lambda reply: reply.url.endswith("/rescue") and reply.ok):
        button(page, "Step in").click()
    caught_up(page, moderator)
    overtaken(page, "rolls", lambda: ben.post("rolls", {"dice": "1d4"}))
    button(page, "Roll").click()
    expect(page.locator(".rolled")).to_contain_text("1d20")

    moderator, player = skirmish(stage.site, "d20")
    ben, page = moderator.invite("Ben", "c2"), stage.visit(player)
    overtaken(page, "attack", lambda: ben.post("fights/1/attack", {"who": "c2", "target": "e4", "weapon": "axe"}))
    with page.expect_response(lambda reply: reply.url.endswith("/attack") and reply.ok):
        button(page, "Axe").click()


def test_a_browser_that_is_used_again_has_stored_nothing(stage):
    page = stage.visit(stage.horde())
    assert page.evaluate("localStorage.length")
    stage.close_pages()
    again = stage.browser()
    stage.allowed.append("favicon.ico")  # A bare picture names no icon, so the browser may ask for the usual one.
    again.goto(f"{stage.url}/static/mark.svg")
    assert again.context is page.context
    assert again.evaluate("localStorage.length + sessionStorage.length") == 0


def places(page, selector):
    return [one.bounding_box() for one in page.locator(selector).all()]


def test_the_buttons_and_tabs_stay_where_they_are_while_others_answer_and_dispute(stage):
    moderator = stage.horde(zombies=18)
    for who in ("c1", "c2", "c3", "c4"):
        moderator.post("rulings", {"character": who, "name": f"Somebody with a long name {who}", "reason": "Known."})
    while len(asked := until(moderator, "rescue")["waiting"]["who"]) < 3:
        moderator.post("fights/1/pass")
    page = stage.visit(moderator, viewport=PHONE)
    watched = f'.tabs a, .prompt > .moves button, .rescuer[data-key="{asked[-1]}"] button'
    expect(page.locator(".loading")).to_have_count(0)
    before = places(page, watched)
    moderator.post("disputes", {"fight": 1, "text": "Why?"})
    for who in asked[:-1]:
        moderator.post("fights/1/decline", {"who": who})
    expect(page.get_by_role("button", name="Stay back")).to_have_count(1)
    expect(page.locator(".tabs .badge")).to_have_text("1")
    assert places(page, watched) == before
    assert flaws(page) == []


def test_a_button_that_takes_anothers_place_takes_no_tap_at_first(stage):
    moderator, _ = skirmish(stage.site, "d20")
    page = stage.visit(moderator)
    box = button(page, "Axe").bounding_box()
    spot = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
    page.evaluate(WHAT_A_TAP_WOULD_HIT, spot)
    moderator.post("fights/1/protect", {"who": "c1"})
    expect(page.locator(".mover")).to_have_attribute("data-key", "c2")
    assert page.evaluate("hits") == {"c2": None}
    page.wait_for_function("([x, y]) => document.elementFromPoint(x, y).closest('[data-key=Axe]')", arg=spot)


def test_play_does_not_make_a_moderators_page_try_rewinds(stage):
    moderator = stage.horde(zombies=30)
    push_on(moderator)
    device, tried = Device(stage, moderator), []
    expect(button(device.page, "Rewind")).to_be_visible()
    device.page.on("request", lambda request: request.url.endswith("/reach") and tried.append(request))
    for _ in range(3):
        device.show(push_on(moderator)["size"])
    device.catch_up()
    assert not tried


@pytest.mark.parametrize("change", ["the next question", "a rewind"])
def test_a_move_is_not_sent_again_to_a_question_that_only_looks_the_same(stage, change):
    moderator = stage.horde()
    player = moderator.invite("Paula", "c1")
    moderator.post("rulings", {"character": "c1", "set": {"max_stamina": 900, "stamina": 900}, "reason": "Tough."})
    moderator.post("rulings", {"character": "c2", "set": {"max_stamina": 900, "stamina": 900}, "reason": "Tough."})
    moderator.post("fights", {"party": ["c1", "c2"], "zombies": [{"count": 90}]})

    def ana_is_asked():
        while (fight := until(moderator, "rescue"))["waiting"]["who"] != ["c1"]:
            moderator.post("fights/1/pass")
        return fight

    def move_on():
        moderator.post("fights/1/pass")
        if change == "a rewind":
            moderator.post("fights/1/rewind", {"to": asked_with["size"], "reason": "A slip."})
        assert ana_is_asked()["waiting"] == asked_with["waiting"]

    asked_with, page = ana_is_asked(), stage.visit(player)
    stage.allowed.append("409")
    overtaken(page, "rescue", move_on)
    button(page, "Step in").click()
    expect(page.locator(".notice")).to_contain_text("Things had moved on")
    assert moderator.get("fights/1")["round"] == asked_with["round"]
    assert not logged(moderator, "command_given", command="rescue")


def test_a_loss_is_accepted_once_and_a_new_one_is_still_raised(stage):
    def backup():
        """The campaign as it stood before anyone had cut."""
        moderator, player = skirmish(stage.site, dice="cut")
        moderator.post("fights/1/advance")
        return moderator, player

    def restore():
        page.goto("about:blank")
        stage.site = stage.another_site()
        moderator, player = backup()
        page.goto(stage.link(player))
        expect(page.locator(".alarm")).to_contain_text("The past has changed")
        return moderator

    stage.allowed.append("422")
    page = stage.visit(backup()[1])
    tab(page, "Proof")
    expect(page.locator(".sent")).to_contain_text("The throw used your cut")
    moderator = restore()
    expect(page.locator(".question")).to_contain_text("This page does not cut")
    button(page, "Save the evidence and go on").click()
    tab(page, "Proof")
    expect(page.locator(".sent tbody tr")).to_contain_text(["The throw used your cut", "before the past changed"])
    expect(page.locator(".alarms")).to_be_hidden()

    moderator.post("fights/1/end", {"reason": "Enough."})
    with page.expect_response(lambda reply: "/audit" in reply.url) as audit:
        page.goto(f"{stage.url}/c/{moderator.id}/fights/1")
    assert audit.value.request.post_data.count("RECKON1.") == 1
    assert "failed" not in audit.value.json()["checks"].values()
    expect(page.locator(".alarms")).to_be_hidden()
    restore()
