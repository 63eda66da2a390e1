"""The log itself, a page at a time."""

from collections.abc import Iterator

from flask import Response

from api.http import reply_schemas
from api.http.call import Call
from api.http.reply_fields import page_of
from api.http.responses import reply
from api.http.routing import Paging, Routes
from tracker.store import Row

MAX_PAGE_BYTES = 4 * 2**20
"""A page ends early once it is this long: one import or rewind can take megabytes."""

routes = Routes("events")


@routes.get("events", query=Paging, gives=page_of(reply_schemas.Event))
def list_events(call: Call) -> Response:
    """Every event of the campaign, in order."""
    paging, campaign = call.query(Paging), call.campaign
    through = min(paging.after + paging.size + 1, campaign.size)
    return _page(call, call.service.store.rows(campaign.id, paging.after, through), paging.size)


@routes.get("fights/{fight}/events", query=Paging, gives=page_of(reply_schemas.Event))
def list_fight_events(call: Call, fight: int) -> Response:
    """The events of one fight, those that a rewind took back included."""
    paging, campaign = call.query(Paging), call.campaign
    call.insist_on_fight(fight)
    return _page(call, call.service.store.fight_rows(campaign.id, fight, paging.after, campaign.size), paging.size)


def _page(call: Call, rows: Iterator[Row], size: int) -> Response:
    """Sends the stored bytes as they are, so that they can be hashed."""
    lines: list[bytes] = []
    length, last, following = 0, 0, b"null"
    for row in rows:
        if len(lines) == size or length >= MAX_PAGE_BYTES:
            following = b"%d" % last
            break
        lines.append(call.viewer.line(row))  # Measured as shown, or a page's end could give a secret away.
        length, last = length + len(lines[-1]), row[0]
    return reply(b'{"items":[%b],"next":%b}' % (b",".join(lines), following))
