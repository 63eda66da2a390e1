"""The numbers that a die draws again, which are too rare for any real hash in a test to give."""

import pytest

from tracker.fairness import dice


@pytest.mark.parametrize("sides", [6, 274_177], ids=["d6", "a run that lacks one number"])
def test_the_highest_number_is_drawn_again_unless_its_run_is_whole(monkeypatch, sides):
    drawn = iter([2**64 - 1, 0, 2**64 - 1])
    monkeypatch.setattr(dice, "_first_eight", lambda _: [next(drawn)])
    assert (dice.face(bytes(32), "roll/1", sides), dice.face(bytes(32), "roll/2", 8)) == (1, 8)
