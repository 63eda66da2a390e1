"""`reckon watch` follows a campaign to another server, and holds it to what it saw on the first."""

import pytest

from tests.api.test_moving import SECRET_BITES, campaign, continued, fight, moved
from tests.support.http import Site
from tests.support.witness import RemoteWitness
from tests.watch.conftest import serving


@pytest.fixture
def there(tmp_path):
    with Site(tmp_path / "there", secret="another secret") as site, serving(site.app) as site.url:
        yield site


def test_it_names_the_successor_and_checks_the_old_receipts_there(site, there, watch):
    old = campaign(site, dice="witnessed")
    fight(old, RemoteWitness(old))
    new = moved(old, there)
    assert f"https://new.example/c/{new.id}" in watch(f"{site.url}/c/{old.id}").output
    run = watch(f"{there.url}/c/{new.id}")
    assert run.exit_code == 0 and "Your receipts match" in run.output, run.output


def test_events_that_were_left_behind_are_raised_once(site, there, watch):
    old = campaign(site, settings=SECRET_BITES)
    fight(old)
    new = continued(there, old.download("export", public="true"))
    for who in new.get()["moves"][0]["withheld"]:
        new.post(f"characters/{who}/reveal")
    lost = old.post("rolls", {"dice": "d6"})["receipt"]
    assert watch(f"{site.url}/c/{old.id}").exit_code == 0
    link = f"{there.url}/c/{new.id}"
    run = watch(link)
    assert run.exit_code == 1 and "left behind" in run.output
    run = watch(link, "--accept-loss", lost)
    assert run.exit_code == 0, run.output
    assert watch(link).exit_code == 0
