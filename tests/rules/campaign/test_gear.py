import pytest

from tests.rules.campaign.refusals import WHY, kinds, refused, told
from tests.support.game import Game
from tracker.rules.carrying import Stash


@pytest.fixture
def game():
    """m2 plays Ana, m3 Ben, and m4 Cem."""
    game = Game("d20")
    ana = {"items": {"food": 1, "Energy Drink": 1, "Rope": 1, "rope": 1}, "weapons": [{"name": "pistol", "ammo": 3}]}
    for name, sheet in (("Ana", ana), ("Ben", {}), ("Cem", {})):
        game.give("add_member", name=name, characters=[game.add(name, **sheet)])
    return game


def transfer(game, source, to, item, **more):
    return game.give("transfer", **{"from": source, "to": to, "item": item}, **more)


@pytest.mark.parametrize(
    ("command", "args", "refusal"),
    [
        ("transfer", {"item": "rope"}, "malformed to"),
        ("transfer", {"from": "c1", "to": "c1", "item": "rope"}, "malformed to"),
        ("transfer", {"from": "c9", "item": "rope"}, "malformed from"),
        ("transfer", {"from": "c1", "to": "c9", "item": "rope"}, "malformed to"),
        ("transfer", {"from": "c1", "item": "rope", "count": 3}, "not_now count"),
        ("transfer", {"from": "stash", "item": "rope"}, "not_now item"),
        ("transfer", {"to": "stash", "item": "rope", "group": "g9"}, "malformed group"),
        ("transfer", {"to": "c1", "item": "\\u{152}uf"}, "malformed item"),
        ("transfer", {"by": "m3", "from": "c1", "to": "c2", "item": "rope"}, "not_yours"),
        ("loot", {"shares": [{"item": "rope"}, {"to": "c9", "item": "rope"}]}, "malformed shares.1.to"),
        ("loot", {"shares": [{"item": "rope"}, {"item": "rope", "count": 100_000}]}, "not_now shares.1.count"),
        ("rest", {"night": True, "ration": "pistol"}, "malformed ration"),
        ("add_character", {"name": "Dia", "items": {"Œuf": 1, "\\u{152}uf": 1}}, "malformed items"),
    ],
)
def test_a_refusal(game, command, args, refusal):
    assert refused(game, command, **args) == refusal


def test_spellings_of_one_thing_are_one_thing(game):
    assert game.state.sheet("c1").items == {"Rope": 2, "energy_drink": 1, "food": 1}
    moved = [*transfer(game, "c1", "c2", "ROPE"), *transfer(game, None, "c2", "Energy drink")]
    assert [(one.item, one.matters, one.wielded) for one in moved] == [
        ("Rope", False, False),
        ("energy_drink", True, False),
    ]


def test_a_weapon_keeps_its_rounds_through_the_stash(game):
    transfer(game, "c1", "stash", "Pistol")
    transfer(game, "stash", "c2", "pistol", by="m3")
    assert [(one.name, one.ammo) for one in game.state.sheet("c2").weapons] == [("pistol", 3)]
    assert game.state.group("g1").stash == Stash()


def test_the_fullest_leave_a_stash_first():
    stash = Stash().given("bow", 1, (7,)).given("Pistol", 2, (2,)).given("pistol", 1, (5,))
    assert (stash.loads_of("PISTOL", 1), stash.loads_of("axe", 1)) == ((5,), ())
    assert stash.without("pistol", 1) == Stash(items={"bow": 1, "Pistol": 2}, loads={"bow": (7,), "Pistol": (2,)})


def test_with_several_groups_gear_stays_within_one_which_must_be_known(game):
    game.give("form_group", name="Scouts", characters=["c2"])
    assert told(lambda: transfer(game, "c1", "c2", "rope")) == "not_now to"
    assert told(lambda: transfer(game, None, "stash", "rope")) == "malformed group"
    assert transfer(game, None, "c2", "rope")[0].group == "g2"
    game.give("join_group", group="g2", characters=["c1", "c3"])
    assert transfer(game, None, "stash", "rope")[0].group == "g2"


def test_the_dead_give_and_do_not_take_and_fighters_do_neither(game):
    game.give("ruling", character="c1", fate="dead", **WHY)
    transfer(game, "c1", "c2", "rope")
    assert told(lambda: transfer(game, "c2", "c1", "rope")) == "not_now to"
    game.give("start_fight", party=["c2"], enemies=[{"kind": "brute"}], first="party")
    assert told(lambda: transfer(game, "c2", "c3", "rope")) == "not_now from"


def test_each_eats_their_own_then_from_the_stash_and_then_goes_hungry(game):
    transfer(game, None, "stash", "food")
    events = game.give("rest", night=True, ration="Food")
    eaten = [one for one in events if one.kind == "gear_moved"]
    assert [(one.source, one.count, one.cause, one.history()) for one in eaten] == [
        ("c1", 1, "ration", []),
        ("stash", 1, "ration", []),
    ]
    assert [(one.characters, one.item) for one in events if one.kind == "went_hungry"] == [(("c3",), "food")]
    assert "went_hungry" not in kinds(game.give("rest", night=True))


def test_a_history_has_what_its_character_gave_and_got(game):
    entry = {"what": "gear", "item": "Rope", "count": 1, "from": "c1", "to": "stash"}
    assert transfer(game, "c1", "stash", "rope")[0].history() == [("c1", entry)]
    assert [who for who, _ in transfer(game, None, "c2", "rope")[0].history()] == ["c2"]


def flags(game):
    return sorted(f"{who} {kind}" for who, one in game.state.characters.items() for kind in one.slate.tallies)


@pytest.mark.parametrize(
    ("by", "source", "to", "item", "discretion", "raised"),
    [
        ("m2", "c1", "c2", "food", None, []),
        ("m2", None, "c1", "rope", "found", []),
        ("m2", None, "c1", "food", "found", ["c1 ruling"]),
        ("m1", None, "c1", "rope", "gear", []),
        ("m1", None, "stash", "food", "gear", []),
        ("m1", None, "c1", "food", "gear", ["c2 steered", "c3 steered"]),
        ("m1", "c1", "c2", "food", "gear", ["c1 ruling", "c3 steered"]),
        ("m1", "c1", None, "food", "gear", ["c1 ruling"]),
        ("m1", "c1", "stash", "rope", "gear", ["c1 ruling"]),
    ],
)
def test_whom_a_transfer_flags(game, by, source, to, item, discretion, raised):
    transfer(game, source, to, item, by=by)
    assert (game.records[-2].event.discretion, flags(game)) == (discretion, raised)


def test_a_moderators_own_gear_is_no_ruling_but_still_favours(game):
    game.give("change_member", member="m2", role="moderator")
    transfer(game, "c1", "c2", "food", by="m2")
    assert (game.records[-2].event.discretion, flags(game)) == ("own_gear", ["c3 steered"])


def test_what_the_moderator_takes_out_of_the_stash_is_taken_from_all(game):
    transfer(game, None, "stash", "food")
    transfer(game, "stash", None, "food")
    assert flags(game) == ["c1 steered", "c2 steered", "c3 steered"]


@pytest.mark.parametrize(
    ("rest", "raised"),
    [
        ({"ration": "food"}, []),
        ({"ration": "rope"}, []),
        ({"ration": "energy_drink"}, ["c1 ruling"]),
        ({"characters": ["c1", "c2"]}, ["c3 steered"]),
        ({"characters": ["c1", "c2"], "ration": "food"}, ["c1 ruling", "c3 steered"]),
    ],
    ids=str,
)
def test_whom_a_night_flags(game, rest, raised):
    game.give("rest", night=True, **rest)
    assert flags(game) == raised


@pytest.mark.parametrize(
    ("command", "args", "raised"),
    [
        ("rest", {"night": True}, []),
        ("rest", {"night": True, "group": "g1", "ration": "food"}, ["c3 steered"]),
        ("rest", {"night": True, "characters": ["c1", "c2"]}, ["c3 steered"]),
        ("advance_clock", {"hours": 1, "group": "g1"}, []),
        ("advance_clock", {"hours": 1, "group": "g2"}, ["c3 steered"]),
        ("loot", {"shares": [{"to": "c1", "item": "food"}, {"to": "c2", "item": "food"}]}, ["c3 steered"]),
        ("loot", {"shares": [{"to": "c3", "item": "food"}]}, []),
    ],
    ids=str,
)
def test_somebody_who_is_alone_in_a_group_can_be_singled_out(game, command, args, raised):
    game.give("form_group", name="Scout", characters=["c3"])
    game.give(command, **args)
    assert flags(game) == raised


def test_catching_up_alone_is_a_flag_even_if_it_kills(game):
    game.add("Dia", infection_hours=1)
    game.give("form_group", name="Scout", characters=["c4"])
    game.give("advance_clock", hours=2, group="g1")
    assert "character_died" in kinds(game.give("meet", group="g1", other="g2"))
    assert flags(game) == ["c4 steered"]


def test_a_name_beyond_ascii_is_escaped_in_the_log_and_comes_back(game):
    who = game.add("Dia", items={"Œuf dur": 1, "Œuf_DUR": 2})
    assert game.state.sheet(who).items == {"Œuf dur": 3}
    assert rb'"items":{"\\u{152}uf dur":3}' in game.book.line(game.records[-1])
    assert game.folded() == game.state
    assert game.book.codec.show(game.state.sheet(who))["items"] == {"Œuf dur": 3}


def test_version_1_knows_only_its_own_names_for_things():
    assert refused(Game("d20", version=1), "add_character", name="Dia", items={"Food": 1}).startswith("malformed items")


def test_unloading_a_players_weapon_is_a_ruling(game):
    game.give("unload", character="c1", weapon="pistol")
    assert flags(game) == ["c1 ruling"]


def test_a_rest_for_all_leaves_out_whoever_is_in_a_fight(game):
    game.give("start_fight", party=["c3"], enemies=[{"kind": "brute"}], first="party")
    game.give("rest", hours=1)
    assert flags(game) == ["c3 steered"]


def test_a_rest_for_a_whole_group_leaves_out_nobody_of_another(game):
    game.add("Dia")
    game.give("form_group", name="Scouts", characters=["c3", "c4"])
    game.give("rest", hours=1, characters=["c1", "c2"])
    game.give("loot", shares=[{"to": who, "item": "food"} for who in ("c1", "c2")])
    assert flags(game) == []
