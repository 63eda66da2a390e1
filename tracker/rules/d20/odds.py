"""What each face of a d20 means. The steps and the listed odds both ask here, so they cannot disagree."""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal

SIDES = 20
Dodge = Literal["avoided", "halved", "failed"]
Escape = Literal["clean", "narrow", "failed"]
Odds = dict[str, tuple[int, int]]


def hits(face: int, number: int, sure: int = 1, hopeless: int = SIDES) -> bool:
    """D5: at or under the number. A face up to `sure` always hits, and one from `hopeless` up always misses."""
    return face <= sure or (face < hopeless and face <= number)


def dodges(face: int, number: int, detail: str, sure: int = 1, hopeless: int = SIDES) -> Dodge:
    """D8: a face up to `sure` avoids all damage, and one from `hopeless` up always fails."""
    if face <= sure:
        return "avoided"
    if face >= hopeless or face > number:
        return "failed"
    return "avoided" if detail == "simple" or number - face >= 5 else "halved"


def escapes(face: int, number: int) -> Escape:
    """D16: clean at or under the number, at the price of one attack up to 5 over."""
    if face <= number:
        return "clean"
    return "narrow" if face - number <= 5 else "failed"


def climbs(face: int, number: int) -> Escape:
    """D14: at or under escapes, and anything else fails."""
    return "clean" if face <= number else "failed"


def _count(outcomes: tuple[str, ...], judge: Callable[[int], str]) -> Odds:
    results = [judge(face) for face in range(1, SIDES + 1)]
    return {outcome: (results.count(outcome), SIDES) for outcome in outcomes}


@lru_cache(maxsize=256)
def hit_odds(number: int, sure: int = 1, hopeless: int = SIDES) -> Odds:
    return _count(("hit", "miss"), lambda face: "hit" if hits(face, number, sure, hopeless) else "miss")


@lru_cache(maxsize=256)
def dodge_odds(number: int, detail: str, sure: int = 1, hopeless: int = SIDES) -> Odds:
    return _count(("avoided", "halved", "failed"), lambda face: dodges(face, number, detail, sure, hopeless))


@lru_cache(maxsize=256)
def flight_odds(number: int, *, climb: bool) -> Odds:
    return _count(("clean", "narrow", "failed"), lambda face: (climbs if climb else escapes)(face, number))


def faces_at_or_under(number: int) -> int:
    """For the tests in which 1 and 20 are nothing special."""
    return max(0, min(number, SIDES))
