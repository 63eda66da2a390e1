import pytest

from tests.support.ports import free_port
from tests.support.relay import LocalRelay, beacon_signature, round_reply
from tests.support.servers import wait_for
from tests.support.skirmish import SET_UPS, SeededSite, audited, logged, skirmish, until
from tracker.application import relay as relay_module
from tracker.application.relay import Relay, RelayTrouble
from tracker.fairness.beacon import PERIOD, round_time


def at_the_round(site, rules="horde"):
    """The moderator and the round that their fight waits for, at the second when it is due."""
    moderator, _ = skirmish(site, rules, dice="beacon")
    waiting = until(moderator, "beacon")["waiting"]
    site.now = waiting["round_time"]
    return moderator, waiting["round"]


def fetched(moderator, fight=1):
    moderator.site.runtime.scheduler.fetch_rounds()
    return moderator.get(f"fights/{fight}")["waiting"]


def thrown(moderator):
    return [throw["outside"] for throw in logged(moderator, "throw_opened")]


def test_the_command_fixes_a_round_that_nobody_knows_and_the_throw_waits_for_it(site, relay, rules):
    moderator, _ = skirmish(site, rules, dice="beacon")
    waiting = until(moderator, "beacon")["waiting"]
    assert round_time(waiting["round"] - 1) > site.now

    site.now = waiting["round_time"] - 1
    assert fetched(moderator) == {**waiting, "trouble": None}
    assert relay.asked == []

    site.now += 1
    assert fetched(moderator)["for"] != "beacon"
    assert thrown(moderator) == [beacon_signature(waiting["round"])]
    assert len(logged(moderator, "command_given", by="beacon")) == 1
    verdict = audited(moderator, "fights/1/proof")
    assert verdict.checks["dice"] == moderator.get("fights/1/audit")["checks"]["dice"] == "proved"
    assert [throw.round_time for throw in verdict.throws] == [waiting["round_time"]]


TROUBLES = {
    "broken": ("down", lambda _: (500, b"Failed to get beacon")),
    "a long error page": ("down", lambda _: (502, b"<html>" * 9_000)),
    "throttling": ("down", lambda _: (429, b"")),
    "too early": ("late", lambda _: (425, b"Requested future beacon")),
    "not there yet": ("late", lambda _: (404, b"")),
    "missed a round": ("late", lambda _: (200, b"")),
    "another round": ("lying", lambda asked: (200, round_reply(asked + 1))),
    "another round's signature": ("lying", lambda asked: (200, round_reply(asked, beacon_signature(asked - 1)))),
    "no point on the curve": ("lying", lambda asked: (200, round_reply(asked, "ff" * 48))),
    "another chain's signature": ("lying", lambda asked: (200, round_reply(asked, "ab" * 96))),
    "a login page": ("lying", lambda _: (200, b"<html>Welcome to the hotel")),
    "a list": ("lying", lambda _: (200, b"[[]]")),
    "a flood": ("lying", lambda _: (200, b" " * 2**20)),
}


@pytest.mark.parametrize("case", TROUBLES)
def test_with_a_bad_relay_the_throw_waits_for_the_same_round_and_says_why(site, relay, case):
    moderator, fixed = at_the_round(site)
    said, relay.answer = TROUBLES[case]
    size, site.now = moderator.get()["size"], site.now + 3_600

    waiting = fetched(moderator)
    assert (waiting["for"], waiting["round"], waiting["trouble"]) == ("beacon", fixed, said)
    assert moderator.get()["size"] == size

    relay.answer = relay.honestly
    fetched(moderator)
    assert thrown(moderator) == [beacon_signature(fixed)]
    assert site.runtime.scheduler.trouble(moderator.id) is None


def test_a_relay_that_lags_by_a_moment_is_not_worth_a_word(site, relay):
    moderator, _ = at_the_round(site)
    relay.answer = lambda _: (425, b"")
    assert fetched(moderator)["trouble"] is None


def test_a_relay_that_takes_no_connection_is_down(tmp_path):
    with SeededSite(tmp_path, beacon_url=f"http://127.0.0.1:{free_port()}") as site:
        assert fetched(at_the_round(site)[0])["trouble"] == "down"


def test_a_redirect_is_not_followed(site, relay):
    moderator, _ = at_the_round(site)
    with LocalRelay() as elsewhere:
        relay.answer = lambda asked: (
            302,
            b"",
            {"Location": f"{elsewhere.url}/{relay_module.CHAIN_HASH}/public/{asked}"},
        )
        assert fetched(moderator)["trouble"] == "down"
        assert elsewhere.asked == []


@pytest.mark.parametrize("pieces", [[60, b"{}"], [b" ", 0.1] * 600], ids=["silent", "dripping"])
def test_a_slow_relay_is_given_up_on(relay, monkeypatch, pieces):
    monkeypatch.setattr(relay_module, "PATIENCE", 0.5)
    relay.answer = lambda _: (200, pieces)
    with pytest.raises(RelayTrouble, match="slow"):
        Relay(relay.url).signature(1_000)


def test_a_relay_may_hold_the_request_until_the_next_round_is_out(relay, monkeypatch):
    assert relay_module.PATIENCE > PERIOD
    monkeypatch.setattr(relay_module, "PATIENCE", 60)  # The pause below is longer than a connection may take.
    relay.answer = lambda asked: (200, [2.5, round_reply(asked)])
    assert Relay(relay.url).signature(1_000) == beacon_signature(1_000)


def test_the_trouble_of_a_fight_that_was_ended_is_not_shown_for_the_next(site, relay):
    moderator, _ = at_the_round(site)
    relay.answer = lambda _: (500, b"")
    assert fetched(moderator)["trouble"] == "down"
    moderator.post("fights/1/end", {"reason": "The relay is down."})
    moderator.post("fights", SET_UPS["horde"])
    until(moderator, "beacon", fight=2)
    assert fetched(moderator, 2)["trouble"] is None


def test_an_outage_costs_one_request_however_many_campaigns_wait(site, relay):
    waiting = [at_the_round(site)[0] for _ in range(3)]
    relay.answer = lambda _: (500, b"")
    site.runtime.scheduler.fetch_rounds()
    assert [one.get("fights/1")["waiting"]["trouble"] for one in waiting] == ["down"] * 3
    assert len(relay.asked) == 1


def test_a_server_that_was_off_for_a_week_brings_the_same_round_by_itself(site, rules):
    moderator, fixed = at_the_round(site, rules)
    site.now += 7 * 86_400
    site.restart()
    site.runtime.start()
    assert wait_for(lambda: thrown(moderator), "the throw") == [beacon_signature(fixed)]


def test_two_servers_bring_a_round_once(two_servers, race, relay):
    one, other = two_servers
    moderator, fixed = at_the_round(one)
    other.now = one.now
    race("fetch_rounds")
    assert relay.asked == [fixed, fixed]
    assert thrown(moderator.through(other)) == [beacon_signature(fixed)]
    assert audited(moderator).ok


def test_no_member_can_bring_the_round(site):
    moderator, fixed = at_the_round(site)
    moderator.refuses("fights/1/beacon", {"round": fixed, "signature": beacon_signature(fixed)}, (404, 405))
    moderator.invite("Quentin").refuses("fights/1/cut", {"cut": beacon_signature(fixed)}, 409)
