"""Gives the automatic commands: when a deadline has passed, and when a beacon's round has come.

Every server runs one. They need no agreement, since the rules accept each such command only once.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tracker.application.campaign import Campaign
from tracker.application.relay import Relay, RelayTrouble
from tracker.application.service import Service, attention_due
from tracker.certificates import ADVICE
from tracker.fairness.beacon import PERIOD, round_time
from tracker.rules.campaign.fights import Beacon, TimeOut
from tracker.rules.refusal import Malformed, Refusal
from tracker.rules.state import Fight
from tracker.store import Unavailable

TICK = 0.5
_TROUBLE = "relay"
_GRACE = 6
"""Seconds that a relay may lag behind a round before that is worth a word."""
_DISTRUST = 60
"""Seconds between two tries of a relay whose certificate was refused. Only the host can mend that."""

log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, service: Service) -> None:
        self._service, self._relay = service, Relay(service.config.beacon_url)
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []
        self._relay_pause = TICK

    def start(self) -> None:
        # A thread each, so that a slow relay delays no deadline.
        for chore in (self.pass_deadlines, self.fetch_rounds):
            self._threads.append(threading.Thread(target=self._repeat, args=(chore,), name=chore.__name__, daemon=True))
            self._threads[-1].start()

    def stop(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join(timeout=5)

    def pass_deadlines(self) -> None:
        for campaign, fight in self._due():
            if fight.due:
                with _on_its_own():
                    self._service.give(campaign, TimeOut(), "timeout", fight=fight.number)

    def fetch_rounds(self) -> None:
        # A note also has to go when its fight was ended or rewound, or it would be shown for the next throw.
        troubles: dict[str, str | None] = dict.fromkeys(self._service.store.noted(_TROUBLE))
        outage: str | None = None
        for campaign, fight in self._due():
            if fight.pause and fight.pause.round:
                with _on_its_own():
                    trouble = outage or self._bring(campaign, fight.number, fight.pause.round)
                    outage = trouble if trouble in ("down", "slow", "certificate") else None
                    troubles[campaign.id] = troubles.get(campaign.id) or trouble
        for listed, trouble in troubles.items():
            self._note(listed, trouble)
        # A relay in trouble is asked once a round, not at every tick.
        self._relay_pause = _DISTRUST if outage == "certificate" else PERIOD if any(troubles.values()) else TICK

    def trouble(self, campaign: str) -> str | None:
        """Why this campaign's throw still waits for the beacon: `late`, `down`, `slow`, `certificate` or `lying`."""
        return self._service.store.note(campaign, _TROUBLE)

    def _bring(self, campaign: Campaign, fight: int, beacon_round: int) -> str | None:
        try:
            beacon = Beacon(round=beacon_round, signature=self._relay.signature(beacon_round))
            self._service.give(campaign, beacon, "beacon", fight=fight)
        except RelayTrouble as trouble:
            if trouble.kind != "early":
                return trouble.kind
            return "late" if self._service.now() > round_time(beacon_round) + _GRACE else None
        except Malformed:
            return "lying"
        return None

    def _note(self, campaign: str, trouble: str | None) -> None:
        noted = self.trouble(campaign)
        if noted != trouble and self._service.store.swap_note(campaign, _TROUBLE, noted, trouble) and trouble:
            if trouble == "certificate":
                log.warning("The certificate of the beacon's relay is not trusted; a throw is waiting. %s", ADVICE)
            else:
                log.warning("The beacon's relay is %s; a throw is waiting for it.", trouble)

    def _due(self) -> Iterator[tuple[Campaign, Fight]]:
        now = int(self._service.now())
        for listed in self._service.store.due(now):
            found = []
            with _on_its_own():
                campaign = self._service.campaigns.get(listed)
                found = [(campaign, fight) for fight in campaign.state.fights.values()]
            for campaign, fight in found:
                if (due := attention_due(fight)) and due <= now and not self._stopping.is_set():
                    yield campaign, fight

    def _repeat(self, chore: Callable[[], None]) -> None:
        while not self._stopping.wait(self._relay_pause if chore == self.fetch_rounds else TICK):
            with _on_its_own():
                chore()


@contextmanager
def _on_its_own() -> Iterator[None]:
    """What is due stays due, so one campaign that is busy, purged or damaged need not hold up the others."""
    try:
        yield
    except (Refusal, Unavailable):
        pass  # A player or another server was quicker; or the store is down, which requests report already.
    except Exception:
        log.exception("The scheduler failed, and will try again.")
