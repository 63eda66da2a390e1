"""Keeps campaigns as dashboards last saw them, so that finding what has changed since needs no loading."""

import threading
from collections import OrderedDict

from tracker.application.campaign import Campaign
from tracker.application.locks import CampaignLocks

KEPT = 200
"""They share nearly all of their memory with the campaigns as they stand."""


class Recent:
    def __init__(self) -> None:
        self.turns = CampaignLocks()
        """Of many who ask the same at once, the first works it out, and the others find it done."""
        self._kept: OrderedDict[tuple[str, bytes], Campaign] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, campaign: str, root: bytes) -> Campaign | None:
        return self._kept.get((campaign, root))

    def keep(self, campaign: Campaign) -> None:
        with self._lock:
            self._kept[campaign.id, campaign.checkpoint.root] = campaign
            self._kept.move_to_end((campaign.id, campaign.checkpoint.root))
            if len(self._kept) > KEPT:
                self._kept.popitem(last=False)

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()
