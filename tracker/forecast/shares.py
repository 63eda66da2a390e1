"""How often something happened in a number of runs, and how far that figure can be trusted."""

from math import sqrt
from typing import NamedTuple

Z_95 = 1.96


class Share(NamedTuple):
    times: int
    runs: int

    def interval(self, z: float = Z_95) -> tuple[float, float]:
        """Wilson's score interval, which stays honest at 0% and 100%."""
        times, runs = self
        middle = times + z * z / 2
        spread = z * sqrt(times * (runs - times) / runs + z * z / 4)
        return max((middle - spread) / (runs + z * z), 0.0), min((middle + spread) / (runs + z * z), 1.0)

    def as_json(self) -> dict[str, float]:
        low, high = self.interval()
        share = self.times / self.runs
        return {"count": self.times, "share": round(share, 4), "low": round(low, 4), "high": round(high, 4)}
