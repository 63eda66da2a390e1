"""The parts of one running server, made together and stopped together."""

from typing import Protocol, cast

from flask import Flask

from tracker.service import Service
from tracker.timekeeper import Timekeeper


class Worker(Protocol):
    def start(self) -> None: ...

    def stop(self) -> None: ...


class Runtime:
    def __init__(self, service: Service) -> None:
        self.service, self.config = service, service.config
        self.timekeeper = Timekeeper(service)
        self._workers: list[Worker] = [self.timekeeper]

    def start(self) -> None:
        """Starts the work that no request asks for."""
        for worker in self._workers:
            worker.start()

    def stop(self) -> None:
        """Ends that work and every live stream. Ordinary requests can still be answered."""
        for worker in self._workers:
            worker.stop()

    def close(self) -> None:
        self.stop()
        self.service.close()


def runtime_of(app: Flask) -> Runtime:
    return cast(Runtime, app.extensions["reckon"])
