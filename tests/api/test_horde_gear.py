"""The horde library over HTTP."""

from io import BytesIO

import pytest

from tests.support.http import Site
from tracker.audit import audit
from tracker.keys import check_ed25519

SHEET = {"speed": 5, "attack": 5, "defence": 4, "max_stamina": 20}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("data")) as site:
        yield site


def test_a_seal_covers_the_gear_of_its_npcs_and_its_lone_proof_verifies(site):
    moderator = site.campaign(version="latest")
    for name in ("Axe", "Spear"):
        moderator.post("library/items", {"name": name, "attack": 3})
    moderator.post("characters", {"name": "Ana", **SHEET})
    moderator.post("characters", {"name": "Boss", "npc": True, "items": {"Axe": 1}, **SHEET})
    draft = moderator.post("prepared", {"name": "Duel", "fight": {"party": ["c1"], "opponents": ["c2"]}})["id"]
    moderator.post(f"prepared/{draft}/seal")

    moderator.post("library/items", {"name": "Axe", "attack": 30})
    assert moderator.send("POST", "fights", {"prepared": draft}).status_code == 409
    moderator.post("library/items", {"name": "Axe", "attack": 3})
    moderator.post("library/items", {"name": "Spear", "attack": 4})
    assert moderator.post("fights", {"prepared": draft})["totals"]["opponents"]["attack"] == 8
    verdict = audit(BytesIO(moderator.download("fights/1/proof")), check_signature=check_ed25519)
    assert verdict.checks["rules"] == "proved", verdict.problems


def test_version_1_is_told_to_upgrade(site):
    moderator = site.campaign(version=1)
    assert moderator.send("POST", "library/items", {"name": "Axe", "attack": 3}).status_code == 409
    moderator.post("upgrade")
    assert moderator.post("library/items", {"name": "Axe", "attack": 3})["items"][0]["custom"]
