"""Audits a fight when a dispute about it is opened, so that the dispute records the verdict."""

from tracker.application import exports
from tracker.application.campaign import Campaign
from tracker.application.service import Service
from tracker.application.visibility import Viewer
from tracker.audit import audit
from tracker.fairness.lines import Joined
from tracker.keys import check_ed25519
from tracker.language.phrases import said
from tracker.rules.campaign.campaign_events import Verdict
from tracker.rules.campaign.disputes import OpenDispute
from tracker.rules.refusal import Malformed
from tracker.rules.shapes import changed


def with_verdict(service: Service, campaign: Campaign, dispute: OpenDispute) -> OpenDispute:
    if dispute.fight > campaign.state.fights_started:
        raise Malformed(said("There is no fight {fight}.", fight=dispute.fight), "fight")
    if dispute.event and not any(
        service.store.fight_rows(campaign.id, dispute.fight, dispute.event - 1, dispute.event)
    ):
        raise Malformed(
            said("Event {event} is not part of fight {fight}.", event=dispute.event, fight=dispute.fight), "event"
        )
    # The verdict is public, so it is reached on what the public may see.
    proof = exports.proof(service, campaign, Viewer(campaign.state), dispute.fight)
    found = audit(Joined(proof), check_signature=check_ed25519, check_beacon=service.check_beacon)
    through = service.campaigns.fight(campaign, dispute.fight).settled
    return changed(dispute, verdict=Verdict(**found.as_json()["checks"], through=through))
