"""`reckon witness` as a process of its own."""

import re
import subprocess
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from api.cli import reckon
from tests.support.servers import RECKON, wait_for
from tests.support.skirmish import GAMES, SET_UPS, logged, until
from tests.watch.test_watch import loaded_dice, roll
from tests.witness_process.playing import invited, verdict


class Running:
    def __init__(self, process, output):
        self.process, self._output = process, output

    @property
    def said(self):
        return self._output.read_text("utf-8")

    def hear(self, words, times=1):
        wait_for(lambda: self.said.count(words) >= times or self.process.poll() is not None, words)
        assert self.said.count(words) >= times, self.said


@pytest.fixture
def witness(tmp_path):
    @contextmanager
    def running(*arguments):
        command, output = [RECKON, "witness", *arguments, "--state", str(tmp_path / "state")], tmp_path / "said"
        with output.open("wb") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
            try:
                yield Running(process, output)
            finally:
                process.kill()

    return running


def test_one_process_serves_two_campaigns_is_killed_and_needs_no_link_again(site, witness, tmp_path):
    (horde, first), (d20, second) = (invited(site, rules, members_only=True) for rules in GAMES)
    with witness(first, second) as running:
        running.hear("Enrolled my key", 2)
        key = re.search(r"key: ([0-9a-f]{64})", running.said)[1]
        assert horde.items("members")[1]["fingerprint"] in running.said and "rk_" not in running.said
        second_copy = CliRunner().invoke(reckon, ["witness", first, "--state", str(tmp_path / "state")])
        assert second_copy.exit_code == 2 and "in use by another process" in second_copy.stderr
        for moderator, rules in ((horde, "horde"), (d20, "d20")):
            moderator.post("fights", SET_UPS[rules])
        running.hear("Committed to my dice for fight 1", 2)
    for moderator in (horde, d20):
        until(moderator, "witness")
    with witness() as running:
        running.hear("Gave my share of throw 1 in fight 1", 2)
        for moderator in (horde, d20):
            moderator.post("fights/1/end", {"reason": "Dawn."})
        running.hear("Saw fight 1 end", 2)
        running.process.terminate()
        assert running.process.wait(60) == 0
    assert [verdict(moderator, key) for moderator in (horde, d20)] == ["blind", "blind"]
    assert (tmp_path / "state/public-key.txt").read_text().strip() == key
    assert (tmp_path / "state/witness.db").stat().st_mode & 0o077 == 0


def test_it_outwaits_an_outage_and_polls_where_the_feed_has_no_room(site, witness):
    moderator, link = invited(site)
    site.runtime.streams.room, app = 0, site.app
    site.app = lambda _, start_response: (start_response("502 Bad Gateway", []), [b""])[1]
    with witness(link) as running:
        running.hear("will keep trying")
        site.app = app
        running.hear("Enrolled my key")
        moderator.post("fights", SET_UPS["horde"])
        running.hear("Committed to my dice")


def test_an_alarm_ends_it_with_the_evidence_and_a_restart_serves_the_other_campaigns(site, witness, tmp_path):
    (crooked, first), (honest, second) = invited(site), invited(site)
    with loaded_dice():
        roll(crooked)
    with witness(first, second) as running:
        assert running.process.wait(60) == 1 and "ALARM: The audit failed" in running.said
    (export,) = tmp_path.glob(f"state/{crooked.id}/alarm-*/export.jsonl.gz")
    assert CliRunner().invoke(reckon, ["verify", str(export)]).exit_code == 1
    with witness(second) as running:
        running.hear(str(export.parent))
        wait_for(lambda: logged(honest, "key_enrolled"), "the enrolment")
        honest.post("fights", SET_UPS["horde"])
        running.hear("Committed to my dice")
    with witness("--leave", second) as running:
        assert running.process.wait(60) == 1
    assert logged(crooked, "key_enrolled") == []


def test_what_is_no_witnesss_link_is_refused_and_not_remembered(site, witness):
    moderator, link = invited(site)
    page = link.partition("#")[0]
    for given, why in [
        ([page], "whole invitation"),
        ([f"{page}#token={moderator.token}"], "not a witness's link"),
        ([], "No campaign to witness"),
    ]:
        with witness(*given) as running:
            assert running.process.wait(60) == 2 and why in running.said


def test_a_damaged_memory_is_never_replaced(site, witness, tmp_path):
    (tmp_path / "state").mkdir()
    (file := tmp_path / "state/witness.db").write_bytes(b"damaged" * 1_000)
    with witness(invited(site)[1]) as running:
        assert running.process.wait(60) == 2 and "cannot be used" in running.said
    assert file.read_bytes() == b"damaged" * 1_000
