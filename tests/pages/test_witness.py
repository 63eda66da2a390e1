"""What a page finds out for itself, against a server that cheats."""

import hashlib

import pytest
from playwright.sync_api import expect

from tests.pages.stage import button, submit, tab
from tracker.fairness.merkle import Frontier, consistency_proof, leaf_hash

PLAIN_HTTP = "delete Crypto.prototype.subtle; delete Navigator.prototype.clipboard"


def with_a_past(stage, *hours):
    moderator = stage.horde()
    player = moderator.invite("Ana's player", "c1")
    for some in hours:
        moderator.post("clock/advance", {"hours": some})
    return moderator, player


def holds_the_latest_receipt(page, caller):
    tab(page, "Proof")
    expect(page.get_by_label("The latest")).to_have_value(caller.get()["receipt"])


@pytest.mark.parametrize(
    ("retold", "script", "why"),
    [((1, 9, 3), "", "does not continue"), ((1, 9), PLAIN_HTTP, "does not continue"), ((1,), "", "fewer events")],
    ids=["longer", "as long, without WebCrypto", "shorter"],
)
def test_another_past_under_the_same_key_raises_an_alarm_that_outlasts_a_reload(stage, retold, script, why):
    moderator, player = with_a_past(stage, 1)
    page = stage.browser()
    page.add_init_script(script)
    page.goto(stage.link(player))
    holds_the_latest_receipt(page, player)
    held = moderator.post("clock/advance", {"hours": 2})["receipt"]
    holds_the_latest_receipt(page, player)
    expect(page.locator(".alarm")).to_have_count(0)

    page.goto("about:blank")
    stage.site = stage.another_site()
    _, again = with_a_past(stage, *retold)
    assert again.id == player.id
    stage.allowed.append("422")
    page.goto(stage.link(again))
    expect(page.locator(".alarm")).to_contain_text(why)
    page.reload()
    expect(page.get_by_label("Evidence")).to_have_value(f"{held}\n{again.get()['receipt']}")
    with page.expect_download() as saved:
        button(page, "Save the evidence and go on").click()
    assert held in saved.value.path().read_text(encoding="utf-8")
    expect(page.locator(".alarm")).to_have_count(0)


def test_a_receipt_that_the_campaign_did_not_sign_raises_an_alarm(stage):
    moderator, page = stage.horde(), stage.browser()
    shown = moderator.get("dashboard")
    receipt = shown["campaign"]["receipt"]
    shown["campaign"]["receipt"] = receipt[:-20] + ("A" if receipt[-20] != "A" else "B") + receipt[-19:]
    page.route("**/dashboard", lambda route: route.fulfill(json=shown))
    page.goto(stage.link(moderator))
    expect(page.locator(".alarm")).to_contain_text("A receipt is not valid")


def test_a_player_is_warned_of_moves_in_their_name_but_not_of_their_own(stage):
    moderator = stage.horde(zombies=5, version=1)
    player = moderator.invite("Ana's player", "c1")
    moderator.invite("Ben's player", "c2")
    page = stage.visit(player)
    page.get_by_role("combobox", name="When an ally needs rescuing").select_option(label="Step in at once")
    button(page, "Save the orders").click()
    expect(page.locator(".notice")).to_have_text("Saved.")
    submit(page, "Delegate", {"Who may play them as well": "Ben's player"})
    page.get_by_text("Tell the story").click()
    page.get_by_label("What happens").fill("  Zoe\u0301 swings,\n\u2028twice. 🧟 ")
    button(page, "Narrate").click()
    expect(page.locator(".latest")).to_contain_text("swings")
    page.get_by_label("Dice", exact=True).fill("2W6 + 1")
    button(page, "Roll").click()
    expect(page.locator(".rolled")).to_contain_text("=")
    stage.allowed.append("401")  # A read that was under way still has the old token.
    submit(page, "New link")
    button(page, "Close").click()
    token = page.evaluate("JSON.parse(localStorage['reckon/campaigns'])[0].seats[0].token")
    page.reload()

    moderator.post("characters/c1/orders", {"rescue": "never"})
    expect(page.locator(".alarms")).to_contain_text("The moderator made a move for you.")
    expect(page.locator(".alarm")).to_have_count(0)
    player.with_token(token).post("characters/c1/orders", {"rescue": "ask"})
    expect(page.locator(".alarms")).to_contain_text("Was this you, on another device?")
    expect(page.locator(".alarm")).to_have_count(0)
    button(page, "No, it was not").click()
    expect(page.locator(".alarm")).to_contain_text("Someone acted in your name")
    expect(page.locator(".alarm li")).to_have_count(1)


def test_a_server_cannot_hide_such_a_move_by_showing_other_events(stage):
    player = stage.horde().invite("Ana's player", "c1")
    page = stage.visit(player)

    def blame_the_moderator(route):
        route.fulfill(body=route.fetch().text().replace('"by":"m2"', '"by":"m1"'))

    page.route("**/events?*", blame_the_moderator)
    page.route("**/changes?*", blame_the_moderator)
    holds_the_latest_receipt(page, player)
    player.post("rolls", {"dice": "1d6"})
    expect(page.locator(".alarm")).to_contain_text("The events do not match the receipt")


def test_the_pages_own_hashing_agrees_with_pythons(stage):
    page = stage.browser()
    page.goto(stage.url)
    messages = [bytes(index * 7 % 256 for index in range(length)) for length in (*range(130), 1_000)]
    hashed = page.evaluate(
        """async (messages) => {
            const { ownSha256 } = await import("/static/link/sha256.js");
            const { hex } = await import("/static/link/api.js");
            return messages.map((message) => hex(ownSha256(Uint8Array.from(message))));
        }""",
        [list(message) for message in messages],
    )
    assert hashed == [hashlib.sha256(message).hexdigest() for message in messages]

    def subtree(low, high):
        tree = Frontier()
        tree.extend(leaf_hash(bytes([index])) for index in range(low, high))
        return tree.root()

    cases, other = [], leaf_hash(b"other")
    for new in range(1, 20):
        for old in range(1, new + 1):
            parts = [subtree(0, old), subtree(0, new), *consistency_proof(old, new, subtree)]
            forged = [[*parts[:index], other, *parts[index + 1 :]] for index in range(len(parts))]
            forged += [parts[:-1], [*parts, other]] if old < new else []
            cases += [(old, new, [part.hex() for part in each], each is parts) for each in (parts, *forged)]
    verdicts = page.evaluate(
        """async (cases) => {
            const { fromHex, grewFrom } = await import("/static/link/receipts.js");
            return Promise.all(cases.map(([old, now, parts]) => {
                const [before, after, ...proof] = parts.map(fromHex);
                return grewFrom({ size: old, root: before }, { size: now, root: after }, proof);
            }));
        }""",
        [list(case) for case in cases],
    )
    assert verdicts == [honest for *_, honest in cases]
