import pytest

from tests.audit.tables import table
from tests.rules.campaign.refusals import WHY, kinds, refused
from tracker.rules.campaign import fields
from tracker.rules.own_fields import FieldValue


@pytest.fixture
def game():
    game = table()
    game.give("define_field", name="Luck", kind="counter", maximum=5, player_may=True)
    game.give("define_field", name="Age", kind="number")
    game.give("define_field", name="Notes", kind="text")
    return game


def fill(game, by="m1", who="c1", **values):
    return game.give("set_fields", by=by, character=who, values=values)


@pytest.mark.parametrize(
    ("command", "args", "refusal"),
    [
        ("define_field", {"name": "Hope", "kind": "counter"}, "malformed maximum"),
        ("define_field", {"name": "Hope", "kind": "number", "maximum": 3}, "malformed maximum"),
        ("define_field", {"name": " LUCK", "kind": "text"}, "not_now name"),
        ("change_field", {"field": "f9", "name": "Hope"}, "not_found"),
        ("change_field", {"field": "f2", "name": "Luck"}, "not_now name"),
        ("change_field", {"field": "f2", "maximum": 3}, "malformed maximum"),
    ],
)
def test_a_wrong_definition(game, command, args, refusal):
    assert refused(game, command, **args) == refusal


@pytest.mark.parametrize(
    ("by", "values", "refusal"),
    [
        ("m1", {"f9": {}, "f8": {}}, "malformed values.f8"),
        ("m1", {"f3": {"number": 1}}, "malformed values.f3.number"),
        ("m1", {"f2": {"text": "Old"}}, "malformed values.f2.text"),
        ("m1", {"f2": {"number": 1, "maximum": 2}}, "malformed values.f2.maximum"),
        ("m1", {"f1": {"maximum": 2}}, "malformed values.f1.number"),
        ("m1", {"f1": {"number": -1}}, "malformed values.f1.number"),
        ("m1", {"f1": {"number": 6}}, "malformed values.f1.number"),
        ("m2", {"f2": {"number": 1}}, "not_yours values.f2"),
        ("m2", {"f1": {"number": 1, "maximum": 9}}, "not_yours values.f1"),
        ("m9", {"f1": {"number": 1}}, "not_yours"),
    ],
)
def test_a_wrong_value(game, by, values, refusal):
    assert refused(game, "set_fields", by=by, character="c1", values=values) == refusal


def test_a_counter_keeps_its_own_maximum_until_it_is_made_blank(game):
    for given, kept in [
        ({"number": 0}, {"f1": FieldValue(number=0)}),
        ({"number": 9, "maximum": 9}, {"f1": FieldValue(number=9, maximum=9)}),
        ({"number": 8}, {"f1": FieldValue(number=8, maximum=9)}),
        ({"number": 5, "maximum": 5}, {"f1": FieldValue(number=5)}),
        ({}, {}),
    ]:
        fill(game, f1=given)
        assert game.state.characters["c1"].fields == kept
    assert fill(game, f1={}) == []


def test_a_maximum_is_lowered_only_as_far_as_those_who_share_it_allow(game):
    fill(game, f1={"number": 3})
    fill(game, who="c2", f1={"number": 9, "maximum": 9})
    assert refused(game, "change_field", field="f1", maximum=2) == "not_now maximum"
    game.give("change_field", field="f1", maximum=3)
    fill(game, f1={})
    game.give("change_field", field="f1", maximum=0, player_may=False)
    assert [(one.maximum, one.player_may) for one in game.state.fields] == [(0, False), (None, False), (None, False)]


def test_a_removed_field_frees_its_name_and_takes_no_value(game):
    game.give("change_field", field="f2", removed=True)
    assert refused(game, "set_fields", character="c1", values={"f2": {"number": 1}}) == "malformed values.f2"
    game.give("define_field", name="Age", kind="text")
    game.give("change_field", field="f2", name="Luck")
    assert refused(game, "change_field", field="f2", removed=False) == "not_now name"


@pytest.mark.parametrize(
    ("by", "values", "logged"),
    [
        ("m1", {"f3": {"text": "Brave"}}, (None, None, ["field_written"])),
        ("m1", {"f3": {"text": "Brave"}, "f2": {"number": 3}}, ("c1", "ruling", ["field_changed", "field_written"])),
        ("m2", {"f1": {"number": 3}}, ("c1", None, ["field_changed"])),
    ],
)
def test_only_a_moderators_number_is_a_ruling(game, by, values, logged):
    events = fill(game, by, **values)
    given = game.records[-1 - len(events)].event
    assert (given.actor, given.discretion, kinds(events)) == logged


def test_only_a_moderator_fills_in_the_dead(game):
    game.give("ruling", character="c1", fate="dead", **WHY)
    assert refused(game, "set_fields", by="m2", character="c1", values={"f1": {"number": 1}}) == "not_now"
    assert fill(game, f1={"number": 1})


def test_the_last_field(game, monkeypatch):
    monkeypatch.setattr(fields, "MAX_FIELDS", 3)
    assert refused(game, "define_field", name="Hope", kind="text") == "not_now"
