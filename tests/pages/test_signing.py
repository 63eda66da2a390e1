"""A player's page signs their moves, and its link takes that to another device."""

from hashlib import sha256

import pytest
from playwright.sync_api import expect

from tests.pages.devices import Device
from tests.pages.stage import PHONE, button, flaws, submit, tab
from tests.support.signing import PlayerKey
from tests.support.skirmish import logged

SHEET = {"speed": 5, "attack": 5, "defence": 0, "max_stamina": 90, "rescue": "ask"}


@pytest.fixture
def moderator(stage):
    moderator = stage.site.campaign(version=2, settings={"bite_die": 0})
    for name in ("Ana", "Ben", "Cem"):
        moderator.post("characters", {"name": name, **SHEET})
    return moderator


def until_asked(moderator, *whom):
    if not moderator.get()["fights"]:
        moderator.post("fights", {"party": ["c1", "c2", "c3"], "zombies": [{"count": 200}]})
    while not {*whom} <= {*(waiting := moderator.get("fights/1")["waiting"])["who"]}:
        moderator.post("fights/1/pass" if waiting["for"] == "rescue" else "fights/1/advance")


def stay_back(device, moderator):
    until_asked(moderator, "c1")
    device.show(moderator.get()["size"])
    with device.page.expect_response(lambda reply: reply.url.endswith("/decline") and reply.ok):
        device.page.locator("button.move", has_text="Stay back").click()
    device.show(moderator.get()["size"])


def kinds_flagged(moderator):
    return {one["kind"] for one in moderator.get("fights/1/audit")["flags"]} - {"steered"}


def test_one_tap_signs_and_the_saved_link_makes_a_second_device_the_players_own(stage, moderator):
    paula = moderator.invite("Paula", "c1")
    phone, requests = Device(stage, paula, viewport=PHONE), []
    phone.page.on("request", lambda one: requests.append(f"{one.url} {one.headers} {one.post_data}"))
    assert "key" not in paula.get()["you"]
    stay_back(phone, moderator)
    words = paula.get()["you"]["fingerprint"]
    button(phone.page, "Save your link").click()
    link = phone.page.get_by_label("Personal link").input_value()
    expect(phone.page.get_by_label("Your words")).to_have_value(words)
    expect(phone.page.get_by_role("img", name="Your link, for a camera")).to_be_visible()
    assert flaws(phone.page) == []
    button(phone.page, "I have saved it").click()
    expect(button(phone.page, "Save your link")).to_have_count(0)

    laptop = Device(stage, paula)
    laptop.page.on("request", lambda one: requests.append(f"{one.url} {one.headers} {one.post_data}"))
    expect(laptop.page.get_by_role("alert")).to_contain_text("Your link is in use on another device")
    laptop.take_link(link)
    assert "key" not in laptop.page.url
    stay_back(laptop, moderator)
    laptop.write("rolls", {"dice": "/r 2W6 # Süd 🧟"})
    assert (phone.questioned(), phone.disturbances(), laptop.disturbances()) == ([], [], [])
    assert not [one for one in requests if link.split("&key=")[1] in one]

    tab(phone.page, "Proof")
    submit(phone.page, "Get new words")
    expect(phone.page.get_by_role("dialog").get_by_label("Your words")).not_to_have_value(words)
    assert kinds_flagged(moderator) == set()
    replay = stage.visit(moderator.with_token(None), "/fights/1")
    expect(replay.locator(".signers")).to_contain_text(f"Ana: the words of Paula are “{words}”.")


def test_a_page_raises_the_alarm_at_a_kept_token_and_takes_no_key_unasked(stage, moderator):
    paula = moderator.invite("Paula", "c1")
    thief = Device(stage, paula)
    stay_back(thief, moderator)
    button(thief.page, "Your link").click()
    own = stage.browser()
    own.goto(thief.page.get_by_label("Personal link").input_value())
    button(own, "No, I was given it").click()
    expect(own.get_by_role("alert")).to_contain_text("Your link is in use on another device")
    submit(own, "Start again on this device")
    button(own, "I have saved it").click()
    expect(own.get_by_role("alert")).to_have_count(0)
    assert kinds_flagged(moderator) == {"seat_changed"}
    until_asked(moderator, "c1")
    paula.post("fights/1/decline", {"who": "c1"})
    expect(own.get_by_role("alert")).to_contain_text("A move in your name is not marked as yours")


def test_an_overtaken_move_is_signed_again_only_for_the_same_question(stage, moderator):
    device = Device(stage, moderator.invite("Paula", "c1"))
    stage.allowed.append("409")
    act = "() => session.act(seenFight, 'decline', { who: 'c1' }).then(() => 'done', ({ code }) => code)"

    def see_a_question():
        until_asked(moderator, "c1")
        device.show(moderator.get()["size"])
        device.page.evaluate("() => session.refresh().then(() => (window.seenFight = session.fights[0]))")

    see_a_question()
    moderator.post("fights/1/narrate", {"text": "Dusk."})
    assert device.page.evaluate(act) == "done"

    see_a_question()
    size = moderator.get()["size"]
    moderator.post("fights/1/pass")
    until_asked(moderator, "c1")
    device.show(moderator.get()["size"])
    with device.page.expect_request(lambda one: one.url.endswith("/decline")) as sent:
        assert device.page.evaluate(act) == "stale"
    # A host who ignores `expect` is left with a statement that the audit would refuse.
    assert sent.value.post_data_json["signed"]["size"] == size
    assert ["signed" in one for one in logged(moderator, "command_given") if one["command"] == "decline"] == [True]


def test_a_browser_that_cannot_sign_plays_on_unflagged(stage, moderator):
    paula = moderator.invite("Paula", "c1")
    device = Device(stage, paula)
    device.page.evaluate("Object.defineProperty(crypto, 'subtle', { value: undefined })")
    stay_back(device, moderator)
    assert ("key" in paula.get()["you"], kinds_flagged(moderator), device.disturbances()) == (False, set(), [])


def test_a_page_sorts_typed_names_as_the_server_does(stage):
    items = {"\N{HOCHO}": 1, "\N{FULLWIDTH LATIN CAPITAL LETTER A}": 2, "a": 3, "ab": 4, "10": 5, "9": 6}
    statement = {"campaign": "x", "by": "m2", "command": "c", "sent": {"items": items}, "size": 1, "root": "00"}
    page = stage.browser()
    page.goto(stage.url)
    signature = page.evaluate(
        "async ([secret, statement]) => (await import('/static/link/keys.js')).signStatement({ secret }, statement)",
        [sha256(b"m2").hexdigest(), statement],
    )
    assert signature == PlayerKey("x", "m2").seal("c", None, {"items": items}, 1, "00")["signature"]
