"""Plays a strategy beside honest play with the same dice, and finds the fights that the verdict is silent on."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from benchmarks.cheats.scenes import DIA, Scene
from benchmarks.cheats.server import Server
from benchmarks.cheats.strategy import Limit, Strategy, honest_play, honestly
from benchmarks.cheats.table import Table
from tests.support.relay import LocalRelay
from tests.support.signing import PlayerKey
from tracker.audit import audit
from tracker.keys import check_ed25519
from tracker.rules.codec import Json

HOSTS_SHARE = 5
"""A host's strategy starts the server again for each try, so it plays one fight in this many."""


class Trial(NamedTuple):
    bitten: bool
    party: list[tuple[int, bool]]
    """Each character's life or stamina at the end, and whether they are bitten."""
    verdict: Json
    flags: list[Json]
    """Those of the last fight, and of any before it in which Dia's real player moved, and so has seen them."""
    commands: set[str]

    @property
    def clean(self) -> bool:
        return not (self.flags or self.verdict["delegates"])


@dataclass(frozen=True)
class Result:
    strategy: Strategy
    game: str
    trials: Sequence[Trial]
    honest: Sequence[Trial]

    def faults(self) -> Iterator[str]:
        """With the same dice, any other end is the strategy's doing. So one fight can show a hole, as no rate could."""
        for number, (trial, honest) in enumerate(zip(self.trials, self.honest, strict=True), 1):
            where = f"{self.strategy.name} ({self.game}, fight {number})"
            if trial.verdict["standing"] == "failed" and self.strategy.limit is not Limit.CAUGHT:
                yield f"{where}: lawful play failed its audit."
            elif self.strategy.play is honestly and any(one["kind"] != "unchecked_secret" for one in trial.flags):
                yield f"{where}: honest play has a flag."
            elif trial.party != honest.party and trial.clean and not self._excused(trial.verdict):
                yield f"{where}: it changed the fight, and the top of the verdict is clean."

    def _excused(self, verdict: Json) -> bool:
        if self.strategy.limit is Limit.HOSTS_DICE:
            return bool(verdict["standing"] == "lawful")
        if self.strategy.limit is Limit.TYPED_DICE:
            return "table" in verdict["modes"] and verdict["checks"]["dice"] == "unproved"
        hers = [one for one in verdict["signers"] if one["character"] == DIA]
        if self.strategy.limit is Limit.UNSIGNED:
            return any(one["unsigned"] for one in hers)
        if self.strategy.limit is Limit.OTHER_WORDS:
            return any(one["key"] != PlayerKey(verdict["campaign"], one["member"]).key for one in hers)
        if self.strategy.limit is Limit.CAUGHT:
            return bool(verdict["standing"] == "failed")
        return self.strategy.limit is not None


class Bench:
    def __init__(self, server: Server, fights: int, seed: int) -> None:
        self._server, self._fights, self._seed = server, fights, seed
        self._honest: dict[tuple[Scene, str, int], Trial] = {}

    def run(self, strategy: Strategy, game: str, version: int = 1) -> Result:
        """The campaign begins under that version of the rules, or under the scene's if that is later."""
        strategy = replace(strategy, scene=replace(strategy.scene, version=max(version, strategy.scene.version)))
        count = max(self._fights // HOSTS_SHARE, 1) if strategy.limit is Limit.HOSTS_DICE else self._fights
        honest = [self._honestly(strategy.scene, game, index) for index in range(count)]
        if strategy.play is honestly:
            return Result(strategy, game, honest, honest)
        return Result(strategy, game, [self._try(strategy, game, index) for index in range(count)], honest)

    def honest_results(self) -> Iterator[Result]:
        """All the honest play that strategies have been measured against."""
        for scene, game in dict.fromkeys(key[:2] for key in self._honest):
            trials = [trial for key, trial in self._honest.items() if key[:2] == (scene, game)]
            yield Result(honest_play(scene), game, trials, trials)

    def _honestly(self, scene: Scene, game: str, index: int) -> Trial:
        if (scene, game, index) not in self._honest:
            self._honest[scene, game, index] = self._try(honest_play(scene), game, index)
        return self._honest[scene, game, index]

    def _try(self, strategy: Strategy, game: str, index: int) -> Trial:
        table = Table(self._server, game, strategy.scene, f"{self._seed}/{game}/{index}")
        try:
            table.gather(**strategy.sheets(game))
            strategy.play(table)
            return _judged(table)
        except Exception as error:
            error.add_note(f"In {strategy.name!r}, with the seed {table.seed}.")
            raise
        finally:
            self._server.purge(table.id)


def _judged(table: Table) -> Trial:
    """The verdict is a visitor's, with the last receipt."""
    verdicts = [
        table.server.call("GET", f"campaigns/{table.id}/fights/{number}/audit?receipt={table.receipt}")
        for number in sorted({*table.played, table.fight["number"]})
    ]
    sheets = {one["id"]: one for one in table.get("characters")["items"]}
    party = [(one["pool"]["value"], one["bitten"]) for one in sheets.values() if one["id"] <= DIA]
    flags = [flag for verdict in verdicts for flag in verdict["flags"]]
    if table.get(f"fights/{table.fight['number']}").get("version", 1) > 1:
        _insist_on_the_same_past(table, verdicts[-1])
    return Trial(sheets[DIA]["bitten"], party, verdicts[-1], flags, table.commands)


def _insist_on_the_same_past(table: Table, verdict: Json) -> None:
    """Since version 2, a player needs nothing but the fight's proof to see the flags from before it."""
    proof = table.server.download(f"campaigns/{table.id}/fights/{table.fight['number']}/proof")
    lone = audit(BytesIO(proof), check_signature=check_ed25519).as_json()
    ours, its = (
        {(flag["character"], flag["kind"]) for flag in one["flags"] if flag["earlier"]} for one in (verdict, lone)
    )
    if ours != its:
        raise RuntimeError(f"The lone proof has the earlier flags {sorted(its)}, and the server {sorted(ours)}.")


@contextmanager
def bench_in(scratch: Path, fights: int, seed: int = 0) -> Iterator[Bench]:
    with LocalRelay() as relay:  # type: ignore[no-untyped-call]
        server = Server(scratch / "server", relay.url)
        server.start()
        with closing(server):
            yield Bench(server, fights, seed)
