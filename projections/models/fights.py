"""The projection of fights: each as the API shows it, and the spans that its rewinds took back."""

from projections.engine.projection import Changes, Projection
from projections.models.views import show_fight

UNDONE = "undone"


class Fights(Projection):
    name, version = "fights", 1
    handles = ()  # It reads the state.

    def flush(self, changes: Changes) -> None:
        for fight in changes.fights:
            shown = show_fight(self.book, fight)
            self.put(fight.number, shown)
            if fight.undone:
                self.put(fight.number, {"fight": fight.number, "spans": shown["undone"]}, UNDONE)
