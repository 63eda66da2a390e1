"""Whether this server is alive, and whether it should be sent requests. Neither needs a token."""

from flask import Blueprint, Response

from api.http.responses import reply
from api.runtime import Runtime


def health(runtime: Runtime) -> Blueprint:
    blueprint = Blueprint("health", __name__)

    @blueprint.get("/healthz")
    def alive() -> Response:
        # It doesn't ask the database: starting this process again would not mend that.
        return reply({"status": "ok"})

    @blueprint.get("/readyz")
    def ready() -> Response:
        # Nor does this ask Redis, since play goes on without it.
        runtime.service.store.ping()
        return reply({"status": "ok"})

    return blueprint
