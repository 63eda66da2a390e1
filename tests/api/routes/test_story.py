import io
import json

import pytest

from projections.telling.replay import replay
from tests.projections.stored import Stored
from tests.support.party import DIA_FAILS, SET_UP, seated
from tests.support.skirmish import GAMES, SeededSite

WHY = {"reason": "The roof gives way."}


@pytest.fixture
def site(tmp_path):
    with SeededSite(tmp_path) as site:
        yield site


def dia_is_bitten(site):
    moderator = seated(site.campaign(dice="table"))
    moderator.post("fights", SET_UP)
    asked = moderator.post("fights/1/advance", {"faces": DIA_FAILS})["size"]
    moderator.post("fights/1/pass")
    return moderator, asked


def texts(found):
    return [step["text"] for step in found["items"]]


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize("member", ["m1", "m2", None])
def test_a_fights_pages_tell_what_its_file_tells(site, rules, member):
    stored = Stored(site, rules).play(150)
    from_file = [step.as_json() for step in replay(io.BytesIO(stored.game.file(member=member)), "de")]
    for number in range(1, stored.game.state.fights_started + 1):
        paged = stored.caller(member).items(f"fights/{number}/story", lang="de", limit=17)
        assert paged == [step for step in json.loads(json.dumps(from_file)) if step["fight"] == number]


@pytest.mark.parametrize("rules", GAMES)
def test_the_campaigns_story_is_the_same_from_either_end(site, rules):
    stored = Stored(site, rules, "cut").play(150)
    reader, backwards, before = stored.caller(None), [], {}
    forwards = reader.items("story", after=0, limit=23, bookkeeping="true")
    assert [step["n"] for step in forwards] == list(range(1, stored.game.state.size + 1))
    while before.get("before", True):
        page = reader.get("story", limit=7, **before)
        backwards += page["items"]
        before = {"before": page["next"]}
    assert backwards == [step for step in reversed(forwards) if not step["bookkeeping"]]


@pytest.mark.parametrize(
    ("path", "status", "field"),
    [
        ("fights/2/story", 404, None),
        ("characters/c9/fate", 404, None),
        ("fights/1/story?lang=xx", 422, "lang"),
        ("story?after=1&before=9", 422, "before"),
        ("story?limit=0", 422, "limit"),
    ],
)
def test_a_wrong_question_is_refused_by_name(site, path, status, field):
    response = dia_is_bitten(site)[0].send("GET", path)
    assert response.status_code == status
    assert field is None or field in response.get_json()["error"]["fields"]


def test_a_replay_carries_the_story_so_far_if_it_is_given_a_language(site):
    moderator, asked = dia_is_bitten(site)
    assert "steps" not in moderator.get("fights/1/replay", at=asked)
    steps = moderator.get("fights/1/replay", at=asked, lang="fr")["steps"]
    assert steps[-1]["text"] == "Ana, Ben et Cem peuvent tenter de sauver Dia."


def test_a_cursor_past_the_end_gives_an_empty_page(site):
    moderator, _ = dia_is_bitten(site)
    for path in ("story", "fights/1/story"):
        assert moderator.get(path, after=10**9) == {"items": [], "next": None}


def test_why_dia_died_leads_from_the_horde_through_the_bite_to_the_clock(site):
    moderator, _ = dia_is_bitten(site)
    moderator.post("fights/1/end", WHY)
    moderator.post("rolls", {"dice": "d6"})
    assert moderator.get("characters/c4/fate")["summary"].endswith("Dia has 22 hours to live.")
    moderator.post("clock/advance", {"hours": 23})
    fate = moderator.with_token(None).get("characters/c4/fate")
    assert (fate["fate"], fate["question"]) == ("dead", "Why did Dia die?")
    assert fate["summary"] == "Dia was bitten in round 1 of fight 1. Dia died when the time ran out."
    assert texts(fate) == [
        "Ana, Ben, Cem and Dia face 15 zombies.",
        "The zombies get 2 chances.",
        "Chance 2 of 2: a zombie goes for Dia.",
        "Dia fails to fend it off.",
        "Ana, Ben and Cem can each try to rescue Dia.",
        "The moderator declines for Ana, Ben and Cem.",
        "Dia is hit, and loses 4 stamina.",
        "Dia is bitten, and has at most 22 hours to live.",
        "The clock moves on by 23 hours.",
        "Dia dies of the infection.",
    ]


def test_a_bite_that_was_rewound_is_nobodys_fate(site):
    moderator, asked = dia_is_bitten(site)
    moderator.post("fights/1/rewind", {"to": asked, **WHY})
    fate = moderator.get("characters/c4/fate")
    assert (fate["fate"], fate["items"]) == ("well", [])


def test_a_ruling_that_shortened_the_time_is_named_beside_the_bite(site):
    moderator, _ = dia_is_bitten(site)
    moderator.post("fights/1/end", WHY)
    moderator.post("rulings", {"character": "c4", "infection_hours": 2, "reason": "It is a deep one."})
    fate = moderator.get("characters/c4/fate")
    assert "bitten in round 1 of fight 1. The moderator then ruled" in fate["summary"]
    assert [step["quote"] for step in fate["items"][-3:]] == [None, "It is a deep one.", None]


def test_a_fall_shows_the_wounds_of_earlier_fights_too(site):
    moderator = site.campaign("d20", dice="table", settings={"bite_die": 0})
    moderator.post("characters", {"name": "Ana", "max_life": 30, "reaction": "take"})
    for number in (1, 2):
        moderator.post("fights", {"party": ["c1"], "enemies": [{"kind": "runner"}]})
        if moderator.post(f"fights/{number}/advance", {"faces": [2, 16]})["status"] == "open":
            moderator.post(f"fights/{number}/end", WHY)
    fate = moderator.get("characters/c1/fate")
    assert (fate["fate"], fate["summary"]) == ("down", "Ana took the last blow in round 1 of fight 2.")
    assert [step["sum"] for step in fate["items"] if step["kind"] == "life_changed"] == ["life 30 → 14", "life 14 → 0"]
    moderator.post("rulings", {"character": "c1", "fate": "dead", "reason": "Nobody came back for her."})
    fate = moderator.get("characters/c1/fate")
    assert fate["summary"].endswith("Ana died by the moderator's ruling, not by the dice.")
    assert [step["kind"] for step in fate["items"][-3:]] == ["fight_ended", "command_given", "character_died"]


def test_a_secret_infection_is_the_fate_only_of_those_who_may_know(site):
    moderator = seated(site.campaign())
    owner, other = moderator.invite("Paula", "c1"), moderator.invite("Quinn", "c2")
    well = other.get("characters/c1/fate")
    moderator.post("rulings/secret", {"character": "c1", "infection_hours": 5, "reason": "A scratch."})
    assert other.get("characters/c1/fate") == well
    assert texts(other.get("story", limit=1)) == ["What was ruled on Ana is secret."]
    assert owner.get("characters/c1/fate")["items"][-1]["quote"] == "A scratch."


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize("seed", [1, 2])
def test_every_fate_is_short_stands_and_agrees_with_the_sheet(site, rules, seed):
    stored = Stored(site, rules, seed=seed)
    for _ in range(3):
        stored.play(120)
        for member in ("m1", None):
            for sheet in stored.game.sheets(member):
                fate = stored.caller(member).get(f"characters/{sheet['id']}/fate")
                status = "well" if sheet["status"] in ("able", "hidden", "fled") else sheet["status"]
                assert fate["fate"] == ("bitten" if sheet["bitten"] and status in ("well", "down") else status)
                assert len(fate["items"]) <= 40 and not any(step["undone"] for step in fate["items"])
                assert fate["items"] or fate["fate"] in ("well", "down")


def test_a_death_by_many_blows_still_shows_the_one_that_felled(site):
    moderator = site.campaign(dice="table", settings={"bite_die": 0})
    for name, stamina in (("Björn", 3), ("Ana", 24)):
        sheet = {"speed": 1, "attack": 1, "defence": 0, "stamina": stamina, "max_stamina": 24, "rescue": "never"}
        moderator.post("characters", {"name": name, **sheet})
    moderator.post("fights", {"party": ["c1", "c2"], "zombies": [{"count": 7}]})
    moderator.post("fights/1/advance", {"faces": [1, 10] * 7})
    fate = moderator.get("characters/c1/fate")
    wounds = [step["sum"] for step in fate["items"] if step["kind"] == "stamina_changed"]
    assert (fate["fate"], wounds[0], wounds[-1]) == ("dead", "stamina 3 − 4 = −1", "stamina −21 − 4 = −25")


def test_a_refused_move_says_why_in_the_language_asked_on_every_route(site):
    moderator = site.campaign(rules="d20")
    moderator.post("characters", {"name": "Ana"})
    moderator.post("fights", {"party": ["c1"], "enemies": [{"kind": "shambler"}], "place": {"sealed": True}})

    def reasons(fight):
        return {move["refused"] for move in fight["moves"] if move["action"] == "flee"}

    assert reasons(moderator.get("fights/1")) == {"The place is sealed: there is no way out (D12)."}
    for fight in (
        moderator.get("fights/1", lang="fr"),
        moderator.get("fights", lang="fr")["items"][0],
        moderator.get("dashboard", lang="fr")["fights"][0],
    ):
        assert reasons(fight) == {"Le lieu est clos\xa0: il n’y a aucune issue (D12)."}
