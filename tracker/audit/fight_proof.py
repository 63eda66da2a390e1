"""One fight, played again in a stand-in campaign that knows only what the fight recorded."""

from collections.abc import Iterable, Iterator

from tracker.audit.archive import Archive
from tracker.audit.batches import ANNOUNCE_A_SECRET, Batch, kind_of, withheld_leaf
from tracker.audit.fault import Fault, uncalled_for
from tracker.audit.rerun import Rerun, Step, named_rules
from tracker.fairness.beacon import BeaconCheck
from tracker.fairness.logfile import Header, parse_line
from tracker.language.phrases import Term, said
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.campaign_events import MemberSeated
from tracker.rules.campaign.dice_events import DieRolled
from tracker.rules.campaign.execute import fight_of
from tracker.rules.campaign.fight_events import FightEnded, FightersJoined, FightStarted
from tracker.rules.campaign.fights import StartFight
from tracker.rules.campaign.keys import KeyRemoved
from tracker.rules.campaign.moving import CampaignContinued
from tracker.rules.campaign.sheet_events import CharacterDied, SecretsRevealed
from tracker.rules.campaign.statements import is_signable
from tracker.rules.campaign.witness_events import KeyEnrolled
from tracker.rules.events import Event, Record
from tracker.rules.refusal import Refusal

_AFTER_ALL_ASSUMED = (DieRolled.kind.encode(), FightEnded.kind.encode())
_REVEAL = (SecretsRevealed.kind, CharacterDied.kind)


class _WholeArchive(Archive):
    """A stand-in cannot tell when its fight has passed out of a rewind's reach, so it forgets nothing."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self._number = number

    def tidy(self, rewindable: object) -> None:
        super().tidy({self._number})


class FightProof:
    def __init__(self, header: Header, check_beacon: BeaconCheck | None) -> None:
        assert header.fight
        self._header, self._number, self._check_beacon = header, header.fight, check_beacon
        self._rerun: Rerun | None = None
        self._assuming: dict[bytes, type[Event]] = {}
        self._roles: dict[str, str | None] = {}
        self._left_behind: list[object] = []
        """Those whose secrets a later server never had, and so cannot reveal."""
        self._keys: dict[str, str | None] = {}

    def steps(self, batches: Iterable[Batch]) -> Iterator[Step]:
        """The fight's commands; and, with no fight number, a reveal that was made outside it."""
        rest = iter(batches)
        for batch in rest:
            _insist_on_nothing_else_withheld(batch)
            command = batch.event(batch.first)
            is_ours = command.get("fight") == self._number
            if self._rerun is None and not (is_ours and _text(command.get("data"), "command") == StartFight.command):
                break
            yield from [self._play(batch, rest)] if is_ours else self._pass_over(batch)
        if self._rerun is None:
            why = said(
                "The file is called the proof of fight {fight}, but does not begin with that fight's start.",
                fight=self._number,
            )
            raise Fault(self._header.first, "log", why)

    def _play(self, batch: Batch, rest: Iterator[Batch]) -> Step:
        starting = self._rerun is None
        rerun = self._rerun = self._rerun or self._begin(batch)
        campaign, (given, order) = rerun.campaign, rerun.read(batch)
        if (role := self._roles.setdefault(given.by, given.role)) != given.role:
            why = said(
                "Event {n} records {by} as a {role}, but they were a {before} until then.",
                n=batch.first,
                by=given.by,
                role=Term("word", str(given.role)),
                before=Term("word", str(role)),
            )
            raise Fault(batch.first, "rules", why, batch.lines[0])
        if is_signable(type(order.command)):
            self._insist_on_key(batch, batch.first, given.by, given.key)
        campaign.size = batch.first - 1
        for n, line in enumerate(batch.lines[1:], batch.first + 1):
            if kind := self._assuming.get(kind_of(line)):
                if kind is FightStarted and not (starting and n == batch.first + 1):
                    why = said(
                        "Event {n} starts fight {fight} a second time. A fight has one start and one anchor.",
                        n=n,
                        fight=self._number,
                    )
                    raise Fault(n, "rules", why, line)
                try:
                    rerun.book.codec.load(kind, batch.event(n).get("data")).assume(campaign)
                except Refusal as refusal:
                    why = said(
                        "Event {n} ({kind}) records what the rules do not allow. {refusal}",
                        n=n,
                        kind=kind.kind,
                        refusal=str(refusal),
                    )
                    raise Fault(n, "rules", why, line) from None
        given.assume(campaign)
        try:
            bears_on = fight_of(campaign, order)
        except Refusal:
            bears_on = None
        if bears_on != self._number:
            why = said(
                "Event {n} is recorded in fight {fight}, but its command does not bear on it.",
                n=batch.first,
                fight=self._number,
            )
            raise Fault(batch.first, "rules", why, batch.lines[0])
        try:
            step = rerun.run(batch, order)
        except Fault as fault:
            if fault.problem.n == batch.first and _may_lack_what_it_assumes(order, batch) and not next(rest, None):
                why = said(
                    "{fault} The file may have been cut inside this command. The campaign's export can tell.",
                    fault=str(fault),
                )
                raise Fault(batch.first, "log", why, batch.lines[0]) from None
            raise
        if len(step.records) < len(batch.lines):
            raise uncalled_for(batch.first + len(step.records), batch.lines[len(step.records)])
        for n, _, event in step.records:
            for fighter in event.sheets if isinstance(event, FightStarted | FightersJoined) else ():
                if fighter.slate and fighter.slate.player:
                    self._insist_on_key(batch, n, fighter.slate.player, fighter.slate.key)
        return step

    def _insist_on_key(self, batch: Batch, n: int, member: str, key: str | None) -> None:
        """A member's key is taken as first recorded. After that it changes only by an event in the file."""
        if self._keys.setdefault(member, key) != key:
            wrong = said("Event {n} records a key for {member} that is not the one that they had.", n=n, member=member)
            raise Fault(n, "rules", wrong, batch.line(n))

    def _begin(self, batch: Batch) -> Rerun:
        book = named_rules(batch, FightStarted.kind)
        played_as = _text(batch.event(batch.first + 1).get("data"), "campaign")
        if played_as and batch.signing and played_as != batch.signing.campaign:
            why = said("The fight was played under another id, and the file does not show that it descends from that.")
            raise Fault(batch.first + 1, "log", why)
        self._assuming = {
            kind.encode(): event for kind, event in book.events.items() if event.assume is not Event.assume
        }
        return Rerun(book, book.blank(), _WholeArchive(self._number), self._check_beacon)

    def _pass_over(self, others: Batch) -> Iterator[Step]:
        """What belongs to other fights, or to none, is only hashed. It must not be this fight's in disguise."""
        for n, line in enumerate(others.lines, others.first):
            event = parse_line(line)
            if event is None or event.get("fight") == self._number:
                raise uncalled_for(n, line)
            kind, data = event.get("kind"), event.get("data")
            match event:
                case {"kind": CampaignContinued.kind, "data": {"move": {"withheld": list(whose)}}}:
                    self._left_behind += whose
            if kind in _REVEAL:
                yield from self._reveal(n, _text(data, "who"))
            elif kind == MemberSeated.kind:
                self._roles.pop(_text(data, "member"), None)
            elif kind in (KeyEnrolled.kind, KeyRemoved.kind) and "fight" not in event:
                self._keys[_text(data, "member")] = _text(data, "key") or None

    def _reveal(self, n: int, who: str) -> Iterator[Step]:
        if self._rerun and who in self._rerun.campaign.characters and who not in self._left_behind:
            campaign, reveal = self._rerun.campaign, SecretsRevealed(who=who)
            if campaign.characters[who].fight:
                reveal.apply(campaign, None, n)
            yield Step(self._rerun.book, campaign, [Record(n, None, reveal)])


def _insist_on_nothing_else_withheld(batch: Batch) -> None:
    """Than a secret that was announced. Any other line might be one that the stand-in needs, or a reveal."""
    for n, line in enumerate(batch.lines, batch.first):
        if withheld_leaf(n, line) and kind_of(batch.line(n - 1) or b"") not in ANNOUNCE_A_SECRET:
            raise uncalled_for(n, line)


def _may_lack_what_it_assumes(order: Order, batch: Batch) -> bool:
    """A choice may bring in sheets or gear, which the stand-in learns from that command's first events."""
    return order.command.choice is not None and not any(kind_of(line) in _AFTER_ALL_ASSUMED for line in batch.lines)


def _text(data: object, field: str) -> str:
    """A field of an event that nobody has checked."""
    value = data.get(field) if isinstance(data, dict) else None
    return value if isinstance(value, str) else ""
