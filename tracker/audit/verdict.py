"""What an audit says: a standing, flags, four separate answers, what was wrong or chosen, and what it cannot show."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from tracker.audit.choices import Change as Change
from tracker.audit.choices import Choice as Choice
from tracker.audit.choices import Delegation as Delegation
from tracker.audit.choices import Flag as Flag
from tracker.audit.choices import FlagKind as FlagKind
from tracker.audit.seal_wording import prepared_sentence
from tracker.audit.wording import choice_sentence
from tracker.fairness.lineage import Loss
from tracker.language.phrases import Value, in_english

Check = Literal["log", "rules", "dice", "history"]
Answer = Literal["proved", "failed", "unproved"]
Standing = Literal["failed", "lawful", "blind"]
NotBlind = Literal["throw_abandoned", "no_trusted_witness", "witness_dropped", "no_anchor"]

STANDINGS: tuple[Standing, ...] = ("failed", "lawful", "blind")
"""From the lowest to the highest."""
CHECKS: tuple[Check, ...] = ("log", "rules", "dice", "history")
_SENTENCES_KEPT = 1_000
_SCALARS = frozenset({str, int, bool, type(None)})


class Problem(NamedTuple):
    n: int
    check: Check
    message: str
    recorded: str | None = None
    """The event as the file has it, shortened if it is very long."""
    expected: str | None = None
    """The event as the rules give it."""


class Signer(NamedTuple):
    """A player or delegate of a character, under one key or none, and how many of their moves it signed."""

    character: str
    member: str
    key: str | None
    fingerprint: str | None
    signed: int
    unsigned: int


class FightWitness(NamedTuple):
    member: str
    key: str
    fingerprint: str
    trusted: bool
    dropped: bool
    cosigned: int
    """The size of their latest cosignature in this fight."""
    cosigned_end: bool
    cosignature: str | None
    """That cosignature, as a C2SP signed note."""


class FightVerdict(NamedTuple):
    fight: int
    first: int
    last: int
    open: bool
    dice: str
    standing: Standing
    flags: tuple[Flag, ...]
    delegates: tuple[Delegation, ...]
    witnesses: tuple[FightWitness, ...] = ()
    not_blind: NotBlind | None = None
    """Why a witnessed fight can be no more than `lawful` for this reader."""


class OutsideThrow(NamedTuple):
    """A throw that took bytes from beyond the server: a player's cut, or a beacon's round."""

    n: int
    fight: int
    throw: int
    asked_n: int
    asked_at: int
    """The command that waited for this throw, and the time that the server logged for it."""
    cut_by: str | None = None
    cut: str | None = None
    round: int | None = None
    round_time: int | None = None


class Prepared(NamedTuple):
    """A fight that opened the seal of event `before`, with counts of the other seals."""

    fight: int
    before: int
    others: int
    withdrawn: int
    played: int
    any_party: bool

    @property
    def sentence(self) -> Value:
        return prepared_sentence(self.before, self.others, self.withdrawn, self.played, any_party=self.any_party)


class Move(NamedTuple):
    """The campaign had the id `campaign` until it had `size` events."""

    campaign: str
    size: int
    consent: bool


class Reading(NamedTuple):
    """What one receipt showed."""

    receipt: str
    size: int | None
    status: Literal["matches", "disagrees", "outside", "unusable", "lost"]
    message: str


@dataclass(frozen=True, slots=True)
class Verdict:
    campaign: str
    fight: int | None
    first: int
    last: int
    checks: dict[Check, Answer]
    problems: list[Problem]
    discretion: list[Choice]
    limits: list[str]
    witnessed: int
    pending: int
    receipts: list[Reading]
    throws: list[OutsideThrow]
    receipt: str | None
    """The file's own checkpoint, for the player to keep; None unless it is validly signed."""
    flags: list[Flag] = field(default_factory=list)
    sees_earlier: bool = False
    """False for a lone proof of version 1, which cannot see the flags from before its fight."""
    delegates: list[Delegation] = field(default_factory=list)
    fights: list[FightVerdict] = field(default_factory=list)
    modes: list[str] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)
    players: dict[str, str] = field(default_factory=dict)
    signers: list[Signer] = field(default_factory=list)
    """Empty unless `rules` is proved."""
    unplaced_moves: int = 0
    """In a lone proof, the moderator's moves for characters who may or may not have a player."""
    moves: list[Move] = field(default_factory=list)
    restores: list[Loss] = field(default_factory=list)
    prepared: dict[int, Prepared] = field(default_factory=dict)
    """By fight."""
    unrevealed_rolls: int = 0
    """The secret rolls of an export that were never revealed."""

    @property
    def standing(self) -> Standing:
        if not self.ok:
            return "failed"
        return min((fight.standing for fight in self.fights), key=STANDINGS.index, default="lawful")

    @property
    def ok(self) -> bool:
        return "failed" not in self.checks.values()

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "standing": self.standing,
            "flags": list(map(plain, self.flags)),
            "sees_earlier": self.sees_earlier,
            "delegates": list(map(plain, self.delegates)),
            "fights": list(map(plain, self.fights)),
            "modes": list(self.modes),
            "names": dict(self.names),
            "players": dict(self.players),
            "signers": list(map(plain, self.signers)),
            "unplaced_moves": self.unplaced_moves,
            "unrevealed_rolls": self.unrevealed_rolls,
            "moves": list(map(plain, self.moves)),
            "restores": list(map(plain, self.restores)),
            "prepared": [{**plain(one), "sentence": in_english(one.sentence)} for one in self.prepared.values()],
            "checks": dict(self.checks),
            "problems": [_given(problem._asdict()) for problem in self.problems],
            "discretion": list(self._choices()),
            "limits": list(self.limits),
            "witnessed": self.witnessed,
            "pending": self.pending,
            "campaign": self.campaign,
            "fight": self.fight,
            "first": self.first,
            "last": self.last,
            "receipt": self.receipt,
            "receipts": [reading._asdict() for reading in self.receipts],
            "throws": [_given(throw._asdict()) for throw in self.throws],
        }

    def _choices(self) -> Iterator[dict[str, Any]]:
        """A long campaign repeats a few sentences. Its ledger gives equal arguments as one object."""
        sentences: dict[object, str] = {}
        for choice in self.discretion:
            is_own = choice.changes or choice.fight in self.prepared
            key = choice.n if is_own else (choice.command, id(choice.args), choice.by, choice.role, choice.actor)
            if key not in sentences:
                if len(sentences) >= _SENTENCES_KEPT:
                    sentences.clear()
                sentences[key] = choice_sentence(choice, self)
            yield {**plain(choice), "sentence": sentences[key]}

    def json_pieces(self) -> Iterator[str]:
        """The text of `as_json`, for a campaign whose long lists should not be held a second time."""
        long = {
            "fights": map(plain, self.fights),
            "discretion": self._choices(),
            "throws": (_given(throw._asdict()) for throw in self.throws),
        }
        short = replace(self, fights=[], discretion=[], throws=[]).as_json() | {"standing": self.standing}
        yield json.dumps({name: value for name, value in short.items() if name not in long}).removesuffix("}")
        for name, rows in long.items():
            yield f', "{name}": ['
            for index, row in enumerate(rows):
                yield (", " if index else "") + json.dumps(row)
            yield "]"
        yield "}"


def plain(value: Any) -> Any:
    """As JSON gives it back: a named tuple is an object, and any other tuple a list."""
    fields: Iterable[tuple[str, Any]]
    if isinstance(value, (tuple, list)):
        if (names := getattr(value, "_fields", None)) is None:
            return list(map(plain, value))
        fields = zip(names, value, strict=True)
    elif isinstance(value, (dict, Mapping)):
        fields = value.items()
    else:
        return value
    return {name: one if type(one) in _SCALARS else plain(one) for name, one in fields}


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
