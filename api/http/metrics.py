"""One server's totals, for Prometheus. No label names a campaign, a member or an address."""

from collections.abc import Iterator
from functools import cache

from prometheus_client import CollectorRegistry, Counter, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from api.http.rate_limits import Rates
from api.http.streams import Streams
from api.http.workers.pool import Pool
from api.http.workers.wire import Recorded
from projections.reading import Projections
from tracker.application.service import Service


class Metrics(Collector):
    def __init__(self, service: Service, projections: Projections, streams: Streams, rates: Rates, pool: Pool) -> None:
        self._projections, self._news, self._rates = projections, streams, rates
        self._pool = pool
        self.registry = registry = CollectorRegistry()
        self._commands = cache(Counter("reckon_commands", "Commands recorded.", ["command"], registry=registry).labels)
        self._events = Counter("reckon_events", "Events recorded.", registry=registry)
        conflicts = Counter("reckon_conflicts", "Commands decided again after a lost race.", registry=registry)
        ProcessCollector(registry=registry)
        registry.register(self)
        service.after_commit.append(lambda done: self.count(Recorded.of(done)))
        service.after_conflict.append(conflicts.inc)

    def collect(self) -> Iterator[Metric]:
        projections, background, streams = self._projections, self._projections.background, self._news
        yield GaugeMetricFamily("reckon_projection_lag_events", "Events not yet projected.", background.lag())
        yield GaugeMetricFamily("reckon_projection_lag_seconds", "The longest wait for that.", background.lag_seconds())
        yield CounterMetricFamily("reckon_projection_bypasses", "Reads made from the aggregate.", projections.bypassed)
        yield GaugeMetricFamily("reckon_feed_streams", "Live streams open.", streams.listening)
        yield GaugeMetricFamily("reckon_feed_streams_max", "Live streams allowed.", streams.room)
        yield GaugeMetricFamily("reckon_costly_waiting", "Requests queued or in a worker.", self._pool.waiting)
        yield CounterMetricFamily("reckon_costly_answered", "Requests that a worker answered.", self._pool.answered)
        refused = CounterMetricFamily("reckon_rate_limited", "Requests refused with a 429.", labels=["limit"])
        for kind, count in self._rates.refused.items():
            refused.add_metric([kind], count)
        yield refused
        if projections.redis:
            yield GaugeMetricFamily("reckon_redis_up", "Whether Redis answered the last call.", projections.redis.up)

    def count(self, recorded: Recorded) -> None:
        self._commands(recorded.command).inc()
        self._events.inc(recorded.last - recorded.first + 1)
