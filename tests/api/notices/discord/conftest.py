"""A stand-in for Discord on loopback, and a server that may call it."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.skirmish import SeededSite

TOKEN = "a-secret_Webhook-token"


class Discord:
    """`answers` are given first, each as (status, body, headers) or a function that gives one; then all goes well."""

    def __init__(self):
        self.requests, self.posts, self.answers = [], [], []
        discord = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                discord.requests.append((self.path, self.headers, body))
                answer = discord.answers.pop(0) if discord.answers else (200, {}, {})
                status, reply, headers = answer() if callable(answer) else answer
                if status == 200:
                    discord.posts.append(body["content"])
                if status:
                    self.send_response(status)
                    for name, value in headers.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(json.dumps(reply).encode())

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server.server_port}"
        self.url = f"http://{self.host}/api/webhooks/123/{TOKEN}"


@pytest.fixture
def discord():
    discord = Discord()
    threading.Thread(target=discord.server.serve_forever, args=(0.01,), daemon=True).start()
    yield discord
    discord.server.shutdown()
    discord.server.server_close()


@pytest.fixture
def site(tmp_path, discord):
    with SeededSite(tmp_path, webhook_hosts=(discord.host,)) as site:
        yield site
