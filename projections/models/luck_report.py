"""Says how unusual each character's luck is, given how many figures were looked at."""

from typing import NamedTuple

from projections.models.luck import Ledger, Tally
from projections.models.tails import expected, two_sided
from tracker.language.phrases import Phrase, in_english, said, say, then
from tracker.rules.codec import Json
from tracker.rules.roster import in_order

UNUSUAL = 0.05
_RAREST = 1e-9

METHOD = say(
    "Each count is held against the chances that those very rolls had. p is how often fair dice stray at least as "
    "far, either way; p_adjusted multiplies it by the number of figures looked at, and below 0.05 is called unusual. "
    "So fair dice get a report with something unusual up to about 1 time in 20, and more often for someone who looks "
    "again and again. A die that a rewind showed again counts once. Bite dice are not counted."
)
TYPED = say("Some of these faces were typed in from real dice, and are taken as typed.")
_STRAYED = {
    (True, True): say("Succeeded more often than expected: fair dice stray this far {how_often}."),
    (True, False): say("Succeeded less often than expected: fair dice stray this far {how_often}."),
    (False, True): say("Was picked more often than expected: fair dice stray this far {how_often}."),
    (False, False): say("Was picked less often than expected: fair dice stray this far {how_often}."),
}
"""By whether the figure is of rolls, and whether it is above what was expected."""


class Figure(NamedTuple):
    tries: int
    expected: float
    actual: int
    p: float

    @classmethod
    def of(cls, tally: Tally) -> "Figure":
        tries = +tally.tries
        return cls(tries.total(), expected(tries), tally.actual, max(two_sided(tries, tally.actual), _RAREST))

    def adjusted(self, looked_at: int) -> float:
        """Bonferroni's correction, which holds however the figures hang together."""
        return min(self.p * max(looked_at, 1), 1.0)

    def as_json(self, looked_at: int) -> Json:
        return {
            "count": self.tries,
            "expected": round(self.expected, 2),
            "actual": self.actual,
            "p": float(f"{self.p:.3g}"),
            "p_adjusted": float(f"{self.adjusted(looked_at):.3g}"),
        }


def luck_report(ledger: Ledger) -> Json:
    characters = ledger.campaign.characters
    found = {
        who: (Figure.of(ledger.rolls.get(who, Tally())), Figure.of(ledger.targeted.get(who, Tally())))
        for who in in_order(characters)
    }
    found = {who: figures for who, figures in found.items() if any(figure.tries for figure in figures)}
    looked_at = sum(figure.tries > 0 for figures in found.values() for figure in figures)
    lines: list[Json] = [
        {
            "id": who,
            "name": characters[who].name,
            "rolls": rolls.as_json(looked_at),
            "targeted": targeted.as_json(looked_at),
            "unusual": min(rolls.adjusted(looked_at), targeted.adjusted(looked_at)) < UNUSUAL,
            "verdict": _verdict(rolls, targeted, looked_at),
        }
        for who, (rolls, targeted) in found.items()
    ]
    return {
        "characters": lines,
        "looked_at": looked_at,
        "summary": _summary([line["name"] for line in lines if line["unusual"]], looked_at),
        "method": in_english(then(METHOD, TYPED if ledger.typed else None)),
    }


def _verdict(rolls: Figure, targeted: Figure, looked_at: int) -> str:
    rarest = rolls if rolls.p <= targeted.p else targeted
    if rarest.p >= UNUSUAL:
        return said("Well within what fair dice do.")
    strayed = _STRAYED[rarest is rolls, rarest.actual > rarest.expected].given(how_often=_once_in(rarest.p))
    if (adjusted := rarest.adjusted(looked_at)) >= UNUSUAL:
        among = say("Among the {n:,} figures looked at, one like it is no surprise.", n=looked_at)
    else:
        among = say("That is unusual even among all the figures looked at ({how_often}).", how_often=_once_in(adjusted))
    return in_english(then(strayed, among))


def _once_in(p: float) -> Phrase:
    seldom = say("less than 1 time in {n:,}") if p <= _RAREST else say("about 1 time in {n:,}")
    return seldom.given(n=round(float(f"{1 / p:.2g}")))


def _summary(unusual: list[str], looked_at: int) -> str:
    if not looked_at:
        return said("No dice have been rolled for any character.")
    if not unusual:
        return said("Nobody's luck is unusual for a group of this size. That does not prove the dice fair.")
    return said(
        "The luck of {names} is unusual for a group of this size. Fair dice do that now and then, so it "
        "proves nothing by itself.",
        names=", ".join(unusual),
    )
