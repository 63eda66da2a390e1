"""Disputes, each with its verdict, its discussion and its decision."""

from api.http import reply_schemas
from api.http.call import Call
from api.http.listing import Listed
from api.http.responses import page
from api.http.routing import Routes
from tracker.language.phrases import said
from tracker.rules.codec import Json
from tracker.rules.refusal import NoSuch

MAX_DISPUTES = 50

routes = Routes("disputes")


class Remark(reply_schemas.Reply):
    n = reply_schemas.whole("The event that records it.")
    by = reply_schemas.text("A member's id.")
    name = reply_schemas.text("Theirs at the time.")
    at = reply_schemas.whole("UTC seconds.")
    text = reply_schemas.text()


class Decision(Remark):
    upheld = reply_schemas.flag()


class Dispute(Remark):
    number = reply_schemas.whole()
    status = reply_schemas.text("`open` or `decided`.")
    fight = reply_schemas.whole()
    event = reply_schemas.whole("The event that is challenged, if it is only one.", allow_none=True)
    verdict = reply_schemas.anything("The four checks of the server's own audit, and the event that it went `through`.")
    comments = reply_schemas.several(Remark)
    decision = reply_schemas.one(Decision, allow_none=True)


@routes.get("disputes", query=Listed, gives=reply_schemas.page_of(Dispute))
def list_disputes(call: Call) -> Json:
    """The campaign's disputes, or only the open ones. The cursor is a dispute's number."""
    state = call.campaign.state
    numbers, following = call.query(Listed).chosen(state.disputes_opened, state.open_disputes, MAX_DISPUTES)
    return page([call.runtime.projections.dispute(call.campaign, number) for number in numbers], following)


@routes.get("disputes/{dispute}", gives=Dispute)
def get_dispute(call: Call, dispute: int) -> Json:
    """One dispute."""
    if not 1 <= dispute <= call.campaign.state.disputes_opened:
        raise NoSuch(said("There is no dispute {dispute}.", dispute=dispute))
    return call.runtime.projections.dispute(call.campaign, dispute)
