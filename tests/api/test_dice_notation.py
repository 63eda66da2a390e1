import pytest

from tests.support.http import Site
from tracker.rules.campaign.dice_notation import with_plain_dice

PLAIN = {
    "1d6 \u2212 1": "1d6-1",
    "2d6\u20131": "2d6-1",
    "1d6\xa0+\u202f2\u200b": "1d6+2",
    "\t2d6\r\n": "2d6",
    "d%": "1d100",
    "2W% + 5": "2d100+5",
    "1d20+-1": "1d20-1",
    "1d20 - -1": "1d20+1",
    "1d20 + (-1)": "1d20-1",
    "+1d6": "1d6",
    "-1 + 1d6": "1d6-1",
    "1dé20": "1d20",
    "1de\u030120": "1d20",
    "2 DÉS 6": "2d6",
    "1 W 6": "1d6",
    "\uff12\uff44\uff16\uff0b\uff11": "2d6+1",
    "/roll 1d20+3": "1d20+3",
    "[[1d8]]": "1d8",
    "[dice]3d6[/dice]": "3d6",
}
UNTOUCHED = [
    "1D20 + 3",
    " w6 ",
    "d20",
    "1d6 2",
    "1 2d6",
    "1d6²",
    "4d6kh3",
    "4d6 drop lowest",
    "1d6+",
    "2(1d6)",
    "-1d6",
    "#",
]


@pytest.mark.parametrize(("typed", "plain"), PLAIN.items())
def test_dice_are_put_into_plain_form(typed, plain):
    assert with_plain_dice("dice", {"dice": typed}) == {"dice": plain}


@pytest.mark.parametrize("typed", [*UNTOUCHED, 6, None])
def test_what_the_rules_read_already_or_nobody_could_is_left_alone(typed):
    assert with_plain_dice("dice", {"dice": typed}) == {"dice": typed}


def test_the_plain_form_is_what_is_logged(tmp_path):
    with Site(tmp_path) as site:
        moderator = site.campaign("d20")
        moderator.post("rolls", {"dice": "1D20 + 3 # Climb the #2 wall"})
        moderator.post("rolls", {"dice": "d% # comment", "reason": "Luck"})
        moderator.post("library/weapons", {"name": "spade", "damage": "1 W 20 \u2212 1 # rusty"})
        given = [one["data"]["args"] for one in moderator.items("events") if one["kind"] == "command_given"]
        assert given[1:3] == [{"dice": "1d20+3", "reason": "Climb the #2 wall"}, {"dice": "1d100", "reason": "Luck"}]
        assert given[3]["damage"] == "1d20-1"
        assert "1,000 dice" in moderator.refuses("rolls", {"dice": "2000 W 6"})["fields"]["dice"][0]
