import pytest

from tests.support.http import Site
from tests.support.party import DIA_FAILS, SET_UP, seated

WHY = {"reason": "A slip."}


@pytest.fixture
def moderator(tmp_path):
    with Site(tmp_path) as site:
        yield seated(site.campaign(dice="table"))


def test_a_fight_can_be_rewound_from_its_first_move_until_the_clock_moves_on(moderator):
    start = moderator.post("fights", SET_UP)["size"]
    assert moderator.get("fights/1/reach") == {"earliest": None, "refused": None}
    moderator.post("fights/1/advance", {"faces": DIA_FAILS})
    size = moderator.post("fights/1/end", WHY)["size"]
    assert moderator.get("fights/1/reach") == {"earliest": start, "refused": None}
    assert moderator.get()["size"] == size
    moderator.post("clock/advance", {"hours": 1})
    refused = moderator.refuses("fights/1/rewind", {"to": start, **WHY})["message"]
    assert moderator.get("fights/1/reach") == {"earliest": None, "refused": refused}


def test_it_reaches_no_further_than_the_leaving_of_someone_who_has_changed_since(moderator):
    start = moderator.post("fights", SET_UP)["size"]
    left = moderator.post("fights/1/withdraw", {"who": "c1", **WHY})["size"]
    moderator.post("rulings", {"character": "c1", "set": {"attack": 1}, **WHY})
    moderator.post("fights/1/advance")
    assert moderator.get("fights/1/reach")["earliest"] == left
    moderator.refuses("fights/1/rewind", {"to": start, **WHY})
    moderator.post("fights/1/rewind", {"to": left, **WHY})


def test_only_a_moderator_is_told_more_than_that_they_cannot(moderator):
    moderator.post("fights", SET_UP)
    moderator.post("fights/1/end", WHY)
    moderator.post("clock/advance", {"hours": 1})
    assert moderator.invite("Pia").get("fights/1/reach")["refused"] == "Only a moderator can do that."
    assert moderator.with_token(None).get("fights/1/reach")["refused"] == "Only a member of this campaign can do that."
