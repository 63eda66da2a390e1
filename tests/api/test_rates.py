import time

import pytest

from api.http import rate_limits
from api.http.responses import ApiError
from tests.support.http import Site
from tracker.config import Config, ConfigError

ROLL = {"dice": "1d6", "reason": "Luck."}


def statuses(caller, times, path="", address="192.0.2.1"):
    return [caller.send("GET", path, environ_base={"REMOTE_ADDR": address}).status_code for _ in range(times)]


def test_one_write_too_many_records_nothing_and_says_how_long_to_wait(tmp_path, monkeypatch):
    with Site(tmp_path, rate_writes="2/minute") as site:
        moderator = site.campaign()
        moderator.post("rolls", ROLL), moderator.post("rolls", ROLL)
        assert moderator.refuses("rolls", ROLL, status=429)["code"] == "rate_limited"
        wait = int(moderator.send("POST", "rolls", ROLL).headers["Retry-After"])
        assert 0 < wait <= 60 and statuses(moderator, 3) == [200] * 3
        later = time.time() + wait
        monkeypatch.setattr(time, "time", lambda: later)
        moderator.post("rolls", ROLL)


def test_wrong_tokens_share_their_addresses_allowance_and_lock_no_member_out(tmp_path):
    with Site(tmp_path, rate_reads="3/minute") as site:
        moderator = site.campaign()
        guesses = [status for guess in range(4) for status in statuses(moderator.with_token(f"guess-{guess}"), 1)]
        assert guesses == [401, 401, 401, 429]
        assert statuses(moderator.with_token(None), 1) == [429]
        assert statuses(moderator.with_token(None), 1, address="192.0.2.2") == [200]
        assert statuses(moderator, 4) == [200, 200, 200, 429]
        assert statuses(moderator.invite("Player"), 1) == [200]
        assert site.app.test_client().get("/healthz", environ_base={"REMOTE_ADDR": "192.0.2.1"}).status_code == 200


def test_an_ipv6_network_is_one_caller(tmp_path):
    with Site(tmp_path, rate_reads="1/minute") as site:
        stranger = site.campaign().with_token(None)
        addresses = ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1", "::ffff:192.0.2.1", "::ffff:192.0.2.2")
        assert [statuses(stranger, 1, address=address)[0] for address in addresses] == [200, 429, 200, 200, 200]


def test_costly_routes_have_a_stricter_limit_and_off_is_no_limit(tmp_path):
    with Site(tmp_path, rate_reads="off", rate_costly="100/second;1/hour") as site:
        moderator = site.campaign()
        assert statuses(moderator, 2, "export") + statuses(moderator, 2) == [200, 429, 200, 200]


@pytest.mark.parametrize("rate", ["fast", "0/minute", "10", "10/fortnight", "-1/minute"])
def test_a_rate_that_is_none_stops_the_start(tmp_path, rate):
    with pytest.raises(ConfigError, match="RECKON_RATE_COSTLY"):
        rate_limits.Rates(Config(tmp_path, "secret", "token", rate_costly=rate))


def test_only_so_many_callers_are_remembered(tmp_path, monkeypatch):
    monkeypatch.setattr(rate_limits, "MAX_WINDOWS", 3)
    limits = rate_limits.Rates(Config(tmp_path, "secret", "token", rate_reads="1/hour"))
    for caller in "abcda":
        limits.charge("reads", caller)
    with pytest.raises(ApiError):
        limits.charge("reads", "d")
