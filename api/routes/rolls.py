"""The route that lists the secret rolls which a member could reveal."""

from api.http import reply_schemas
from api.http.apart import IF_LONG
from api.http.call import Call
from api.http.reply_fields import page_of
from api.http.responses import page
from api.http.routing import Paging, Routes
from projections.models.roll_views import show_results
from tracker.application.secret_rolls import unrevealed
from tracker.rules.codec import Json

routes = Routes("rolls")


@routes.get("rolls/secret", who="member", query=Paging, gives=page_of(reply_schemas.Roll), apart=IF_LONG)
def list_secret_rolls(call: Call) -> Json:
    """The secret rolls that are not revealed, newest first: your own, or all if you moderate."""
    asked, campaign = call.query(Paging), call.campaign
    every = sorted(map(int, campaign.state.secret_rolls), reverse=True)
    seen = [n for n in every if (not asked.after or n < asked.after) and call.viewer.sees_roll(n)]
    found = ((n, unrevealed(call.service, campaign, n)) for n in seen[: asked.size])
    shown = [show_results(n, roll.results) | {"secret": True} for n, roll in found if roll]
    return page(shown, seen[asked.size - 1] if len(seen) > asked.size else None)
