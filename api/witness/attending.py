"""Keeps a witness's seats looking, each in a thread: woken by the live feed, or polling where there is none."""

import threading
import time
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from queue import SimpleQueue

from api.witness.alarm import Alarm
from api.witness.remote import Refused, Trouble
from api.witness.seat import Seat
from api.witness.store import StoreFault
from api.witness.succession import Declined
from api.witness.troubles import Troubles
from tracker.audit import Unreadable
from tracker.audit.batches import kind_of
from tracker.rules.campaign.dice_events import DiceAwaited
from tracker.rules.campaign.fight_events import FightEnded
from tracker.rules.campaign.witness_events import WitnessesNamed

POLL = 1.0
"""Seconds between looks with no feed, and the longest that news waits which asks nothing of the witness."""
QUIET = 30.0
"""Seconds between looks while the feed has no news."""
LONGEST_PAUSE = 10.0
_MAX_HEARD = 2_000
_ASKING = {event.kind.encode() for event in (DiceAwaited, WitnessesNamed, FightEnded)}


class Attendance:
    """`ends` gets each seat that has stopped, with why: an alarm, a new link that is refused, or another successor."""

    def __init__(self, seats: Sequence[Seat]) -> None:
        self.ends = SimpleQueue[tuple[Seat, Exception]]()
        self._stopping = threading.Event()
        for seat in seats:
            threading.Thread(target=self._attend, args=(seat,), name="witness", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def _attend(self, seat: Seat) -> None:
        troubles, pause = Troubles(seat.say, "Signing nothing for now, and will keep trying."), POLL / 4
        while not self._stopping.is_set():
            try:
                with closing(self._news(seat)) as news:
                    for heard in news:
                        seat.look(heard)
                        pause = POLL / 4
                        if troubles.end():
                            seat.say("All is well again.")
            except (Alarm, Declined) as end:
                return self.ends.put((seat, end))
            except Exception as why:  # Whatever one host sends must not stop the witness for the others.
                if self._stopping.is_set():
                    return None
                if isinstance(why, Refused) and seat.is_new:
                    return self.ends.put((seat, why))
                is_known = isinstance(why, Trouble | StoreFault | Unreadable)
                troubles.note(str(why) if is_known else f"An unexpected fault: {why!r}")
                self._stopping.wait(pause)
                pause = min(pause * 2, LONGEST_PAUSE)
        return None

    def _news(self, seat: Seat) -> Generator[dict[int, bytes], None, None]:
        """Yields whenever it is time to look, with the lines that the feed has brought since the last look."""
        while not self._stopping.is_set():
            yield {}
            began = time.monotonic()
            with suppress(Trouble), closing(seat.remote.feed()) as feed:
                heard, due = dict[int, bytes](), 0.0
                for lines in feed:
                    now = time.monotonic()
                    heard |= lines
                    due = min(due, now + POLL) if lines else due
                    if self._stopping.is_set():
                        return
                    if now >= due or len(heard) > _MAX_HEARD or not _ASKING.isdisjoint(map(kind_of, lines.values())):
                        yield heard
                        heard, due = {}, now + QUIET
            self._stopping.wait(began + POLL - time.monotonic())
