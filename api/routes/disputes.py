"""Disputes, each with its verdict, its discussion and its decision."""

import json
from dataclasses import dataclass

from api.http.apart import Apart, is_short
from api.http.call import Call
from api.http.listing import Listed
from api.http.reply_fields import Reply, anything, flag, one, page_of, several, text, whole
from api.http.responses import page
from api.http.routing import Count, Paging, Routes
from projections.models.disputes import MOST_BYTES, MOST_COMMENTS, first_comments
from tracker.application import exports
from tracker.language.phrases import said
from tracker.rules.codec import Json
from tracker.rules.refusal import NoSuch

MAX_DISPUTES = 50

routes = Routes("disputes")


def _has_a_short_audit(call: Call) -> bool:
    """So has a request that names no fight, and will be refused."""
    fight, campaign = call.json.get("fight"), call.campaign
    if type(fight) is not int or not 1 <= fight <= campaign.state.fights_started:
        return True
    return is_short(lambda: exports.proof(call.service, campaign, call.viewer, fight))


OPENING = Apart(writes=True, unless=_has_a_short_audit)
"""For the command that opens a dispute, which audits the fight."""


class Remark(Reply):
    n = whole("The event that records it.")
    by = text("A member's id.")
    name = text("Theirs at the time.")
    at = whole("UTC seconds.")
    text = text()


class Decision(Remark):
    upheld = flag()


class Dispute(Remark):
    number = whole()
    status = text("`open` or `decided`.")
    fight = whole()
    event = whole("The event that is challenged, if it is only one.", allow_none=True)
    verdict = anything("The four checks of the server's own audit, and the event that it went `through`.")
    comments = several(Remark, "All of them, up to 2 MB or the number that you asked for.")
    comments_next = whole("If there are more: the `after` for its `comments`.", allow_none=True)
    decision = one(Decision, allow_none=True)


@dataclass(frozen=True, kw_only=True)
class WithComments:
    comments: Count = MOST_COMMENTS


@dataclass(frozen=True, kw_only=True)
class ListedWithComments(Listed, WithComments):
    pass


@routes.get("disputes", query=ListedWithComments, gives=page_of(Dispute))
def list_disputes(call: Call) -> Json:
    """The campaign's disputes, or only the open ones. The cursor is a dispute's number."""
    state, asked = call.campaign.state, call.query(ListedWithComments)
    numbers, following = asked.chosen(state.disputes_opened, state.open_disputes, MAX_DISPUTES)
    shown: list[Json] = []
    size = 0
    for number in numbers:
        if size >= MOST_BYTES:
            return page(shown, shown[-1]["number"])
        shown.append(call.runtime.projections.dispute(call.campaign, number, asked.comments))
        size += len(json.dumps(shown[-1]))
    return page(shown, following)


@routes.get("disputes/{dispute}", query=WithComments, gives=Dispute)
def get_dispute(call: Call, dispute: int) -> Json:
    """One dispute."""
    _insist_on(call, dispute)
    return call.runtime.projections.dispute(call.campaign, dispute, call.query(WithComments).comments)


@routes.get("disputes/{dispute}/comments", query=Paging, gives=page_of(Remark))
def list_comments(call: Call, dispute: int) -> Json:
    """A dispute's comments, oldest first. The cursor is an event's number."""
    _insist_on(call, dispute)
    asked = call.query(Paging)
    remarks = call.runtime.projections.remarks(call.campaign, dispute, asked.after, asked.size + 2)
    return page(*first_comments(remarks, asked.size, asked.after))


def _insist_on(call: Call, dispute: int) -> None:
    if not 1 <= dispute <= call.campaign.state.disputes_opened:
        raise NoSuch(said("There is no dispute {dispute}.", dispute=dispute))
