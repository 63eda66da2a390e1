"""The pages say what has happened, and offer only what can be done."""

from playwright.sync_api import expect

from tests.pages.stage import button, forms_at_rest, submit, tab

WHY = {"reason": "So it goes."}


def d20(stage, *sheets, **fields):
    moderator = stage.site.campaign("d20", dice="table", **fields)
    for name, sheet in zip(("Ana", "Ben", "Cem"), sheets, strict=False):
        moderator.post("characters", {"name": name, **sheet})
    return moderator


def start(moderator, *party, **set_up):
    return moderator.post("fights", {"party": party, "enemies": [{"kind": "shambler"}], **set_up})


def test_a_fight_that_ends_beside_another_is_announced_and_stays_with_whoever_was_left_behind(stage):
    moderator = d20(stage, {}, {"life": 0}, {})
    start(moderator, "c1", "c2")
    start(moderator, "c3")
    page = stage.visit(moderator)
    moderator.post("fights/1/flee", {"who": "c1", "faces": [1]})
    expect(page.locator(".news")).to_have_text("Fight 1 is over: Escaped. Ben is left behind.")
    expect(page.locator('[data-key="fight 1"] .fighter', has_text="Ben")).to_contain_text("Left behind")
    expect(page.locator('[data-key="fight 2"] .prompt')).to_be_visible()


def test_a_real_die_names_its_faces_and_a_refused_line_goes_with_its_question(stage):
    moderator = stage.horde(dice="table")
    zombies = [{"count": 14}, {"count": 1, "name": "Big", "attack": 6}]
    moderator.post("fights", {"party": ["c2", "c1", "c3", "c4"], "zombies": zombies})
    moderator.post("fights/1/advance")
    page = stage.visit(moderator)
    question, faces = page.locator(".question"), page.get_by_label("Or type several faces")
    expect(question).to_contain_text("1–7 = Zombie (attack 4, stamina 4), 8 = Big (attack 6, stamina 4).")
    faces.fill("8")
    faces.press("Enter")
    expect(question).to_contain_text("1 = Ben, 2 = Ana, 3 = Cem, 4 = Dia.")
    expect(faces).to_be_focused()
    forms_at_rest(page)
    stage.allowed.append("422")
    faces.fill("9")
    faces.press("Enter")
    expect(page.locator(".prompt .refusal")).to_contain_text("not a face of a d4")
    button(page.locator(".faces"), "3").click()
    expect(question).to_contain_text("Defence")
    expect(faces).to_have_value("")
    expect(page.locator(".prompt")).not_to_contain_text("not a face")


def test_someone_in_hiding_is_told_that_they_may_move(stage):
    moderator = d20(stage, {}, {})
    start(moderator, "c1", "c2", enemies=[{"kind": "shambler", "distance": 5}])
    moderator.post("fights/1/flee", {"who": "c1", "then": "hide", "faces": [1]})
    page = stage.visit(moderator.invite("Pia", "c1"))
    expect(page.locator(".question")).not_to_contain_text("Your move")
    moderator.post("fights/1/advance")
    moderator.post("fights/1/advance")
    expect(page.locator(".question")).to_contain_text("Your move")
    expect(page).to_have_title("● Your move · Test · Dead Reckoning")


def test_a_death_by_infection_is_announced_and_shown_on_the_last_fight(stage):
    moderator = stage.horde(zombies=1)
    moderator.post("fights/1/advance")
    moderator.post("rulings", {"character": "c1", "infection_hours": 2, **WHY})
    page = stage.visit(moderator)
    moderator.post("clock/advance", {"hours": 2})
    expect(page.locator(".news")).to_have_text("Ana has died of the infection.")
    expect(page.locator(".infections p")).to_have_text(["Nobody alive is bitten.", "Bitten, and dead: Ana"])
    expect(page.locator(".fighter", has_text="Ana")).to_contain_text("Has died since")


def test_a_history_tells_each_their_own_outcome(stage):
    moderator = d20(stage, {}, {"life": 0, "unarmed": True})
    start(moderator, "c1", "c2")
    moderator.post("fights/1/flee", {"who": "c1", "faces": [1]})
    page = stage.visit(moderator)
    page.get_by_role("link", name="Ben").click()
    expect(page.locator(".history")).to_contain_text("Left behind")
    expect(page.locator(".history")).not_to_contain_text("Escaped")
    expect(page.locator(".sheet")).to_contain_text("Trained in unarmed combat")


def test_the_rewind_list_has_turns_and_faces_and_is_offered_only_while_it_can_work(stage):
    moderator = d20(stage, {})
    start(moderator, "c1")
    page = stage.visit(moderator)
    moderator.post("fights/1/attack", {"who": "c1", "target": "e1", "weapon": "fists", "faces": [19]})
    moderator.post("fights/1/advance")
    moderator.post("fights/1/faces", {"faces": [18]})
    moderator.post("fights/1/end", WHY)
    expect(page.locator(".fight h2")).to_contain_text("Ended early")
    button(page, "Rewind").click()
    expect(page.get_by_role("dialog").locator("option")).to_contain_text(
        [
            "Round 2: the party's turn · The moderator ends the fight. · #",
            "Round 1: the enemies' turn · Shambler misses. · d20 = 18 · #",
            "Round 1: the enemies' turn · Shambler attacks Ana with its teeth. · #",
            "Round 1: the party's turn · Ana attacks Shambler with bare fists. · d20 = 19 · #",
        ]
    )
    button(page, "Cancel").click()
    moderator.post("clock/advance", {"hours": 1})
    expect(button(page, "Rewind")).to_have_count(0)


def test_between_fights_only_items_that_can_be_used_are_offered(stage):
    page = stage.visit(d20(stage, {"life": 50, "items": {"smoke": 1, "adrenaline": 1, "bandage": 1}}))
    page.get_by_role("link", name="Ana").click()
    button(page, "Use an item").click()
    expect(page.get_by_role("combobox", name="Item").locator("option")).to_have_text(["Bandage"])


def test_the_last_able_member_of_a_side_is_not_offered_for_withdrawal(stage):
    moderator = stage.horde()
    moderator.post("rulings", {"character": "c2", "set": {"stamina": 0}, **WHY})
    moderator.post("fights", {"party": ["c1", "c2"], "zombies": [{"count": 9}]})
    page = stage.visit(moderator)
    button(page, "Withdraw someone").click()
    expect(page.get_by_role("dialog").locator("option")).to_have_text(["Ben"])


def test_an_open_fight_keeps_its_gear_and_shows_what_the_enemies_carry(stage):
    moderator, gun = d20(stage, version=1), {"name": "mm", "label": "9 mm", "damage": "1d6", "ranged": True}
    moderator.post("library/weapons", gun)
    moderator.post("library/weapons", {"name": "knife_2", "label": "Knife", "damage": "9d6"})
    carried = [{"name": "mm", "ammo": 3}, {"name": "knife_2"}]
    moderator.post("characters", {"name": "Ana", "weapons": carried})
    start(moderator, "c1", enemies=[{"kind": "shambler", "count": 2}, {"kind": "raider", "weapons": carried[:1]}])
    moderator.post("library/weapons", {**gun, "label": "Club", "ranged": False})
    page = stage.visit(moderator)
    expect(page.locator(".move.strong span")).to_have_text(["9 mm", "Knife (custom)", "Fists"])
    expect(page.locator(".fighter .pool-line > b")).to_have_text(["Ana", "Shambler 1", "Shambler 2", "Raider"])
    expect(page.locator(".fighter", has_text="Raider")).to_contain_text("9 mm (3)")


def test_own_gear_cannot_take_a_name_that_the_library_has(stage):
    moderator = d20(stage)
    page = stage.visit(moderator)
    tab(page, "Library")
    dialog = submit(page, "Add a weapon", {"Name": " KNIFE", "Damage": "1d6"}, stays=True)
    expect(dialog).to_contain_text("The library has that name already.")
    submit(page, None, {"Name": "9 mm"})
    own = [(one["name"], one["label"]) for one in moderator.get("library")["weapons"] if one["custom"]]
    assert own == [("no_9_mm", "9 mm")]


def test_the_page_says_when_no_number_of_enemies_is_small_enough(stage):
    page = stage.visit(d20(stage, {"max_life": 1, "combat": 0}))
    button(page, "Set up a fight").click()
    button(page, "95%").click()
    expect(page.locator(".odds")).to_contain_text("No number is small enough for a win of 95%.")


def test_orders_given_while_a_face_is_awaited_are_saved_once_it_has_come(stage):
    moderator = d20(stage, {}, version=1)
    start(moderator, "c1")
    moderator.post("fights/1/attack", {"who": "c1", "target": "e1", "weapon": "fists"})
    page = stage.visit(moderator.invite("Pia", "c1"))
    page.get_by_role("combobox", name="When hit").select_option(label="Take the hit")
    button(page, "Save the orders").click()
    expect(page.locator(".sheet .note")).to_contain_text("will be saved once the dice have fallen")
    assert moderator.get("characters/c1")["reaction"] == "dodge"
    stage.allowed.append("409")
    button(page.locator(".faces"), "19").click()
    expect(page.locator(".notice")).to_have_text("Saved.")
    assert moderator.get("characters/c1")["reaction"] == "take"
    expect(page.get_by_role("combobox", name="When hit")).to_have_value("take")


def test_a_revoked_player_is_pointed_out_and_can_be_removed_with_nobody_left_waiting(stage):
    moderator = d20(stage, {"reaction": "ask"}, {}, {})
    for name, who in (("Pia", "c1"), ("Quin", "c2"), ("Rolf", "c3")):
        moderator.invite(name, who)
    moderator.post("characters/c2/delegate", {"to": "m2"})
    start(moderator, "c1", "c2")
    moderator.post("members/m2/revoke")
    page = stage.visit(moderator)
    expect(page.locator(".prompt")).to_contain_text("Only a moderator can answer for Ana: the player's link")
    expect(page.locator(".tile", has_text="Ben")).not_to_contain_text("Pia")
    tab(page, "Members")
    for name, heir in (("Pia", "The moderator"), ("Rolf", "Quin")):
        page.locator(".entry", has_text=name).get_by_text("More", exact=True).click()
        button(page.locator(".entry", has_text=name), "Remove").click()
        submit(page, None, {"Who plays their characters": heir})
    seats = [(one["characters"], one["delegated"], one["has_token"]) for one in moderator.items("members")[1:]]
    assert seats == [([], [], False), (["c2", "c3"], [], True), ([], [], False)]
    assert moderator.get("characters/c1")["reaction"] == "dodge"
    expect(page.locator(".members > .entries .entry-title")).to_have_text(["Moderator", "Quin"])
