"""Searching and filtering the story, on both databases."""

import pytest

from projections.engine import catch_up
from projections.search import search
from projections.search.terms import words_of
from tests.support.http import HOST_TOKEN, Site

SHEET = {"speed": 5, "attack": 5, "defence": 5, "max_stamina": 20}


@pytest.fixture
def site(tmp_path, database_url):
    with Site(tmp_path, database_url=database_url) as site:
        yield site


def table(site, **fields):
    moderator = site.campaign(**fields)
    for name in ("Inès", "Jörg"):
        moderator.post("characters", {"name": name, **SHEET})
    return moderator


def roll(caller, reason):
    caller.post("rolls", {"dice": "1d6", "reason": reason})


def found(caller, q="", **query):
    return caller.get("story", q=q, **query)["items"]


def quotes(caller, q, **query):
    return [step["quote"] for step in found(caller, q, **query)]


def shelves(site):
    if database := site.service.store.postgres:
        if database.query("SELECT to_regclass('reckon_search_entries') IS NULL")[0][0]:
            return 0
        return database.query("SELECT count(DISTINCT shelf) FROM reckon_search_entries")[0][0]
    return len(list(site.config.data.glob("search/*/*")))


def test_words_are_found_whatever_their_case_and_accents_and_stay_text(site):
    moderator, reason = table(site), "Die Straße zum CAFÉ, cœur 東京 l'hôpital"
    roll(moderator, reason)
    roll(table(site), "Another café")
    for q in ("cafe", "STRASSE", "cafe\u0301 straße", "Coeur", "東京", "hopi", '"cafe*', "cafe:* & !(\\'", "\0cafe"):
        assert quotes(moderator, q) == [reason], q
    for q in ("cafe OR nothing", "caf", "*", "'; --", "another"):
        assert found(moderator, q) == [], q
    assert [step["text"] for step in found(moderator, "ines joins")] == ["Inès joins the campaign."]
    german = next(step for step in found(moderator, lang="de") if step["kind"] == "roll_made")
    assert found(moderator, german["text"], lang="de") == [german]
    for field, value in (("q", "x" * 201), ("character", "c9"), ("kind", "nothing"), ("group", "1")):
        refused = moderator.send("GET", "story", query_string={field: value})
        assert (refused.status_code, field in refused.text) == (422, True)


def test_a_search_gives_what_reading_the_whole_story_would(site, monkeypatch):
    monkeypatch.setattr(catch_up, "STRIDE", 20)
    monkeypatch.setattr("projections.search.postgres._STRETCHES", (3, 5))
    moderator = table(site, settings={"secret_bites": True, "bite_die": 2})
    player = moderator.invite("Pia", "c1")
    for who in ("c1", "c2"):
        moderator.post("rulings/secret", {"character": who, "reason": "A rat.", "infection_hours": 90})
        for _ in range(4):
            roll(moderator, "A rat.")
        found(player, "rat")
    moderator.post("fights", {"party": ["c1", "c2"], "zombies": [{"count": 9}]})
    for reader in (moderator, player, moderator.with_token(None)):
        for bookkeeping in ("true", "false"):
            story = reader.items("story", after=0, bookkeeping=bookkeeping)
            for q in ("rat", "secret", "jorg"):
                expected = [one for one in story if q in words_of(f"{one['text']} {one['quote']} {one['sum']}")]
                assert expected
                assert reader.items("story", q=q, after=0, limit=3, bookkeeping=bookkeeping) == expected
                page = reader.get("story", q=q, limit=2, before=expected[-1]["n"], bookkeeping=bookkeeping)
                assert page["items"] == expected[-2::-1][:2]


def test_a_secret_is_neither_found_nor_paged_over_until_it_is_revealed(site):
    moderator = table(site)
    owner, other = moderator.invite("Pia", "c1"), moderator.invite("Tom", "c2")
    moderator.post("rulings/secret", {"character": "c1", "reason": "The cellar rat.", "infection_hours": 90})
    roll(moderator, "The cellar door.")
    assert quotes(moderator, "cellar") == quotes(owner, "cellar") == ["The cellar door.", "The cellar rat."]
    page = other.get("story", q="cellar", limit=1)
    assert (len(page["items"]), page["next"]) == (1, None)
    assert found(other, "infected") == found(other, kind="infection_ruled_in_secret") == []
    assert len(found(other, kind="withheld", character="c1")) == 1
    moderator.post("characters/c1/reveal")
    assert quotes(other, "rat") == ["The cellar rat."]
    assert found(other, kind="withheld") == []


def test_a_secret_roll_gives_away_neither_its_purpose_nor_its_character(site):
    moderator = table(site, version="latest")
    player = moderator.invite("Pia", "c1")
    group = moderator.post("groups", {"name": "Scouts", "characters": ["c1"]})["id"]
    size = moderator.get()["size"]
    moderator.post("rolls", {"dice": "1d6", "reason": "An ambush", "character": "c1", "secret": True})
    [secret] = found(moderator, "ambush")
    for query in ({"q": "ambush"}, {"q": "ines"}, {"character": "c1"}, {"group": group}, {"kind": secret["kind"]}):
        assert found(player, after=size, bookkeeping="true", **query) == [], query
    moderator.post(f"rolls/{secret['n']}/reveal")
    assert secret in found(player, "ambush", character="c1")


def test_filters_by_character_group_and_kind(site):
    moderator = table(site, version="latest")
    group = moderator.post("groups", {"name": "Scouts", "characters": ["c2"]})["id"]
    for who in ("c1", "c2"):
        moderator.post("transfers", {"to": who, "item": f"Rope{who}", "count": 1})
    [first], [second] = found(moderator, "ropec1"), found(moderator, "ropec2")
    assert found(moderator, kind="gear_moved") == [second, first]
    assert (
        found(moderator, kind="gear_moved", character="c1")
        == found(moderator, group="g1", kind="gear_moved")
        == [first]
    )
    assert found(moderator, kind="gear_moved", group=group) == [second]
    moderator.post("rulings", {"character": "c1", "reason": "Her real name.", "name": "Zoë"})
    assert [step["n"] for step in found(moderator, "zoe ropec1")] == [first["n"]]
    assert quotes(moderator, "", kind="ruling") == ["Her real name."]


def test_a_fight_stays_with_its_group_when_somebody_leaves_both(tmp_path):
    with Site(tmp_path) as site:
        moderator = table(site, version="latest")
        moderator.post("fights", {"party": ["c1", "c2"], "zombies": [{"count": 9}]})
        moderator.post("fights/1/withdraw", {"who": "c1", "reason": "She runs."})
        group = moderator.post("groups", {"name": "Scouts", "characters": ["c1"]})["id"]
        moderator.post("fights/1/end", {"reason": "Dawn."})
        assert (quotes(moderator, "dawn", group="g1"), quotes(moderator, "dawn", group=group)) == (["Dawn."], [])


def test_the_index_is_made_by_the_first_search_in_turns_and_goes_in_a_purge(site, monkeypatch):
    monkeypatch.setattr(catch_up, "STRIDE", 5)
    monkeypatch.setattr(search, "PATIENCE", 0)
    moderator = table(site)
    roll(moderator, "Needle")
    moderator.get("story")
    assert shelves(site) == 0
    statuses = [moderator.send("GET", "story?q=needle").status_code for _ in range(6)]
    assert (statuses[0], statuses[-1], shelves(site)) == (503, 200, 1)
    monkeypatch.undo()
    if database := site.service.store.postgres:
        database.execute("DROP TABLE reckon_search_entries")
    for path in site.config.data.glob("search/*/*"):
        path.write_bytes(b"spoilt" * 999)
    assert quotes(moderator, "needle") == ["Needle"]
    site.service.store.set_offline(moderator.id, True)
    assert site.caller(HOST_TOKEN).send("DELETE", f"host/campaigns/{moderator.id}").status_code == 200
    assert shelves(site) == 0
