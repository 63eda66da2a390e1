"""Members whose names look alike are told apart in replies and sentences."""

import pytest

from tests.support.http import Site


@pytest.fixture
def moderator(tmp_path):
    with Site(tmp_path) as site:
        yield site.campaign()


def labels(moderator, *names):
    for name in names:
        moderator.post("members", {"name": name})
    return [one["label"] for one in moderator.get("members")["items"][1:]]


@pytest.mark.parametrize(
    "twin",
    ["Ben Lé", "BEN LÉ", "BenLé", "Ben\u00a0Lé", "Ben Le\u0301", "\uff22en Lé", "\u0412\u0435n Lé", "Ben Lé\ufe0f"],
    ids=["same", "case", "spacing", "no-break space", "decomposed", "full width", "Cyrillic", "invisible"],
)
def test_namesakes_carry_their_numbers_and_nobody_else_does(moderator, twin):
    first, other, second = labels(moderator, "Ben Lé", "Bea", twin)
    assert (first, other, second[-3:]) == ("Ben Lé #2", "Bea", " #4")


def test_a_name_cannot_pass_for_anothers_label(moderator):
    assert labels(moderator, "Ben", "Ben", "Ben #2") == ["Ben #2", "Ben #3", "Ben #2 #4"]


def test_the_story_says_which_of_them_is_meant(moderator):
    labels(moderator, "Ben", "Ben")
    moderator.post("members/m3/revoke")
    told = [step["text"] for step in moderator.get("story")["items"]]
    assert "Ben #3 has a seat at the table, with no character." in told
    assert "Ben #3 no longer has a valid link." in told
