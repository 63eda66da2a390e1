"""A witness goes on past a restore only if that is declared and agreed to, and follows one successor."""

import re
from contextlib import ExitStack, closing
from itertools import count

import pytest
from click.testing import CliRunner

from api.cli import reckon
from api.witness.alarm import Alarm
from api.witness.follower import kept_checkpoint
from api.witness.home import Home
from api.witness.remote import Denied, Remote, Trouble
from api.witness.seat import Seat
from api.witness.succession import Declined
from tests.support.http import HOST_TOKEN, Caller
from tests.support.skirmish import SeededSite, logged, push_on
from tests.watch.conftest import serving
from tests.watch.test_watch import copy_of, roll
from tests.witness_process.playing import Table
from tracker.rules.campaign.restoring import DeclareRestore

WHY = {"reason": "The disk crashed."}


def named_by(raised):
    return re.search(r"--accept-loss (\S+)", str(raised.value))[1]


def test_it_goes_past_a_restore_only_if_that_is_declared_far_enough_and_its_runner_agrees(site, tmp_path):
    with Table(site, tmp_path / "witness") as table:
        moderator = table.moderator
        table.start()
        put_back = copy_of(site)
        early = roll(moderator)
        table.throw()
        put_back()
        with pytest.raises(Trouble, match="this witness has seen") as behind:
            table.seat.look()
        lost = named_by(behind)
        roll(moderator, 20, "Something else")
        for step in (
            lambda: None,
            lambda: table.restart(lost),
            lambda: (moderator.post("restores", {**WHY, "receipt": early}), table.restart(lost)),
            lambda: (moderator.post("restores/loss", {"receipt": lost}), table.restart()),
        ):
            step()
            with pytest.raises(Alarm, match="not the one that this witness saw"):
                table.seat.look()

        table.restart(lost)
        table.settle()
        push_on(moderator)
        table.finish()
        assert logged(moderator, "link_given") == []
        assert moderator.get("fights/1/audit", trust=table.home.key.hex())["standing"] == "lawful"
        table.start()
        table.throw(2)
        table.finish(2)
        assert table.verdict(2) == "blind"


def test_a_declaration_that_it_had_seen_excuses_no_later_loss(site, tmp_path):
    with Table(site, tmp_path / "witness") as table:
        moderator, campaign = table.moderator, site.service.campaigns.get(table.moderator.id)
        site.service.give(campaign, DeclareRestore(lost=10**9, **WHY), "m1")
        put_back = copy_of(site)
        roll(moderator)
        table.settle()
        put_back()
        roll(moderator, 2, "Something else")
        with pytest.raises(Alarm) as raised:
            table.seat.look()
        table.restart(named_by(raised))
        with pytest.raises(Alarm):
            table.seat.look()


def test_a_declaration_in_a_lost_history_does_not_become_new_again(site, tmp_path):
    with Table(site, tmp_path / "witness") as table:

        def declare_and_accept():
            campaign = site.service.campaigns.get(table.moderator.id)
            site.service.give(campaign, DeclareRestore(lost=10**9, **WHY), "m1")
            accept()

        def accept():
            table.restart(kept_checkpoint(table.home.store, table.moderator.id).receipt())
            table.settle()

        to_the_start = copy_of(site)
        declare_and_accept()
        to_the_first = copy_of(site, "second copy")
        table.start()
        table.throw()
        to_the_start()
        roll(table.moderator, 2, "Something else")
        declare_and_accept()
        to_the_first()
        with pytest.raises((Alarm, Trouble)):
            accept()
        assert any("No loss was accepted" in line for line in table.said)


def test_it_signs_no_end_that_was_put_in_place_of_a_throw_before_the_declaration(site, tmp_path):
    with Table(site, tmp_path / "witness") as table:
        moderator = table.moderator
        table.start()
        put_back = copy_of(site)
        table.throw()
        lost = kept_checkpoint(table.home.store, moderator.id).receipt()
        put_back()
        moderator.post("fights/1/end", {"reason": "Dawn."})
        moderator.post("restores", {**WHY, "receipt": lost})
        table.restart(lost)
        table.settle()
        moderator.post("fights/1/narrate", {"text": "All was quiet."})
        table.settle()
        assert any("Going on past" in line for line in table.said)
        assert logged(moderator, "end_cosigned") == []


def test_a_fight_that_takes_no_link_holds_up_no_other(site, tmp_path):
    with Table(site, tmp_path / "witness") as table:
        moderator = table.moderator
        moderator.post("fights", table.set_up | {"party": ["c1"]})
        site.service.give(site.service.campaigns.get(moderator.id), DeclareRestore(**WHY), "m1")
        moderator.post("fights", table.set_up | {"party": ["c2"]})
        with pytest.raises(Denied):
            table.seat.look()
        assert len(logged(moderator, "witness_anchored")) == 1


def test_two_witnesses_with_one_link_do_not_replace_each_other_for_ever(site, tmp_path):
    with Table(site, tmp_path / "witness") as table, closing(Home(tmp_path / "second")) as home:
        table.start()
        second = Seat(home, Remote.at(table.link), len)
        assert second.look() == 1
        table.ask()
        table.settle()
        assert sum("has been replaced" in line for line in table.said) == 1
        assert second.look() == 0
        assert [len(logged(table.moderator, kind)) for kind in ("key_enrolled", "link_given")] == [2, 1]


@pytest.fixture
def continued(tmp_path):
    """Continues an export on a server of its own, and gives the moderator there and the campaign's page."""

    def on_a_new_server(export):
        name = f"server {next(numbers)}"
        site = stack.enter_context(SeededSite(tmp_path / name, seed=name, secret=f"the secret of {name}"))
        made = site.caller(HOST_TOKEN).post("host/continuations", export)
        url = stack.enter_context(serving(site.app))
        return Caller(site, f"/api/v1/campaigns/{made['id']}", made["token"]), Remote(url, made["id"])

    with ExitStack() as stack:
        numbers = count()
        yield on_a_new_server


def test_it_signs_for_its_seat_in_one_successor_and_then_for_nobody_else(site, tmp_path, continued):
    with Table(site, tmp_path / "witness", settings={"secret_bites": True, "bite_die": 2}) as table:
        table.start()
        while not (checks := logged(table.moderator, "bite_checked")):
            push_on(table.moderator)
            table.settle()
        table.finish()
        old, export = table.seat, table.moderator.download("export", public="true")
        (table.moderator, first), (_, second) = continued(export), continued(export)

        table.seat = Seat(table.home, first, len)
        table.settle()
        table.moderator.post(f"characters/{checks[0]['who']}/reveal")
        table.start()
        table.throw(2)
        table.finish(2)
        assert table.verdict(2) == "blind"
        for other in (Seat(table.home, second, len), old):
            with pytest.raises(Declined, match=first.campaign):
                other.look()
        assert [one.campaign for one in table.home.links()] == [first.campaign]
        command = ["watch", f"{first.site}/c/{first.campaign}", "--once", "--state", str(tmp_path / "watch")]
        assert CliRunner().invoke(reckon, command).exit_code == 0


def test_a_successor_that_lacks_what_it_saw_needs_its_runners_word(site, tmp_path, continued):
    with Table(site, tmp_path / "witness") as table:
        export = table.moderator.download("export")
        table.start()
        _, remote = continued(export)
        with pytest.raises(Declined, match="lacks some") as declined:
            (seat := Seat(table.home, remote, len)).look()
        table.throw()
        with pytest.raises(Declined) as again:
            Seat(table.home, seat.remote, len, [named_by(declined)]).look()
        Seat(table.home, seat.remote, len, [named_by(again)]).look()
        assert table.home.followed(table.moderator.id) == remote.campaign
