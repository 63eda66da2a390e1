"""A player whose character has died, and a dashboard on another site."""

from playwright.sync_api import expect

from tests.pages.stage import button, submit, tab, terms_of_cryptography
from tests.support.party import DIA_FAILS, SET_UP, seated

DASHBOARD = """async ([api, token]) => {
  const always = { Authorization: `Bearer ${token}`, "Reckon-Language": "fr" };
  const ask = (path, headers, more) => fetch(`${api}/${path}`, { headers: { ...always, ...headers }, ...more });
  const first = await ask("dashboard");
  const [etag, { tag, campaign }] = [first.headers.get("ETag"), await first.json()];
  const again = await ask("dashboard", { "If-None-Match": etag });
  const headers = { "Content-Type": "application/json", "Idempotency-Key": "once", Prefer: "return=minimal" };
  const fight = await (await ask("fights/1/advance", headers, { method: "POST", body: "{}" })).json();
  const { body } = await ask("feed", { "Last-Event-ID": campaign.size });
  const feed = body.pipeThrough(new TextDecoderStream()).getReader();
  let heard = "";
  while (!heard.includes("data:")) heard += (await feed.read()).value;
  await feed.cancel();
  const { events } = await (await ask(`changes?since=${tag}`)).json();
  return {
    again: again.status,
    mistyped: (await ask("dashbord")).status,
    combatants: fight.combatants,
    next: [Number(heard.match(/id: (\\d+)/)[1]), events[0].n].map((n) => n - campaign.size),
    file: (await ask("characters.csv")).headers.get("Content-Disposition").split(";")[0],
  };
}"""


def test_a_death_leads_to_its_fight_and_to_a_new_character_in_plain_words(stage):
    moderator = seated(stage.site.campaign(dice="table"))
    player = moderator.invite("Kim", "c4")
    moderator.post("fights", SET_UP)
    moderator.post("fights/1/advance", {"faces": DIA_FAILS})
    moderator.post("fights/1/pass")
    moderator.post("fights/1/end", {"reason": "Dawn."})
    moderator.post("clock/advance", {"hours": 200})

    page = stage.visit(player, viewport={"width": 360, "height": 740})
    expect(button(page, "Submit a character")).to_be_in_viewport()
    assert button(page, "Why did Dia die?").bounding_box()["y"] < page.locator(".pool").first.bounding_box()["y"]
    button(page, "Submit a character").click()
    expect(page.get_by_role("dialog")).to_contain_text("usually 3 to 8")
    submit(page, None, {"Name": "Eva", "Speed": 5, "Attack": 5, "Defence": 5, "Full stamina": 20})
    expect(page.locator(".submissions")).to_contain_text("Eva")
    button(page, "Your link").click()
    expect(page.get_by_role("dialog")).to_contain_text("Your words")
    assert not terms_of_cryptography(page.locator("body").inner_text())
    page.keyboard.press("Escape")

    button(page, "Why did Dia die?").click()
    page.get_by_role("link", name="Check fight 1").click()
    expect(page.locator(".standing")).to_contain_text("The rules were kept.")
    page.get_by_text("The four checks, and their limits").click()
    assert not terms_of_cryptography(page.locator("main").inner_text())
    page.goto(stage.link(player))
    for name, told in (("Log", "The words of Kim"), ("Proof", "Your words")):
        tab(page, name)
        expect(page.locator("main")).to_contain_text(told)
        assert not terms_of_cryptography(page.locator("main").inner_text())
    expect(page.locator(".sent")).to_contain_text("Submit a character")
    page.get_by_role("link", name="House rules").click()
    expect(page.locator("main")).to_contain_text("not from your moderator")

    page = stage.visit(moderator)
    expect(page.get_by_text("1 submitted character waits")).to_be_in_viewport()
    button(page, "Accept").click()
    expect(page.get_by_text("submitted character")).to_have_count(0)


def test_a_dashboard_on_another_site_can_do_all_that_the_manual_says(stage):
    moderator = stage.horde(zombies=30)
    stage.allowed.append("404")
    page = stage.browser()
    page.route("**/favicon.ico", lambda route: route.fulfill(status=204))
    page.goto(f"{stage.url.replace('127.0.0.1', 'localhost')}/api/v1/campaigns/{moderator.id}")
    assert page.evaluate("origin") != stage.url
    found = page.evaluate(DASHBOARD, [f"{stage.url}/api/v1/campaigns/{moderator.id}", moderator.token])
    assert found == {"again": 304, "mistyped": 404, "combatants": [], "next": [1, 1], "file": "attachment"}
