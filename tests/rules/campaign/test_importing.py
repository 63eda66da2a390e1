import pytest

from tests.audit.tables import SHEET, table
from tests.rules.campaign.refusals import kinds, refused
from tests.support.game import Game
from tracker.rules.campaign import importing, members

AGE = {"name": "Age", "kind": "number"}


@pytest.fixture
def game():
    game = Game("d20")
    game.give("add_member", name="Paula", characters=[game.add("Ana")])
    game.give("define_field", **AGE)
    return game


def update(**fields):
    return {"updates": [{"character": "c1", **fields}]}


@pytest.mark.parametrize(
    ("args", "refusal"),
    [
        ({}, "malformed characters"),
        ({"characters": [{"name": "Ben"}, {"name": "Cem", "group": "g9"}]}, "malformed characters.1.group"),
        ({"fields": [AGE]}, "not_now fields.0.name"),
        (update(character="c9"), "malformed updates.0.character"),
        ({"groups": [{}]}, "malformed groups.0"),
        ({"groups": [{"group": "g1", "characters": ["c9"]}]}, "malformed groups.0.characters"),
        ({"players": [{"characters": []}]}, "malformed players.0"),
        ({"players": [{"member": "m9", "characters": []}]}, "malformed players.0.member"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal(game, args, refusal):
    assert refused(game, "import_characters", **args) == refusal


@pytest.mark.parametrize(
    ("args", "events", "discretion"),
    [
        ({"fields": [{**AGE, "name": "Size"}]}, ["field_defined"], None),
        (update(set={"combat": 13}), ["sheet_changed"], "ruling"),
        (update(infection_hours=3), ["infection_ruled"], "ruling"),
        (update(cure=True), ["infection_ruled"], "ruling"),
        (update(values={"f1": {"number": 30}}), ["field_changed"], "ruling"),
        ({"characters": [{"name": "Ben"}], **update(character="c2")}, ["character_added"], None),
        ({"groups": [{"name": "Scouts", "characters": ["c1"]}]}, ["group_formed", "group_changed"], "ruling"),
        ({"groups": [{"group": "g1", "name": "Home"}]}, ["group_renamed"], None),
        ({"groups": [{"group": "g1", "characters": ["c1"]}]}, [], "ruling"),
        ({"players": [{"name": "Rui", "characters": []}]}, ["member_seated", "token_issued"], None),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_each_part_can_be_imported_by_itself(game, args, events, discretion):
    assert kinds(game.give("import_characters", **args)) == events
    assert game.records[-1 - len(events)].event.discretion == discretion


def test_a_newcomer_gets_their_values_group_and_player_and_only_the_others_are_flagged(game):
    game.give("form_group", name="Scouts")
    game.give(
        "import_characters",
        characters=[{"name": "Ben"}],
        updates=[{"character": who, "set": {"combat": 13}} for who in ("c1", "c2")],
        groups=[{"group": "g2", "characters": ["c2"]}],
        players=[{"member": "m2", "characters": ["c2"]}],
    )
    assert (game.state.group_of("c2"), game.state.members["m2"].characters) == ("g2", ("c1", "c2"))
    assert [one.slate.counts() for one in game.state.characters.values()] == [{"ruling": 1}, {}]


@pytest.mark.parametrize("change", [{"set": {"combat": 13}}, {"infection_hours": 3}, {"cure": True}], ids=str)
def test_a_fighter_gets_only_values(game, change):
    game.give("start_fight", party=["c1"], enemies=[{"kind": "brute"}], first="party")
    assert refused(game, "import_characters", **update(**change)) == "not_now updates.0.character"
    assert game.give("import_characters", **update(values={"f1": {"number": 30}}))


def test_the_last_value_and_the_last_character_of_a_player(game, monkeypatch):
    monkeypatch.setattr(importing, "MAX_VALUES", 1)
    monkeypatch.setattr(members, "MAX_PLAYED", 2)
    one = update(values={"f1": {"number": 30}})
    game.give("import_characters", **one, characters=[{"name": "Ben"}, {"name": "Cem"}])
    assert refused(game, "import_characters", updates=one["updates"] * 2) == "malformed updates"
    game.give("import_characters", players=[{"member": "m2", "characters": ["c2"]}])
    assert refused(game, "import_characters", players=[{"member": "m2", "characters": ["c3"]}]) == "not_now players.0"


def submit(game, name="Ben", by="m2", **more):
    return game.give("submit_character", by=by, character={"name": name}, **more)[0].submission.id


@pytest.mark.parametrize(
    ("sheet", "values", "refusal"),
    [
        ({"npc": True}, {}, "malformed character.npc"),
        ({"group": "g1"}, {}, "malformed character.group"),
        ({}, {"f9": {}}, "malformed values.f9"),
    ],
)
def test_a_wrong_submission(game, sheet, values, refusal):
    assert refused(game, "submit_character", by="m2", character={"name": "Ben", **sheet}, values=values) == refusal


def test_each_player_has_their_own_room_for_submissions_and_takes_back_only_their_own(game):
    game.give("add_member", name="Quentin")
    theirs = submit(game, by="m3")
    waiting = [submit(game) for _ in range(3)]
    assert refused(game, "submit_character", by="m2", character={"name": "Ben"}) == "not_now"
    assert refused(game, "decline_character", by="m2", submission=theirs) == "not_yours"
    for by, submission in (("m2", waiting[1]), ("m1", theirs)):
        assert not game.give("decline_character", by=by, submission=submission)[0].accepted
    assert [one.id for one in game.state.submissions] == waiting[::2]
    assert refused(game, "accept_character", submission=theirs) == "not_found"


def test_an_accepted_character_goes_to_its_player_with_the_values_of_the_fields_that_are_left(game):
    game.give("define_field", name="Size", kind="number")
    submission = submit(game, values={"f1": {"number": 30}, "f2": {"number": 180}})
    game.give("change_field", field="f1", removed=True)
    assert game.give("accept_character", submission=submission)[0].accepted
    assert (list(game.state.characters["c2"].fields), game.state.members["m2"].characters) == (["f2"], ("c1", "c2"))
    assert game.state.submissions == ()


def test_nobody_is_imported_or_submitted_dead():
    game, dead = table(), {"stamina": -100}
    assert refused(game, "import_characters", **update(set=dead)) == "malformed updates.0.stamina"
    sheet = {"name": "Eva", **SHEET, **dead}
    assert refused(game, "submit_character", by="m2", character=sheet) == "malformed character.stamina"
