"""Sealing a prepared encounter, withdrawing the seal, and checking it when the fight starts."""

import hashlib
from dataclasses import dataclass

from tracker.fairness.canonical import canonical
from tracker.language.phrases import say
from tracker.rules.campaign.context import Context
from tracker.rules.codec import Json
from tracker.rules.commands import Command
from tracker.rules.events import Event
from tracker.rules.refusal import NotNow
from tracker.rules.seals import SealOpening, StandingSeal
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState, Fight
from tracker.rules.values import Hash, Number

MAX_SEALS = 200


def commitment_to(encounter: Json, salt: str) -> str:
    return hashlib.sha256(b"reckon-seal/1\n" + bytes.fromhex(salt) + canonical(encounter)).hexdigest()


def _remove(campaign: CampaignState, n: int, *, played: bool) -> None:
    campaign.seals = tuple(
        changed(one, others=one.others - 1, played=one.played + played, withdrawn=one.withdrawn + (not played))
        for one in campaign.seals
        if one.n != n
    )


@dataclass(frozen=True, kw_only=True)
class DraftSealed(Event):
    kind = "draft_sealed"
    commitment: Hash

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        standing = (*campaign.seals, StandingSeal(n=n, commitment=self.commitment))
        campaign.seals = tuple(changed(one, others=len(standing) - 1) for one in standing)


@dataclass(frozen=True, kw_only=True)
class SealWithdrawn(Event):
    kind = "seal_withdrawn"
    seal: Number

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        _remove(campaign, self.seal, played=False)


@dataclass(frozen=True, kw_only=True)
class SealOpened(Event):
    kind = "seal_opened"
    seal: StandingSeal
    any_party: bool

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        _remove(campaign, self.seal.n, played=True)

    def assume(self, campaign: CampaignState) -> None:
        campaign.seals = (self.seal,)


def _standing(context: Context, n: int) -> StandingSeal:
    seal = next((one for one in context.campaign.seals if one.n == n and n < context.records[0].n), None)
    if seal is None:
        raise NotNow(say("No seal from event {n} stands.", n=str(n)), "seal")
    return seal


def open_seal(context: Context, opening: SealOpening, encounter: Json) -> None:
    seal = _standing(context, opening.seal)
    if commitment_to(encounter, opening.salt) != seal.commitment:
        raise NotNow(
            say(
                "This is not the encounter that was sealed: its party, an NPC or the library has changed. "
                "Withdraw the seal to play it."
            )
        )
    context.emit(SealOpened(seal=seal, any_party=opening.any_party))


@dataclass(frozen=True, kw_only=True)
class SealDraft(Command):
    """Log the salted commitment to a prepared encounter."""

    command = "seal_draft"
    commitment: Hash

    def decide(self, context: Context) -> None:
        seals = context.campaign.seals
        if any(one.commitment == self.commitment for one in seals):
            raise NotNow(say("It is sealed already."))
        if len(seals) >= MAX_SEALS:
            raise NotNow(say("At most {most} drafts can be sealed at a time.", most=MAX_SEALS))
        context.emit(DraftSealed(commitment=self.commitment))


@dataclass(frozen=True, kw_only=True)
class WithdrawSeal(Command):
    """Withdraw the seal that event `seal` made. The audit of each encounter that is still sealed will count it."""

    command = "withdraw_seal"
    seal: Number

    def decide(self, context: Context) -> None:
        context.emit(SealWithdrawn(seal=_standing(context, self.seal).n))


COMMANDS = (SealDraft, WithdrawSeal)
EVENTS = (DraftSealed, SealWithdrawn, SealOpened)
