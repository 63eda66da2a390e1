"""Disputes, each with its verdict, its discussion and its decision."""

from api import replies
from api.calls import Call
from api.listing import Listed
from api.responses import page
from api.routing import Routes
from tracker.rules.codec import Json
from tracker.rules.refusal import NoSuch

MAX_DISPUTES = 50

routes = Routes("disputes")


class Remark(replies.Reply):
    n = replies.whole("The event that records it.")
    by = replies.text("A member's id.")
    name = replies.text("Theirs at the time.")
    at = replies.whole("UTC seconds.")
    text = replies.text()


class Decision(Remark):
    upheld = replies.flag()


class Dispute(Remark):
    number = replies.whole()
    status = replies.text("`open` or `decided`.")
    fight = replies.whole()
    event = replies.whole("The event that is challenged, if it is only one.", allow_none=True)
    verdict = replies.anything("The four checks of the server's own audit, and the event that it went `through`.")
    comments = replies.several(Remark)
    decision = replies.one(Decision, allow_none=True)


@routes.get("disputes", query=Listed, gives=replies.page_of(Dispute))
def list_disputes(call: Call) -> Json:
    """The campaign's disputes, or only the open ones. The cursor is a dispute's number."""
    state = call.campaign.state
    numbers, following = call.query(Listed).chosen(state.disputes_opened, state.open_disputes, MAX_DISPUTES)
    return page([call.runtime.projections.dispute(call.campaign, number) for number in numbers], following)


@routes.get("disputes/{dispute}", gives=Dispute)
def get_dispute(call: Call, dispute: int) -> Json:
    """One dispute."""
    if not 1 <= dispute <= call.campaign.state.disputes_opened:
        raise NoSuch(f"There is no dispute {dispute}.")
    return call.runtime.projections.dispute(call.campaign, dispute)
