import pytest

from tests.support.http import HOST_TOKEN, Site


@pytest.fixture
def site(tmp_path, database_url):
    with Site(tmp_path, database_url=database_url) as site:
        yield site


@pytest.fixture
def host(site):
    return site.caller(HOST_TOKEN)


def test_the_host_pages_through_every_campaign(site, host):
    made = {site.campaign(name=name).id: name for name in ("Ödland", "Harbour", "Mall")}
    listed = host.items("host/campaigns", limit=2)
    assert [(each["id"], each["name"], each["offline"]) for each in listed] == [
        (id, made[id], False) for id in sorted(made)
    ]
    assert host.get("host/campaigns", limit=3)["next"] is None
    assert host.send("GET", "host/campaigns?after=%00").status_code == 422


def test_nobody_else_may(site):
    moderator = site.campaign()
    for token in (None, moderator.token):
        caller = site.caller(token)
        assert caller.send("GET", "host/campaigns").status_code == 401
        assert caller.send("PUT", f"host/campaigns/{moderator.id}", {"offline": True}).status_code == 401
        assert caller.send("DELETE", f"host/campaigns/{moderator.id}").status_code == 401


def test_an_offline_campaign_is_hidden_on_every_server_and_comes_back_unchanged(site, host, tmp_path, database_url):
    with Site(tmp_path, database_url=database_url) as other:
        moderator = site.campaign().through(other)
        before = moderator.get()
        assert host.send("PUT", f"host/campaigns/{moderator.id}", {"offline": True}).json["offline"]
        for path in ("", "events", "export", "characters", "fights", "infections"):
            assert moderator.send("GET", path).json["error"]["code"] == "offline"
        assert moderator.refuses("rolls", {"dice": "1d6", "reason": "Luck"}, 404)["code"] == "offline"
        host.send("PUT", f"host/campaigns/{moderator.id}", {"offline": False})
        assert moderator.get() == before


def test_a_campaign_is_purged_only_once_it_is_offline(site, host):
    doomed, kept = site.campaign(), site.campaign()
    address = f"host/campaigns/{doomed.id}"
    assert host.send("DELETE", address).status_code == 409
    host.send("PUT", address, {"offline": True})
    assert host.send("DELETE", address).status_code == 200
    assert doomed.send("GET", "").json["error"]["code"] == "not_found"
    assert [each["id"] for each in host.items("host/campaigns")] == [kept.id]
    assert host.send("DELETE", address).status_code == 404


@pytest.mark.parametrize("body", [{}, {"offline": "yes"}, {"offline": 1}, {"offline": True, "why": "spam"}])
def test_an_unclear_order_changes_nothing(site, host, body):
    moderator = site.campaign()
    assert host.send("PUT", f"host/campaigns/{moderator.id}", body).status_code == 422
    assert moderator.get()["id"] == moderator.id
