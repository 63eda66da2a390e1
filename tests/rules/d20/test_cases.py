import pytest

from tests.support.cases import cases, play_case


@pytest.mark.parametrize("case", cases("d20"))
def test_a_worked_fight_goes_step_by_step_as_written(case):
    game = play_case(case)
    assert game.folded() == game.state
