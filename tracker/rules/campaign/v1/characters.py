"""An alias of `tracker.rules.campaign.characters`."""

from tracker.rules.campaign.characters import AddCharacter

__all__ = ["AddCharacter"]
