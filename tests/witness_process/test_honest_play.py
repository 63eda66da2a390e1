"""Whatever befalls an honest host or its witness, the fight is `blind` and nobody is accused."""

from itertools import count

import pytest

from api.witness import follower
from api.witness.remote import Remote, Trouble
from api.witness.store import Store
from tests.support.skirmish import GAMES, logged, push_on
from tests.witness_process.playing import Table

STEPS = [(Remote, "json"), (Store, "put"), (Remote, "post")]
"""All that a witness does to the world."""


class Killed(BaseException):
    pass


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize("victim", ["witness", "server"])
def test_either_is_killed_before_and_after_each_step_of_a_throw(site, tmp_path, monkeypatch, rules, victim):
    def mortal(real):
        def step(*arguments, **named):
            die_if_due()
            result = real(*arguments, **named)
            die_if_due()
            return result

        return step

    def die_if_due():
        if next(moments) == fatal:
            raise Killed if victim == "witness" else Trouble

    with Table(site, tmp_path / "witness", rules) as table:
        for fatal in count():
            fight, moments = fatal + 1, count()
            table.start()
            table.ask(fight)
            with monkeypatch.context() as patch:
                for owner, name in STEPS:
                    patch.setattr(owner, name, mortal(getattr(owner, name)))
                try:
                    table.seat.look()
                except Killed:
                    table.restart()
                except Trouble:
                    site.restart()
                else:
                    break
            table.settle()
            table.finish(fight)
            assert table.verdict(fight) == "blind"
            table.moderator.post("rest", {"night": True} if rules == "d20" else {})
        assert fatal == 8, "the checkpoint, the events, the disk and the link"


def test_no_link_leaves_before_the_asking_is_on_the_disk(site, tmp_path, monkeypatch):
    def full(*_):
        raise Killed

    with Table(site, tmp_path / "witness") as table:
        table.start()
        table.ask()
        monkeypatch.setattr(Store, "put", full)
        with pytest.raises(Killed):
            table.seat.look()
        assert logged(table.moderator, "link_given") == []


@pytest.mark.parametrize("rules", GAMES)
def test_a_laptop_sleeps_through_more_events_than_a_cosignature_may_lag(site, tmp_path, monkeypatch, rules):
    def asleep(*arguments):
        monkeypatch.undo()
        site.now += 86_400
        table.moderator.post("rolls", {"dice": "1000d6"})
        Remote.post(*arguments)

    with Table(site, tmp_path / "witness", rules) as table:
        table.start()
        table.ask()
        monkeypatch.setattr(Remote, "post", asleep)
        with pytest.raises(Trouble, match="409"):
            table.seat.look()
        table.settle()
        table.finish()
        assert table.verdict() == "blind" and len(logged(table.moderator, "link_given")) == 1


@pytest.mark.parametrize("rules", GAMES)
def test_a_death_from_a_withheld_bite_in_a_members_only_campaign(site, tmp_path, rules):
    settings = {"secret_bites": True, "bite_die": 2}
    with Table(site, tmp_path / "witness", rules, members_only=True, settings=settings) as table:
        moderator = table.moderator
        table.start()
        while not logged(moderator, "bite_checked", bitten=True):
            push_on(moderator)
            table.settle()
        table.finish()
        table.restart()
        moderator.post("clock/advance", {"hours": 1_000})
        site.asked.clear()
        table.settle()
        assert logged(moderator, "character_died", cause="infection") and table.verdict() == "blind"
        assert set(site.asked) == {"checkpoint", "events", f"{moderator.id}"}


@pytest.mark.parametrize("rules", GAMES)
def test_several_fights_at_once_and_a_rewind(site, tmp_path, rules):
    with Table(site, tmp_path / "witness", rules) as table:
        for party in (["c1", "c2"], ["c3", "c4"]):
            table.start(party=party)
        start = table.moderator.get()["size"]
        table.ask(1)
        table.ask(2)
        assert table.seat.look() == 2
        table.settle()
        to = max(one["n"] for one in table.moderator.items("fights/1/events") if one["n"] <= start)
        table.moderator.post("fights/1/rewind", {"to": to, "reason": "A slip."})
        table.settle()
        push_on(table.moderator)
        table.settle()
        for fight in (1, 2):
            table.finish(fight)
            assert table.verdict(fight) == "blind"


def test_a_long_log_is_audited_in_stretches_and_only_what_is_still_owed_is_sent(site, tmp_path, monkeypatch):
    monkeypatch.setattr(follower, "STRETCH", 2)
    with Table(site, tmp_path / "witness") as table:
        table.start()
        table.ask()
        table.finish()
        assert logged(table.moderator, "link_given") == [] and logged(table.moderator, "end_cosigned")
