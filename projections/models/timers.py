"""The projection of infection timers: one document that lists all that are running."""

from functools import partial

from projections.engine.projection import Changes, Projection
from projections.models.sheets import public_and_private
from projections.models.views import marked, show_infection


class Timers(Projection):
    name, version = "timers", 1
    handles = ()  # It reads the state.

    def flush(self, changes: Changes) -> None:
        timers = (public_and_private(who, partial(show_infection, self.campaign)) for who in marked(self.campaign))
        self.put(0, [timer for timer in timers if timer["public"] or timer.get("private")])
