"""Charges each API request to its caller, before anything is read from the store."""

from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network

from flask import Flask, Request, request

from api.http.apart import CALLER
from api.http.call import RECOGNISED, bearer
from api.http.routing import View
from api.http.runtime import Runtime


def throttle(app: Flask, runtime: Runtime) -> None:
    views, charge = app.view_functions, runtime.rates.charge

    @app.before_request
    def charge_caller() -> None:
        asked: Request = request._get_current_object()  # type: ignore[attr-defined]
        view = views.get(asked.endpoint or "")
        if isinstance(view, View) and asked.method != "OPTIONS":
            asked.environ[CALLER] = caller = _member(runtime, asked) or _network(asked.remote_addr or "")
            charge("reads" if view.route.method == "GET" else "writes", caller)
            if view.route.costly:
                charge("costly", caller)


def _member(runtime: Runtime, asked: Request) -> str | None:
    """Only a token known to be good has an allowance of its own; or each wrong one would open a new one."""
    if token := bearer(asked):
        campaign = runtime.service.campaigns.cached((asked.view_args or {}).get("campaign", ""))
        if campaign and (member := campaign.holder_of(token)):
            asked.environ[RECOGNISED] = campaign, member
            return f"{campaign.id}/{member.id}"
    return None


@lru_cache(maxsize=1024)
def _network(address: str) -> str:
    """One IPv6 customer has a whole /64."""
    with suppress(ValueError):
        parsed = IPv6Address(address)
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address
