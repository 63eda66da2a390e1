"""What waits for one member's answer."""

from collections.abc import Iterable, Iterator

from projections.models.views import show_waiting
from tracker.application.campaign import Campaign
from tracker.rules.codec import Json
from tracker.rules.registry import turned
from tracker.rules.state import CampaignState, Fight, Member

_BY_ITSELF = ("witness", "beacon")


def awaited(campaign: Campaign, member: Member) -> Iterator[Json]:
    """A moderator is waited for where no player is."""
    state = campaign.state
    if state.closed or member.role == "witness":
        return
    moderates, own = member.role == "moderator", _played_by(state, [member])
    players = [one for one in state.members.values() if one.role == "player" and one.digest]
    played = _played_by(state, players) if moderates else set()
    for _, fight in sorted(state.fights.items()):
        waiting = show_waiting(turned(campaign.book, fight.version), fight)
        mine = [state.characters[who].name for who in waiting["who"] if who in own]
        if waiting["for"] == "cut":
            if not moderates:
                yield _entry("cut", (), fight)
        elif waiting["for"] not in _BY_ITSELF and (mine or (moderates and played.isdisjoint(waiting["who"]))):
            yield _entry("move", mine, fight)
    if asked := dict.fromkeys(who for one in state.asked_rolls for who in one.terms.characters if who in own):
        yield _entry("roll", (state.characters[who].name for who in asked))
    if moderates and state.open_disputes:
        yield _entry("dispute", ())
    if moderates and state.submissions:
        yield _entry("submission", (one.name for one in state.submissions))


def _played_by(state: CampaignState, members: list[Member]) -> set[str]:
    ids = {member.id for member in members}
    delegated = (one.id for one in state.characters.in_play() if one.delegate in ids)
    return {*delegated, *(who for member in members for who in member.characters)}


def _entry(what: str, names: Iterable[str], fight: Fight | None = None) -> Json:
    return {
        "what": what,
        "fight": fight and fight.number,
        "fight_name": fight and fight.name,
        "names": list(names),
        "due": fight and fight.due,
    }
