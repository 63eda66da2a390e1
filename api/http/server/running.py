"""Accepts connections until it is told to stop, and then lets the requests under way finish."""

import asyncio
import logging
import socket
import threading
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from queue import Empty, SimpleQueue
from time import monotonic
from typing import cast
from wsgiref.types import WSGIApplication

from api.http.server.connection import Connection, Shared
from api.http.server.crowd import Crowd
from api.http.server.proxies import TrustedProxies
from api.http.server.sockets import listen, room_for_connections
from api.http.server.threads import Threads

GRACE = 8.0
"""Seconds that requests under way get at a stop. Docker waits for ten."""
SWEEP = 5.0
"""Seconds between looks for stalled clients."""
LOOK_UP = 30.0
"""Seconds between look-ups of a proxy's name."""

log = logging.getLogger(__name__)


def new_loop() -> asyncio.AbstractEventLoop:
    """uvloop takes the interpreter from the threads less often. It does not run on Windows."""
    loop: asyncio.AbstractEventLoop = (import_module("uvloop") if find_spec("uvloop") else asyncio).new_event_loop()
    return loop


class HttpServer:
    """Listens from the moment that it is made. `run` answers until `stop`, and `finish` ends what is under way.

    `at_once` is how many quick writes, and how many quick reads, are worth running side by side. The paths in
    `instant` are answered by the loop itself, even when every thread is taken, so they must never wait for anything.
    """

    def __init__(
        self,
        app: WSGIApplication,
        host: str,
        port: int,
        *,
        threads: int,
        max_body: int,
        trusted_proxy: str | None = None,
        at_once: int = 2,
        instant: Collection[str] = (),
    ) -> None:
        proxies = TrustedProxies(trusted_proxy)
        self.room = room_for_connections()
        self._listeners = listen(host, port)
        self.port: int = self._listeners[0].getsockname()[1]
        self._loop = loop = new_loop()
        self._shared = Shared(app, loop, Threads(loop, threads, at_once), Crowd(self.room), proxies, max_body, instant)
        self._stops = SimpleQueue[None]()
        self._finishing = asyncio.Event()
        # The loop has a thread of its own, so that it goes on between `run` and `finish`.
        self._thread = threading.Thread(target=self._serve, name="connections", daemon=True)

    def run(self) -> None:
        self._thread.start()
        while self._thread.is_alive():
            with suppress(Empty):
                return self._stops.get(timeout=0.5)  # On Windows, Ctrl-C ends no wait.
        raise RuntimeError("The server's loop has failed.")

    def stop(self) -> None:
        """Safe in a signal handler, and from another thread."""
        self._stops.put(None)

    def finish(self) -> None:
        self._loop.call_soon_threadsafe(self._finishing.set)
        self._thread.join()

    def _serve(self) -> None:
        try:
            self._loop.run_until_complete(self._until_finished())
        finally:
            self._shared.threads.close()
            self._loop.close()

    async def _until_finished(self) -> None:
        chores = [self._sweep(), self._look_up_proxies(), *map(self._accept, self._listeners)]
        tasks = [asyncio.create_task(chore) for chore in chores]
        await self._finishing.wait()
        for task in tasks:
            task.cancel()
        await asyncio.wait(asyncio.all_tasks() - {asyncio.current_task()})
        for listener in self._listeners:
            listener.close()
        clients = cast(set[Connection], self._shared.crowd.clients)
        for end, patience in ((Connection.finish, GRACE), (Connection.drop, 1.0)):
            for client in list(clients):
                end(client)
            deadline = monotonic() + patience
            while (clients or self._shared.threads.busy) and monotonic() < deadline:
                await asyncio.sleep(0.005)

    async def _accept(self, listener: socket.socket) -> None:
        """Not the loop's own server: on Windows, that stops listening when one client resets early."""
        opening: set[asyncio.Task[None]] = set()
        while True:
            try:
                client, address = await self._loop.sock_accept(listener)
            except ConnectionError:
                continue
            except OSError as error:
                log.warning("Cannot accept a connection: %s", error)
                await asyncio.sleep(0.5)
                continue
            opening.add(task := asyncio.create_task(self._open(client, address[0])))
            task.add_done_callback(opening.discard)
            if len(opening) >= 32:  # They are not counted yet, and must not use up the open files.
                await asyncio.wait(opening)

    async def _open(self, client: socket.socket, peer: str) -> None:
        try:
            await self._loop.connect_accepted_socket(partial(Connection, self._shared, peer), client)
        except OSError:
            client.close()

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(SWEEP)
            self._shared.crowd.sweep()

    async def _look_up_proxies(self) -> None:
        while self._shared.proxies.names:
            await asyncio.sleep(LOOK_UP)
            await asyncio.to_thread(self._shared.proxies.look_up_again)
