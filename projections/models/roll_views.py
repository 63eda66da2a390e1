"""Shows rolls outside fights: their results, and those that wait."""

from collections.abc import Sequence

from tracker.rules.campaign.roll_events import RollJudged
from tracker.rules.codec import Json
from tracker.rules.state import CampaignState


def show_results(n: int, results: Sequence[RollJudged]) -> Json:
    """The first result stands at the top too, where a plain roll has its faces."""
    shown = [{"character" if name == "who" else name: value for name, value in vars(one).items()} for one in results]
    return {"n": n, **shown[0], "results": shown}


def show_waiting_rolls(campaign: CampaignState) -> Json:
    """Each field is left out while there is nothing to say."""
    asked: list[Json] = [{"id": one.id, **vars(one.terms)} for one in campaign.asked_rolls]
    for one in asked:
        (one["character"],) = one.pop("characters")
    fields = {"asked_rolls": asked, "secret_rolls": len(campaign.secret_rolls)}
    return {name: value for name, value in fields.items() if value}
