"""Which commands a campaign refuses because it was closed, continued or restored."""

from tracker.language.phrases import say
from tracker.rules.refusal import NotNow
from tracker.rules.state import CampaignState, Fight


class Moved(NotNow):
    code = "moved"


def insist_on_uninterrupted(campaign: CampaignState, command: str, fight: Fight | None) -> None:
    if command == "continue_campaign":
        return
    if campaign.closed:
        raise Moved(say("This campaign has moved to another server, as {id}.", id=campaign.closed.successor))
    moved_at = campaign.moves[-1].size if campaign.moves else 0
    # Their dice come from the old server's secret.
    stranded = [one.number for one in campaign.fights.values() if one.first <= moved_at]
    if stranded and command != "end":
        raise NotNow(say("Fight {fight} was open when the campaign moved, and can only be ended.", fight=min(stranded)))
    if fight is None:
        return
    if fight.number in campaign.unresumed and command != "resume":
        raise NotNow(say("Fight {fight} was open across a restore. A moderator must resume it.", fight=fight.number))
    # The lost history may have reopened it, and shown its next links.
    restored_at = campaign.restores[-1].n if campaign.restores else 0
    if command == "rewind" and (fight.first <= moved_at or (fight.ended_at or restored_at) < restored_at):
        raise NotNow(say("The campaign has been moved or restored since this fight ended."))
