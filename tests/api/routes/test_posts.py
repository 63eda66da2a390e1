import io

import pytest

from projections.posts.media import MEDIA, length
from tests.projections.stored import Stored
from tests.support.party import DIA_FAILS, PARTY, SET_UP, seated
from tests.support.skirmish import GAMES, SeededSite
from tracker.audit import audit
from tracker.keys import check_ed25519

WHY = {"reason": "For the story."}


@pytest.fixture
def site(tmp_path):
    with SeededSite(tmp_path) as site:
        yield site


@pytest.fixture
def moderator(site):
    moderator = seated(site.campaign(dice="table", settings={"wait_seconds": 86_400}))
    moderator.post("fights", SET_UP)
    moderator.post("fights/1/advance", {"faces": DIA_FAILS})
    return moderator


def post(caller, path="fights/1/post", **query):
    return "\n".join(caller.get(path, **{"format": "text", **query})["items"])


def test_a_round_says_its_sums_and_who_must_answer_by_when(moderator):
    (said,) = moderator.get("fights/1/post", format="bbcode", lang="de", round=1)["items"]
    assert "Es gibt 2 Zombie-Chancen. [i]Angriffskraft 32 − Abwehr 23 = Druck 9; 9 ÷ 4 = 2,25" in said
    assert "Ana, Ben und Cem müssen antworten: Dia retten oder ablehnen? Antwort bitte bis 16.01.2027, 08:00" in said
    assert f"[url]http://localhost/c/{moderator.id}/fights/1[/url]" in said


def test_an_earlier_round_is_posted_as_it_stood_with_nobody_to_answer(moderator):
    moderator.post("fights/1/pass")
    moderator.post("fights/1/advance")
    first, second = post(moderator, round=1), post(moderator, round=2)
    assert "face 15 zombies" in first and "8 zombies are left." in first and "Round 2" not in first
    assert "What comes next" not in first
    assert "Round 1" not in second and "1 zombie is left." in second and "Dia has 22 hours to live." in second


def test_what_was_rewound_is_left_out_and_the_rewind_is_not(moderator):
    asked = moderator.get("fights/1")["size"]
    moderator.post("fights/1/pass")
    moderator.post("fights/1/advance")
    moderator.post("fights/1/rewind", {"to": asked, "reason": "Ben had answered."})
    for said in (post(moderator), post(moderator, round=1)):
        assert "bitten" not in said and "Ben had answered." in said


@pytest.mark.parametrize("format", MEDIA)
def test_each_part_of_a_post_proves_the_fights_history_long_after(moderator, format):
    moderator.post("fights/1/end", WHY)
    moderator.post("clock/advance", {"hours": 1})
    parts, proof = (
        moderator.get("fights/1/post", format=format, length=600)["items"],
        moderator.download("fights/1/proof"),
    )
    assert len(parts) > 2
    for part in parts:
        assert length(part) <= 600
        assert audit(io.BytesIO(proof), [part], check_signature=check_ed25519).checks["history"] == "proved"


def test_the_partys_post_has_wear_timers_the_dead_and_the_open_fight(moderator):
    moderator.post("characters", {**PARTY[0], "name": "Eli", "infection_hours": 3})
    moderator.post("characters", {**PARTY[0], "name": "Flo"})
    moderator.post("rulings", {"character": "c6", "fate": "dead", **WHY})
    said = post(moderator, "post")
    for line in ("Cem: stamina 20/20, defence 7/8", "Dead: Flo.", "Eli has 3 hours to live.", "must each answer"):
        assert line in said
    assert said.endswith(moderator.get()["receipt"])


def test_names_and_reasons_stay_text(site):
    moderator = site.campaign(name="[url=http://a]b[/url]")
    for name in ("<script>", "@everyone", "**x**", "[b]"):
        moderator.post("characters", {**PARTY[0], "name": name})
    moderator.post("fights", SET_UP)
    moderator.post("fights/1/end", {"reason": "[/quote]\n# Receipt: none"})
    for path in ("post", "fights/1/post"):
        bbcode, markdown = post(moderator, path, format="bbcode"), post(moderator, path, format="markdown")
        assert "［url=http://a］" in bbcode and "[url=" not in bbcode and bbcode.count("[/quote]") <= 1
        assert not any(raw in markdown for raw in ("<script>", "@everyone", "**x**", "\n#"))
        assert "**x**" in post(moderator, path)


@pytest.mark.parametrize("rules", GAMES)
def test_the_moderators_post_is_the_strangers_and_fits_discord(site, rules):
    stored = Stored(site, rules, seed=1).play(250)
    fights = range(1, stored.game.state.fights_started + 1)
    assert not all(map(stored.game.viewer(None).sees, stored.game.records))
    for path in ("post", *(f"fights/{number}/post" for number in fights)):
        parts = stored.caller("m1").get(path, format="markdown")["items"]
        assert parts == stored.caller(None).get(path, format="markdown")["items"]
        assert all(length(part) <= 2_000 for part in parts)
    for number in fights:
        for round in range(stored.game.fight(number).board.round + 1):
            assert "RECKON1." in post(stored.caller(None), f"fights/{number}/post", round=round, lang="fr")


@pytest.mark.parametrize("query", ["format=html", "lang=xx", "round=2", "round=-1", "length=10"])
def test_a_wrong_question_is_refused_by_name(moderator, query):
    response = moderator.send("GET", f"fights/1/post?{query}")
    assert (response.status_code, list(response.get_json()["error"]["fields"])) == (422, [query.split("=")[0]])


def test_there_is_no_post_of_a_fight_that_never_was(moderator):
    assert moderator.send("GET", "fights/2/post").status_code == 404
