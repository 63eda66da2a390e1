"""The largest and the smallest values that the rules accept, and every read of the campaign afterwards."""

import re
from functools import partial

import pytest

from projections.telling.dates import iso_after
from tests.support.http import Site
from tests.support.odds import with_few_runs
from tracker.rules.registry import rulebook
from tracker.rules.shapes import fields_of
from tracker.rules.values import Between

SHEETS = {"horde": {"speed": 5, "attack": 4, "defence": 2, "max_stamina": 8}, "d20": {}}
FOES = {"horde": {"zombies": [{"count": 2}]}, "d20": {"enemies": [{"kind": "odd", "count": 2}]}}


@pytest.fixture(autouse=True)
def _odds(monkeypatch):
    with_few_runs(monkeypatch)


def limits_of(version, cls, end):
    """Every number that a dataclass has in this version, at its `low` or its `high` limit."""
    fields = (field for field in fields_of(cls) if field.shape.since <= version)
    limits = ((field.name, limit) for field in fields for limit in field.shape.limits)
    return {name: getattr(limit, end) for name, limit in limits if isinstance(limit, Between)}


def tries(caller, path, body):
    response = caller.send("POST", path, body)
    assert response.status_code < 500, (path, body)
    return response.status_code < 300


def read_everything(caller):
    under = "/api/v1/campaigns/<campaign>"
    rules = (rule for rule in caller.site.app.url_map.iter_rules() if "GET" in rule.methods)
    paths = [re.sub("<[^>]*>", "{}", rule.rule).replace("{}", "<campaign>", 1) for rule in rules]
    paths = [path.removeprefix(under).lstrip("/") for path in paths if path.startswith(under) and "feed" not in path]
    assert {"characters", "infections", "post"} <= set(paths)
    for path in paths:
        for who in ("c1", "c2") if path.startswith("characters/") else ("1",):
            response = caller.send("GET", path.replace("{}", who))
            assert response.status_code < 500 and response.get_data(), path


@pytest.mark.parametrize(
    ("start", "minutes", "date"),
    [
        ("7999-12-31T23:59", 1, "8000-01-01T00:00"),
        ("8999-12-31T23:59", 365_242 * 1440, "9999-12-31T23:59"),
        ("8999-12-31T23:59", 365_242 * 1440 + 1, "+010000-01-01T00:00"),
        ("8000-02-29T06:00", 10 * 146_097 * 1440, "+012000-02-29T06:00"),
        ("0087-01-01T00:00", 0, "0087-01-01T00:00"),
    ],
)
def test_the_calendar_goes_on_past_the_year_9999(start, minutes, date):
    assert iso_after(start, minutes) == date


def test_an_infection_that_ends_after_the_year_9999_has_its_date(tmp_path):
    with Site(tmp_path) as site:
        settings = {"infection_base_hours": 100_000, "infection_hours_per_stamina": 1_000, "bite_die": 1}
        moderator = site.campaign(date="7999-12-31", settings=settings)
        for _ in range(8):
            moderator.post("clock/advance", {"hours": 1_000_000})
        moderator.post("clock/advance", {"hours": 700_000})
        moderator.post("characters", {"name": "Ana", "speed": 1, "attack": 1, "defence": 0, "max_stamina": 10_000})
        moderator.post("fights", {"party": ["c1"], "zombies": [{"count": 200}]})
        while not moderator.items("infections"):
            moderator.post("fights/1/advance")
        [timer] = moderator.items("infections")
        assert timer["date"].startswith("+010")
        assert f"until {timer['date'][2:13]}" in moderator.get("post")["items"][0]
        read_everything(moderator)


@pytest.mark.parametrize("end", ["low", "high"])
@pytest.mark.parametrize("rules", SHEETS)
@pytest.mark.parametrize("version", [1, 2])
def test_no_read_fails_with_every_number_at_its_limit(tmp_path, version, rules, end):
    book, extremes = rulebook(rules, version), partial(limits_of, version)
    game = book.rules
    with Site(tmp_path) as site:
        moderator = site.campaign(rules, version=version, date="7999-12-31T23:59")
        for _ in range(8):
            moderator.post("clock/advance", {"hours": 1_000_000})
        if end == "low":
            moderator.post("settings", {"date": "1000-01-01"})
        assert sum(
            tries(moderator, "settings", {"settings": dict([one])}) for one in extremes(game.settings, end).items()
        )
        moderator.post("characters", {"name": "Ana", **SHEETS[rules], "infection_hours": 1_000_000})
        ben = {**SHEETS[rules], **extremes(book.commands["add_character"], end)}
        alive = {name: max(ben[name], 1) for name in ("stamina", "life") if name in ben}
        moderator.post("characters", {"name": "Ben", **ben, **alive})
        if rules == "d20":
            weapon = {"name": "club", "damage": "20d1000+10000" if end == "high" else "1d2-10000"}
            moderator.post("library/weapons", {**weapon, **extremes(book.commands["define_weapon"], end)})
            kind = {"name": "odd", "weapons": [{"name": "club"}], **extremes(book.commands["define_enemy"], end)}
            moderator.post("library/enemies", kind)
        moderator.invite("Player", "c1")
        moderator.post("rolls", {"dice": "9d1000000" + "+999999999" * 9})
        moderator.post("fights", {"party": ["c1", "c2"], **FOES[rules]})
        for _ in range(3):
            tries(moderator, "fights/1/advance", {})
        read_everything(moderator)
        tries(moderator, "fights/1/end", {"reason": "Enough"})
        tries(moderator, "rest", {"hours": 1_000_000})
        tries(moderator, "clock/advance", {"hours": 760_000})
        read_everything(moderator)
