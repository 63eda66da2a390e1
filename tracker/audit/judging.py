"""Slates as a verdict shows them: each fight with its standing, its flags and its delegates."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import get_args

from tracker.audit.slates import FightSlates, Occasion, Told
from tracker.audit.verdict import Delegation, FightVerdict, Flag, FlagKind, Standing, Verdict
from tracker.rules.roster import in_order
from tracker.rules.slates import Slate

_KINDS: tuple[FlagKind, ...] = get_args(FlagKind)


def flags_of(who: str, names: Mapping[str, str], slate: Slate, came: Slate | None = None) -> Iterator[Flag]:
    """All of a character's; or, given their slate as they came to a fight, those that stand in it."""
    for kind, tally in slate.tallies.items():
        seen = min(came.cleared(kind), slate.cleared(kind)) if came else 0
        brought = came.counts().get(kind, 0) if came else 0
        if tally.times > seen:
            name, ago = names.get(who, who), slate.fights - tally.fights
            latest = tally.occasion if isinstance(tally, Told) else Occasion()
            yield Flag(kind, who, tally.times - seen, tally.n, name, slate.player, brought - seen, ago, *latest)


def withheld_flags(tallies: Mapping[str, Told], names: Mapping[str, str], players: Mapping[str, str]) -> list[Flag]:
    return [
        Flag("unchecked_secret", who, one.times, one.n, names.get(who, who), players.get(who), 0, 0, *one.occasion)
        for who, one in tallies.items()
    ]


def ordered(flags: Iterable[Flag]) -> list[Flag]:
    return sorted(flags, key=lambda flag: (len(flag.character), flag.character, _KINDS.index(flag.kind)))


def players_in(fight: FightSlates) -> dict[str, str]:
    return {who: slate.player for who, slate in fight.went.items() if slate.player}


def judged(
    number: int, fight: FightSlates, standing: Standing, names: Mapping[str, str], withheld: Iterable[Flag]
) -> FightVerdict:
    flags = [flag for who, came in fight.came.items() for flag in flags_of(who, names, fight.went[who], came)]
    delegates = tuple(Delegation(who, member) for who in in_order(fight.delegates) for member in fight.delegates[who])
    every = tuple(ordered([*flags, *withheld]))
    return FightVerdict(number, fight.first, fight.last, fight.open, fight.dice, standing, every, delegates)


def with_its_past(verdict: Verdict, fight: FightSlates, names: dict[str, str]) -> Verdict:
    """A proof's verdict, with what a fold over the whole campaign knows of that fight."""
    if not verdict.fight or verdict.checks["log"] == "failed":
        return verdict
    players = players_in(fight)
    withheld = [
        flag._replace(name=names.get(flag.character, flag.name), player=players.get(flag.character))
        for flag in verdict.flags
        if flag.kind == "unchecked_secret"
    ]
    known = judged(verdict.fight, fight, verdict.standing, names, withheld)
    if verdict.fights:
        known = known._replace(witnesses=verdict.fights[0].witnesses, not_blind=verdict.fights[0].not_blind)
    return replace(
        verdict,
        flags=list(known.flags),
        delegates=list(known.delegates),
        fights=[known],
        names=names,
        players=players,
        sees_earlier=True,
        unplaced_moves=0,
    )
