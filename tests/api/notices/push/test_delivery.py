import logging
import threading

import pytest

from api.notices.push import sender
from api.notices.push.client import is_allowed
from tests.api.notices.push.table import WHY, Table
from tests.support.servers import wait_for
from tests.support.skirmish import SeededSite
from tracker.config import Config, read_settings


def only_for_ana(table):
    table.moderator.post("rulings/secret", {"character": "c1", "infection_hours": 5, **WHY})


def anas_devices(table):
    return table.ana.get("members/m2/contact")["devices"]


@pytest.mark.parametrize("status", [404, 410])
def test_an_expired_subscription_is_dropped(site, service, status):
    table = Table(site, service)
    only_for_ana(table)
    service.answers.append((status, {}))
    assert (table.told(), anas_devices(table)) == ({}, [])
    asked = service.requests
    only_for_ana(table)
    assert (table.told(10**4), service.requests) == ({}, asked)


def test_a_pause_is_kept_across_a_restart_and_later_news_joins_the_notice(site, service, caplog):
    caplog.set_level(logging.DEBUG)
    table = Table(site, service)
    only_for_ana(table)
    service.answers.append((429, {"Retry-After": "100"}))
    assert (table.told(), anas_devices(table)[0]["failure"]) == ({}, "unavailable")
    site.restart()
    only_for_ana(table)
    assert table.told(99) == {}
    assert (table.told(1)["ana"].count("Ana is infected"), anas_devices(table)[0]["failure"]) == (2, None)
    assert service.host in caplog.text and "secret-address" not in caplog.text


@pytest.mark.parametrize(("status", "tries"), [(500, sender.MOST_TRIES), (403, 1), (307, 1)])
def test_a_notice_is_given_up(site, service, status, tries):
    table = Table(site, service)
    only_for_ana(table)
    service.requests, service.answers = 0, [(status, {"Location": "/a-secret-address-1"})] * 20
    for _ in range(sender.MOST_TRIES + 2):
        table.told(10**4)
    assert service.requests == tries and anas_devices(table)[0]["failure"]


def test_a_device_gets_nothing_once_its_link_is_replaced_or_its_character_has_another_player(site, service):
    table = Table(site, service)
    only_for_ana(table)
    table.moderator.post("rulings/secret", {"character": "c2", "infection_hours": 5, **WHY})
    service.answers += [(503, {})] * 2
    assert table.told() == {}
    table.moderator.post("members/m2/reissue")
    table.moderator.post("members/m3", {"characters": []})
    assert (table.told(10**4), service.answers) == ({}, [])


def test_of_two_servers_one_sends_a_notice(tmp_path, service, database_url):
    config = {"push_hosts": (service.host,), "database_url": database_url}
    with SeededSite(tmp_path, **config) as one, SeededSite(tmp_path, seed=1, **config) as other:
        table, start = Table(one, service), threading.Barrier(4)

        def deliver(site):
            start.wait()
            site.runtime.push.deliver(table.moderator.id)

        for hours in range(1, 6):
            table.moderator.post("rulings", {"character": "c3", "infection_hours": hours, **WHY})
            one.now = other.now = one.now + sender.QUIET
            racers = [threading.Thread(target=deliver, args=(site,)) for site in (one, other) * 2]
            for racer in racers:
                racer.start()
            for racer in racers:
                racer.join()
            assert [len(device.read()) for device in table.devices.values()] == [0, 1, 1, 1]

        def meanwhile():
            for other.now in (one.now + sender.LEASE - 1, one.now + sender.LEASE):
                other.runtime.push.deliver(table.moderator.id)
                seen.append(len(table.devices["ana"].read()))
            return 500, {}

        seen, service.answers = [], [meanwhile]
        only_for_ana(table)
        assert (table.told(), table.told(10**4), seen) == ({}, {}, [0, 1])


def test_commands_go_on_while_a_push_service_hangs(site, service, monkeypatch):
    monkeypatch.setattr(sender, "TICK", 0.02)
    table, answer = Table(site, service), threading.Event()
    service.answers.append(lambda: answer.wait(20) and (201, {}))
    only_for_ana(table)
    site.now += sender.QUIET
    site.runtime.start()
    wait_for(lambda: not service.answers, "the request")
    table.dia_in_trouble()
    table.ana.post("members/m2/contact", {"notices": []})
    assert table.devices["ana"].taken == []
    answer.set()
    wait_for(lambda: table.devices["ana"].taken, "the notice")


def test_a_service_that_the_host_no_longer_allows_is_not_called(site, service, tmp_path):
    table = Table(site, service)
    only_for_ana(table)
    service.requests = 0
    with SeededSite(tmp_path, **read_settings({"RECKON_PUSH_HOSTS": "off"})) as stricter:
        stricter.now = site.now + sender.QUIET
        stricter.runtime.push.deliver(table.ana.id)
        contact = table.ana.through(stricter).get("members/m2/contact")
    assert (service.requests, contact["push_key"], contact["devices"][0]["failure"]) == (0, None, "not_allowed")


def test_hosts_are_compared_whole():
    allowed = ["fcm.googleapis.com", "web.push.apple.com", "WNS2-par02p.notify.windows.com"]
    refused = ["fcm.googleapis.com.example", "fcm.googleapis.com:8443", "a@fcm.googleapis.com", "notify.windows.com"]
    refused += ["xnotify.windows.com", "a.example\\.notify.windows.com", "a.example:1@b.notify.windows.com", ""]
    assert [host for host in allowed + refused if is_allowed(f"https://{host}/x", Config.push_hosts)] == allowed
