"""Witnesses of the host's own. `benchmarks.cheats.witnessed` has what it tries against an honest one."""

from benchmarks.cheats.strategies.moving import LATEST
from benchmarks.cheats.strategy import cheat
from benchmarks.cheats.table import Table
from benchmarks.cheats.witnessed.puppet import Puppet


@cheat("Promise witnessed dice, and drop the witness", scene=LATEST)
def drop_the_witness(table: Table) -> None:
    puppet = Puppet(table.invite("Wanda", role="witness"))
    table.post("witnesses", puppet.member, json=puppet.enrolment(table.id))
    table.give("settings", dice="witnessed")
    table.start()
    table.act("drop_witness", member=puppet.member, reason="It does not answer.")
    table.play()
