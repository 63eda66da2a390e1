from dataclasses import dataclass, field
from typing import Annotated, Literal

import pytest

from tracker.rules.codec import Codec
from tracker.rules.refusal import Malformed
from tracker.rules.values import Between, Length, Name, Reason

CODEC = Codec({})


@dataclass(frozen=True, kw_only=True)
class Crate:
    name: Name
    count: Annotated[int, Between(1, 9)] = 1
    state: Literal["open", "shut"] | None = None
    note: Reason | None = None


@dataclass(kw_only=True)
class Van:
    crates: Annotated[list[Crate], Length(0, 2)]
    fuel: dict[str, int] = field(default_factory=dict)
    locked: bool = False


def test_what_is_dumped_comes_back_the_same():
    van = Van(crates=[Crate(name="Tins", state="open"), Crate(name="Rope")], fuel={"tank": 3})
    assert CODEC.dump(van)["crates"][1] == {"name": "Rope", "count": 1}
    assert CODEC.load(Van, CODEC.dump(van)) == CODEC.revive(Van, CODEC.dump(van)) == van


def test_a_clone_can_change_without_the_original():
    van = Van(crates=[Crate(name="Tins")], fuel={"tank": 3})
    clone = CODEC.clone(van)
    clone.crates.clear()
    clone.fuel["tank"] = 0
    assert van == Van(crates=[Crate(name="Tins")], fuel={"tank": 3})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({}, "crates: Is required."),
        ({"crates": None}, "crates: Must be a list."),
        ({"crates": [], "wheels": 4}, "wheels: Unknown field."),
        ({"crates": [], "locked": 1}, "locked: Must be true or false."),
        ({"crates": [], "fuel": {"tank": "3"}}, "fuel.tank: Must be a whole number."),
        ({"crates": [{}, {}, {}]}, "crates: Must hold at most 2."),
        ({"crates": [{"name": "a", "count": True}]}, "crates.0.count: Must be a whole number."),
        ({"crates": [{"name": "a", "count": 1.0}]}, "crates.0.count: Must be a whole number."),
        ({"crates": [{"name": "a", "count": 0}]}, "crates.0.count: Must be from 1 to 9."),
        ({"crates": [{"name": "a", "count": 10}]}, "crates.0.count: Must be from 1 to 9."),
        ({"crates": [{"name": "a", "state": "ajar"}]}, "crates.0.state: Must be one of: open, shut."),
        ({"crates": [{"name": " \u200b\u3000"}]}, "crates.0.name: Must not be blank."),
        ({"crates": [{"name": "a\nb"}]}, "crates.0.name: Must not hold control characters."),
        ({"crates": [{"name": "a", "note": "\x1b[2J"}]}, "crates.0.note: Must not hold control characters."),
        ({"crates": [{"name": "\ud83e"}]}, "crates.0.name: Must not hold half of a surrogate pair."),
        ({"crates": [{"name": "a" * 101}]}, "crates.0.name: Must be at most 100 characters long."),
    ],
)
def test_a_fault_is_named_by_its_path(data, message):
    with pytest.raises(Malformed) as refusal:
        CODEC.load(Van, data)
    assert str(refusal.value) == message


def test_text_is_kept_as_it_was_typed():
    crate = {"name": "Zoe\u0301 🧟\u2028<b>" + "a" * 90, "count": 9, "note": "one\r\n\ttwo"}
    assert CODEC.dump(CODEC.load(Crate, crate)) == crate
