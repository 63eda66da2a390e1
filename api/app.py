"""Puts the Flask application together."""

from typing import IO

from flask import Flask, Request, Response
from werkzeug.utils import cached_property

from api.http.docs import docs
from api.http.rate_limit_hook import throttle
from api.http.responses import allowing, handle_errors
from api.http.routing import Routes
from api.http.waiting import WAITER
from api.pages import pages
from api.routes import (
    campaigns,
    characters,
    contacts,
    dashboard,
    disputes,
    dry_run,
    events,
    feed,
    fights,
    forecast,
    host,
    house_rules,
    installation,
    luck,
    moving,
    notes,
    posts,
    prepared,
    private_file,
    proofs,
    rolls,
    spreadsheets,
    story,
    submissions,
    ties,
    webhook,
)
from api.routes.commands import command_routes
from api.routes.health import health
from api.routes.metrics import metrics
from api.runtime import Runtime
from api.verifier.offer import offer
from tracker.application.service import Service
from tracker.config import Config

MAX_BODY = 5 * 1024 * 1024
"""For a spreadsheet or a pasted thread. JSON has a lower limit of its own."""


def resources() -> list[Routes]:
    return [
        campaigns.routes,
        command_routes(),
        dry_run.routes,
        characters.routes,
        dashboard.routes,
        fights.routes,
        disputes.routes,
        events.routes,
        feed.routes,
        host.routes,
        house_rules.routes,
        installation.routes,
        moving.routes,
        notes.routes,
        prepared.routes,
        private_file.routes,
        proofs.routes,
        forecast.routes,
        luck.routes,
        story.routes,
        posts.routes,
        rolls.routes,
        ties.routes,
        webhook.routes,
        contacts.routes,
        spreadsheets.routes,
        submissions.routes,
    ]


class _Request(Request):
    @cached_property
    def stream(self) -> IO[bytes]:
        """Our own server has the whole body in memory, within its limit, so Werkzeug need not count it."""
        body: IO[bytes] = self.environ["wsgi.input"]
        return body if WAITER in self.environ else super().stream


class _App(Flask):
    request_class = _Request

    def make_default_options_response(self) -> Response:
        """Lets a dashboard on another site send its token."""
        response = super().make_default_options_response()
        return allowing(response, response.headers.get("Allow", ""))


def create_app(config: Config, service: Service | None = None) -> Flask:
    """`runtime_of(app).start()` then starts its background work, and `.close()` ends everything."""
    app = _App(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY
    app.url_map.merge_slashes = False  # A redirect would turn a write into a read.
    app.extensions["reckon"] = runtime = Runtime(service or Service(config))
    handle_errors(app)
    throttle(app, runtime)
    served = resources()
    for resource in served:
        app.register_blueprint(resource.blueprint(runtime))
    app.register_blueprint(docs(served))
    app.register_blueprint(pages())
    app.register_blueprint(health(runtime))
    app.register_blueprint(offer(config.data))
    app.register_blueprint(metrics(runtime))
    return app
