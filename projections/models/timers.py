"""The projection of infection timers: one document that lists all that are running."""

from functools import partial

from projections.engine.projection import Changes, Projection
from projections.models.sheets import public_and_private
from projections.models.views import show_infection
from tracker.rules.roster import in_order


class Timers(Projection):
    name, version = "timers", 1
    handles = ()  # It reads the state.

    def flush(self, changes: Changes) -> None:
        marked = in_order(one.id for one in self.campaign.characters.in_play() if one.marks)
        timers = (public_and_private(who, partial(show_infection, self.campaign)) for who in marked)
        self.put(0, [timer for timer in timers if timer["public"] or timer.get("private")])
