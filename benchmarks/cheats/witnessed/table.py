"""A campaign with witnessed dice, one honest witness and some puppets."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from copy import copy
from pathlib import Path
from random import Random
from typing import Self

from api.witness.alarm import Alarm
from api.witness.home import Home
from api.witness.in_process import InProcess
from api.witness.remote import Trouble
from api.witness.seat import Seat
from benchmarks.cheats.scenes import ANA, DIA, Scene
from benchmarks.cheats.server import Server
from benchmarks.cheats.table import Table
from benchmarks.cheats.witnessed.puppet import Puppet
from tracker.rules.codec import Json

SCENE = Scene("witnessed dice", "witnessed", version=2)
SMALL: dict[str, Json] = {
    "horde": {"party": (ANA, DIA), "zombies": [{"count": 10}]},
    "d20": {"party": (ANA, DIA), "enemies": [{"kind": "runner", "count": 1}], "first": "enemies"},
}
WHY = "It does not answer."


class WitnessedTable(Table):
    def __init__(self, server: Server, game: str, seed: str, folder: Path, puppets: int) -> None:
        super().__init__(server, game, SCENE, seed)
        self.gather()
        self.home, self.honest = Home(folder, Random(seed).randbytes), self.invite("Wanda", role="witness")
        self.seat: Seat | None = None
        self.show_the_witness()
        self.puppets = [Puppet(self.invite("Wanda", role="witness")) for _ in range(puppets)]
        for puppet in self.puppets:
            self.post("witnesses", puppet.member, json=puppet.enrolment(self.id))

    def show_the_witness(self, *accepted: str) -> None:
        """Its runner starts it with this campaign's link, and agrees to these losses."""
        remote = InProcess("http://host", self.id, self.tokens[self.honest], app=lambda: self.server.app)
        self.seat = Seat(self.home, remote, len, accepted)
        self.honest_answers()

    def honest_answers(self) -> bool:
        with suppress(Alarm, Trouble):
            return bool(self.seat and self.seat.look())
        return False

    def begin(self) -> None:
        self.start(**SMALL[self.game])
        events = self.get(f"fights/{self.fight['number']}/events")["items"]
        root = next(one["data"]["root"] for one in events if one["kind"] == "witnesses_named")
        self.wait_for_the_honest()
        for puppet in self.puppets:
            self.answer(puppet, "anchor", puppet.anchor(self.id, root))

    def wait_for_the_honest(self) -> None:
        """If it will not answer, the host goes on without it."""
        if self.honest_answers():
            self.look()
        else:
            self.act("drop_witness", member=self.honest, reason=WHY)

    def answer(self, puppet: Puppet, action: str, body: Json, time: int = 0) -> Json:
        return self.act(action, puppet.member, **body, cosignature=puppet.cosignature(self.get("checkpoint"), time))

    def step(self) -> None:
        """The puppets always answer after the honest witness."""
        waiting = self.fight["waiting"]
        if waiting["for"] != "witness":
            super().step()
        elif puppet := self.puppet_to_answer():
            self.answer(puppet, "link", puppet.link(waiting["throw"]))
        else:
            self.wait_for_the_honest()

    def puppet_to_answer(self) -> Puppet | None:
        """One whom the throw waits for, if the honest link is in."""
        waiting = self.fight["waiting"]
        if not waiting or waiting["for"] != "witness" or self.honest in waiting["who"]:
            return None
        return next(one for one in self.puppets if one.member in waiting["who"])

    def fight_small(self) -> None:
        self.begin()
        self.play()

    def restore(self, backup: Path) -> None:
        self.server.close()
        self.server.start_from(backup)

    def elsewhere(self, name: str) -> Self:
        """The same people at another server, which is not started yet, and which the honest witness is not shown."""
        other, config = copy(self), self.server.config
        other.server = Server(config.data.with_name(name), config.beacon_url)
        other.seat, other.tokens = None, dict(self.tokens)
        return other

    @contextmanager
    def rehearsal(self) -> Iterator[Self]:
        other = self.elsewhere("copy")
        other.server.start_from(self.server.back_up())
        with closing(other.server):
            yield other
