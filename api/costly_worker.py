"""A worker process of `reckon serve`. It answers costly requests with the same application, one at a time."""

import gc
import os
import sys
from contextlib import closing, suppress
from dataclasses import replace
from io import BytesIO
from typing import IO

from flask import Flask
from werkzeug.wrappers import Response

from api.app import create_app
from api.http.workers.wire import Asked, Begun, Recorded, receive, send
from api.logs import start_logging
from api.runtime import runtime_of
from tracker.config import SQLITE_FILE, Config


def main() -> None:
    questions, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    with suppress(EOFError, BrokenPipeError):  # The server has gone.
        config: Config = receive(questions)
        start_logging(config)
        if not config.database_url and not (config.data / SQLITE_FILE).exists():
            sys.exit(f"{config.data / SQLITE_FILE} is gone.")  # Opening it would make an empty one.
        app = create_app(replace(config, rate_reads="off", rate_writes="off", rate_costly="off"))
        recorded: list[Recorded] = []
        runtime_of(app).service.after_commit.append(lambda done: recorded.append(Recorded.of(done)))
        gc.freeze()
        gc.set_threshold(10_000)
        if sys.platform != "win32":
            os.nice(10)  # Not sooner: on a busy machine, starting would take many seconds.
        while True:
            _answer(app, receive(questions), answers, recorded)
            recorded.clear()


def _answer(app: Flask, asked: Asked, answers: IO[bytes], recorded: list[Recorded]) -> None:
    environ = {
        **asked.environ,
        "SERVER_PROTOCOL": "HTTP/1.1",
        "CONTENT_LENGTH": str(len(asked.body)),
        "wsgi.input": BytesIO(asked.body),
        "wsgi.errors": sys.stderr,
    }
    with closing(Response.from_app(app, environ)) as response:
        send(answers, Begun(response.status_code, response.headers.to_wsgi_list(), recorded))
        for chunk in response.iter_encoded():
            send(answers, chunk)
    send(answers, None)


if __name__ == "__main__":
    main()
