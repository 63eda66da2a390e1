"""What a tie lets a bot do at the API, and when it ends."""

import pytest

from tests.bot.conftest import Table
from tests.support.party import SET_UP
from tests.support.signing import PlayerKey
from tests.support.skirmish import audited, logged, push_on, until
from tracker.application.ties import CODE_SECONDS, tie_message


@pytest.fixture
def table(site):
    return Table(site, version=2)


def tied(table):
    return [one["member"] for one in table.bot.items("ties")]


def test_a_code_works_once_for_its_bot_and_for_ten_minutes(site, table):
    replaced, code = table.code(table.paula), table.code(table.paula)
    other = table.moderator.invite("Another bot")
    table.moderator.post("bots", {"member": "m5"})
    table.piet.refuses("ties", {"code": code}, 403)
    other.refuses("ties", {"code": code}, 409)
    table.bot.refuses("ties", {"code": replaced}, 409)
    assert table.bot.post("ties", {"code": f" {code.lower()}"})["member"] == "m2"
    table.bot.refuses("ties", {"code": code}, 409)
    late = table.code(table.piet)
    site.now += CODE_SECONDS
    table.bot.refuses("ties", {"code": late}, 409)
    assert (tied(table), table.piet.items("ties"), other.items("ties")) == (["m2"], [], [])
    assert [one.send("GET", "ties/m2/infections").status_code for one in (table.bot, other)] == [200, 403]


def test_only_a_seat_that_the_moderator_named_and_that_sees_no_secret_is_a_bot(table):
    table.paula.refuses("tie-codes", {"bot": "m3"}, 422)
    for member in ("m1", "m2", "m99"):
        table.moderator.refuses("bots", {"member": member}, 409)


def test_a_kept_token_gets_no_code_for_a_player_who_signs(table):
    table.bot.post("ties", {"code": table.code(table.paula, signing=True)})
    forged = PlayerKey(table.paula.id, "m2", "the moderator's").sign(tie_message(table.paula.id, "m2", "m4"))
    for body in ({}, {"signature": forged}):
        assert "signature" in table.paula.refuses("tie-codes", {"bot": "m4", **body}, 422)["fields"]


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.moderator.post("members/m2/reissue"),
        lambda table: table.moderator.post("members/m2", {"role": "moderator"}),
        lambda table: table.moderator.post("members/m4", {"characters": ["c3"]}),
        lambda table: table.paula.post("members/m2/key", PlayerKey(table.paula.id, "m2").enrolment()),
        lambda table: table.paula.send("DELETE", "ties/m2"),
        lambda table: setattr(table.bot, "token", table.moderator.post("members/m4/reissue")["token"]),
    ],
)
def test_a_tie_and_a_waiting_code_end_with_a_change_of_either_seat(table, change):
    table.bot.post("ties", {"code": table.code(table.paula)})
    waiting = table.code(table.paula)
    change(table)
    assert (tied(table), table.bot.send("GET", "ties/m2/infections").status_code) == ([], 403)
    table.bot.refuses("ties", {"code": waiting}, (403, 409))


def test_a_moderators_tie_gives_only_their_own_listed_moves(table):
    moderator, bot = table.moderator, table.bot
    for caller in (moderator, table.paula):
        bot.post("ties", {"code": table.code(caller)})
    moderator.post("fights", {**SET_UP, "zombies": [{"count": 60}]})
    while not {"c1", "c3"} <= {*(fight := until(moderator, "rescue"))["waiting"]["who"]}:
        moderator.post("fights/1/pass")

    def move(action, expect=fight["size"], **body):
        return {"fight": 1, "action": action, "body": body, "expect": expect}

    for refused in (move("end", reason="No."), move("decline", who="c1"), move("../../rest")):
        bot.refuses("ties/m1/moves", refused, 403)
    bot.refuses("ties/m2/moves", move("pass"), 403)
    assert bot.refuses("ties/m1/moves", move("pass", fight["size"] - 1), 409)["code"] == "stale"
    bot.post("ties/m1/moves", move("decline", who="c3"))
    assert [one["by"] for one in logged(moderator, "command_given", command="decline")] == ["m1"]


def test_a_bot_that_changed_orders_is_named_until_the_player_has_moved_in_a_later_fight(site):
    table = Table(site, "d20", version=2, settings={"bite_die": 0})
    moderator = table.moderator
    table.code(table.paula)
    table.bot.post("characters/c1/orders", {"reaction": "take"})
    table.bot.post("characters/c1/delegate")
    for number in (1, 2, 3):
        moderator.post("fights", {"party": ["c1"], "enemies": [{"kind": "crawler", "life": 1}], "first": "party"})
        if number == 1:
            moderator.post("fights/1/end", {"reason": "Not played out."})
        while fight := moderator.get(f"fights/{number}")["waiting"]:
            if fight["who"] == ["c1"]:
                table.paula.post(f"fights/{number}/attack", {"who": "c1", "target": "e1", "weapon": "axe"})
            else:
                push_on(moderator, number)
    named = [[("c1", "m4")], [("c1", "m4")], []]
    assert [list(one.delegates) for one in audited(moderator).fights] == named
    assert [audited(moderator, f"fights/{number}/proof").delegates for number in (1, 2, 3)] == named
    assert [len(moderator.get(f"fights/{number}/audit")["delegates"]) for number in (1, 2, 3)] == [1, 1, 0]
