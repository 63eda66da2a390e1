"""What the host may do to a campaign as a whole, from a route or from the command line."""

from api.runtime import Runtime
from tracker.language.phrases import said
from tracker.rules.refusal import NoSuch, NotNow
from tracker.store import Listing


def find(runtime: Runtime, campaign: str) -> Listing:
    found = runtime.service.store.listing(campaign)
    if found is None:
        raise NoSuch(said("There is no such campaign."))
    return found


def set_offline(runtime: Runtime, campaign: str, offline: bool) -> Listing:
    found = find(runtime, campaign)
    runtime.service.store.set_offline(campaign, offline)
    return found._replace(offline=offline)


def purge(runtime: Runtime, campaign: str) -> Listing:
    """Two steps, so that one mistyped id can't destroy a campaign, and no command is under way when it goes."""
    found = find(runtime, campaign)
    if not found.offline:
        raise NotNow(said("Take the campaign offline first. A purge cannot be undone."))
    try:
        runtime.service.store.purge(campaign)
    finally:
        runtime.forget(campaign)  # Also if only the clearing of old pages failed.
    return found
