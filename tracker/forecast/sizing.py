"""The forecast turned round: how many enemies can this party meet, and still win as often as wanted?"""

from tracker.forecast.odds import MAX_WORK, Forecast
from tracker.forecast.shares import Share
from tracker.forecast.situations import proposed
from tracker.language.phrases import Term, say
from tracker.rules.campaign.fights import StartFight
from tracker.rules.codec import Json
from tracker.rules.refusal import Malformed, NoSuch, Refusal
from tracker.rules.rulebook import Rulebook
from tracker.rules.shapes import fields_of, shape_of
from tracker.rules.state import CampaignState
from tracker.rules.values import CharacterId

_FEWEST_RUNS = 20
_BEYOND_DOUBT = 3.5
"""In standard deviations. It is looked at after every run, so the usual 1.96 would often stop too soon."""
_LEAST_WORK = 20_000


def with_count(book: Rulebook, set_up: Json, count: int) -> Json:
    """The set-up with this many in its first group of enemies, which may have been left out."""
    field = book.rules.foe_groups
    if field is None:
        raise NoSuch(say("The {name} rules have no such command.", name=book.rules.name))
    for other in fields_of(book.commands[StartFight.command]):
        if other.name != "party" and other.shape.item == shape_of(CharacterId) and set_up.get(other.name):
            raise Malformed(
                say("Only the number of {field} can be searched for.", field=Term("field", field)), other.name
            )
    groups = set_up.get(field) or [{}]
    if not (isinstance(groups, list) and isinstance(groups[0], dict)):
        return set_up  # Whoever loads it will say what is wrong.
    return {**set_up, field: [{**groups[0], "count": count}, *groups[1:]]}


class Search:
    """Doubles the count until the party wins too seldom, then halves the gap. It takes more enemies to be no easier."""

    def __init__(self, book: Rulebook, campaign: CampaignState, set_up: Json, *, chance: int, runs: int) -> None:
        self._book, self._campaign, self._set_up, self._chance, self._runs = book, campaign, set_up, chance, runs
        self._tried: dict[int, Forecast] = {}

    def answer(self) -> Json:
        winnable, too_many = 0, 1
        while self._wins_against(too_many):
            winnable, too_many = too_many, 2 * too_many
        while too_many - winnable > 1:
            middle = (winnable + too_many) // 2
            winnable, too_many = (middle, too_many) if self._wins_against(middle) else (winnable, middle)
        found = self._tried[winnable or 1].play(self._work_allowed())
        return {
            "chance": self._chance,
            "count": winnable,
            "at_limit": too_many not in self._tried,
            "tried": [
                {"count": count, "runs": one.runs, "won": one.win.times, "win": one.win.as_json()}
                for count, one in sorted(self._tried.items())
            ],
            "forecast": found.as_json(),
        }

    def _wins_against(self, count: int) -> bool:
        book = self._book
        try:
            start = book.codec.load(book.commands[StartFight.command], with_count(book, self._set_up, count))
            situation = proposed(book, self._campaign, start)
        except Refusal:
            if count == 1:
                raise
            return False  # More than a fight can hold.
        tried = Forecast(situation, self._runs).play(self._work_allowed(), self._is_plain)
        self._tried[count] = tried
        return 100 * tried.win.times >= self._chance * tried.runs

    def _is_plain(self, win: Share) -> bool:
        low, high = win.interval(_BEYOND_DOUBT)
        return win.runs >= _FEWEST_RUNS and not low <= self._chance / 100 <= high

    def _work_allowed(self) -> int:
        return max((MAX_WORK - sum(one.work for one in self._tried.values())) // 3, _LEAST_WORK)
