"""The rules' reading of dice as people type them."""

from tracker.rules.campaign.dice_notation import with_plain_dice

__all__ = ["with_plain_dice"]
