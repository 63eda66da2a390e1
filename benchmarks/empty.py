"""The baseline: one empty route of a bare Flask application, on the server that `reckon serve` uses."""

import gc
import sys

from flask import Flask

from api.http.server import HttpServer
from tests.support.servers import Reckon
from tracker.config import Config


class Empty(Reckon):
    def command(self) -> list[str]:
        return [sys.executable, "-m", "benchmarks.empty", str(self.port)]


if __name__ == "__main__":
    app = Flask(__name__)
    app.add_url_rule("/healthz", "empty", lambda: "")
    gc.freeze()
    gc.set_threshold(10_000)
    HttpServer(app, "127.0.0.1", int(sys.argv[1]), threads=Config.threads, max_body=1 << 20).run()
