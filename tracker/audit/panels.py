"""Each witnessed fight's panel as an audit reads it, and what that is worth to a reader who trusts some keys."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from tracker.audit.rerun import Step
from tracker.audit.verdict import FightVerdict, FightWitness, NotBlind, Verdict
from tracker.fairness.checkpoint import checkpoint_body
from tracker.fairness.hashing import HASH_SIZE, from_hex
from tracker.fairness.public_keys import fingerprint
from tracker.fairness.witnessing import cosignature_line, cosigner_name
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.fight_events import FightEnded
from tracker.rules.campaign.witness_events import PanelEvent, WitnessesNamed
from tracker.rules.campaign.witnessing import Cosignature
from tracker.rules.panel import Panel, Seat


def trusted_keys(keys: Iterable[str]) -> frozenset[str]:
    """Keys as people paste them. Raises `ValueError` for what is not a public key in hex."""
    return frozenset(from_hex("".join(key.split()).lower(), HASH_SIZE).hex() for key in keys)


class Panels:
    def __init__(self) -> None:
        self._panels: dict[int, Panel] = {}
        self._ended_at: dict[int, int] = {}
        self._latest: dict[tuple[int, str], Cosignature] = {}

    def note(self, step: Step) -> None:
        _, number, given = step.records[0]
        if not number or not isinstance(given, CommandGiven):
            return
        if number not in self._panels and given.command != "start_fight":
            return
        if given.role == "witness":
            self._latest[number, given.by] = step.book.codec.revive(Cosignature, given.args["cosignature"])
        for n, _, event in step.records:
            if isinstance(event, WitnessesNamed):
                self._panels[number] = event.panel(n)
            elif isinstance(event, PanelEvent):
                self._panels[number] = event.after(self._panels[number], n)
            elif isinstance(event, FightEnded) and number in self._panels:
                self._ended_at[number] = n

    def cosigned(self, trust: Collection[str]) -> int:
        """The largest size that a trusted witness has signed. The rules have checked its root."""
        seats = (seat for panel in self._panels.values() for seat in panel.seats)
        return max((seat.cosigned for seat in seats if seat.key in trust), default=0)

    def added_to(self, verdict: Verdict, trust: Collection[str]) -> Verdict:
        return replace(verdict, fights=[self._judged(fight, verdict, trust) for fight in verdict.fights])

    def _judged(self, fight: FightVerdict, verdict: Verdict, trust: Collection[str]) -> FightVerdict:
        panel = self._panels.get(fight.fight)
        if panel is None:
            return fight
        not_blind = _not_blind(panel, trust)
        return fight._replace(
            standing="blind" if verdict.ok and not not_blind else fight.standing,
            witnesses=tuple(self._shown(seat, fight, verdict, trust) for seat in panel.seats),
            not_blind=not_blind,
        )

    def _shown(self, seat: Seat, fight: FightVerdict, verdict: Verdict, trust: Collection[str]) -> FightWitness:
        key, note = bytes.fromhex(seat.key), None
        if latest := self._latest.get((fight.fight, seat.member)):
            line = cosignature_line(cosigner_name(key), key, latest.time, bytes.fromhex(latest.signature))
            campaign = next((move.campaign for move in verdict.moves if latest.size <= move.size), verdict.campaign)
            note = f"{checkpoint_body(campaign, latest.size, bytes.fromhex(latest.root))}\n{line}"
        return FightWitness(
            member=seat.member,
            key=seat.key,
            fingerprint=fingerprint(key),
            trusted=seat.key in trust,
            dropped=seat.dropped,
            cosigned=seat.cosigned,
            cosigned_end=not fight.open and seat.cosigned >= self._ended_at[fight.fight],
            cosignature=note,
        )


def _not_blind(panel: Panel, trust: Collection[str]) -> NotBlind | None:
    """The rules open no throw without the link of every witness who still serves, so one such witness is enough."""
    if panel.abandoned:
        return "throw_abandoned"
    if not any(seat.key in trust for seat in panel.seats):
        return "no_trusted_witness"
    serving = [seat for seat in panel.serving if seat.key in trust]
    if not serving:
        return "witness_dropped"
    return None if any(seat.link for seat in serving) else "no_anchor"
