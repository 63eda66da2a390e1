"""From the front page or a post's link to the answer, and what an event costs an open page."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.pages.devices import Device
from tests.pages.stage import PHONE, button, flaws, tab
from tests.support.skirmish import SET_UPS, logged, push_on, skirmish, until


def test_a_player_is_one_tap_from_the_answer_wherever_they_arrive(stage):
    moderator, player = skirmish(stage.site, "d20", name="Mall", version=1)
    other = stage.horde(zombies=18, name="Farm")
    page = stage.visit(other, viewport=PHONE)
    page.goto(stage.link(player))
    expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(["My page", "Table", "Library", "Records"])
    assert page.locator(".card").evaluate_all("cards => cards.map(({ dataset }) => dataset.key)")[:2] == [
        "fight 1",
        "sheet c1",
    ]
    tab(page, "Proof")
    expect(page.get_by_label("The latest")).to_be_visible()

    page.goto(stage.url)
    waits = page.locator(".awaiting .entry")
    expect(waits).to_have_text(["Your moveMall · Fight 1 · Ana", "Your moveFarm · Fight 1"])
    assert flaws(page) == []
    waits.first.get_by_role("link").click()
    expect(button(page, "Axe")).to_be_in_viewport()

    page.goto(f"{stage.url}/c/{player.id}/fights/1#e{moderator.get()['size']}")
    expect(page.locator(".stage")).to_be_visible()
    expect(button(page, "Axe")).to_be_in_viewport()
    assert flaws(page) == []
    asked = []
    page.on("request", lambda one: asked.append(one.url))
    # While the move keeps the replay out of sight, news costs no audit. A page keeps a receipt once it has drawn it.
    receipt = moderator.post("rolls", {"dice": "d6"})["receipt"]
    page.wait_for_function("(receipt) => JSON.stringify(localStorage).includes(receipt)", arg=receipt)
    assert not [url for url in asked if "/audit" in url]
    with page.expect_response("**/audit"):
        page.locator(".stage").scroll_into_view_if_needed()
    button(page, "Axe").click()
    expect(page.locator(".prompt.mine")).to_have_count(0)
    assert [one["by"] for one in logged(moderator, "command_given", command="attack")] == ["m2"]
    page.goto(stage.url)
    expect(waits).to_have_text(["Your moveFarm · Fight 1"])

    stranger = stage.visit(player.with_token(None), "/fights/1")
    expect(stranger.locator(".unseated")).to_contain_text("open your personal link")
    expect(stranger.locator("button.move")).to_have_count(0)


def test_an_event_costs_an_open_page_one_request(stage):
    moderator, player = skirmish(stage.site)
    moderator.post("prepared", {"name": "Ambush", "fight": SET_UPS["horde"]})
    until(moderator, "rescue")
    desk, phone = devices = Device(stage, moderator), Device(stage, player)
    tab(desk.page, "Preparation")
    expect(desk.page.locator(".tile")).to_contain_text("to win")

    def after(*events):
        for event in events:
            size = int(event()["receipt"].split(".")[2])
            for device in devices:
                device.show(size)
                device.page.evaluate("until(() => session.witness.held[0] === session.campaign.receipt)")
            phone.page.evaluate("until(() => session.outbox.kept.read === session.campaign.size)")

    asked = {device: [] for device in devices}
    for device in devices:
        # Otherwise the clock would have notes and drafts read again.
        device.page.evaluate("Object.defineProperty(session, 'fromTimeToTime', { value: 0 }) && 0")
    after(lambda: moderator.post("rolls", {"dice": "d6"}), lambda: moderator.post("rolls", {"dice": "d6"}))
    for device in devices:
        device.page.on("request", lambda one, seen=asked[device]: seen.append(urlsplit(one.url).path.split("/")[-1]))
    after(lambda: push_on(moderator), lambda: moderator.post("rolls", {"dice": "d6"}))
    assert [set(seen) for seen in asked.values()] == [{"changes"}, {"changes"}]

    held = "(({ campaign, characters, fights, latest }) => ({ campaign, characters, fights, latest }))(session)"
    whole = player.get("dashboard", lang="en")
    whole["campaign"]["you"] = whole["you"]
    assert phone.page.evaluate(held).items() <= whole.items()

    with desk.page.expect_response("**/odds"):
        moderator.post("fights/1/end", {"reason": "Dawn."})
