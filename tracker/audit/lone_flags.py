"""The flags' fold for a lone proof of version 1, which learns from the file who plays whom."""

from collections import defaultdict

from tracker.audit.batches import Batch, kind_of
from tracker.audit.flags import ToldFlags
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.flags.given import Given
from tracker.rules.campaign.flags.keeping import Cause
from tracker.rules.commands import Action
from tracker.rules.events import Record
from tracker.rules.refusal import Refusal
from tracker.rules.rulebook import Rulebook
from tracker.rules.slates import Kind


class LoneFlags(ToldFlags):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number
        self.waiting: defaultdict[str, list[Cause]] = defaultdict(list)
        """By character, the moderator's moves; by member, tokens taken. They are flags once the file shows a seat."""
        self.imposed: set[str] = set()
        """The characters whose delegate the file shows a moderator to have chosen."""

    def unplaced_moves(self) -> int:
        """The moderator's moves in the fight for characters who may or may not have a player."""
        fight = self.fights.get(self.number)
        return sum(one.given.n <= fight.last for who in fight.came for one in self.waiting.get(who, ())) if fight else 0

    def _has_a_player(self, given: Given, who: str) -> bool:
        return super()._has_a_player(given, who) or not given.is_npc(who)

    def _move(self, given: Given, who: str, *, is_action: bool) -> None:
        command, slate = given.command, self.slate(who)
        if command.discretion == "delegated_move":
            if who in self.imposed:
                return self._raise("played_by_another", [who], Cause(given), given.fight)
            self._put(who, delegate=command.by)
        elif command.role == "player":
            self._learn(given, who, command.by)
        elif command.discretion and not slate.was_seated and command.by != slate.delegate:
            self.waiting[who].append(Cause(given._replace(all_records=(), kinds=frozenset())))
        return super()._move(given, who, is_action=is_action)

    def _seats(self, given: Given) -> None:
        command, seatings = given.command, given.each("member_seated")
        # Whoever loses a character is seated first, so more than one seating shows a change of hands.
        taken = len(seatings) > 1 and command.command != "hand_over"
        for seated in seatings:
            for who in (one for one in seated["characters"] if not self.slate(one).was_seated):
                self._learn(given, who, seated["member"])
                if taken and seated is seatings[-1]:
                    self._unseat(who, Cause(given, players=(None, seated["member"])))
        for delegated in given.each("character_delegated"):
            who = delegated["who"]
            if delegated.get("to") and command.role == "player":
                self._learn(given, who, command.by)
            (self.imposed.discard if command.by == self.slate(who).player else self.imposed.add)(who)
        super()._seats(given)

    def _token_taken(self, given: Given, member: str) -> None:
        super()._token_taken(given, member)
        self.waiting[member].append(Cause(given, token=member))

    def _learn(self, given: Given, who: str, member: str) -> None:
        if self.slate(who).was_seated or not self.fights[self.number].open:
            return
        self._put(who, player=member, was_seated=True)
        self._hold(member, (*self.notes.held.get(member, ()), who))
        self._show(who, self.number)
        owed: dict[Kind, list[Cause]] = {
            "played_by_another": [one for one in self.waiting.pop(who, ()) if one.given.command.by != member],
            "seat_changed": self.waiting[member],
        }
        for kind, causes in owed.items():
            for cause in causes:
                self._raise(kind, [who], cause, self.number)


def overheard(book: Rulebook, batch: Batch) -> list[Record]:
    """A command outside any fight, as a proof holds it: signed, but never given again. Empty if it is malformed."""
    records = []
    try:
        for n, line in enumerate(batch.lines, batch.first):
            kind = book.events.get(kind_of(line).decode(errors="replace"))
            if kind and kind.kind not in book.inert and not kind.secret:
                if (event := batch.event(n)).get("fight") is not None:
                    return []
                records.append(Record(n, None, book.codec.load(kind, event.get("data"))))
        if not records or not isinstance(records[0].event, CommandGiven) or records[0].event.by == "timeout":
            return []
        command = book.order(records[0].event, None).command
    except Refusal:
        return []
    lawful_kinds = (command.choice, None, "move_for_player", "delegated_move", "token_reissued")
    return records if records[0].event.discretion in lawful_kinds and not isinstance(command, Action) else []
