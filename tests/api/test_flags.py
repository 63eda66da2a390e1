"""The audit route knows a fight's past from a projection, and says what the export's audit says."""

import pytest

from tests.support.http import Site
from tests.support.party import SET_UP, seated
from tests.support.skirmish import audited


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as site:
        yield site


@pytest.fixture
def moderator(site):
    """Dia was weakened and moved to a second account, and her first fight was ended."""
    moderator = seated(site.campaign())
    moderator.invite("Dia", "c4")
    moderator.post("rulings", {"character": "c4", "set": {"defence": 1}, "reason": "A sprain."})
    moderator.post("fights", SET_UP)
    moderator.get("fights/1/audit")
    moderator.invite("Dia", "c4")
    moderator.post("fights/1/end", {"reason": "Again."})
    moderator.post("fights", {**SET_UP, "party": ["c4"]})
    return moderator


def test_the_route_gives_the_flags_from_before_the_fight(moderator):
    audit = moderator.get("fights/2/audit")
    assert (audit["standing"], audit["sees_earlier"]) == ("lawful", True)
    assert [(flag["kind"], flag["character"], flag["count"]) for flag in audit["flags"]] == [
        ("abandoned", "c4", 1),
        ("ruling", "c4", 1),
        ("seat_changed", "c4", 1),
    ]
    assert audit["flags"][1]["changes"][0] == {"field": "defence", "before": 4, "after": 1, "who": "c4"}
    assert (audit["names"]["m2"], audit["names"]["m3"]) == ("Dia #2", "Dia #3")


def test_a_server_that_starts_again_goes_on_from_what_was_stored(site, moderator):
    moderator.get("fights/2/audit")
    site.restart()
    moderator.post("settings", {"settings": {"bite_die": 3}})
    moderator.post("members/m3/reissue")
    moderator.post("fights/2/end", {"reason": "Again."})
    moderator.post("fights", SET_UP)
    routed = [moderator.get(f"fights/{number}/audit")["fights"][0] for number in (1, 2, 3)]
    assert routed == audited(moderator).as_json()["fights"]
    assert [flag["count"] for flag in routed[2]["flags"] if flag["character"] == "c4"] == [2, 2, 2]


def test_characters_whose_names_look_alike_are_told_apart_outside_a_fight_too(site):
    moderator = seated(site.campaign())
    moderator.post("rulings", {"character": "c3", "name": "Di\u0430", "reason": "A twin."})
    moderator.post("characters/c4/orders", {"rescue": "never"})
    assert "Dia (c4) has new standing orders." in [step["text"] for step in moderator.items("story")]
