"""Where Prometheus scrapes: open to this machine, and from anywhere else to the host's token."""

from contextlib import suppress
from ipaddress import ip_address

from flask import Blueprint, Response, request
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from api.http.call import Call
from api.http.server.proxies import UNBELIEVED
from api.runtime import Runtime


def metrics(runtime: Runtime) -> Blueprint:
    blueprint = Blueprint("metrics", __name__)

    @blueprint.get("/metrics")
    def scrape() -> Response:
        if UNBELIEVED in request.environ or not _is_this_machine(request.remote_addr or ""):
            runtime.rates.charge("costly", request.remote_addr or "")
            Call(runtime, request, "host", None)
        figures = generate_latest(runtime.metrics.registry)
        return Response(figures, content_type=CONTENT_TYPE_PLAIN_0_0_4, headers={"Cache-Control": "no-store"})

    return blueprint


def _is_this_machine(address: str) -> bool:
    with suppress(ValueError):
        return ip_address(address).is_loopback
    return False
