import itertools
from contextlib import closing

import pytest
from click.testing import CliRunner

from api.cli import reckon
from api.demo.d20 import play_d20
from api.demo.group import Group
from api.demo.horde import play_horde
from tests.support.http import HOST_TOKEN, SECRET, Caller, Site
from tracker.application.service import Service
from tracker.config import Config


@pytest.mark.parametrize("seed", range(8))
def test_whatever_the_dice_the_demo_has_its_story_and_verifies(tmp_path, seed):
    nonces = (f"{seed}-{count}" for count in itertools.count())
    with closing(Service(Config(tmp_path, SECRET, HOST_TOKEN), fresh=lambda: next(nonces))) as service:
        groups = play_horde(service), play_d20(service)
    with Site(tmp_path) as site:
        horde, d20 = (Caller(site, f"/api/v1/campaigns/{group.campaign.id}", None) for group in groups)
        events = [(event["kind"], event["data"]) for event in horde.items("events")]
        assert any(kind == "rescue_attempted" and not data["saved"] for kind, data in events)
        assert any(kind == "character_died" and data["cause"] == "infection" for kind, data in events)
        assert horde.items("infections")[0]["minutes_left"] > 0
        assert horde.items("fights")[-1]["waiting"]["for"] == "rescue"
        camp, scouts = d20.get()["groups"]
        assert camp["stash"]["tinned peaches"] < 9 and scouts["clock"] == camp["clock"] + 3 * 60
        assert (d20.get("fights/3")["name"], d20.get("fights/3")["status"]) == ("The pharmacy", "open")
        assert d20.get("fights/3/audit")["prepared"][0]["others"] == 0
        assert not any(flag["kind"] == "ruling" for sheet in d20.items("characters") for flag in sheet["flags"])
        for stranger in (horde, d20):
            fights = stranger.items("fights")
            assert len(fights) >= 3
            assert all(
                stranger.get(f"fights/{fight['number']}/audit")["checks"]["dice"] == "proved" for fight in fights
            )


def test_the_tactics_may_use_an_item_whose_command_the_latest_rules_have_changed(tmp_path):
    with closing(Service(Config(tmp_path, SECRET, HOST_TOKEN), fresh=lambda: "nonce")) as service:
        group = Group(service, name="Hurt", rules="d20")
        who = group.seat({"name": "Mei", "life": 20, "items": {"bandage": 1}})
        group.give("start_fight", party=[who], enemies=[{"kind": "crawler", "life": 1}], first="party")
        group.play_out()
        assert not group.campaign.state.sheet(who).items.get("bandage")


def test_a_demo_leaves_a_real_installations_backups_alone(tmp_path, monkeypatch):
    served = []
    monkeypatch.setattr("api.serving.serve", lambda config, *_: served.append(config))
    CliRunner().invoke(reckon, ["demo"], env={"RECKON_BACKUP_DIR": str(tmp_path)}, catch_exceptions=False)
    assert [config.backup_dir for config in served] == [None]
