"""Feeds a file's steps to the flags' fold, and adds what depends on the file: withheld checks, and names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tracker.audit import judging
from tracker.audit.batches import Batch
from tracker.audit.flags import RecordedFlags, ToldFlags
from tracker.audit.lone_flags import LoneFlags, overheard
from tracker.audit.namesakes import told_apart
from tracker.audit.rerun import Step
from tracker.audit.slates import FightSlates, Occasion, Told
from tracker.audit.verdict import Standing, Verdict
from tracker.rules.campaign.campaign_events import CommandGiven, MemberSeated
from tracker.rules.campaign.infection_events import Withheld


class Flagging:
    def __init__(self, fight: int | None) -> None:
        self._lone, self._flags = fight, ToldFlags()
        self._last: Step | None = None
        self._members: dict[str, str] = {}
        self._withheld: defaultdict[int | None, dict[str, Told]] = defaultdict(dict)
        """By fight, and under None for the whole file."""

    def overhear(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """Passes them on. A proof's audit only hashes what was done outside its fight, but a seat can change there."""
        for batch in batches:
            last = self._last if self._lone else None
            if last and (records := overheard(last.book, batch)):
                self.note(last._replace(records=records))
            yield batch

    def note(self, step: Step) -> None:
        given = step.records[0].event
        if not isinstance(given, CommandGiven):
            return
        if self._lone and self._last is None:
            self._flags = RecordedFlags() if step.book.version > 1 else LoneFlags(self._lone)
        self._last = step
        self._flags.note(*step)
        for n, fight, event in step.records:
            if type(event) is MemberSeated:
                self._members[event.member] = event.name
            elif type(event) is Withheld and event.bite:
                check = Occasion(given.at, given.command, given.by)
                for tallies in (self._withheld[fight], self._withheld[None]):
                    times = tallies[event.who].times if event.who in tallies else 0
                    tallies[event.who] = Told(times=times + 1, n=n, fights=0, occasion=check)

    def added_to(self, verdict: Verdict) -> Verdict:
        """A file that the campaign did not sign gets no flags: anyone could have put them there."""
        flags, characters = self._flags, self._last.campaign.characters if self._last else {}
        names = told_apart({who: one.name for who, one in characters.items()}) | told_apart(self._members)
        players = {who: player for who in characters if (player := flags.slate(who).player)}
        modes = list(dict.fromkeys(fight.dice for fight in flags.fights.values()))
        sees_earlier = not self._lone or isinstance(flags, RecordedFlags)
        verdict = replace(verdict, names=names, players=players, modes=modes, sees_earlier=sees_earlier)
        if verdict.checks["log"] == "failed":
            return verdict
        fights = [
            judging.judged(
                number,
                fight,
                _standing(verdict, fight),
                names,
                judging.withheld_flags(self._withheld.get(number, {}), names, judging.players_in(fight)),
            )
            for number, fight in flags.fights.items()
        ]
        delegates = list(dict.fromkeys(one for fight in fights for one in fight.delegates))
        if self._lone:
            every = [flag for fight in fights for flag in fight.flags]
            if isinstance(flags, LoneFlags):
                verdict = replace(verdict, unplaced_moves=flags.unplaced_moves())
        else:
            every = [flag for who, slate in flags.slates.items() for flag in judging.flags_of(who, names, slate)]
            every += judging.withheld_flags(self._withheld[None], names, players)
        return replace(verdict, flags=judging.ordered(every), delegates=delegates, fights=fights)


def _standing(verdict: Verdict, fight: FightSlates) -> Standing:
    """A fight of an export that was over before the first wrong event is not to blame for it."""
    if verdict.ok:
        return "lawful"
    over = not verdict.fight and not fight.open and verdict.checks["history"] != "failed"
    return "lawful" if over and verdict.problems and verdict.problems[0].n > fight.last else "failed"
