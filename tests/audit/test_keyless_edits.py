"""Only signed bytes accuse: whatever can be done to a file without the campaign's key fails `log`, or nothing."""

import io
import json
import random
from functools import cache

import pytest

from tests.audit.forger import Forger
from tests.audit.stories import Story, audited
from tests.audit.tables import failure, fought, table
from tests.support.relay import check_our_beacon
from tracker.audit import Unreadable
from tracker.audit.parallel import examine_in_parallel
from tracker.fairness.canonical import canonical, withheld_line
from tracker.fairness.consistency import prove
from tracker.fairness.logfile import checkpoint_line
from tracker.fairness.merkle import Frontier, leaf_hash
from tracker.keys import check_ed25519

UNSETTLED = {"log": "failed", "rules": "unproved", "dice": "unproved", "history": "unproved"}
SECRETS = (b'"kind":"bite_checked"', b'"kind":"infection_ruled_in_secret"')


class Meddler:
    """Has a moderator's export, and the checkpoint of every size, which the server gives to anyone."""

    def __init__(self, game):
        self.game, self.lines = game, game.file().splitlines()[1:-1]
        self.leaves = list(map(leaf_hash, self.lines))
        self.receipts = [game.checkpoint(size).receipt() for size in (2, len(self.lines))]

    def tree(self, lo, hi):
        tree = Frontier()
        tree.extend(self.leaves[lo:hi])
        return tree

    def file(self, fight=None, first=1, last=None, withheld=()):
        """As lines. Every hash, proof and signature in it is true."""
        game, newest, key = self.game, len(self.lines), self.game.signer.public_key
        last = last or newest
        frontier = [root.hex() for root in self.tree(0, first - 1).roots]
        header = {"campaign": game.signer.campaign, "fight": fight, "first": first, "format": "reckon-log/1"}
        proofs = prove({2, last}, newest, lambda lo, hi: self.tree(lo, hi).root())
        return [
            canonical(header | {"frontier": frontier, "key": key.hex()}),
            *(
                withheld_line(n, self.leaves[n - 1]) if n in withheld else self.lines[n - 1]
                for n in range(first, last + 1)
            ),
            checkpoint_line(game.checkpoint(last).note(key), {"latest": game.checkpoint().note(key), "proofs": proofs}),
        ]

    def edited(self, chance):
        game, newest = self.game, len(self.lines)
        fight = chance.choice([None, chance.randint(1, game.state.fights_started)])
        first, last, withheld = game.fight(fight).first if fight else 1, newest, set()
        secrets = [n for n, line in enumerate(self.lines, 1) if any(kind in line for kind in SECRETS)]
        for how in chance.choices(
            ["cut", "cut early", "secrets", "withhold", "start", "call"], [3, 2, 4, 2, 1, 1], k=2
        ):
            if how.startswith("cut"):
                last = chance.randint(first, min(first + 8, newest) if how == "cut early" else newest)
            elif how == "secrets":
                withheld |= {n for n in secrets if chance.random() < 0.5}
            elif how == "withhold":
                start = chance.randint(first, last)
                withheld |= set(range(start, start + chance.choice([1, 1, 2, 5])))
            elif how == "start":
                first = chance.randint(1, last)
            else:
                fight = chance.choice([None, chance.randint(1, game.state.fights_started + 1)])
        lines = self.file(fight, first, last, withheld)
        if chance.random() < 0.25:
            scramble(lines, chance)
        return b"\n".join(lines)


def scramble(lines, chance):
    one, other = chance.randrange(len(lines)), chance.randrange(len(lines))
    how = chance.choice(["drop", "swap", "repeat", "digit", "digit"])
    if how == "drop":
        del lines[one]
    elif how == "swap":
        lines[one], lines[other] = lines[other], lines[one]
    elif how == "repeat":
        lines.insert(other, lines[one])
    else:
        one = chance.choice([0, -1, one])
        at = chance.choice([at for at, byte in enumerate(lines[one]) if chr(byte) in "0123456789"])
        lines[one] = lines[one][:at] + b"%d" % chance.randrange(10) + lines[one][at + 1 :]


@cache
def meddler(rules, mode, seed):
    return Meddler(Story(rules, mode, seed).play(70))


def accuses_nobody(verdict):
    assert {problem.check for problem in verdict.problems} <= {"log"}, verdict.problems
    assert verdict.checks == UNSETTLED if verdict.problems else verdict.ok
    return verdict.checks["log"]


@pytest.mark.parametrize(
    "story", [("horde", "sealed", 2), ("horde", "cut", 4), ("d20", "sealed", 2), ("d20", "table", 1)]
)
def test_no_edit_that_needs_no_key_fails_rules_dice_or_history(story):
    stranger, chance, answers = meddler(*story), random.Random(story[2]), []
    for _ in range(150):
        try:
            answers.append(accuses_nobody(audited(stranger.edited(chance), *stranger.receipts)))
        except Unreadable:
            continue
    assert answers.count("failed") > 50 and answers.count("proved") > 2


def test_nor_on_several_cores():
    stranger, chance = meddler("horde", "sealed", 2), random.Random(0)
    exports = (file for file in iter(lambda: stranger.edited(chance), None) if b'"fight":null,"first":1,' in file[:99])
    for _, file in zip(range(5), exports, strict=False):
        found = examine_in_parallel(
            lambda f=file: io.BytesIO(f), stranger.receipts, cores=2, check_beacon=check_our_beacon
        )
        accuses_nobody(verdict := found.verdict(check_ed25519))
        assert verdict == audited(file, *stranger.receipts)


def test_a_proof_that_is_cut_before_the_gear_that_it_assumes_is_only_incomplete():
    stranger = meddler("d20", "sealed", 2)
    frozen = [json.loads(line) for line in stranger.lines if b'"kind":"library_frozen"' in line]
    assert frozen
    for event in frozen:
        file = stranger.file(event["fight"], stranger.game.fight(event["fight"]).first, event["n"] - 1)
        assert accuses_nobody(audited(b"\n".join(file))) == "failed"


@pytest.mark.parametrize(("second", "log"), [({"infection_hours": 1}, "failed"), ({"cure": True}, "proved")])
def test_a_withheld_ruling_makes_neither_a_death_nor_a_survival_a_forgery(second, log):
    game = table()
    for ruled in ({"infection_hours": 5 if "cure" in second else 50}, second):
        game.give("secret_ruling", character="c1", reason="Hush.", **ruled)
    hidden = game.state.size
    game.give("advance_clock", hours=10)
    assert accuses_nobody(audited(b"\n".join(Meddler(game).file(withheld={hidden})))) == log


def test_the_first_difference_in_an_altered_file_is_still_named():
    forger = Forger(fought(), 1)
    index = forger.find("stamina_changed")
    *lines, _ = forger.changed(index, after=99).splitlines()
    verdict = audited(b"\n".join([*lines, forger.honest.splitlines()[-1]]))
    assert (verdict.checks, verdict.problems[0].n) == (UNSETTLED, forger.events[index]["n"])
    assert "after = 99" in verdict.problems[0].message


@pytest.mark.parametrize("fight", [None, 1])
def test_no_such_edit_gets_a_signed_forgery_proved(fight):
    game = fought(settings={"secret_bites": True, "bite_die": 2})
    game.give("reveal", character="c1")
    game.give("narrate", fight=1, text="So it went.")
    forger = Forger(game, fight, through=game.state.size)
    reveal = forger.find("secrets_revealed")
    for index in (forger.find("bite_checked", who="c1"), forger.find("die_rolled")):
        forged = forger.changed(index, face=forger.events[index]["data"]["face"] % 2 + 1)
        assert failure(audited(forged)).check == "dice"
        for hidden in ([index], [index, reveal], [index, reveal - 1, reveal], range(index, len(forger.events))):
            header, *lines = forged.splitlines()
            for at in hidden:
                lines[at] = withheld_line(forger.events[at]["n"], leaf_hash(lines[at]))
            assert audited(b"\n".join([header, *lines])).checks == UNSETTLED
