"""The audit, the downloads and a witness's routes."""

import gzip
import io
import json
import shutil
from urllib.parse import urlencode

import pytest

from api.http import audit_schemas
from tests.audit.stories import audited
from tests.audit.tables import SHEET
from tests.support.http import Site
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.merkle import is_consistent
from tracker.keys import check_ed25519


def play(site, **campaign):
    moderator = site.campaign(**campaign)
    for name in ("Ana", "Ben"):
        moderator.post("characters", {"name": name, **SHEET})
    moderator.post("fights", {"party": ["c1", "c2"], "zombies": [{"count": 8}]})
    return moderator, moderator.post("fights/1/advance")["receipt"]


@pytest.fixture
def site(tmp_path, database_url):
    with Site(tmp_path, database_url=database_url) as site:
        yield site


def test_the_route_says_what_a_downloaded_proof_says(site):
    moderator, receipt = play(site)
    anyone = moderator.with_token(None)
    said = anyone.get("fights/1/audit", receipt=receipt)
    offline = audited(anyone.download("fights/1/proof"), receipt).as_json()
    # The server also knows the campaign's past, and its members' names.
    assert (said["sees_earlier"], offline["sees_earlier"]) == (True, False)
    assert said["names"] == {**offline["names"], "m1": "Moderator"}
    for verdict in (said, offline):
        verdict["discretion"][0]["sentence"] = verdict["discretion"][0]["sentence"].partition(" set up ")[2]
    assert said == {**offline, "sees_earlier": True, "names": said["names"]}
    assert set(said["checks"].values()) == {"proved"}
    assert audit_schemas.Audit().validate(said) == {}


def test_a_later_receipt_is_reached_by_the_route_itself_and_by_a_proof_that_goes_on(site):
    moderator, _ = play(site)
    roll = moderator.post("rolls", {"dice": "2d6"})
    assert moderator.get("fights/1/audit", receipt=roll["receipt"])["checks"]["history"] == "proved"
    for path, through, history in (
        ("fights/1/proof", {}, "unproved"),
        ("fights/1/proof", {"through": roll["n"] - 1}, "proved"),
        ("export", {}, "proved"),
    ):
        assert audited(moderator.download(path, **through), roll["receipt"]).checks["history"] == history


def test_a_whole_thread_can_be_posted_in_any_form(site):
    moderator, receipt = play(site)
    thread = "Braaains. " * 60_000 + f"[code]{receipt[:50]}\n{receipt[50:].lower()}[/code]"
    size = moderator.get()["size"]
    for sent in (
        {"json": {"receipt": [thread]}},
        {"data": json.dumps({"receipt": [thread]}), "content_type": "application/x-www-form-urlencoded"},
        {"data": urlencode({"receipt": thread}), "content_type": "application/x-www-form-urlencoded"},
        {"data": {"receipt": thread}, "content_type": "multipart/form-data"},
        {"data": {"file": (io.BytesIO(thread.encode("utf-16")), "thread.html")}},
        {"data": thread, "content_type": "text/plain"},
    ):
        response = moderator.with_token(None).send("POST", "fights/1/audit", **sent)
        assert response.get_json()["checks"]["history"] == "proved"
    assert moderator.get()["size"] == size


def test_a_server_put_back_to_an_older_copy_fails_history(tmp_path):
    with Site(tmp_path / "live") as live:
        moderator, _ = play(live)
    shutil.copytree(tmp_path / "live", tmp_path / "old")
    with Site(tmp_path / "live") as live:
        receipt = moderator.through(live).post("rolls", {"dice": "d6"})["receipt"]
    with Site(tmp_path / "old") as old:
        for _shorter_then_different in range(2):
            said = moderator.through(old).get("fights/1/audit", receipt=receipt)
            assert (said["ok"], said["checks"]["history"]) == (False, "failed")
            assert "two histories" in said["problems"][0]["message"]
            moderator.through(old).post("rolls", {"dice": "3d8"})


def test_downloads_and_audits_withhold_what_their_reader_may_not_see(site):
    moderator, _ = play(site, settings={"secret_bites": True, "bite_die": 2})
    moderator.post("rulings/secret", {"character": "c1", "infection_hours": 5, "reason": "A scratch."})
    anyone = moderator.with_token(None)
    for path in ("fights/1/proof", "export", "fights/1/audit"):
        assert b"A scratch." in moderator.download(path)
        assert b"A scratch." not in anyone.download(path)
    assert anyone.get("fights/1/audit")["pending"] == audited(anyone.download("export")).pending > 0


def test_a_member_can_ask_for_the_file_that_holds_no_secret(site):
    moderator, _ = play(site, settings={"secret_bites": True, "bite_die": 2})
    moderator.post("rulings/secret", {"character": "c1", "infection_hours": 5, "reason": "A scratch."})
    anyone = moderator.with_token(None)
    paths = ("fights/1/proof", "export", "fights/1/audit", "events.csv", "fights/1/events.csv", "characters.csv")
    for path in paths:
        assert moderator.download(path) != moderator.download(path, public="true") == anyone.download(path)
    assert moderator.send("POST", "fights/1/audit?public=true", json={}).get_json() == anyone.get("fights/1/audit")

    moderator.post("settings", {"members_only": True})
    for path in paths:
        assert b"A scratch." not in moderator.download(path, public="true")
        assert anyone.send("GET", f"{path}?public=true").status_code == 401


def test_an_export_can_come_gzipped(site):
    moderator, _ = play(site)
    assert gzip.decompress(moderator.download("export", gzip="true")) == moderator.download("export")


def test_a_witness_can_check_that_the_log_has_only_grown(site):
    moderator, _ = play(site)
    moderator.post("rolls", {"dice": "300d6"})
    for size in (1, 7, 64, 256, 300):
        old, new = moderator.get("checkpoint", size=size), moderator.get("consistency", old=size)
        key = bytes.fromhex(new["key"])
        before, after = (Checkpoint.parse(one["checkpoint"], key) for one in (old, new))
        assert before.is_signed_by(key, check_ed25519) and after.receipt() == moderator.get()["receipt"]
        assert is_consistent(size, before.root, after.size, after.root, list(map(bytes.fromhex, new["proof"])))


def test_a_bad_request_names_its_field(site):
    moderator, _ = play(site)
    for path, field in (
        ("export?through=9999", "through"),
        ("fights/1/proof?through=0", "through"),
        ("checkpoint?size=9999", "size"),
        ("export?" + "&size=1" * 201, "size"),
        ("consistency", "old"),
        ("consistency?old=5&new=4", "old"),
    ):
        response = moderator.send("GET", path)
        assert (response.status_code, list(response.get_json()["error"]["fields"])) == (422, [field])
    assert [moderator.send("GET", f"fights/2/{path}").status_code for path in ("audit", "proof")] == [404, 404]
