"""Many runs of one situation, within a bound on the work. The bound counts events, so it is the same on any machine."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from tracker.forecast.rehearsal import MAX_ROUNDS, Rehearsal, Situation
from tracker.forecast.shares import Share
from tracker.language.phrases import in_english, say, then
from tracker.rules.codec import Json

RUNS = 1_000
MAX_RUNS = 10_000
MAX_WORK = 1_000_000
MAX_WORK_A_RUN = 250_000


@dataclass
class Forecast:
    situation: Situation
    asked: int
    runs: int = 0
    work: int = 0
    rounds: int = 0
    outcomes: Counter[str | None] = field(default_factory=Counter)
    down: Counter[str] = field(default_factory=Counter)
    bitten: Counter[str] = field(default_factory=Counter)
    dead: Counter[str] = field(default_factory=Counter)

    @property
    def win(self) -> Share:
        return Share(self.outcomes["won"], self.runs)

    def play(self, work: int = MAX_WORK, enough: Callable[[Share], bool] = lambda _: False) -> "Forecast":
        """Plays on until all the runs are made, this much more work is done, or the wins so far say `enough`."""
        limit = self.work + work
        while self.runs < self.asked and self.work < limit and not (self.runs and enough(self.win)):
            run = Rehearsal(self.situation, seed=self.runs, allowed=min(work, MAX_WORK_A_RUN))
            run.run()
            # A run that calls for no die can only go one way.
            self._count(run, 1 if run.rolled else self.asked - self.runs)
        return self

    def _count(self, run: Rehearsal, times: int) -> None:
        self.runs += times
        self.work += run.work
        self.rounds += times * run.board.round
        self.outcomes[run.outcome] += times
        for counter, those in ((self.down, run.down), (self.bitten, run.bitten), (self.dead, run.dead)):
            for who in those:
                counter[who] += times

    def as_json(self) -> Json:
        fates = {"down": self.down, "bitten": self.bitten, "dead": self.dead}
        return {
            "runs": self.runs,
            "asked_runs": self.asked,
            **{outcome: self.outcomes[outcome] for outcome in ("won", "lost", "escaped")},
            "undecided": self.outcomes[None],
            "win": self.win.as_json(),
            "rounds": round(self.rounds / self.runs, 1),
            "characters": [
                {"id": who, "name": name, **{fate: Share(fates[fate][who], self.runs).as_json() for fate in fates}}
                for who, name in self.situation.names.items()
            ],
            "tactics": self.situation.book.rules.tactics,
            "note": self._note(),
        }

    def _note(self) -> str:
        told = [
            say(
                "From {runs:,} runs with made-up dice. The intervals are 95% ones, and hold for these tactics.",
                runs=self.runs,
            )
        ]
        if self.runs < self.asked:
            told.append(say("This fight is too large to run {runs:,} times.", runs=self.asked))
        if undecided := self.outcomes[None]:
            told.append(
                say(
                    "{n:,} were stopped undecided, after {most} rounds or at the bound on work, and are not counted "
                    "as won.",
                    n=undecided,
                    most=MAX_ROUNDS,
                )
            )
        return in_english(then(*told))


def forecast(situation: Situation, runs: int = RUNS) -> Forecast:
    return Forecast(situation, runs).play()
