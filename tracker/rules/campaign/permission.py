"""Who may give which command. It is a rule, so that an export's audit checks it too."""

from tracker.language.phrases import say
from tracker.rules.commands import Giver
from tracker.rules.refusal import NotYours
from tracker.rules.state import CampaignState, Member

_ONLY = {
    "moderator": say("Only a moderator can do that."),
    "player": say("Only a player can do that: a moderator's token cannot."),
    "actor": say("You can only act for your own characters, or for those delegated to you."),
    "witness": say("Only a witness can do that."),
    "host": say("Only the host can do that."),
    "timeout": say("Only the timeout can do that."),
    "beacon": say("Only the beacon can do that."),
}


def plays(campaign: CampaignState, member: Member, who: str | None) -> bool:
    character = campaign.characters.get(who or "")
    return character is not None and (who in member.characters or character.delegate == member.id)


def permit(campaign: CampaignState, giver: Giver, by: str, actor: str | None) -> Member | None:
    """The member who gives the command; None if it is the host, a timeout or the beacon."""
    if giver in ("host", "timeout", "beacon"):
        if by != giver:
            raise NotYours(_ONLY[giver])
        return None
    member = campaign.members.get(by)
    if member is None or member.digest is None:
        raise NotYours(say("Only a member of this campaign can do that."))
    if member.role == "witness" and giver != "witness":
        raise NotYours(say("A witness can give only a witness's commands."))
    acts = giver == "actor" and (member.role == "moderator" or plays(campaign, member, actor))
    if not (acts or giver in ("member", member.role)):
        raise NotYours(_ONLY[giver])
    return member


def stands_in(campaign: CampaignState, member: Member | None, actor: str | None) -> str | None:
    """The kind of discretion, if the command is given for a player's character by somebody else."""
    if member is None or actor not in campaign.characters or actor is None:
        return None
    if member.role == "moderator":
        return None if campaign.sheet(actor).npc else "move_for_player"
    return None if actor in member.characters else "delegated_move"
