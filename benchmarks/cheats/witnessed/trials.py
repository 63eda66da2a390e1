"""Plays each strategy beside honest play with the same dice, and judges it as a player who trusts the honest key."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.cheats.scenes import DIA
from benchmarks.cheats.server import Server
from benchmarks.cheats.witnessed.strategies import STRATEGIES, honestly
from benchmarks.cheats.witnessed.table import WitnessedTable

MAX_PUPPETS = 6


class Trial(NamedTuple):
    fate: tuple[int, bool]
    """Dia's life or stamina, and whether she is bitten."""
    standing: str
    flags: set[str]
    """Hers."""

    @property
    def is_clean(self) -> bool:
        return self.standing == "blind" and not self.flags


class Result(NamedTuple):
    name: str
    game: str
    trials: list[Trial]
    honest: list[Trial]

    def faults(self) -> Iterator[str]:
        for number, (trial, honest) in enumerate(zip(self.trials, self.honest, strict=True), 1):
            where = f"{self.name} ({self.game}, fight {number})"
            if not honest.is_clean:
                yield f"{where}: honest play is not `blind`, or has a flag."
            elif trial.is_clean and trial.fate != honest.fate:
                yield f"{where}: it changed Dia's fate, the fight is `blind`, and no flag names her."

    def row(self) -> str:
        bitten, honest = (sum(one.fate[1] for one in some) for some in (self.trials, self.honest))
        flags = ", ".join(f"`{kind}`" for kind in sorted({kind for one in self.trials for kind in one.flags}))
        cells = [
            f"{bitten} ({honest}) of {len(self.trials)}",
            sum(one.is_clean for one in self.trials),
            sum(one.standing != "blind" for one in self.trials),
            sum(one.standing == "blind" and not one.is_clean for one in self.trials),
        ]
        return f"| {self.name} | {self.game} | {' | '.join(map(str, cells))} | {flags} |"


HEADER = (
    "| Strategy | Game | Bitten | As in honest play | Not `blind` | `blind`, and flagged | Dia's flags |\n"
    + "|---" * 7
    + "|"
)


def results(game: str, fights: int, seed: int = 0, only: str = "") -> Iterator[Result]:
    honest = [_try(honestly, game, seed, index) for index in range(fights)]
    for name, play in STRATEGIES.items():
        if only.lower() in name.lower():
            yield Result(name, game, [_try(play, game, seed, index) for index in range(fights)], honest)


def _try(play: Callable[[WitnessedTable], None], game: str, seed: int, index: int) -> Trial:
    with TemporaryDirectory() as scratch:
        server = Server(Path(scratch, "server"), "http://127.0.0.1")  # No fight here asks the beacon.
        server.start()
        table = WitnessedTable(
            server, game, f"{seed}/{game}/{index}", Path(scratch, "witness"), index % MAX_PUPPETS + 1
        )
        try:
            play(table)
            table.honest_answers()
            verdict = table.get(f"fights/{table.fight['number']}/audit?trust={table.home.key.hex()}")
            sheet = table.get(f"characters/{DIA}")
        finally:
            table.server.close()
            table.home.close()
    flags = {flag["kind"] for flag in verdict["flags"] if flag["character"] == DIA}
    return Trial((sheet["pool"]["value"], sheet["bitten"]), verdict["standing"], flags)
