from io import BytesIO

import pytest

from tests.support.cases import cases, play_case
from tracker.audit import audit
from tracker.keys import check_ed25519


@pytest.mark.parametrize("case", cases("horde"))
def test_a_fight_goes_as_a_separate_model_of_the_rules_says(case):
    table = play_case(case)
    assert audit(BytesIO(table.file()), check_signature=check_ed25519).checks["rules"] == "proved"
