"""After a restore a reader can accept the loss once, and is still told of the next."""

import json
import re

import pytest
from click.testing import CliRunner

from api.cli import reckon
from tests.support.skirmish import skirmish
from tests.watch.test_watch import copy_of, page, roll


def advice(result):
    (named,) = re.findall(r"--accept-loss (\S+)", result.stderr)
    return "--accept-loss", named


@pytest.mark.parametrize("rolls", [0, 6], ids=["shorter", "longer"])
def test_watch_goes_on_after_an_accepted_loss_and_raises_a_new_one(site, watch, rolls):
    moderator, _ = skirmish(site)
    put_back = copy_of(site)
    for _ in range(3):
        assert watch(page(moderator)).exit_code == 0
        lost = roll(moderator)
    put_back()
    if rolls:
        roll(moderator, rolls, "Something else")
    accepting = advice(watch(page(moderator), "--receipt", lost))

    accepted = watch(page(moderator), "--receipt", lost, *accepting)

    assert accepted.exit_code == 0 and "Audited events 1 to" in accepted.output
    roll(moderator, 2, "Later")
    assert [watch(page(moderator), *more).exit_code for more in ((), ("--receipt", lost), accepting)] == [0, 0, 0]
    put_back()
    assert [watch(page(moderator), *more).exit_code for more in ((), accepting)] == [1, 1]


def test_watch_checks_every_receipt_that_it_holds_and_keeps_those_that_it_is_given(site, watch, state):
    moderator, _ = skirmish(site)
    put_back = copy_of(site)
    lost = roll(moderator)
    put_back()
    given = roll(moderator, 1, "Something else")
    roll(moderator)
    held = state / moderator.id / "receipts.txt"
    for _ in range(2):
        assert watch(page(moderator), "--receipt", given).exit_code == 0
    assert held.read_text().split() == [given, moderator.get()["receipt"]]
    held.write_text(f"{lost}\n{held.read_text()}")
    assert "two histories" in watch(page(moderator)).stderr


@pytest.mark.parametrize(("rolls", "before"), [(0, "unproved"), (6, "failed")], ids=["shorter", "longer"])
def test_verify_sets_an_accepted_loss_aside_and_no_other(site, watch, state, tmp_path, rolls, before):
    def verify(*options):
        sizes = "&".join(f"size={receipt.split('.')[2]}" for receipt in thread)
        (tmp_path / "export").write_bytes(moderator.send("GET", f"export?{sizes}").get_data())
        given = ["--receipt", " ".join([*thread, moderator.get()["receipt"]]), "--state", str(state)]
        return CliRunner().invoke(reckon, ["verify", str(tmp_path / "export"), *given, *options])

    def history(*options):
        return json.loads(verify("--json", *options).stdout)["checks"]["history"]

    moderator, _ = skirmish(site)
    put_back = copy_of(site)
    thread = [roll(moderator), roll(moderator)]
    watch(page(moderator))
    put_back()
    if rolls:
        roll(moderator, rolls, "Something else")
    accepting = advice(verify())
    assert [history(), history(*accepting), history()] == [before, "proved", "proved"]
    assert "You have accepted that loss" in verify().stdout
    assert watch(page(moderator)).exit_code == 0

    thread.append(roll(moderator, 1, "Lost too"))
    put_back()
    roll(moderator, 9, "A third time")
    assert history(*accepting) == "failed"
