"""Hands a request to the pool, if its route says so, and replies when the answer has come."""

import hashlib
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Response
from werkzeug.wsgi import ClosingIterator

from api.http.call import Call
from api.http.responses import fault_of, reply
from api.http.waiting import Waiter, waiter_of
from api.http.workers.answers import Answer
from api.http.workers.pool import RETRY, Pool, Question, busy, unavailable
from api.http.workers.wire import Asked
from tracker.store.allowance import Exceeded, allowance

CALLER = "reckon.caller"
"""The key in the WSGI environment of whom the rate limits charge."""
LONG = 3_000
"""The most events that a read may take from the log in the serving process."""
FEW_CHARACTERS = 200
"""The most characters of whom the serving process makes a file or a post."""
KNOWN_AS_LONG = 60.0
"""Seconds for which a read that was long goes straight to the pool."""
PATIENCE = 30.0
"""Seconds that a request waits for its turn."""

_PASSED_ON = (
    *("PATH_INFO", "QUERY_STRING", "SCRIPT_NAME", "SERVER_NAME", "SERVER_PORT", "wsgi.url_scheme"),
    *("CONTENT_TYPE", "HTTP_HOST", "HTTP_PREFER", "HTTP_RECKON_LANGUAGE"),
)
_NO_PART_OF_A_QUESTION = ("HTTP_AUTHORIZATION", "HTTP_IDEMPOTENCY_KEY")


@dataclass(frozen=True, kw_only=True)
class Apart:
    """Says that a worker may answer a route. Unless it `writes`, the route must store nothing.

    An answer is remembered for the same request, from the same member, until the campaign has a new event.
    """

    if_long: bool = False
    """Only when it reads more than `LONG` events. It must read them before it returns."""
    likely_long: Callable[[Call], bool] = lambda call: False
    """Spares a try in the serving process, if the campaign is long enough for that."""
    for_all: bool = False
    """Every reader gets the same answer: it never uses the `Viewer`."""
    depends_on: Callable[[Call], object] = lambda call: None
    """What else the answer depends on, that is in no event."""
    afresh: bool = False
    """No answer is shared or remembered."""
    writes: bool = False
    """The worker stores it, as another server would: afresh, and to its end once it has begun."""
    unless: Callable[[Call], bool] = lambda call: False

    def __post_init__(self) -> None:
        assert not (self.writes and self.if_long), "a try that is given up may have written already"


def has_few_characters(call: Call) -> bool:
    return len(call.campaign.state.characters) <= FEW_CHARACTERS


def is_short(read: Callable[[], object]) -> bool:
    """Finds out by trying."""
    try:
        with allowance(LONG):
            read()
    except Exceeded:
        return False
    return True


ALWAYS, IF_LONG, WRITING = Apart(), Apart(if_long=True), Apart(writes=True)


def answered(call: Call, apart: Apart, here: Callable[[], Response], *, charged: bool) -> Response:
    """`here` answers in this thread. `charged` says that the route counts as costly anyway."""
    runtime, environ = call.runtime, call.request.environ
    if not runtime.pool.size or apart.unless(call):
        return here()
    if apart.if_long and not (call.campaign.size > LONG and apart.likely_long(call)):
        # Whatever a caller can vary freely is left out, since each new kind costs one try here.
        kind = (call.request.path, len(call.request.args.get("limit", "")) > 2)
        if runtime.long_reads.get(kind, 0.0) < time.monotonic():
            try:
                with allowance(LONG):
                    return here()
            except Exceeded:
                if len(runtime.long_reads) >= 1_000:
                    runtime.long_reads.clear()
                runtime.long_reads[kind] = time.monotonic() + KNOWN_AS_LONG
    asked, waiter, caller = _asked(call, apart), waiter_of(environ), environ.get(CALLER, "")
    key = None if apart.afresh or apart.writes else _key(call, apart, asked)
    asked.environ.update({name: environ[name] for name in _NO_PART_OF_A_QUESTION if name in environ})
    # A write that gets no answer may have been stored, so its caller is told how to repeat it.
    refusal = reply({"error": fault_of(unavailable() if apart.writes else busy())}, 503)
    refusal.headers.update(RETRY)
    found = runtime.pool.ask(
        key, asked, caller, waiter, lambda: None if charged else runtime.rates.charge("costly", caller)
    )
    return _reply(found) if isinstance(found, Answer) else _Awaited(runtime.pool, found, waiter, refusal)


def _asked(call: Call, apart: Apart) -> Asked:
    request = call.request
    method, body = ("POST", request.get_data()) if request.method == "POST" else ("GET", b"")
    passed_on = {name: request.environ[name] for name in _PASSED_ON if name in request.environ}
    return Asked({**passed_on, "REQUEST_METHOD": method}, body, apart.writes)


def _key(call: Call, apart: Apart, asked: Asked) -> bytes:
    """What a member may see follows from the log, for which its root stands. The caller has been admitted."""
    reader = call.member.id if call.member and not apart.for_all else None
    about = repr((call.campaign.frontier.root(), reader, asked.environ, apart.depends_on(call)))
    return hashlib.sha256(about.encode()).digest() + hashlib.sha256(asked.body).digest()


def _reply(answer: Answer) -> Response:
    response = Response(answer.chunks(), answer.status, answer.headers)
    response.content_length = answer.size
    return response


class _Awaited(Response):
    """Its status is not known until its body is read, which WSGI allows."""

    def __init__(self, pool: Pool, question: Question, waiter: Waiter, refusal: Response) -> None:
        super().__init__()
        self._pool, self._question, self._waiter, self._refusal = pool, question, waiter, refusal

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        leave = partial(self._pool.leave, self._question, self._waiter)
        return ClosingIterator(self._body(environ, start_response), leave)

    def _body(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterator[bytes]:
        question, give_up = self._question, time.monotonic() + PATIENCE
        while not question.settled and (question.begun or time.monotonic() < give_up):
            yield from self._waiter.wait(PATIENCE)
        answer = question.answer
        # The worker used the first asker's token, which may just have been revoked. Asked again, it is each one's own.
        is_anothers = answer and question.shared and answer.status in (401, 403)
        response = _reply(answer) if answer and not is_anothers else self._refusal
        yield from response(environ, start_response)
