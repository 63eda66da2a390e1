"""What events change, and commands are judged by."""

from tracker.rules.state.campaign import CampaignState, Group, PastVersion
from tracker.rules.state.fight import Chain, DiceMode, Fight, Joining, Outcome, Pause, Span, Throw, die_key
from tracker.rules.state.people import FIRST_GROUP, Character, Mark, Member, Role

__all__ = [
    "FIRST_GROUP",
    "CampaignState",
    "Chain",
    "Character",
    "DiceMode",
    "Fight",
    "Group",
    "Joining",
    "Mark",
    "Member",
    "Outcome",
    "PastVersion",
    "Pause",
    "Role",
    "Span",
    "Throw",
    "die_key",
]
