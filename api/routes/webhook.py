"""A campaign's Discord webhook. Its URL goes in, and never comes out again."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from api.http.call import Call
from api.http.reply_fields import Reply, flag, one, text, whole, with_receipt
from api.http.request_schemas import schema_for
from api.http.routing import Routes
from api.notices.discord.client import address_of
from api.notices.discord.webhook import Webhook as Kept
from api.notices.discord.webhook import read
from projections.telling.conditions import Enemies
from tracker.application.service import Once
from tracker.language.catalogue import Language
from tracker.language.phrases import said
from tracker.rules.codec import Json
from tracker.rules.refusal import Malformed
from tracker.rules.values import GroupId, Matches, Typed

routes = Routes("webhook")


class WebhookFailure(Reply):
    code = text(
        "`gone`, `refused`, `redirected`, `not_allowed`, `rate_limited`, `unavailable`, `unreachable`, `slow` or "
        "`certificate`."
    )
    message = text()
    at = whole("In UTC seconds.")
    retry_at = whole("Null if it will not be tried again until the webhook is connected anew.", allow_none=True)


class Webhook(Reply):
    connected = flag()
    host = text(allow_none=True)
    lang = text()
    enemies = text("`words`, if they are not told in numbers.", required=False)
    state = text("`off`, `ok`, `retrying` or `stopped`.")
    behind = whole("The events whose posts have not all been delivered.")
    skipped = whole("The posts that Discord refused for their content, or never confirmed.", required=False)
    delivered_at = whole("When the last post went out, in UTC seconds.", allow_none=True)
    failure = one(WebhookFailure, "Why the next post has not gone out.", allow_none=True)


@dataclass(frozen=True, kw_only=True)
class ConnectWebhook:
    url: Annotated[str, Typed(500)] = field(repr=False)
    lang: Language = "en"
    enemies: Enemies = "numbers"
    thread_id: Annotated[str, Matches("[0-9]{1,20}", said("a thread's id, in digits"))] | None = None
    group: GroupId | None = None


@dataclass(frozen=True, kw_only=True)
class WebhookQuery:
    group: GroupId | None = None


@routes.get("webhook", who="moderator", query=WebhookQuery, gives=Webhook)
def show_webhook(call: Call) -> Json:
    """Whether posts reach Discord, and if not, why."""
    return shown_webhook(call, read(call.service.store, call.campaign.id, call.query(WebhookQuery).group))


@routes.post("webhook", who="moderator", bodies=[schema_for(ConnectWebhook)], gives=with_receipt(Webhook))
def connect_webhook(call: Call) -> Json:
    """Post rounds, waits and infection warnings to a Discord webhook from now on.

    Giving the same webhook again changes its language, thread or `enemies`, and takes up delivery where it had stopped.
    With `group`, it gets that group's posts, and the campaign's own webhook gets the rest.
    """
    body = call.body(ConnectWebhook)
    address = address_of(body.url, call.runtime.config.webhook_hosts)
    address = address._replace(thread=body.thread_id or address.thread)
    if body.group and all(one.id != body.group for one in call.campaign.state.all_groups()):
        raise Malformed(said("There is no group {id}.", id=body.group), "group")
    connect = call.runtime.discord.connect
    return _write(
        call, call.once(), lambda: connect(call.campaign, address, body.lang, call.site, body.group, body.enemies)
    )


@routes.add("DELETE", "webhook", who="moderator", query=WebhookQuery, gives=with_receipt(Webhook))
def disconnect_webhook(call: Call) -> Json:
    """Forget the webhook, and the posts that were waiting for it."""
    group = call.query(WebhookQuery).group
    once = call.once({"group": group} if group else {})
    return _write(call, once, lambda: call.runtime.discord.disconnect(call.campaign.id, group))


def _write(call: Call, once: Once | None, change: Callable[[], Kept | None]) -> Json:
    def write() -> Json:
        return {**shown_webhook(call, change()), "receipt": call.campaign.receipt}

    return call.service.do_once(call.campaign, call.by, once, write)


def shown_webhook(call: Call, webhook: Kept | None) -> Json:
    if webhook is None:
        nothing = dict.fromkeys(("host", "delivered_at", "failure"))
        return {"connected": False, "lang": "en", "state": "off", "behind": 0, **nothing}
    failure, retry_at = webhook.failure, None if webhook.stopped else math.ceil(webhook.not_before)
    return {
        "connected": True,
        "host": webhook.address.host,
        "lang": webhook.lang,
        **({"enemies": "words"} if webhook.enemies == "words" else {}),
        "state": "stopped" if webhook.stopped else "retrying" if failure else "ok",
        "behind": max(call.campaign.size - webhook.posted, 0),
        **({"skipped": webhook.skipped} if webhook.skipped else {}),
        "delivered_at": webhook.delivered_at,
        "failure": failure
        and {"code": failure.code, "message": failure.message, "at": failure.at, "retry_at": retry_at},
    }
