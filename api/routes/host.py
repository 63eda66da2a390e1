"""The host's routes: every campaign on this installation, and taking one offline or purging it."""

from dataclasses import dataclass
from typing import Annotated

from api import hosting
from api.http.call import Call
from api.http.reply_fields import Reply, flag, page_of, text, whole
from api.http.request_schemas import schema_for
from api.http.responses import page
from api.http.routing import MAX_PAGE, PageSize, Routes
from tracker.rules.codec import Json
from tracker.rules.values import Matches

routes = Routes("host")


class HostedCampaign(Reply):
    id = text()
    name = text()
    size = whole("The number of events.")
    offline = flag()


@dataclass(frozen=True, kw_only=True)
class CampaignPaging:
    after: Annotated[str, Matches("[0-9a-f]{32}", "a campaign's id")] | None = None
    limit: PageSize = 200


@dataclass(frozen=True, kw_only=True)
class Availability:
    offline: bool


@routes.get("/host/campaigns", who="host", query=CampaignPaging, gives=page_of(HostedCampaign))
def list_campaigns(call: Call) -> Json:
    """Every campaign, in the order of their ids."""
    paging = call.query(CampaignPaging)
    size = min(paging.limit, MAX_PAGE)
    found = call.service.store.campaigns(paging.after, size + 1)
    return page([each._asdict() for each in found[:size]], found[size - 1].id if len(found) > size else None)


@routes.add("PUT", "/host/campaigns/{campaign}", who="host", bodies=[schema_for(Availability)], gives=HostedCampaign)
def set_campaign_offline(call: Call, campaign: str) -> Json:
    """Take a campaign offline, or bring it back.

    While it is offline, everything under it is a 404 with the code `offline`. Its log does not change.
    """
    return hosting.set_offline(call.runtime, campaign, call.body(Availability).offline)._asdict()


@routes.add("DELETE", "/host/campaigns/{campaign}", who="host", gives=HostedCampaign)
def purge_campaign(call: Call, campaign: str) -> Json:
    """Erase an offline campaign for good.

    Backups, and the exports that players hold, still have it.
    """
    return hosting.purge(call.runtime, campaign)._asdict()
