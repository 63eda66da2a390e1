"""Fights, as they stand and as they stood."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from api.http import reply_schemas
from api.http.apart import IF_LONG
from api.http.call import Call
from api.http.language import language_asked, translated
from api.http.listing import Listed
from api.http.reply_fields import Reply, page_of, several, text, whole
from api.http.responses import page
from api.http.routing import MAX_PAGE, Count, Routes
from api.routes.story import Step
from projections.models.stories import Story
from projections.models.views import show_fight
from tracker.application.rewind_limit import rewind_limit
from tracker.application.visibility import public_checks
from tracker.language.catalogue import Language
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.codec import Json

MAX_FIGHTS = 200
MOST_LISTED = 10_000
"""A page ends early once its fights have this many combatants and moves: one fight can take megabytes."""
_AT_ONCE = 10

routes = Routes("fights")


@dataclass(frozen=True, kw_only=True)
class Moment:
    at: Count | None = None
    lang: Language | None = None


class ReplayedFight(reply_schemas.Fight):
    steps = several(Step, "With `lang`: the story so far, without its bookkeeping.", required=False)


class Reach(Reply):
    earliest = whole("The lowest `to` that a rewind takes. Null if none is possible.", allow_none=True)
    refused = text("Why none is possible, if the rules refuse it.", allow_none=True)


def _shown(call: Call, numbers: Sequence[int]) -> list[Json]:
    campaign = call.campaign
    runs = [numbers] if isinstance(numbers, range) else [range(number, number + 1) for number in numbers]
    fights = [fight for run in runs for fight in call.runtime.projections.fights(campaign, run)]
    for fight in fights:
        fight["receipt"] = campaign.receipt
        if language_asked() and any(move["refused"] for move in fight["moves"]):
            # A stored fight has only the English of its sentences.
            fresh = show_fight(campaign.book, call.service.campaigns.fight(campaign, fight["number"]))
            fight.update(translated(fresh, fight["number"]))
        if exposed := public_checks(campaign.state, fight["number"]):
            fight["public_checks"] = exposed
        if fight["waiting"] and fight["waiting"]["for"] == "beacon":
            fight["waiting"]["trouble"] = call.runtime.scheduler.trouble(campaign.id)
    return fights


@routes.get("fights", query=Listed, gives=page_of(reply_schemas.Fight))
def list_fights(call: Call) -> Json:
    """The campaign's fights, or only the open ones. The cursor is a fight's number."""
    state = call.campaign.state
    numbers, following = call.query(Listed).chosen(state.fights_started, state.fights, MAX_FIGHTS)
    shown: list[Json] = []
    listed = 0
    for start in range(0, len(numbers), _AT_ONCE):
        for fight in _shown(call, numbers[start : start + _AT_ONCE]):
            if listed >= MOST_LISTED:
                return page(shown, shown[-1]["number"])
            shown.append(fight)
            listed += len(fight["combatants"]) + len(fight["moves"])
    return page(shown, following)


@routes.get("fights/{fight}", gives=reply_schemas.Fight)
def get_fight(call: Call, fight: int) -> Json:
    """A fight as it stands, or as it ended, with the campaign's current receipt."""
    call.insist_on_fight(fight)
    return _shown(call, [fight])[0]


@routes.get("fights/{fight}/reach", gives=Reach, apart=IF_LONG)
def get_reach(call: Call, fight: int) -> Json:
    """How far back you can rewind a fight now. Anyone but a moderator is told only that they cannot."""
    call.insist_on_fight(fight)
    return rewind_limit(call.service, call.campaign, fight, call.member.id if call.member else "")._asdict()


@routes.get("fights/{fight}/replay", query=Moment, gives=ReplayedFight, apart=IF_LONG)
def replay_fight(call: Call, fight: int) -> Json:
    """A fight as it stood after event `at`. In the middle of a command it waits for nobody.

    With `lang`, it also has the last 1,000 steps up to there, each with its sum and clause. `story` pages through all.
    """
    campaign, moment = call.campaign, call.query(Moment)
    then = call.service.campaigns.fight(campaign, fight, moment.at)
    following = call.service.store.rows(campaign.id, then.size, min(then.size + 1, campaign.size))
    midway = any(kind != CommandGiven.kind for _, kind, _ in following)
    shown = {**show_fight(campaign.book, then, midway=midway), "receipt": campaign.receipt}
    if moment.lang:
        told = Story(call.service, campaign, call.viewer, moment.lang).of_fight(fight, through=then.size)
        shown["steps"] = [step.as_json() for step in deque((one for one in told if not one.bookkeeping), MAX_PAGE)]
    return shown
