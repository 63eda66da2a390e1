import pytest

from api.http.reply_cache import ReplyCache
from tests.support.http import Site
from tests.support.party import DIA_FAILS, SET_UP, seated


@pytest.fixture
def moderator(tmp_path, database_url):
    with Site(tmp_path, database_url=database_url) as site:
        yield seated(site.campaign(dice="table"))


def test_a_read_sees_the_write_that_another_server_has_just_taken(moderator, tmp_path, database_url):
    with Site(tmp_path, database_url=database_url) as other:
        for stamina in (9, -2, 5):
            moderator.through(other).post("rulings", {"character": "c1", "set": {"stamina": stamina}, "reason": "So."})
            assert [moderator.get("characters/c1")["stamina"] for _ in range(2)] == [stamina] * 2


def test_a_remembered_reply_is_never_given_to_another_reader_or_to_one_who_has_lost_access(moderator):
    player, stranger = moderator.invite("Own", "c1"), moderator.with_token(None)
    moderator.post("rulings/secret", {"character": "c1", "infection_hours": 3, "reason": "Hush."})
    assert [len(reader.items("infections")) for reader in (moderator, stranger, player) * 2] == [1, 0, 1] * 2
    moderator.site.service.store.set_offline(moderator.id, True)
    assert player.send("GET", "infections").status_code == 404


def test_sheets_and_timers_come_in_pages(moderator):
    for who, hours in (("c1", 9), ("c2", 2), ("c4", 5)):
        moderator.post("rulings", {"character": who, "infection_hours": hours, "reason": "So."})
    assert moderator.get("characters", limit=3)["next"] == "c3"
    assert [sheet["id"] for sheet in moderator.items("characters", limit=3)] == ["c1", "c2", "c3", "c4"]
    assert moderator.get("characters", after="c4") == {"items": [], "next": None}
    assert [timer["character"] for timer in moderator.items("infections", limit=2)] == ["c2", "c4", "c1"]


def test_fights_are_listed_from_either_end_or_only_the_open_ones(moderator):
    for number, who in enumerate(("c1", "c1", "c2", "c2", "c3"), 1):
        moderator.post("fights", {**SET_UP, "party": [who]})
        if number in (1, 3):
            moderator.post(f"fights/{number}/end", {"reason": "Enough."})

    def listed(**query):
        return [fight["number"] for fight in moderator.items("fights", limit=2, **query)]

    assert listed() == [1, 2, 3, 4, 5] == listed(order="newest")[::-1]
    assert listed(status="open") == [2, 4, 5] == listed(status="open", order="newest")[::-1]
    assert listed(after=99) == listed(order="newest", after=1) == []
    assert listed(order="newest", after=99) == [5, 4, 3, 2, 1]
    assert moderator.get("fights/1")["receipt"] == moderator.get()["receipt"]


def test_a_replay_stands_at_every_event_and_waits_only_between_commands(moderator):
    started = moderator.post("fights", SET_UP)
    asked = moderator.post("fights/1/advance", {"faces": DIA_FAILS})
    del asked["logged"]  # Only a command's reply has it.
    assert moderator.get("fights/1") == moderator.get("fights/1/replay") == asked
    for n in range(started["first"] + 1, asked["size"] + 1):
        then = moderator.get("fights/1/replay", at=n)
        assert (then["size"], bool(then["waiting"])) == (n, n in (started["size"], asked["size"]))


def test_a_fight_that_waits_for_the_beacon_says_what_holds_it_up(moderator):
    moderator = seated(moderator.site.campaign(dice="beacon"))
    moderator.post("fights", SET_UP)
    moderator.post("fights/1/advance")
    assert moderator.get("fights/1")["waiting"]["trouble"] is None
    moderator.site.service.store.swap_note(moderator.id, "relay", None, "down")
    assert moderator.get("fights/1")["waiting"]["trouble"] == "down"


def test_what_is_not_there_is_a_404_and_a_bad_query_names_its_field(moderator):
    moderator.post("fights", SET_UP)
    for path in (
        "characters/c5",
        "characters/%00",
        "characters/c1?at=1",
        "characters/x/history",
        "fights/0",
        "fights/2",
    ):
        assert moderator.send("GET", path).status_code == 404, path
    for path in (
        *(f"{read}?at={at}" for read in ("characters", "infections", "fights/1/replay") for at in (-1, 999, "x")),
        "fights/1/replay?at=3",
        "characters?after=3",
        "fights?order=best",
        "fights?limit=0",
        "characters/c1/history?after=1e3",
    ):
        refusal = moderator.send("GET", path)
        assert (refusal.status_code, *refusal.json["error"]["fields"]) == (422, path.split("?")[1].split("=")[0]), path


def test_the_reply_cache_keeps_to_its_room_and_to_the_size_it_was_told():
    cache = ReplyCache(room=10_000)
    for query in range(100):
        cache.put(("/", b"%d" % query, ""), 7, b"x" * 100)
        cache.put(("/", b"again", ""), query, b"y")
    cache.put(("/", b"huge", ""), 7, b"x" * 9_000)
    assert 9_000 < cache.used <= 10_000
    assert [cache.get(("/", query, ""), 7) for query in (b"0", b"99", b"again", b"huge")] == [
        None,
        b"x" * 100,
        None,
        None,
    ]
