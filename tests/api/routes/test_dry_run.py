"""A dry run says what a command would do, records nothing, and shows neither a die nor a secret."""

import pytest

from tests.support.http import Site
from tests.support.party import SET_UP, seated

ENEMIES = {"party": ["c1"], "enemies": [{"kind": "shambler", "count": 3}], "first": "party"}
ATTACK = {"who": "c1", "target": "e1", "weapon": "fists"}
SECRET_BITES = {"secret_bites": True, "bite_die": 2}
SHEET = {"speed": 5, "attack": 5, "defence": 5, "max_stamina": 20}


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as site:
        yield site


def dry(caller, path, body=None):
    head = caller.site.service.store.head(caller.id)
    found = caller.post("dry-run", {"path": path, "body": body or {}})
    assert caller.site.service.store.head(caller.id) == head and found["size"] == head.size
    return found


def kinds(found):
    return [event["kind"] for event in found["events"]]


def in_a_fight(site, rules, **campaign):
    """A moderator, and the path and body of a move that rolls."""
    moderator = site.campaign(rules, **campaign)
    if rules == "horde":
        seated(moderator).post("fights", SET_UP)
        return moderator, "fights/1/advance", {}
    moderator.post("characters", {"name": "Ana"})
    moderator.post("fights", ENEMIES)
    return moderator, "fights/1/attack", ATTACK


def test_it_gives_the_events_that_the_command_then_makes(site):
    moderator = seated(site.campaign())
    moderator.post("rulings", {"character": "c2", "reason": "Bitten.", "infection_hours": 5})
    found = dry(moderator, "rest")
    assert "character_died" in kinds(found) and not found["rolls"] and found["refused"] is None
    moderator.post("rest", {"expect": found["size"]})
    made = moderator.items("events", after=found["size"])
    assert found["events"] == [{"kind": one["kind"], "data": one["data"]} for one in made]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("clock/advance", {}),
        ("clock/advance", {"hours": "many"}),
        ("characters/c1/repair", {}),
        ("characters/c99/reveal", {}),
        ("characters/c1/use", {"item": "food"}),
        ("fights/7/advance", {}),
        ("fights/x/advance", {}),
    ],
)
def test_it_gives_the_error_that_the_command_would_get(site, path, body):
    moderator = seated(site.campaign())
    found = dry(moderator, path, body)
    assert (found["refused"], found["events"]) == (moderator.refuses(path, body, (404, 409, 422)), [])


@pytest.mark.parametrize("path", ["webhook", "dry-run", "rest/", "../rest", "fights/1", ""])
def test_a_path_that_is_no_command_is_an_error(site, path):
    assert "path" in site.campaign().refuses("dry-run", {"path": path}, 422)["fields"]


@pytest.mark.parametrize("dice", ["sealed", "cut", "beacon", "table"])
@pytest.mark.parametrize("rules", ["horde", "d20"])
def test_it_stops_before_the_first_die(site, rules, dice):
    moderator, path, body = in_a_fight(site, rules, dice=dice)
    found = dry(moderator, path, body)
    moderator.post(path, body)
    made = [one["kind"] for one in moderator.items("events", after=found["size"])]
    first_die = made.index("throw_opened" if dice == "sealed" else "dice_awaited")
    assert found["rolls"] and kinds(found) == made[:first_die]


def test_neither_a_cut_nor_a_free_roll_nor_typed_faces_can_be_tried_out(site):
    moderator, path, body = in_a_fight(site, "horde", dice="cut")
    player = moderator.invite("P", "c1")
    moderator.post(path, body)
    for tried in (dry(player, "fights/1/cut", {"cut": "ab" * 16}), dry(player, "rolls", {"dice": "d20"})):
        assert tried["rolls"] and kinds(tried) == ["command_given"]
    moderator, path, body = in_a_fight(site, "horde", dice="table")
    assert "faces" in dry(moderator, path, {"faces": [1]})["refused"]["fields"]


@pytest.mark.parametrize("rules", ["horde", "d20"])
def test_it_never_touches_the_secret_that_dice_come_from(site, rules, monkeypatch):
    moderator, path, body = in_a_fight(site, rules, settings=SECRET_BITES)
    moderator.post("characters", {"name": "Late"} | ({} if rules == "d20" else SHEET))
    late = moderator.items("characters")[-1]["id"]
    for derived in ("chain", "pepper", "token", "salt", "_derive"):
        monkeypatch.setattr(site.service.keyring, derived, None)
    for asked in (
        (path, body),
        ("rolls", {"dice": "d6"}),
        ("members", {"name": "New"}),
        ("fights/1/reinforce", {"party": [late], "reason": "Late."}),
        ("fights", {**(SET_UP if rules == "horde" else ENEMIES), "party": [late]}),
    ):
        assert dry(moderator, *asked)["refused"] is None


def test_a_die_that_a_rewind_took_back_is_not_shown_either(site):
    moderator, path, body = in_a_fight(site, "horde", settings=SECRET_BITES)
    before, size = dry(moderator, path, body), moderator.get("fights/1")["size"]
    moderator.post(path, body)
    moderator.post("fights/1/rewind", {"to": size, "reason": "Again."})
    after = dry(moderator, path, body)
    assert after["rolls"] and kinds(after) == kinds(before)


def test_a_player_gets_the_same_answers_whether_or_not_somebody_is_secretly_bitten(site):
    answers = []
    for secret in ({"infection_hours": 1}, {"cure": True}):
        moderator = site.campaign("d20", settings=SECRET_BITES)
        for name in ("Ana", "Ben"):
            moderator.post("characters", {"name": name, "life": 50, "items": {"bandage": 1}})
        player = moderator.invite("P", "c1")
        moderator.post("characters/c2/delegate", {"to": "m2"})
        moderator.post("rulings/secret", {"character": "c2", "reason": "Hush.", **secret})
        asked = [
            ("rest", {"night": True}),
            ("clock/advance", {"hours": 2}),
            ("rulings/secret", {"character": "c2", "reason": "Hush.", "cure": True}),
            ("characters/c2/reveal", {}),
            ("characters/c1/use", {"item": "bandage", "target": "c2"}),
        ]
        answers.append([dry(player, *one) for one in asked])
        moderator.post("fights", {**ENEMIES, "party": ["c1", "c2"]})
        answers[-1] += [dry(player, *one) for one in [*asked, ("fights/1/attack", {**ATTACK, "who": "c2"})]]
    assert answers[0] == answers[1]
    assert [one["refused"] and one["refused"]["code"] for one in answers[0][:5]] == [*["not_yours"] * 4, None]


def test_a_dispute_and_a_rewind_can_be_tried_too(site):
    moderator, path, body = in_a_fight(site, "horde")
    size = moderator.get("fights/1")["size"]
    moderator.post(path, body)
    assert "dispute_opened" in kinds(dry(moderator, "disputes", {"fight": 1, "text": "Why?"}))
    assert "fight_rewound" in kinds(dry(moderator, "fights/1/rewind", {"to": size, "reason": "Again."}))
