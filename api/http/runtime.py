"""The parts of one running server, made together and stopped together."""

from typing import Protocol

from api.http.metrics import Metrics
from api.http.rate_limits import Rates
from api.http.recent import Recent
from api.http.reply_cache import ReplyCache
from api.http.streams import Streams
from api.http.workers.pool import Pool
from api.http.workers.wire import Recorded
from api.notices.discord.sender import Sender
from api.notices.push.sender import Pusher
from projections.reading import Projections
from tracker.application.backups.schedule import BackupSchedule
from tracker.application.scheduler import Scheduler
from tracker.application.service import Service
from tracker.application.sightings import Sightings


class Worker(Protocol):
    def start(self) -> None: ...

    def stop(self) -> None: ...


class Runtime:
    def __init__(self, service: Service) -> None:
        self.service, self.config = service, service.config
        self.scheduler, self.discord, self.push = Scheduler(service), Sender(service), Pusher(service)
        self.rates, self.replies, self.projections = Rates(self.config), ReplyCache(), Projections(service)
        self.streams = Streams(service, self.projections.redis)
        self.pool = Pool(self.config, self._recorded_by_a_worker)
        self.long_reads: dict[tuple[str, bool], float] = {}
        """Until when each kind of read goes straight to the pool."""
        self.metrics = Metrics(service, self.projections, self.streams, self.rates, self.pool)
        self.recent = Recent()
        self.sightings = Sightings(service.store, service.now)
        self._workers: list[Worker] = [
            self.streams,
            self.projections.background,
            self.scheduler,
            self.discord,
            self.push,
            BackupSchedule(service),
        ]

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
        self.replies.clear()
        self.pool.forget()
        self.recent.clear()
        self.streams.tell(campaign)

    def _recorded_by_a_worker(self, recorded: Recorded) -> None:
        """For those who would have heard of it through `Service.after_commit`."""
        self.streams.tell(recorded.campaign)
        self.projections.background.behind(recorded.campaign, recorded.first - 1, recorded.last)
        self.metrics.count(recorded)

    def close(self) -> None:
        self.stop()
        self.pool.close()
        self.projections.close()
        self.service.close()
