"""A request's context: its campaign, its caller and its parsed input. It refuses a caller without permission."""

import hashlib
import hmac
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal, TypeVar

from flask import Request

from api.http.request_schemas import PLAIN, from_query, parse_json, schema_for, validated
from api.http.responses import ApiError
from api.http.runtime import Runtime
from tracker.application.campaign import Campaign
from tracker.application.service import Once
from tracker.application.visibility import Viewer
from tracker.keys import token_digest
from tracker.language.phrases import said
from tracker.rules.codec import Json
from tracker.rules.lazy import lazy
from tracker.rules.refusal import Malformed, NoSuch, NotYours
from tracker.rules.state import Member

T = TypeVar("T")
Who = Literal["anyone", "host", "reader", "member", "moderator"]
"""The last three are within a campaign. A `reader` is anyone who has its id, unless it is for members only."""

MAX_JSON = 1024 * 1024
MAX_KEY = 200
RECOGNISED = "reckon.recognised"
"""In the WSGI environment: the cached campaign in which the rate limiter found the token's member, and that member."""
_sorted_json = json.JSONEncoder(sort_keys=True).encode


class Call:
    campaign: Campaign
    """Only on a route under a campaign."""

    def __init__(self, runtime: Runtime, request: Request, who: Who, campaign: str | None) -> None:
        self.runtime, self.service, self.request = runtime, runtime.service, request
        self.member: Member | None = None
        self.key_is_free = False
        """Whether the request's idempotency key is known to be unused in `campaign`."""
        self._token = bearer(request)
        if who == "host" and not self._is_host():
            raise _unknown(said("This needs the host's token."))
        if campaign is None:
            return
        cached, holder = request.environ.get(RECOGNISED, (None, None))
        key = request.environ.get("HTTP_IDEMPOTENCY_KEY", "")
        if holder and request.method == "POST" and _is_a_key(key):
            self.campaign, free = self.service.campaigns.get_for_write(cached, holder.id, key)
            self.key_is_free = free and self.campaign is cached
        else:
            self.campaign = self.service.campaigns.get(campaign)
        self._admit(who, holder if self.campaign is cached else None)

    def readmit(self, campaign: Campaign, who: Who) -> None:
        """For a reply that goes on: the same caller, in the campaign as it has become."""
        self.campaign, self.member, self.key_is_free = campaign, None, False
        vars(self).pop("viewer", None)
        self._admit(who)

    def _is_host(self) -> bool:
        return hmac.compare_digest(token_digest(self._token), token_digest(self.runtime.config.host_token))

    def _admit(self, who: Who, holder: Member | None = None) -> None:
        if self._token:
            self.member = holder or self.campaign.holder_of(self._token)
            if self.member is None and not self._is_host():
                raise _unknown(said("This token is not one of this campaign's, or it has been replaced."))
        if self.member is None and (who != "reader" or self.campaign.state.members_only):
            if self._token:
                raise NotYours(said("The host's token creates campaigns. Within one, use a member's."))
            raise _unknown(said("This needs a member's token."))
        if self.member and self.member.role == "witness":
            self.runtime.sightings.note(self.campaign.id, self.member.id)
        if who == "moderator" and not self.viewer.moderates and not self._is_a_repeat():
            raise NotYours(said("Only a moderator can do that."))

    def _is_a_repeat(self) -> bool:
        """Whoever has handed the campaign over is a player by now, and is still owed that write's first result."""
        with suppress(ApiError, Malformed, RecursionError):
            if self.request.method == "POST" and (once := self.once()):
                first = self.service.store.recall(self.campaign.id, self.by, once.key)
                return first is not None and first.digest == once.digest
        return False

    @lazy
    def viewer(self) -> Viewer:
        return Viewer(self.campaign.state, self.member)

    def viewer_of(self, *, public: bool) -> Viewer:
        """A `public` file is what a visitor would get, so it is safe to share. The caller was admitted already."""
        return Viewer(self.campaign.state) if public else self.viewer

    @property
    def by(self) -> str:
        assert self.member, "only a route for members has one"
        return self.member.id

    @property
    def site(self) -> str:
        """Where links to this server begin, with no slash at the end."""
        # Werkzeug gives no host for a name that it finds invalid, such as a container's with an underscore.
        with suppress(UnicodeError):  # Its decoder of international names fails on some, such as xn--.
            return self.runtime.config.public_url or (self.request.url_root.rstrip("/") if self.request.host else "")
        return ""

    def insist_on_fight(self, number: int) -> None:
        if not 1 <= number <= self.campaign.state.fights_started:
            raise NoSuch(said("There is no fight {fight}.", fight=number))

    def query(self, cls: type[T]) -> T:
        if not self.request.query_string:
            return PLAIN.load(cls, {})
        return from_query(cls, self.request.args.to_dict(flat=False))

    @lazy
    def json(self) -> Json:
        if (self.request.content_length or 0) > MAX_JSON:
            raise ApiError(413, "too_large", said("A JSON body can be {most:,} bytes at most.", most=MAX_JSON))
        return parse_json(self.request.get_data())

    def body(self, cls: type[T]) -> T:
        kind: type = cls
        return PLAIN.load(cls, validated(schema_for(kind), self.json))

    def once(self, content: Mapping[str, Any] | None = None) -> Once | None:
        """The request's idempotency key. `content` stands in for a body that is no JSON."""
        key: str | None = self.request.environ.get("HTTP_IDEMPOTENCY_KEY")
        if key is None:
            return None
        if not _is_a_key(key):
            raise Malformed(said("Must be 1 to {most} printable ASCII characters.", most=MAX_KEY), "Idempotency-Key")
        asked = _sorted_json([self.request.path, self.json if content is None else content])
        return Once(key, hashlib.sha256(asked.encode()).hexdigest())


def bearer(request: Request) -> str:
    """The request's token, or an empty text."""
    header: str = request.environ.get("HTTP_AUTHORIZATION", "")
    scheme, _, token = header.strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _is_a_key(key: str) -> bool:
    return 0 < len(key) <= MAX_KEY and key.isascii() and key.isprintable()


def _unknown(message: str) -> ApiError:
    return ApiError(401, "no_token", message, headers={"WWW-Authenticate": "Bearer"})
