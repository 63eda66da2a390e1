"""Clicks that come twice, too late or over a bad line, and forms that must not lose what was typed."""

from playwright.sync_api import expect

from tests.pages.stage import button, submit, tab


def commands(moderator, name):
    return [one["data"] for one in moderator.items("events") if one["data"].get("command") == name]


def cut_off_from_news(stage, caller):
    """A page that hears nothing until it acts."""
    page = stage.browser()
    page.route("**/feed?*", lambda route: None)
    page.goto(stage.link(caller))
    expect(page.locator(".prompt, .party").first).to_be_visible()
    return page


def test_a_double_click_counts_once_though_the_button_is_ready_again(stage):
    moderator = stage.horde()
    page = stage.visit(moderator)
    button(page, "+1 h").hover()
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".clock-face")).to_have_text("Day 1, 01:00")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(page.locator(".notice")).to_have_text("That was a double click. It counted once.")
    assert moderator.get()["clock"] == 60


def test_a_button_from_an_earlier_state_changes_nothing_and_says_so(stage):
    moderator = stage.horde(zombies=12)
    page = cut_off_from_news(stage, moderator)
    moderator.post("fights/1/reinforce", {"zombies": [{"count": 30}], "reason": "More."})
    stage.allowed.append("409")
    button(page, "Play round 1").click()
    expect(page.locator(".notice")).to_contain_text("Things had moved on, so nothing was done.")
    expect(page.locator(".crowd-count")).to_have_text("42 zombies left")
    assert not commands(moderator, "advance")


def test_a_write_whose_answer_is_lost_is_done_once(stage):
    moderator, keys = stage.horde(), []
    page = stage.visit(moderator)

    def lose_the_first_answer(route):
        keys.append(route.request.headers["idempotency-key"])
        reply = route.fetch()
        route.abort() if len(keys) == 1 else route.fulfill(response=reply)

    page.route("**/rolls", lose_the_first_answer)
    stage.allowed.append("ERR_FAILED")
    button(page, "Roll").click()
    expect(page.locator(".rolled")).to_contain_text("1d20 →")
    assert len(keys) == 2 and len(set(keys)) == 1
    assert len(commands(moderator, "roll")) == 1


def test_a_refused_form_keeps_what_was_typed_and_marks_the_field(stage):
    page = stage.visit(stage.horde())
    stage.allowed.append("422")
    typed = {"Name": "Eva", "Speed": 5, "Attack": 5000, "Defence": 5, "Full stamina": 20}
    dialog = submit(page, "Add a character", typed, stays=True)
    attack = dialog.get_by_label("Attack")
    expect(attack).to_have_attribute("aria-invalid", "true")
    expect(attack).to_be_focused()
    expect(attack).to_have_accessible_description("Must be from 0 to 1,000.")
    expect(dialog.get_by_label("Name")).to_have_value("Eva")
    submit(page, None, {"Attack": 5})
    expect(page.get_by_role("link", name="Eva")).to_be_visible()


def test_a_bad_spreadsheet_names_row_and_column_before_anything_is_saved(stage):
    page = stage.visit(stage.site.campaign())
    stage.allowed.append("422")
    button(page, "Import a spreadsheet").click()
    content = b"name,speed,attack,defence,max_stamina\nAna,6,seven,5,16\nBen,4,6,x,24\n"
    page.get_by_label("A CSV or .xlsx file").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": content}
    )
    expect(page.locator(".preview li")).to_contain_text(["row 2, column C", "row 3, column D"])


def test_a_german_moderator_mends_a_spreadsheet_without_reading_english(stage):
    page = stage.visit(stage.site.campaign("d20"), locale="de-DE")
    stage.allowed.append("422")
    button(page, "Tabelle importieren").click()
    for rows, shown in (
        ("Björn;viel;", ["Zeile 2, Spalte B (Leben): „viel“ ist keine ganze Zahl."]),
        ("Björn;3 von 24;14\nSumme;3;", ["Zeile 3 wird ausgelassen", "Gebissen · 14 Std."]),
    ):
        content = f"Name;Leben;Infektion (Stunden)\n{rows}".encode()
        page.locator("input[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": content})
        for words in shown:
            expect(page.locator(".preview")).to_contain_text(words)
    page.locator("dialog[open] button[type=submit]").click()
    expect(page.get_by_role("link", name="Björn").first).to_be_visible()


def test_news_neither_wipes_a_form_nor_takes_the_focus(stage):
    moderator = stage.horde()
    page = stage.visit(moderator)
    field = page.get_by_label("What for")
    field.fill("Picking the lo")
    moderator.post("rulings", {"character": "c1", "infection_hours": 3, "reason": "A scratch."})
    moderator.post("fights", {"party": ["c1"], "zombies": [{"count": 2}]})
    expect(page.locator(".prompt")).to_be_visible()
    page.keyboard.type("ck")
    expect(field).to_have_value("Picking the lock")


def test_a_ruling_on_a_sheet_that_changed_behind_the_dialog_is_stale_once(stage):
    moderator = stage.horde()
    page = stage.visit(moderator)
    page.get_by_role("link", name="Ana").click()
    button(page, "Ruling").click()
    moderator.post("rulings", {"character": "c1", "set": {"stamina": 2}, "reason": "A fall."})
    expect(page.locator(".sheet .figure")).to_have_text("2 / 16")
    stage.allowed.append("409")
    dialog = submit(page, None, {"Reason": "A bruise.", "Stamina now": 15}, stays=True)
    expect(dialog).to_contain_text("Things had moved on")
    assert moderator.get("characters/c1")["stamina"] == 2
    submit(page, None, {"Stamina now": 1})
    assert commands(moderator, "ruling")[-1]["args"]["set"] == {"stamina": 1}


def test_with_no_feed_to_be_had_the_page_polls(stage):
    moderator, page = stage.horde(), stage.browser()
    page.route("**/feed?*", lambda route: route.fulfill(status=503, json={"error": {"code": "too_many_streams"}}))
    stage.allowed.append("503")
    page.goto(stage.link(moderator))
    expect(page.locator(".clock-face")).to_have_text("Day 1, 00:00")
    moderator.post("clock/advance", {"hours": 30})
    expect(page.locator(".clock-face")).to_have_text("Day 2, 06:00")


def test_a_round_is_played_by_keyboard_and_the_focus_stays_with_the_fight(stage):
    page = stage.visit(stage.horde(zombies=30))
    button(page, "Play round 1").focus()
    page.keyboard.press("Enter")
    expect(page.locator(".question-text")).to_contain_text("Who steps in?")
    expect(page.locator(".prompt")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_contain_text("Step in")


def test_one_browser_holds_several_seats_and_no_request_carries_a_token_in_the_open(stage):
    moderator = stage.horde()
    player, page, requests = moderator.invite("Ana's player", "c1"), stage.browser(), []
    page.on("request", lambda request: requests.append(request.url + request.headers.get("referer", "")))
    page.goto(stage.link(moderator))
    tab(page, "Members")
    page.goto(stage.link(player))
    expect(page.get_by_role("link", name="My page")).to_be_visible()
    page.get_by_role("combobox", name="Seat").select_option(label="Moderator")
    expect(page.get_by_role("link", name="Settings")).to_be_visible()
    page.get_by_role("combobox", name="Seat").select_option(label="Visitor")
    expect(page.get_by_role("link", name="Settings")).to_have_count(0)
    expect(page.locator(".party")).to_be_visible()
    expect(button(page, "Add a character")).to_have_count(0)
    assert not [url for url in requests if moderator.token in url or player.token in url]
    page.goto(stage.url)
    expect(page.locator(".known")).to_contain_text("Moderator, Ana's player")


def test_a_page_that_cannot_be_shown_says_why(stage):
    moderator = stage.horde(members_only=True)
    player = moderator.invite("Ana's player", "c1")
    stage.allowed += ["401", "404"]
    page = stage.visit(player)
    moderator.post("members/m2/revoke")
    expect(page.locator("h1")).to_have_text("This link no longer works")
    button(page, "Go on without it").click()
    expect(page.locator("h1")).to_have_text("For members only")
    page.goto(f"{stage.url}/c/{'0' * 32}")
    expect(page.locator("h1")).to_have_text("No such campaign")
    page.goto(stage.link(moderator, "/fights/7"))
    expect(page.get_by_text("There is no such fight.")).to_be_visible()
    page.goto(f"{stage.url}/#host=wrong")
    page.get_by_label("Campaign's name").fill("Mine")
    button(page, "Create the campaign").click()
    expect(page.get_by_label("Host's token")).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_label("Host's token")).to_be_visible()
