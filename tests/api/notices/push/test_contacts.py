"""Discord ids and devices are private, and can be erased."""

import pytest

from api import hosting
from api.notices.contacts import KINDS, MAX_DEVICES
from api.notices.push import outbox
from tests.api.notices.push.table import Table
from tracker.store.database import OWNED

ID = "80351110224678912"
CONTACT = "members/m2/contact"


def stored(site):
    return str([site.service.store.database.query(f"SELECT * FROM {table}") for table in OWNED])


@pytest.fixture
def table(site, service):
    table = Table(site, service, version="latest")
    size = table.ana.get()["size"]
    table.moderator.post(CONTACT, {"discord_id": ID}, headers={"Idempotency-Key": "first"})
    assert table.ana.get()["size"] == size
    assert ID in stored(site) and "a-secret-address-1" in stored(site)
    return table


def test_they_are_in_no_export_and_no_reply_to_others(table):
    files = [table.moderator.download(path) for path in ("export", "events", "members", "private", "story")]
    assert ID not in str(files) and "a-secret-address" not in str([files, table.ana.get(CONTACT)])
    assert table.moderator.get(CONTACT).items() >= {"discord_id": ID, "devices": [], "notices": list(KINDS)}.items()
    assert table.ben.send("GET", CONTACT).status_code == 403
    table.moderator.refuses(CONTACT, {"notices": []}, 403)


@pytest.mark.parametrize("nothing", [None, ""])
def test_an_id_is_erased_and_a_repeated_request_does_not_bring_it_back(table, nothing):
    assert table.ana.post(CONTACT, {"notices": ["bite"]})["discord_id"] == ID
    assert table.ana.post(CONTACT, {"discord_id": nothing})["notices"] == ["bite"]
    table.moderator.post(CONTACT, {"discord_id": ID}, headers={"Idempotency-Key": "first"})
    assert ID not in stored(table.site)
    reused = table.moderator.refuses(CONTACT, {"discord_id": "5"}, headers={"Idempotency-Key": "first"})
    assert reused["code"] == "key_reused"


def purge(table):
    table.site.service.store.set_offline(table.ana.id, True)
    hosting.purge(table.site.runtime, table.ana.id)


ENDINGS = {
    "erased": lambda table: table.ana.send("DELETE", CONTACT),
    "removed": lambda table: table.moderator.post("members/m2/revoke"),
    "moved": lambda table: table.moderator.post("close", {"successor": "5a" * 16}),
    "purged": purge,
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_nothing_of_them_is_kept(table, ending):
    ENDINGS[ending](table)
    table.told()
    assert ID not in stored(table.site) and "a-secret-address-1" not in stored(table.site)
    if ending in ("removed", "moved"):
        table.moderator.refuses(CONTACT, {"discord_id": ID}, 409)


def test_bad_input_is_refused_by_its_field(table, service):
    good = service.subscribe().json
    for wrong in ("@everyone", "ana#1234", f"<@{ID}>", "9" * 19, "١٢٣", int(ID), f"{ID}\n"):
        assert list(table.ana.refuses(CONTACT, {"discord_id": wrong}, 422)["fields"]) == ["discord_id"]
    assert list(table.ana.refuses(CONTACT, {"notices": ["gossip"]}, 422)["fields"]) == ["notices.0"]
    for field, change in [
        ("endpoint", {"endpoint": "https://push.example/x"}),
        ("endpoint", {"endpoint": "https://[x/"}),
        ("endpoint", {"endpoint": f"ftp://{service.host}/x"}),
        ("endpoint", {"endpoint": f"http://{service.host}/x y"}),
        ("keys.p256dh", {"keys": {**good["keys"], "p256dh": "B" * 87}}),
        ("keys.auth", {"keys": {**good["keys"], "auth": "short"}}),
    ]:
        assert list(table.ana.refuses("members/m2/devices", {**good, **change}, 422)["fields"]) == [field]
    assert table.ana.send("GET", "members/m99/contact").status_code == 404


def test_a_device_is_listed_once_and_the_oldest_makes_room(table):
    [first] = table.ana.get(CONTACT)["devices"]
    assert table.ana.post("members/m2/devices", table.devices["ana"].json)["devices"] == [first]
    assert table.told() == {}
    for _ in range(MAX_DEVICES):
        table.subscribe(table.ana)
    devices = table.ana.get(CONTACT)["devices"]
    assert len(devices) == MAX_DEVICES and first not in devices
    assert table.ana.send("DELETE", f"members/m2/devices?id={devices[0]['id']}").json["devices"] == devices[1:]
    assert table.ana.send("DELETE", "members/m2/devices").json["devices"] == []


def test_however_many_devices_a_member_adds_only_those_that_are_kept_wait_for_a_notice(table):
    table.subscribe(table.ben)
    for _ in range(2 * MAX_DEVICES):
        table.subscribe(table.ana)
    waiting = outbox.load(table.site.service.store, table.ana.id).notices
    assert [one.member for one in waiting] == ["m3", *["m2"] * MAX_DEVICES]
