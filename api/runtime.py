"""The parts of one running server, made together and stopped together."""

from typing import Protocol, cast

from flask import Flask

from api.http.memo import Memo
from api.http.metrics import Metrics
from api.http.rate_limits import Rates
from api.http.streams import News
from api.notices.discord.sender import Courier
from projections.reading import Projections
from tracker.application.scheduler import Timekeeper
from tracker.application.service import Service


class Worker(Protocol):
    def start(self) -> None: ...

    def stop(self) -> None: ...


class Runtime:
    def __init__(self, service: Service) -> None:
        self.service, self.config = service, service.config
        self.timekeeper, self.courier = Timekeeper(service), Courier(service)
        self.rates, self.memo, self.projections = Rates(self.config), Memo(), Projections(service)
        # Each live stream holds a thread, so half of them are kept for everything else.
        self.news = News(service, self.projections.redis, room=self.config.threads // 2)
        self.metrics = Metrics(service, self.projections, self.news, self.rates)
        self._workers: list[Worker] = [self.news, self.projections.follower, self.timekeeper, self.courier]

    def start(self) -> None:
        """Starts the work that no request asks for."""
        for worker in self._workers:
            worker.start()

    def stop(self) -> None:
        """Ends that work and every live stream. Ordinary requests can still be answered."""
        for worker in self._workers:
            worker.stop()

    def forget(self, campaign: str) -> None:
        """Drops what was made from a campaign that has been purged, and ends its live streams."""
        self.projections.forget(campaign)
        self.service.campaigns.forget(campaign)
        self.memo.clear()
        self.news.tell(campaign)

    def close(self) -> None:
        self.stop()
        self.projections.close()
        self.service.close()


def runtime_of(app: Flask) -> Runtime:
    return cast(Runtime, app.extensions["reckon"])
