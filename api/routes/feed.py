"""A campaign's events as they happen, as server-sent events."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass

from flask import Response

from api.http.call import Call
from api.http.responses import HEADERS, ApiError
from api.http.routing import Count, Routes
from api.http.streams import Audience
from api.http.waiting import ThreadWaiter, Waiter, waiter_of
from tracker.language.phrases import said
from tracker.rules.refusal import Malformed, Refusal
from tracker.store import Unavailable

LIFETIME = 300.0
"""Seconds after which a stream ends and its client connects again, so that others get their turn at a place."""
BURST = 500
"""Events sent between two checks of the reader's access."""
BEAT = 2.0
"""Seconds from the last event to a comment line, for a reader who asks for it. A witness acts on that line."""
QUIET_BEAT = 20.0
"""Seconds between the other comment lines, which keep a proxy from closing the stream."""

routes = Routes("feed")


@dataclass(frozen=True, kw_only=True)
class Resume:
    after: Count | None = None
    beat: bool = False


@routes.get("feed", query=Resume, gives="text/event-stream")
def follow_feed(call: Call) -> Response:
    """Each event after `Last-Event-ID`, or after `after`, or from now on, with its `n` as the `id`.

    A stream ends after five minutes: connect again. A `closed` event says why the reader may not. A 503 with
    the code `too_many_streams` means: poll `events` instead. With `beat`, a comment line comes two seconds after
    the last event.
    """
    asked, streams, campaign = call.query(Resume), call.runtime.streams, call.campaign.id
    after = _start(call, asked.after)
    waiter = waiter_of(call.request.environ)
    audience = streams.join(campaign, waiter)
    if audience is None:
        message = said("This server has no room for another live stream. Poll events?after=n instead.")
        raise ApiError(503, "too_many_streams", message, headers={"Retry-After": "30"})
    headers = [*HEADERS, ("X-Accel-Buffering", "no")]  # Or nginx holds events back.
    body = _stream(call, audience, waiter, after, beats=asked.beat)
    response = Response(body, headers=headers, content_type="text/event-stream")
    response.call_on_close(lambda: streams.leave(campaign, waiter))
    return response


def _start(call: Call, after: int | None) -> int:
    field = "after"
    if text := call.request.headers.get("Last-Event-ID", "").strip():
        if not (text.isascii() and text.isdigit() and len(text) < 17):
            raise Malformed(said("Must be an event's number."), "Last-Event-ID")
        after, field = int(text), "Last-Event-ID"
    if after is not None and after > call.campaign.size:
        raise Malformed(said("The campaign has {n:,} events.", n=call.campaign.size), field)
    return call.campaign.size if after is None else after


def _stream(call: Call, audience: Audience, waiter: Waiter, after: int, *, beats: bool) -> Iterator[bytes]:
    streams, began = call.runtime.streams, after
    # Under another WSGI server, only a write finds out that the client has gone, and frees its thread.
    is_eager = isinstance(waiter, ThreadWaiter) or (call.member is not None and call.member.role == "witness")
    quiet = BEAT if is_eager else QUIET_BEAT
    yield b": open\n\n"
    ends, beat = time.monotonic() + LIFETIME, time.monotonic() + quiet
    while not streams.stopping.is_set() and (now := time.monotonic()) < ends:
        try:
            news = audience.news
            campaign = news.campaign()
            if campaign.size < call.campaign.size:  # It came in by a command that the others have not heard of yet.
                campaign = call.service.campaigns.get(campaign.id)
            # Admitted afresh each time: a token may have been revoked, or a character given to another player.
            call.readmit(campaign, "reader")
            rows = news.rows(after, min(campaign.size, after + BURST)) if after < campaign.size else []
        except (ApiError, Refusal) as refusal:
            error = json.dumps({"error": {"code": refusal.code, "message": str(refusal)}})
            yield f"event: closed\ndata: {error}\n\n".encode()
            return
        except Unavailable:
            break
        sending = b"".join(b"id: %d\ndata: %b\n\n" % (row[0], call.viewer.line(row)) for row in rows)
        if rows:
            after, beat = rows[-1][0], now + (BEAT if beats else quiet)
        elif now >= beat:
            sending, beat = b": beat\n\n", now + quiet
        del rows
        if after < campaign.size:
            yield sending
        else:
            yield from waiter.wait(min(beat, ends) - now, sending)
    if after == began:
        yield b"id: %d\n\n" % after  # So that a browser which was sent nothing resumes from here all the same.
