"""Computes the p-value of a count of successes, when each try had its own chance."""

from collections.abc import Mapping
from math import erfc, exp, lgamma, log, sqrt

Tries = Mapping[tuple[int, int], int]
"""For each chance, as so many faces of so many, the number of tries that had it."""

EXACT_UP_TO = 400
"""The variance. Above it the normal curve is close, and the exact sum slow."""
_NEGLIGIBLE = 1e-18


def expected(tries: Tries) -> float:
    return sum(count * good / sides for (good, sides), count in sorted(tries.items()))


def two_sided(tries: Tries, successes: int) -> float:
    """Twice the chance of a result this far out on its own side, and at most 1."""
    chances = [(good / sides, count) for (good, sides), count in sorted(tries.items()) if 0 < good < sides]
    successes -= sum(count for (good, sides), count in tries.items() if good >= sides)
    variance = sum(count * chance * (1 - chance) for chance, count in chances)
    if variance > EXACT_UP_TO:
        distance = abs(successes - sum(count * chance for chance, count in chances)) - 0.5
        return min(erfc(distance / sqrt(2 * variance)), 1.0)
    least, weights = 0, [1.0]
    for chance, count in chances:
        start, binomial = _trimmed(_binomial(chance, count))
        skipped, weights = _trimmed(_convolved(weights, binomial))
        least += start + skipped
    place = successes - least
    return min(2 * sum(weights[: max(place + 1, 0)]), 2 * sum(weights[max(place, 0) :]), 1.0)


def _binomial(chance: float, count: int) -> list[float]:
    whole, hit, miss = lgamma(count + 1), log(chance), log(1 - chance)
    return [exp(whole - lgamma(k + 1) - lgamma(count - k + 1) + k * hit + (count - k) * miss) for k in range(count + 1)]


def _convolved(first: list[float], second: list[float]) -> list[float]:
    sums = [0.0] * (len(first) + len(second) - 1)
    for i, one in enumerate(first):
        for j, other in enumerate(second, i):
            sums[j] += one * other
    return sums


def _trimmed(weights: list[float]) -> tuple[int, list[float]]:
    """Without the ends that weigh nothing, and how many went from the low one."""
    kept = [index for index, weight in enumerate(weights) if weight > _NEGLIGIBLE]
    return kept[0], weights[kept[0] : kept[-1] + 1]
