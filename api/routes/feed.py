"""A campaign's events as they happen, as server-sent events."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass

from flask import Response

from api.http.call import Call
from api.http.responses import HEADERS, ApiError
from api.http.routing import Count, Routes
from api.http.streams import BEAT, Listener
from tracker.language.phrases import said
from tracker.rules.refusal import Malformed, Refusal
from tracker.store import Unavailable

LIFETIME = 300.0
"""Seconds after which a stream ends and its client connects again, so that others get their turn at a place."""
BURST = 500
"""Events sent between two checks of the reader's access."""

routes = Routes("feed")


@dataclass(frozen=True, kw_only=True)
class Resume:
    after: Count | None = None


@routes.get("feed", query=Resume, gives="text/event-stream")
def follow_feed(call: Call) -> Response:
    """Each event after `Last-Event-ID`, or after `after`, or from now on, with its `n` as the `id`.

    A stream ends after five minutes: connect again. A `closed` event says why the reader may not. A 503 with
    the code `too_many_streams` means: poll `events` instead.
    """
    after, streams = _start(call), call.runtime.streams
    listener = streams.join(call.campaign.id)
    if listener is None:
        message = said("This server has no room for another live stream. Poll events?after=n instead.")
        raise ApiError(503, "too_many_streams", message, headers={"Retry-After": "30"})
    headers = [*HEADERS, ("X-Accel-Buffering", "no")]  # Or nginx holds events back.
    response = Response(_stream(call, listener, after), headers=headers, content_type="text/event-stream")
    response.call_on_close(lambda: streams.leave(listener))
    return response


def _start(call: Call) -> int:
    after, field = call.query(Resume).after, "after"
    if text := call.request.headers.get("Last-Event-ID", "").strip():
        if not (text.isascii() and text.isdigit() and len(text) < 17):
            raise Malformed(said("Must be an event's number."), "Last-Event-ID")
        after, field = int(text), "Last-Event-ID"
    if after is not None and after > call.campaign.size:
        raise Malformed(said("The campaign has {n:,} events.", n=call.campaign.size), field)
    return call.campaign.size if after is None else after


def _stream(first: Call, listener: Listener, after: int) -> Iterator[bytes]:
    runtime, streams, began = first.runtime, first.runtime.streams, after
    yield b": open\n\n"
    opened = spoke = time.monotonic()
    while not streams.stopping.is_set() and time.monotonic() < opened + LIFETIME:
        try:
            # Admitted afresh each time: a token may have been revoked, or a character given to another player.
            call = Call(runtime, first.request, "reader", listener.campaign)
            through = min(call.campaign.size, after + BURST)
            rows = list(call.service.store.rows(listener.campaign, after, through))
        except (ApiError, Refusal) as refusal:
            error = json.dumps({"error": {"code": refusal.code, "message": str(refusal)}})
            yield f"event: closed\ndata: {error}\n\n".encode()
            return
        except Unavailable:
            break
        if rows:
            yield b"".join(b"id: %d\ndata: %b\n\n" % (row[0], call.viewer.line(row)) for row in rows)
            after, spoke = rows[-1][0], time.monotonic()
        elif time.monotonic() >= spoke + BEAT:
            yield b": beat\n\n"  # Only a write finds out that the client has gone.
            spoke = time.monotonic()
        if len(rows) < BURST:
            streams.wait(listener)
    if after == began:
        yield b"id: %d\n\n" % after  # So that a browser which was sent nothing resumes from here all the same.
