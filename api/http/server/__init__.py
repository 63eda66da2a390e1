"""The HTTP server of `reckon serve`. One event loop does all the waiting, and threads only run the application."""

from api.http.server.running import HttpServer

__all__ = ["HttpServer"]
