"""Declares a restore, with the size of a receipt that this campaign signed and has lost."""

from contextlib import suppress

from tracker.application.campaign import Campaign
from tracker.application.service import Done, Once, Service
from tracker.fairness.receipts import find_receipts
from tracker.keys import check_ed25519
from tracker.language.phrases import said
from tracker.rules.campaign.restoring import DeclareRestore, Resume
from tracker.rules.refusal import Malformed, NotNow


def highest_lost(service: Service, campaign: Campaign, text: str) -> int:
    """Of the receipts in any text. Only a signed one counts, so that no slip of the hand excuses a later loss."""
    claims = (receipt.checkpoint(campaign.id) for receipt in find_receipts(text).receipts)
    for claim in sorted(claims, key=lambda claim: -claim.size):
        if claim.is_signed_by(campaign.signer.public_key, check_ed25519) and (
            claim.size > campaign.size or service.store.frontier(campaign.id, claim.size).root() != claim.root
        ):
            return claim.size
    raise Malformed(said("It holds no receipt that this campaign has signed and lost."), "receipt")


def declare_restore(service: Service, campaign: Campaign, command: DeclareRestore, by: str, once: Once | None) -> Done:
    """Also resumes each open fight. If that stops half-way, the others wait until a moderator resumes them."""
    done = service.give(campaign, command, by, once=once)
    for number in done.campaign.state.unresumed:
        with suppress(NotNow):
            service.give(service.campaigns.get(campaign.id), Resume(), by, fight=number)
    return done
