"""Runs the service until it is told to stop, and then lets the requests under way finish."""

import gc
import logging
import signal
import sys
from collections.abc import Callable
from contextlib import closing

from api.app import MAX_BODY, create_app
from api.http.server import HttpServer
from api.logs import start_logging
from api.runtime import runtime_of
from api.verifier.stock import stock_in_background
from tracker.config import Config, ConfigError

SHORT_SECRET = 32

log = logging.getLogger("reckon")


def serve(config: Config, host: str, port: int, ready: Callable[[str], None] | None = None) -> None:
    """Call it in the main thread. `ready` is told the server's address once it listens; port 0 takes any free one."""
    start_logging(config)
    for name, secret in (("RECKON_SECRET", config.secret), ("RECKON_HOST_TOKEN", config.host_token)):
        if len(secret) < SHORT_SECRET:
            log.warning("%s has fewer than %d characters, and might be guessed.", name, SHORT_SECRET)
    app = create_app(config)
    with closing(runtime_of(app)) as runtime:
        try:
            server = HttpServer(
                app,
                host,
                port,
                threads=config.threads,
                max_body=MAX_BODY,
                trusted_proxy=config.trusted_proxy,
                at_once=8 if config.database_url else 2,  # A thread that waits for PostgreSQL leaves room for others.
                instant=["/healthz"],
            )
        except (OSError, ValueError) as error:
            raise ConfigError(f"Cannot listen on {host}, port {port}: {error}") from error
        runtime.streams.room = min(runtime.streams.room, server.room * 3 // 4)
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: server.stop())
        # What start-up has made stays for good, so the collector need not walk it at each pass.
        gc.freeze()
        gc.set_threshold(10_000)
        sys.setswitchinterval(0.001)  # A command waits this long for a busy thread, after each call to the database.
        runtime.pool.enable()
        runtime.start()
        address = f"http://[{host}]:{server.port}" if ":" in host else f"http://{host}:{server.port}"
        storage = "PostgreSQL" if config.database_url else f"SQLite in {config.data}"
        log.info("Serving %s from %s%s.", address, storage, ", with Redis" if config.redis_url else "")
        if ready:
            ready(address)
        stock_in_background(config)
        server.run()
        log.info("Stopping.")
        runtime.stop()
        server.finish()
