"""No receipt is passed over: those from before a proof, after it, and from a history that a restore lost."""

import json
import re
import shutil

import pytest

from tests.audit.stories import audited
from tests.audit.tables import SHEET
from tests.support.http import Site


def fight(moderator):
    number = moderator.post("fights", {"party": ["c1"], "zombies": [{"count": 2}]})["number"]
    return moderator.post(f"fights/{number}/end", {"reason": "Dawn."})["receipt"]


def size_of(receipt):
    return int(receipt.split(".")[2])


def fetched_as_told(moderator, verdict):
    (path,) = re.findall(r"/api/v1/campaigns/\w+/(\S+)", " ".join(verdict.limits))
    return moderator.send("GET", path).get_data()


@pytest.fixture
def played(tmp_path):
    with Site(tmp_path) as site:
        moderator = site.campaign()
        before = moderator.post("characters", {"name": "Ana", **SHEET})["receipt"]
        moderator.post("rolls", {"dice": "3d6"})
        receipts = [before, fight(moderator), *(moderator.post("rolls", {"dice": "9d6"})["receipt"] for _ in range(2))]
        yield moderator, receipts


def test_history_waits_for_every_receipt_and_the_file_named_settles_them(played):
    moderator, receipts = played
    for other in (receipts[:1], receipts[2:3], receipts):
        given = [receipts[1], *other]
        first = audited(moderator.download("fights/1/proof"), *given)
        assert (first.ok, first.checks["history"]) == (True, "unproved")
        second = audited(fetched_as_told(moderator, first), *given)
        assert set(second.checks.values()) == {"proved"}
        assert (second.last, {reading.status for reading in second.receipts}) == (first.last, {"matches"})


def test_a_changed_consistency_proof_accuses_nobody(played):
    moderator, receipts = played
    sizes = "&".join(f"size={size_of(receipt)}" for receipt in receipts)
    *lines, last = moderator.send("GET", f"fights/1/proof?{sizes}").get_data().splitlines()
    true = json.loads(last)["consistency"]
    early, own, *later = true["proofs"]
    for changed in (
        {**true, "proofs": [{**early, "root": own["root"]}, own, *later]},
        {**true, "proofs": [{**early, "size": early["size"] + 1}, own, *later]},
        {**true, "proofs": [{**early, "proof": early["proof"][1:]}, own, *later]},
        {**true, "proofs": [{"size": early["size"]}, own, *later]},
        {**true, "proofs": [early, *later]},
        {**true, "latest": true["latest"][:-20] + "A" * 18 + "=\n"},
        {"proofs": true["proofs"]},
        {"proofs": [7]},
        [],
    ):
        verdict = audited(
            b"\n".join([*lines, json.dumps(json.loads(last) | {"consistency": changed}).encode()]), *receipts
        )
        assert verdict.checks == {"log": "failed", "rules": "unproved", "dice": "unproved", "history": "unproved"}


@pytest.mark.parametrize(("padded", "history"), [(True, "failed"), (False, "unproved")])
def test_a_fight_that_is_played_again_after_a_restore_is_never_proved(tmp_path, padded, history):
    with Site(tmp_path / "live") as live:
        moderator = live.campaign()
        moderator.post("characters", {"name": "Ana", **SHEET})
    shutil.copytree(tmp_path / "live", tmp_path / "old")
    with Site(tmp_path / "live") as live:
        moderator.through(live).post("rolls", {"dice": "d6"})
        thread = [fight(moderator.through(live))]
    with Site(tmp_path / "old") as old:
        moderator = moderator.through(old)
        if padded:
            moderator.post("rolls", {"dice": "100d6"})
        thread.append(fight(moderator))
        first = audited(moderator.download("fights/1/proof"), *thread)
        second = audited(fetched_as_told(moderator, first), *thread)
    assert (first.checks["history"], second.checks["history"]) == ("unproved", history)
    assert ("two histories" in second.problems[0].message) if padded else ("as in a restore" in second.limits[-1])
