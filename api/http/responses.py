"""Builds JSON replies, and turns exceptions into the API's errors."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast
from wsgiref.types import WSGIEnvironment

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, NotFound

from api.http.language import translated
from tracker.language.phrases import said
from tracker.quick_json import encode
from tracker.rules.codec import Json
from tracker.rules.refusal import Malformed, NoSuch, NotNow, NotYours, Refusal
from tracker.store import Damaged, Lost, Unavailable

# Any site may call the API: it takes no cookies, so a stranger's page can do only what its own token allows.
HEADERS = [
    ("Access-Control-Allow-Origin", "*"),
    ("Access-Control-Expose-Headers", "Content-Disposition, ETag, Retry-After"),
    ("Cache-Control", "no-store"),
    ("X-Content-Type-Options", "nosniff"),
]
TRY_AGAIN = said("The server cannot do this just now. Repeat it with the same Idempotency-Key, and it is done once.")
_STATUS = {Malformed: 422, NotNow: 409, NotYours: 403, NoSuch: 404}
_HTTP = {
    404: ("not_found", said("There is nothing at this address.")),
    405: ("wrong_method", said("This address does not take that method.")),
    413: ("too_large", said("The request's body is too large.")),
}

log = logging.getLogger(__name__)


class ApiError(Exception):
    def __init__(
        self,
        status: int,
        code: str,
        message: str,
        fields: Mapping[str, Sequence[str]] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.status, self.code, self.message, self.fields, self.headers = status, code, message, fields, headers


class _JsonReply(Response):
    def get_wsgi_response(self, environ: WSGIEnvironment) -> tuple[Iterable[bytes], str, list[tuple[str, str]]]:
        """A write's reply has no header that Werkzeug would mend and nothing to close, so it is sent as it is."""
        if environ["REQUEST_METHOD"] != "POST":
            return super().get_wsgi_response(environ)
        return cast(list[bytes], self.response), self.status, self.headers.to_wsgi_list()


def reply(body: Json | bytes, status: int = 200) -> Response:
    """`body` may be JSON that is encoded already."""
    return _JsonReply(
        body if isinstance(body, bytes) else encode(translated(body)), status, HEADERS, content_type="application/json"
    )


def page(items: Sequence[Any], following: int | str | None = None) -> Json:
    return {"items": items, "next": following}


def allowing(response: Response, methods: str) -> Response:
    """Answers the question that a browser asks before it calls another site."""
    response.headers.extend(HEADERS)
    response.headers["Access-Control-Allow-Methods"] = methods
    response.headers["Access-Control-Allow-Headers"] = (
        "Authorization, Content-Type, Idempotency-Key, If-None-Match, Last-Event-ID, Prefer, Reckon-Language"
    )
    response.headers["Access-Control-Max-Age"] = "7200"  # Or it asks again before every poll.
    return response


def handle_errors(app: Flask) -> None:
    app.register_error_handler(Exception, _error_reply)


def fault_of(raised: Exception) -> Json:
    error = _as_api_error(raised)
    return {"code": error.code, "message": error.message, **({"fields": error.fields} if error.fields else {})}


def _error_reply(raised: Exception) -> Response:
    if isinstance(raised, NotFound) and request.method == "OPTIONS" and request.access_control_request_method:
        return allowing(Response(status=204), "*")  # Or a browser hides the 404 behind a CORS error.
    error = _as_api_error(raised)
    response = reply({"error": fault_of(error)}, error.status)
    response.headers.update(error.headers or {})
    return response


def _as_api_error(raised: Exception) -> ApiError:
    if isinstance(raised, ApiError):
        return raised
    if isinstance(raised, Refusal):
        status = next(status for kind, status in _STATUS.items() if isinstance(raised, kind))
        return ApiError(status, raised.code, str(raised), {raised.field: [raised.message]} if raised.field else None)
    if isinstance(raised, HTTPException) and raised.code:
        code, message = _HTTP.get(raised.code, ("bad_request", raised.description or raised.name))
        headers = {name: value for name, value in raised.get_headers() if name != "Content-Type"}
        return ApiError(raised.code, code, message, headers=headers)
    if isinstance(raised, Damaged):
        log.error("%s", raised)
        return ApiError(409, "damaged", str(raised))  # No 503, which clients would repeat for ever.
    if isinstance(raised, Lost):
        log.error("%s", raised)
        message = said("The server has lost its storage, and records nothing. Tell the host.")
        return ApiError(503, "storage_lost", message, headers={"Retry-After": "60"})
    if isinstance(raised, Unavailable):
        log.warning("Unavailable: %s", raised)
        return ApiError(503, "unavailable", TRY_AGAIN, headers={"Retry-After": "1"})
    log.error("%s %s failed.", request.method, request.url_rule, exc_info=raised)
    return ApiError(500, "server_fault", said("Something went wrong on the server, whose log says what."))
