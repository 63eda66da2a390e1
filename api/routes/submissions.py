"""The characters that players have submitted, and that wait for a moderator's answer."""

from api.http import reply_schemas
from api.http.call import Call
from api.http.reply_fields import page_of
from api.http.responses import page
from api.http.routing import Paging, Routes
from projections.models.views import show_submission
from tracker.rules.codec import Json

routes = Routes("submissions")


@routes.get("submissions", query=Paging, gives=page_of(reply_schemas.Submission))
def list_submissions(call: Call) -> Json:
    """The submitted characters that wait for an answer, oldest first."""
    asked, campaign = call.query(Paging), call.campaign
    waiting = [one for one in campaign.state.submissions if int(one.id[1:]) > asked.after]
    shown = [show_submission(campaign.book, one) for one in waiting[: asked.size]]
    return page(shown, int(shown[-1]["id"][1:]) if len(waiting) > asked.size else None)
