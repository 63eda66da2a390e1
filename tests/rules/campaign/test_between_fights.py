"""Rare cases of gear, groups, fields, rolls and rulings."""

from itertools import permutations

import pytest

from tests.audit.tables import SHEET, begun, table
from tests.audit.test_flags import sturdy
from tests.audit.test_particulars import enrol
from tests.rules.campaign.refusals import WHY, kinds, refused, told
from tests.rules.campaign.test_gear import transfer
from tests.rules.campaign.test_slates import lend, slate, standing
from tests.support.barricade import register
from tests.support.game import Game
from tracker.fairness import dice
from tracker.rules.campaign.dice_notation import with_plain_dice
from tracker.rules.campaign.dice_terms import parse_dice
from tracker.rules.campaign.flags import moves
from tracker.rules.carrying import Stash
from tracker.rules.refusal import Refusal
from tracker.rules.shapes import changed


def words(attempt):
    with pytest.raises(Refusal) as caught:
        attempt()
    return str(caught.value)


def test_of_two_spellings_the_same_one_is_kept_whichever_was_typed_first():
    game = Game("d20")
    for items in ({"rope": 1, "Rope": 2}, {"Rope": 2, "rope": 1}):
        who = game.add("Ana", items=items)
        assert game.state.sheet(who).items == {"Rope": 3}


def test_version_1_keeps_spellings_apart_and_needs_an_entry_for_each():
    game = Game("d20", version=1)
    assert refused(game, "add_character", name="Ana", items={"a_b": 1}) == "malformed items.a_b"
    for name in ("a_b", "a__b"):
        game.give("define_item", name=name, life=1)
    who = game.add("Ana", items={"a_b": 1, "a__b": 2})
    assert game.state.sheet(who).items == {"a_b": 1, "a__b": 2}


def test_a_ruling_respells_things_only_outside_a_fight():
    game = begun()
    game.give("ruling", character="c1", set={"items": {"rope": 1, "Rope": 2}}, **WHY)
    game.give("end", **WHY)
    assert kinds(game.give("ruling", character="c1", name="Anna", **WHY)) == ["character_renamed"]
    for item, left in (("rope", {"Rope": 2}), ("ROPE", {"Rope": 1})):
        transfer(game, "c1", None, item)
        assert game.state.sheet("c1").items == left
    game.give("ruling", character="c1", set={"items": {"rope": 1, "Rope": 2}}, **WHY)
    assert game.state.sheet("c1").items == {"Rope": 3}


def test_a_find_gets_the_rules_name_or_else_its_takers_spelling():
    game = Game("d20")
    game.add("Ana", items={"Rope": 1})
    (found,) = transfer(game, None, "c1", "Energy Drink")
    transfer(game, None, "c1", "rope")
    assert (found.item, found.cause) == ("energy_drink", "transfer")
    assert game.state.sheet("c1").items == {"Rope": 2, "energy_drink": 1}


def test_a_thing_keeps_its_holders_spelling_when_the_library_gets_another():
    game = table()
    transfer(game, None, "c1", "Coat")
    game.give("define_item", name="coat", armour=1)
    (given,) = transfer(game, "c1", "c2", "coat")
    assert (given.item, given.matters) == ("Coat", True)


def test_a_lack_of_gear_says_who_has_how_many():
    game = table()
    transfer(game, None, "stash", "rope")
    assert words(lambda: transfer(game, "stash", "c1", "rope", count=2)) == "count: The stash has only 1 of that: rope."
    assert words(lambda: transfer(game, "c1", "stash", "rope")) == "item: Ana has none of that: rope."
    assert words(lambda: game.give("transfer", item="rope")) == "to: Give at least one of: from, to."


def test_a_night_on_which_all_have_food_is_no_flag_and_nobody_goes_hungry():
    game = Game("d20")
    for name in ("Ana", "Ben"):
        game.add(name, items={"food": 1})
    assert "went_hungry" not in kinds(game.give("rest", night=True, ration="food"))
    assert standing(game) == {}


def test_gear_that_the_moderator_throws_away_is_a_ruling_on_its_holder_alone():
    game = Game("d20")
    game.add("Ana", items={"medkit": 1})
    game.add("Ben")
    transfer(game, "c1", None, "medkit")
    assert standing(game) == {"c1 ruling": 1}
    assert game.folded() == game.state


def test_a_rest_for_another_group_slights_a_loner_though_it_takes_no_time():
    game = table()
    game.give("form_group", name="Scouts", characters=["c2"])
    game.give("rest", hours=0, group="g1")
    assert standing(game) == {"c2 steered": 1}


def test_a_meeting_of_two_groups_leaves_a_third_alone():
    game = table()
    for who in ("c1", "c2"):
        game.give("form_group", name=who, characters=[who])
    game.give("meet", group="g1", other="g2")
    assert [game.state.group_of(who) for who in ("c1", "c2")] == ["g1", "g3"]


def test_a_seat_brings_its_players_key_to_the_slate():
    game = table()
    key = enrol(game, "m2")
    game.give("change_member", member="m2", characters=["c1", "c2"])
    assert slate(game, "c2").key == key.key


def test_a_player_writes_a_text_for_their_own_character_alone():
    game = table()
    game.give("define_field", name="Notes", kind="text", player_may=True)
    notes = {"by": "m2", "values": {"f1": {"text": "Brave"}}}
    assert kinds(game.give("set_fields", character="c1", **notes)) == ["field_written"]
    assert refused(game, "set_fields", character="c2", **notes) == "not_yours"


def test_a_counter_needs_a_maximum_which_can_be_raised():
    game = table()
    assert words(lambda: game.give("define_field", name="Luck", kind="counter")) == "maximum: Is required."
    assert "Only a counter" in words(lambda: game.give("define_field", name="Luck", kind="number", maximum=3))
    game.give("define_field", name="Luck", kind="counter", maximum=3)
    game.give("change_field", field="f1", maximum=4)
    too_many = {"f1": {"number": 5}}
    assert words(lambda: game.give("set_fields", character="c1", values=too_many)).endswith("from 0 to 4.")


def test_the_sheet_of_somebody_dead_is_corrected_without_a_new_name():
    game = table()
    game.give("ruling", character="c1", fate="dead", **WHY)
    assert kinds(game.give("ruling", character="c1", set={"speed": 4}, **WHY)) == ["sheet_changed"]


@pytest.mark.parametrize(
    ("version", "command", "args", "message"),
    [
        (1, "ruling", {"character": "c9", "fate": "alive", **WHY}, "character: There is no character c9."),
        (1, "delegate", {"character": "c1", "to": "m9"}, "to: There is no member m9."),
        (1, "give_orders", {"character": "c1"}, "Give at least one of: rescue, rescue_min_guard."),
        (2, "import_characters", {"groups": [{}]}, "groups.0: Give at least one of: group, name."),
        (2, "import_characters", {"players": [{"characters": []}]}, "players.0: Give at least one of: member, name."),
        (2, "ask_roll", {"characters": [], "dice": "d6"}, "characters: Must not be empty."),
        (2, "unveil", {"characters": [{"name": "Eva", **SHEET}]}, "npc: Must be true."),
        (2, "transfer", {"to": "c1", "item": "\\u{152}uf"}, "item: Must not hold \\u{152}."),
    ],
    ids=lambda value: value if isinstance(value, str) and " " not in value else "",
)
def test_a_refusal_names_its_field_and_its_cause(version, command, args, message):
    assert words(lambda: table(version=version).give(command, **args)) == message


def test_a_roll_that_was_asked_of_somebody_who_has_died_is_refused_by_its_ask():
    game = table()
    game.give("ask_roll", characters=["c1"], dice="d6")
    game.give("ruling", character="c1", fate="dead", **WHY)
    assert refused(game, "answer_ask", ask=game.state.asked_rolls[0].id) == "not_now ask"


def test_a_secret_roll_is_refused_before_its_throw_is_opened(monkeypatch):
    game = table()
    monkeypatch.delattr(type(game.inputs), "link")
    assert refused(game, "roll", by="m2", dice="d6", character="c2", secret=True) == "not_yours"


def test_each_secret_roll_has_a_pepper_of_its_own():
    game = table()
    first, second = (game.give("roll", dice="d6", secret=True)[-1].opening.pepper for _ in range(2))
    assert first != second


def test_the_roll_after_a_chains_last_throw_takes_the_next_chain_and_commits_another():
    game = table()
    used, following = game.state.chains
    game.state.chains = changed(used, throws=dice.THROWS), following
    committed, opened, *_ = game.give("roll", dice="d6")
    assert dice.follows(bytes.fromhex(opened.link), bytes.fromhex(following.anchor))
    assert [chain.anchor for chain in game.state.chains] == [following.anchor, committed.anchor]


def test_a_comment_on_dice_takes_the_place_of_an_empty_reason():
    typed = {"dice": "1 W6 + 2 - 3 # Searching", "reason": ""}
    assert with_plain_dice("dice", typed) == {"dice": "1d6+2-3", "reason": "Searching"}


def test_a_weapons_dice_keep_none():
    assert told(lambda: parse_dice("4d6kh3")) == "malformed dice"


def test_a_third_spelling_means_the_same_one_of_two_whatever_their_order():
    assert {Stash(items=dict.fromkeys(names, 1)).own_name("ROPE") for names in permutations(("rope", "Rope"))} == {
        "Rope"
    }


def test_nothing_is_carried_in_a_game_without_gear(monkeypatch, tmp_path):
    register(monkeypatch, tmp_path)
    game = Game("barricade")
    assert "Nothing is carried" in words(lambda: transfer(game, None, game.add("Ana", nerve=3), "rope"))


def test_of_two_delegates_from_one_fight_the_first_by_id_makes_room(monkeypatch):
    monkeypatch.setattr(moves, "MOST_PREPARERS", 2)
    game = sturdy()
    for member in ("m4", "m3", "m5"):
        lend(game, member)
    assert slate(game).prepared_by.keys() == {"m4", "m5"}


def test_a_seal_fixes_the_sheet_of_an_opponent_who_has_a_player():
    game = table()
    start = game.book.codec.load(game.book.commands["start_fight"], {"party": ["c1"], "opponents": ["c2"]})
    set_up = start.encounter(game.book.codec, game.state, any_party=False)["set_up"]
    assert (set_up["party"], set_up["opponents"][0]["sheet"]["speed"]) == (["c1"], SHEET["speed"])


def steered(game):
    return [who for who in game.state.characters if "steered" in slate(game, who).counts()]


@pytest.mark.parametrize(("item", "slighted"), [("medkit", ["c2"]), ("energy_drink", ["c2", "c3"])])
def test_an_npcs_aid_for_one_slights_the_hurt_and_the_tired_only_if_it_gave_endurance(item, slighted):
    game = Game("d20")
    for name, sheet in (
        ("Ana", {"life": 5, "endurance": 1}),
        ("Ben", {"life": 5}),
        ("Cem", {"endurance": 1}),
        ("Dia", {}),
    ):
        game.give("add_member", name=name, characters=[game.add(name, **sheet)])
    game.give("use_item", character=game.add("Guide", npc=True, items={item: 1}), item=item, target="c1")
    assert steered(game) == slighted


@pytest.mark.parametrize(
    ("item", "group", "slighted"), [("medkit", "g1", ["c3"]), ("medkit", "g2", []), ("rope", "g1", [])]
)
def test_useful_gear_for_another_groups_stash_slights_a_loner(item, group, slighted):
    game = Game("d20")
    for name in ("Ana", "Ben", "Cem"):
        game.add(name)
    game.give("form_group", name="Scout", characters=["c3"])
    transfer(game, None, "stash", item, group=group)
    assert steered(game) == slighted


@pytest.mark.parametrize(
    ("item", "place", "slighted"),
    [("medkit", "stash", ["c1", "c2"]), ("food", "stash", []), ("rope", "stash", []), ("medkit", "c1", [])],
)
def test_a_night_that_eats_medicine_out_of_a_stash_slights_its_group(item, place, slighted):
    game = Game("d20")
    game.add("Ana", items={item: 1} if place == "c1" else {})
    game.add("Ben")
    game.give("form_group", name="Scouts", characters=[game.add("Cem"), game.add("Dia")])
    if place == "stash":
        transfer(game, None, "stash", item, count=2, group="g1")
    game.give("rest", night=True, ration=item, group="g1")
    assert steered(game) == slighted


def test_a_player_who_takes_medicine_out_of_the_stash_slights_nobody():
    game = table()
    game.give("define_item", name="serum", cures=True)
    transfer(game, None, "stash", "serum")
    before = standing(game)
    transfer(game, "stash", "c1", "serum", by="m2")
    assert standing(game) == before


def test_a_thing_that_the_library_knows_and_gives_no_effect_is_handed_out_with_no_flag():
    game = table()
    game.give("define_item", name="teddy")
    before = standing(game)
    (found,) = transfer(game, None, "c1", "teddy")
    assert (found.matters, standing(game)) == (False, before)
