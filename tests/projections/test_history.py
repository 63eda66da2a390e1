import pytest

from tests.projections.stored import Stored
from tests.support.party import DIA_FAILS, SET_UP, seated


def told(reader, who, *fields, **query):
    entries = reader.items(f"characters/{who}/history", **query)
    return [(entry["what"], *(entry[field] for field in fields if field in entry)) for entry in entries]


def ana_takes_the_bite(site):
    """Returns the moderator, and the fight's size before the rescue."""
    moderator = seated(site.campaign(dice="table"))
    moderator.post("fights", SET_UP)
    size = moderator.post("fights/1/advance", {"faces": DIA_FAILS})["size"]
    moderator.post("fights/1/rescue", {"who": "c1", "faces": [10]})
    while not moderator.items("infections"):
        moderator.post("fights/1/pass")
    return moderator, size


def test_a_failed_rescuer_is_bitten_and_dies_at_the_deadline(plain_site):
    moderator, _ = ana_takes_the_bite(plain_site)
    moderator.post("fights/1/end", {"reason": "They run."})
    (timer,) = moderator.items("infections")
    moderator.post("clock/advance", {"hours": 500})
    moderator.post("settings", {"date": "2031-05-21T20:00"})
    history = moderator.items("characters/c1/history")
    assert [entry["what"] for entry in history] == ["added", "fight", "rescue", "wound", "bite", "outcome", "death"]
    _, _, rescue, wound, bite, outcome, death = history
    assert (rescue["target"], rescue["saved"], rescue["fight"]) == ("c4", False, 1)
    assert (wound["pool"], wound["before"], wound["after"], wound["cause"]) == ("stamina", 16, 12, "hit")
    assert (bite["n"], bite["hours"] * 60, bite["date"]) == (timer["event"], timer["deadline"], "2031-05-01T00:00")
    assert (outcome["outcome"], outcome["side"]) == ("ended", "party")
    assert (death["cause"], death["clock"], death["fight"]) == ("infection", timer["deadline"], None)
    assert ("rescued", "c1", False) in told(moderator, "c4", "by", "saved")


def test_a_rewound_bite_leaves_no_infection_in_any_projection_until_the_rewind_is_rewound(site):
    moderator, before = ana_takes_the_bite(site)
    bitten = moderator.get("fights/1")["size"]
    for to, infected in ((before, False), (bitten, True)):
        moderator.post("fights/1/rewind", {"to": to, "reason": "A typing error."})
        sheet = moderator.get("characters/c1")
        assert (sheet["bitten"], sheet["deadline"] is not None, sheet["stamina"] < 16) == (infected,) * 3
        assert [one["bitten"] for one in moderator.items("characters")] == [infected, False, False, False]
        assert len(moderator.items("infections")) == infected
        assert told(moderator, "c1", "undone")[1:] == [
            ("fight", False),
            *((what, not infected) for what in ("rescue", "wound", "bite")),
        ]
    assert site.runtime.projections.bypassed == 0


def test_rulings_are_told_with_their_reasons(plain_site):
    moderator = seated(plain_site.campaign())
    for ruling in ({"set": {"stamina": 3}}, {"infection_hours": 5}, {"cure": True}, {"fate": "retired"}):
        moderator.post("rulings", {"character": "c2", "reason": "Because.", **ruling})
    assert told(moderator, "c2", "changes", "reason", "after", "hours") == [
        ("added",),
        ("ruling", {"set": {"stamina": 3}}, "Because."),
        ("wound", 3),
        ("ruling", {"infection_hours": 5}, "Because."),
        ("infection", 5),
        ("ruling", {"cure": True}, "Because."),
        ("infection", None),
        ("ruling", {"fate": "retired"}, "Because."),
        ("retired",),
    ]


@pytest.mark.parametrize("order", ["oldest", "newest"])
def test_no_entry_count_or_cursor_tells_a_secret_infection_from_a_secret_cure(site, order):
    seen = []
    for ruling in ({"infection_hours": 9}, {"cure": True}):
        moderator = seated(site.campaign())
        player, other = moderator.invite("Own", "c1"), moderator.invite("Other", "c2")
        for _ in range(3):
            moderator.post("rulings/secret", {"character": "c1", "reason": "Hush.", **ruling})
        assert told(player, "c1", "secret", "hours")[-1] == ("infection", True, ruling.get("infection_hours"))
        assert player.get("characters/c1")["bitten"] == ("cure" not in ruling)
        paths = ["characters", "characters/c1", "infections"]
        paths += [f"characters/c1/history?order={order}&limit={limit}" for limit in range(1, 6)]
        seen.append([reader.send("GET", path).data for reader in (other, other.with_token(None)) for path in paths])
        assert told(other, "c1", limit=1) == [("added",), *[("secret_ruling",)] * 3]
        player.post("characters/c1/reveal")
        assert told(other, "c1", "secret", "reason")[-1] == ("infection", False, "Hush.")
    assert seen[0] == seen[1]


@pytest.mark.parametrize(("rules", "seed"), [("horde", 1), ("horde", 7), ("d20", 3), ("d20", 9)])
def test_a_history_adds_up_to_the_sheet_and_shows_just_what_the_log_does(plain_site, rules, seed):
    stored, kinds = Stored(plain_site, rules, "sealed", seed).play(400), set()
    for member in ("m1", "m2", None):
        reader = stored.caller(member)
        events = [event for event in reader.items("events") if "withheld" not in event]
        for who, history in stored.histories(member).items():
            assert reader.items(f"characters/{who}/history", order="newest", limit=7) == history[::-1]
            bites = [
                event["n"]
                for event in events
                if (event["kind"] == "bitten" or event["data"].get("bitten")) and event["data"]["who"] == who
            ]
            assert [entry["n"] for entry in history if entry["what"] == "bite"] == bites
            changes = [entry for entry in history if entry["what"] in ("wound", "healed") and not entry["undone"]]
            assert [one["before"] for one in changes[1:]] == [one["after"] for one in changes[:-1]]
            assert not changes or changes[-1]["after"] == stored.game.sheet(who)["pool"]["value"]
            kinds |= {entry["what"] for entry in history}
    assert kinds >= {"fight", "outcome", "wound", "ruling", "infection", "death"}
