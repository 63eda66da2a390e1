"""A measurement beside its baseline, and how it is printed."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Figure:
    work: str
    measured: str
    baseline: str = ""
    ratio: float | None = None
    at_least: float | None = None
    at_most: float | None = None

    def row(self) -> str:
        target = met = ""
        if self.ratio is not None and self.at_least is not None:
            target, met = f"≥ {self.at_least:g}", "yes" if self.ratio >= self.at_least else "**no**"
        elif self.ratio is not None and self.at_most is not None:
            target, met = f"≤ {self.at_most:g}", "yes" if self.ratio <= self.at_most else "**no**"
        ratio = "" if self.ratio is None else f"{self.ratio:.2f}"
        return f"| {' | '.join((self.work, self.measured, self.baseline, ratio, target, met))} |"


HEADER = "| Work | Measured | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|"


@dataclass(frozen=True)
class Rate:
    """`latencies` are those of single requests or batches, in seconds."""

    count: int
    seconds: float
    latencies: Sequence[float] = ()

    def __add__(self, other: "Rate") -> "Rate":
        return Rate(self.count + other.count, self.seconds + other.seconds, [*self.latencies, *other.latencies])

    @property
    def per_second(self) -> float:
        return self.count / self.seconds

    def __str__(self) -> str:
        return f"{self.per_second:,.0f}/s" + (f", p99 {ms(p99(self.latencies))}" if self.latencies else "")


def rates(work: str, measured: Rate, baseline: Rate, at_least: float | None = None) -> Figure:
    return Figure(work, str(measured), str(baseline), measured.per_second / baseline.per_second, at_least=at_least)


def times(work: str, measured: Sequence[float], baseline: Sequence[float], at_most: float) -> Figure:
    """Compares medians."""
    shown = [f"{ms(statistics.median(each))}, p99 {ms(p99(each))}" for each in (measured, baseline)]
    return Figure(work, shown[0], shown[1], statistics.median(measured) / statistics.median(baseline), at_most=at_most)


def tails(work: str, measured: Sequence[float], baseline: Sequence[float], at_most: float) -> Figure:
    """Compares the 99th percentiles."""
    return replace(times(work, measured, baseline, at_most), ratio=p99(measured) / p99(baseline))


def p99(seconds: Sequence[float]) -> float:
    return sorted(seconds)[len(seconds) * 99 // 100]


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.{2 if seconds < 0.01 else 0}f} ms"


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
