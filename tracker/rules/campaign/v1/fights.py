"""An alias of `tracker.rules.campaign.fights`."""

from tracker.rules.campaign.fights import StartFight

__all__ = ["StartFight"]
