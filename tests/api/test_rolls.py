"""Rolls for a character or a target, rolls that are asked for, and secret ones."""

import io
import json
import re
from functools import partial

import pytest

from tests.api.test_moving import continued
from tests.support.http import Site
from tests.support.signing import PlayerKey
from tests.support.witness import RemoteWitness
from tracker.audit import audit, examine
from tracker.audit.parallel import shared_steps
from tracker.audit.report import report
from tracker.keys import check_ed25519

NUMBERS = {"horde": {"speed": 7, "attack": 5, "defence": 5, "max_stamina": 20}, "d20": {"climbing": 7}}
SEVEN = {"horde": "speed", "d20": "climbing"}
SECRET = {"dice": "3d6", "reason": "Spots the ambush", "character": "c1", "against": "f1", "secret": True}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("data")) as site:
        yield site


def seat(site, game):
    moderator = site.campaign(game, version="latest")
    for name in ("Ana", "Ben"):
        moderator.post("characters", {"name": name, **NUMBERS[game]})
    moderator.post("fields", {"name": "Stealth", "kind": "number"})
    moderator.post("characters/c1/fields", {"values": {"f1": {"number": 11}}})
    return moderator, moderator.invite("Pia", "c1")


@pytest.fixture(params=NUMBERS)
def table(site, request):
    return seat(site, request.param)


def verdict(caller):
    found = audit(io.BytesIO(caller.download("export")), check_signature=check_ed25519)
    assert found.ok, found.problems
    return found


def post_of(caller, roll):
    return "".join(caller.get(f"rolls/{roll['n']}/post", format="text")["items"])


def test_success_turns_exactly_at_the_number(table):
    moderator, player = table
    seven = SEVEN[moderator.get()["rules"]]
    for total, fields, success in [
        (7, {"against": seven}, True),
        (8, {"against": seven}, False),
        (8, {"against": seven, "needs": "at_least"}, True),
        (11, {"against": "f1"}, True),
        (12, {"against": "f1"}, False),
        (4, {"target": 4}, True),
        (3, {"target": 4}, False),
        (0, {"target": 0, "needs": "at_most"}, True),
        (3, {}, None),
    ]:
        roll = player.post("rolls", {"dice": f"d1+{total}-1", "character": "c1", **fields})
        assert (roll["total"], roll["success"]) == (total, success)
    roll = moderator.post("rolls", {"dice": "d1", "character": "c1", "against": "f1", "reason": "Sneaks"})
    told = post_of(player, roll)
    assert "Ana rolls d1, gets 1, and succeeds. The moderator made this roll." in told
    assert "needs Stealth 11 or less" in told
    moderator.post("members/m1", {"characters": ["c1"]})
    assert "The moderator made this roll." in post_of(player, roll)
    verdict(player)


@pytest.mark.parametrize(("dice", "kept"), [("4d20kh3", slice(1, 4)), ("/r 4W20 KL", slice(0, 1))])
def test_only_the_kept_dice_count(table, dice, kept):
    roll = table[1].post("rolls", {"dice": dice})
    counted = [face for place, face in enumerate(roll["faces"]) if place not in roll["dropped"]]
    assert sorted(counted) == sorted(roll["faces"])[kept]
    assert roll["total"] == sum(counted)


def test_each_of_a_group_rolls_their_own_dice(table):
    moderator, player = table
    roll = moderator.post("rolls", {"dice": "d1000000", "characters": ["c1", "c2"], "target": 5})
    first, second = roll["results"]
    assert (first["character"], second["character"]) == ("c1", "c2")
    assert first["faces"] != second["faces"]
    assert "Ana rolls" in (told := post_of(player, {"n": roll["logged"]["n"]}))
    assert "Ben rolls" in told
    verdict(player)


@pytest.mark.parametrize("secret", [False, True])
def test_what_cannot_be_rolled_is_refused(site, secret):
    moderator, player = seat(site, "horde")
    for fields, status in [
        ({"character": "c9"}, 422),
        ({"against": "speed"}, 422),
        ({"character": "c1", "against": "npc"}, 422),
        ({"character": "c1", "against": "speed", "target": 3}, 422),
        ({"character": "c2", "against": "f1"}, 409),
        ({"characters": ["c1", "c1"]}, 422),
        ({"characters": ["c1", "c2"], "dice": "501d6"}, 422),
        ({"needs": "at_most"}, 422),
        ({"dice": "2d6kh3"}, 422),
    ]:
        moderator.refuses("rolls", {"dice": "d6", "secret": secret, **fields}, status=(status,))
    player.refuses("rolls", {"dice": "d6", "character": "c2", "secret": secret}, status=(403,))


def test_a_plain_roll_is_logged_alike_in_both_versions(site):
    old, new = site.campaign(), site.campaign(version="latest")
    logs = []
    for moderator in (old, new):
        size = moderator.get()["size"]
        assert set(moderator.post("rolls", {"dice": "2d1"})) == {"n", "faces", "total", "receipt", "logged"}
        given, _, *rest = moderator.items("events", after=size)
        logs.append([given["data"]["args"], *((one["kind"], one["data"]) for one in rest)])
    assert logs[0] == logs[1]
    old.refuses("rolls", {"dice": "d6", "secret": True}, status=(409,))
    old.refuses("rolls", {"dice": "2d6kh1"}, status=(422,))


def test_a_roll_that_was_asked_for_is_made_once(table):
    moderator, player = table
    moderator.post("asks", {"characters": ["c1", "c2"], "dice": "d1", "target": 2, "reason": "The fence"})
    own, other = (one["id"] for one in player.get()["asked_rolls"])
    player.refuses(f"asks/{other}/roll", {}, status=(403,))
    roll = player.post(f"asks/{own}/roll", {})
    assert (roll["character"], roll["reason"], roll["success"]) == ("c1", "The fence", False)
    player.refuses(f"asks/{own}/roll", {}, status=(404,))
    assert "asked_rolls" not in moderator.post(f"asks/{other}/withdraw", {})
    assert "Ana is asked to roll d1." in [step["text"] for step in player.items("story")]
    verdict(player)


def test_a_secret_roll_is_counted_until_it_is_revealed(table):
    moderator, player = table
    witness = RemoteWitness(moderator)
    best, _ = (moderator.post("rolls", SECRET) for _ in range(2))
    witness.look()
    assert (verdict(player).unrevealed_rolls, verdict(player).pending) == (2, 2)
    assert (verdict(moderator).unrevealed_rolls, verdict(moderator).pending) == (2, 0)
    assert "2 secret rolls have not been revealed." in "\n".join(report(verdict(player)))
    assert (len(moderator.items("rolls/secret", limit=1)), player.items("rolls/secret")) == (2, [])
    assert "ambush" not in post_of(moderator, best)
    player.refuses(f"rolls/{best['n']}/reveal", {}, status=(403,))
    shown = moderator.post(f"rolls/{best['n']}/reveal", {})
    assert shown["results"] == best["results"]
    assert "ambush" in post_of(player, shown)
    assert (verdict(player).unrevealed_rolls, verdict(player).pending) == (1, 1)
    moderator.refuses(f"rolls/{best['n']}/reveal", {}, status=(404,))
    witness.look()
    shared = partial(shared_steps, cores=2, stretch_bytes=1)
    on_two_cores = examine(io.BytesIO(player.download("export")), check_signature=check_ed25519, player=shared)
    assert on_two_cores.verdict(check_ed25519) == verdict(player)


def test_a_player_sees_and_reveals_their_own_secret_roll(table):
    moderator, player = table
    roll = player.post("rolls", SECRET)
    assert b"ambush" in player.download("export")
    assert b"ambush" not in moderator.invite("Quin", "c2").download("export")
    player.post(f"rolls/{roll['n']}/reveal", {})
    assert verdict(player.with_token(None)).pending == 0


def test_twins_look_alike_whatever_their_secret_rolls_say(site):
    def seen(roll):
        moderator, player = seat(site, "d20")
        n = moderator.post("rolls", roll)["n"]
        paths = ["", "events", "events.csv", "export", "story", "luck", "post", "characters", "rolls/secret"]
        paths += ["characters/c1/history", f"rolls/{n}/post"]
        text = "\n".join(player.download(path).decode() for path in paths)
        hashes_and_times = r"RECKON1\.[\w.-]+|[0-9a-f]{16}-\d+|[0-9a-f]{32,}|[\w/+=-]{40,}|\d{10}|\d\d:\d\d(:\d\d)?"
        return re.sub(hashes_and_times, "#", text).split(",")

    assert seen(SECRET) == seen({"dice": "40d100kh2", "characters": ["c2", "c1"], "target": 3, "secret": True})


def test_a_signature_never_publishes_a_secret_roll(site):
    moderator, player = seat(site, "horde")
    key = PlayerKey(moderator.id, "m2")
    player.post("members/m2/key", key.enrolment())

    def signed(path, command, body, **in_path):
        seen = player.get("checkpoint")
        return player.post(
            path, {**body, "signed": key.seal(command, None, body | in_path, seen["size"], seen["root"])}
        )

    roll = signed("rolls", "roll", SECRET)
    assert b"ambush" not in player.with_token(None).download("export")
    assert signed(f"rolls/{roll['n']}/reveal", "reveal_roll", {}, roll=roll["n"])["logged"]["data"]["signed"]
    assert signed("rolls", "roll", {"dice": "2d20kh", "character": "c1"})["logged"]["data"]["signed"]
    verdict(player)


@pytest.mark.parametrize("whole", [True, False])
def test_a_secret_roll_moves_house_only_in_a_file_that_shows_it(site, tmp_path, whole):
    moderator, player = seat(site, "horde")
    roll = moderator.post("rolls", SECRET)
    with Site(tmp_path, secret="b" * 32) as other:
        new = continued(other, (moderator if whole else player).download("export"))
        assert verdict(new.with_token(None)).unrevealed_rolls == len(new.items("rolls/secret")) + (not whole) == 1
        assert "rolls in secret" in json.dumps(new.items("story"))
        if whole:
            assert new.post(f"rolls/{roll['n']}/reveal", {})["results"] == roll["results"]
        else:
            new.refuses(f"rolls/{roll['n']}/reveal", {}, status=(409,))
        verdict(new)


@pytest.mark.parametrize("game", NUMBERS)
def test_a_fights_proof_holds_with_a_secret_roll_in_it_and_its_post_can_use_words(site, game):
    moderator, player = seat(site, game)
    moderator.post("characters", {"name": "Rex", "npc": True, **NUMBERS[game]})
    foes = {"opponents": ["c3"]} if game == "horde" else {"enemies": [{"kind": "raider"}]}
    moderator.post("fights", {"party": ["c1"], **foes})
    moderator.post("rolls", SECRET)
    if game == "horde":
        moderator.post("rulings", {"character": "c3", "set": {"max_stamina": 977, "stamina": 431}, "reason": "Boss"})
    else:
        moderator.post(
            "fights/1/enemy_ruling", {"enemy": "e1", "set": {"max_life": 977, "life": 431}, "reason": "Boss"}
        )
    assert player.get("fights/1/audit")["ok"]
    numbers, words = (
        "".join(player.get("fights/1/post", format="text", enemies=how)["items"]) for how in ("numbers", "words")
    )
    assert "431/977" in numbers
    assert ": badly hurt" in words
    assert not re.search(r"\b(431|977)\b", words)


def test_a_search_finds_a_secret_roll_only_for_those_who_see_it(site):
    moderator, player = seat(site, "horde")
    roll = moderator.post("rolls", SECRET)

    def found(caller, **query):
        return roll["n"] in [step["n"] for step in caller.items("story", **query)]

    for query in ({"q": "ambush"}, {"character": "c1"}):
        assert (found(moderator, **query), found(player, **query)) == (True, False)
    moderator.post(f"rolls/{roll['n']}/reveal")
    assert found(player, q="ambush")
