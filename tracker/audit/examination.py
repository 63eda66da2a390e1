"""One pass over a file, and then the verdict. Signatures come last, since a browser checks them asynchronously."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from tracker.audit import limits
from tracker.audit.batches import Batch
from tracker.audit.fault import Fault, UnknownRules, laid_to_a_gap
from tracker.audit.fight_proof import FightProof
from tracker.audit.flagging import Flagging
from tracker.audit.history import History, Live, Pasted
from tracker.audit.ledger import Ledger
from tracker.audit.log_check import LogCheck
from tracker.audit.panels import Panels, trusted_keys
from tracker.audit.rerun import Step, export_steps
from tracker.audit.signers import Signers
from tracker.audit.signing import Claim, Signatures
from tracker.audit.verdict import Answer, Check, Problem, Verdict
from tracker.fairness.beacon import BeaconCheck
from tracker.fairness.checkpoint import SignatureCheck
from tracker.fairness.lines import Readable
from tracker.fairness.logfile import Header, LogFile
from tracker.language.phrases import said

Progress = Callable[[int], object]
"""Is told, now and then, how many events have been read."""

Player = Callable[[Header, Iterable[Batch], BeaconCheck | None], Iterable[Step]]
"""Checks batches against the rules, and raises `Fault` at the first event that is wrong."""


def steps(header: Header, recorded: Iterable[Batch], check_beacon: BeaconCheck | None) -> Iterator[Step]:
    if header.fight is None:
        return export_steps(recorded, check_beacon)
    return FightProof(header, check_beacon).steps(recorded)


@dataclass(frozen=True)
class Examination:
    """All that a file shows before its checkpoint's signature is checked."""

    header: Header
    pasted: Pasted
    log_check: LogCheck
    ledger: Ledger
    fault: Problem | None
    beacon_checked: bool
    flagging: Flagging
    signed: Signatures
    panels: Panels
    signers: Signers
    unknown: str | None = None
    """Says where the file turns to rules that this release does not have."""

    def signatures(self) -> list[Claim]:
        """Each (key, signature, message) that `verdict` may ask about."""
        return list(self.each_signature())

    def each_signature(self) -> Iterator[Claim]:
        """The same, one at a time. A long campaign has very many, so keep only those that are bad."""
        descent = self.log_check.descent
        claims = [claim for receipt in self.pasted.receipts for claim in descent.readings_of(receipt)]
        claims += [(self.header.key, checkpoint) for checkpoint in self.log_check.checkpoints()]
        yield from ((key, claim.signature, claim.message) for key, claim in claims)
        yield from descent.claims()
        yield from (claim for _, claim in self.signed.unchecked())

    def verdict(
        self,
        check_signature: SignatureCheck,
        live: Live | None = None,
        lost: Collection[str] = (),
        trust: Iterable[str] = (),
    ) -> Verdict:
        """`lost` holds the receipts whose loss the reader has accepted, and `trust` their witnesses' keys in hex.

        Raises `Unreadable` if the file needs a newer release, unless `log` or `history` fails.
        """
        found, bad = self, self.signed.first_bad(check_signature)
        if bad and not (self.fault and self.fault.n <= bad):
            found = replace(
                self, fault=Problem(bad, "rules", said("Event {bad} records a signature that does not hold.", bad=bad))
            )
        return found._judged(check_signature, live, lost, trusted_keys(trust))

    def _judged(
        self, check_signature: SignatureCheck, live: Live | None, lost: Collection[str], trust: Collection[str]
    ) -> Verdict:
        header, log_check, ledger = self.header, self.log_check, self.ledger
        signed = log_check.is_signed(check_signature)
        problems = list(log_check.problems)
        if log_check.checkpoint and not signed:
            problems.append(Problem(log_check.last, "log", said("The campaign did not vouch for this file.")))
        elif not all(check_signature(*claim) for claim in log_check.descent.claims()):
            problems.append(Problem(header.first, "log", said("A signature in the file's lineage does not hold.")))
        if self.fault:
            # Only signed bytes accuse. In any other file the first difference is named, and held against nobody.
            problems.append(self.fault._replace(check="log") if problems else self.fault)
        whole = all(problem.check != "log" for problem in problems)

        audited = log_check.last if self._stopped else ledger.last
        history = History(log_check, audited, whole, live, lost)
        history.weigh(self.pasted, check_signature)
        if whole and not self._stopped:
            history.witnessed = max(history.witnessed, self.panels.cosigned(trust))

        lawful: Answer = "proved" if whole and not self._stopped else "unproved"
        checks: dict[Check, Answer] = {
            "log": "proved" if whole else "failed",
            "rules": lawful,
            "dice": lawful if self._dice_can_be_proved() else "unproved",
            "history": history.answer(),
        }
        if self.fault and whole:
            checks[self.fault.check] = "failed"
        if self.unknown and "failed" not in checks.values():
            raise UnknownRules(self.unknown)
        verdict = Verdict(
            campaign=header.campaign,
            fight=header.fight,
            first=header.first,
            last=log_check.last,
            checks=checks,
            problems=sorted(problems, key=lambda problem: problem.n) + history.problems,
            discretion=ledger.choices,
            limits=list(self._limits(history, audited, whole=whole)),
            witnessed=history.witnessed,
            pending=log_check.withheld,
            unrevealed_rolls=ledger.unrevealed_rolls,
            receipts=history.readings,
            throws=ledger.throws,
            prepared=ledger.prepared if checks["log"] != "failed" else {},
            moves=log_check.descent.moves() if whole else [],
            restores=list(header.lineage.restores) if whole else [],
            signers=self.signers.listed() if checks["rules"] == "proved" else [],
            receipt=log_check.checkpoint.receipt() if log_check.checkpoint and signed else None,
        )
        return self.panels.added_to(self.flagging.added_to(verdict), trust)

    @property
    def _stopped(self) -> bool:
        return bool(self.fault or self.unknown)

    def _dice_can_be_proved(self) -> bool:
        ledger = self.ledger
        if "table" in (ledger.modes or [ledger.usual_mode]):
            return False
        return self.beacon_checked or not any(throw.round for throw in ledger.throws)

    def _limits(self, history: History, audited: int, *, whole: bool) -> Iterator[str]:
        if not whole:
            yield (
                said(
                    "This is not a whole log from the campaign, so it proves nothing for or against the "
                    "moderator. It is altered or incomplete, and anyone could have done that. Fetch it again."
                )
            )
        if self.fault:
            yield said(
                "The audit stopped at event {n}. Later events were not checked, nor their choices listed.",
                n=self.fault.n,
            )
        if self.unknown:
            yield self.unknown
        if whole:
            yield from self.log_check.descent.limits()
        finished = whole and not self._stopped
        yield from limits.of_the_file(
            self.header, self.log_check.last, self.ledger, self.log_check.withheld, finished=finished
        )
        yield from limits.of_the_dice(self.ledger, beacon_checked=self.beacon_checked)
        yield from limits.of_the_history(history.witnessed, audited)
        yield from history.doubts()


def examine(
    stream: Readable,
    receipts: Iterable[str] = (),
    *,
    check_beacon: BeaconCheck | None = None,
    progress: Progress | None = None,
    player: Player = steps,
    check_signature: SignatureCheck | None = None,
) -> Examination:
    """Each of `receipts` is any text that holds receipts. Raises `Unreadable`.

    With `check_signature`, members' signatures are checked as they come. Otherwise they are kept for the verdict.
    """
    file, pasted, ledger, fault = LogFile(stream), Pasted.read(receipts), Ledger(), None
    header, unknown = file.header, None
    log_check = LogCheck(header, [receipt.size for receipt in pasted.receipts])

    def blocks() -> Iterator[list[bytes]]:
        for block in log_check.through(file):
            if progress:
                progress(log_check.last - header.first + 1)
            yield block

    lines, flagging, signed, panels = blocks(), Flagging(header.fight), Signatures(check_signature), Panels()
    signers = Signers()
    try:
        for step in player(header, flagging.overhear(log_check.batches(lines, signed)), check_beacon):
            ledger.note(step)
            flagging.note(step)
            panels.note(step)
            signers.note(step)
    except Fault as wrong:
        deque(lines, maxlen=0)  # The signature decides whose fault it is, so the rest is still hashed.
        fault = laid_to_a_gap(wrong.problem, log_check.last, ledger.withheld)
    except UnknownRules as why:
        deque(lines, maxlen=0)  # Hashes and receipts mean the same under any rules.
        unknown = str(why)
    return Examination(
        header, pasted, log_check, ledger, fault, check_beacon is not None, flagging, signed, panels, signers, unknown
    )


def audit(
    stream: Readable,
    receipts: Iterable[str] = (),
    *,
    check_signature: SignatureCheck,
    check_beacon: BeaconCheck | None = None,
    live: Live | None = None,
    progress: Progress | None = None,
    trust: Iterable[str] = (),
) -> Verdict:
    """Audits a proof or an export. Raises `Unreadable` if it is neither."""
    found = examine(stream, receipts, check_beacon=check_beacon, progress=progress, check_signature=check_signature)
    return found.verdict(check_signature, live, trust=trust)
