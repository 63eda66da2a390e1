"""What joining a fight, and playing it out, do to a slate."""

from tracker.rules.board import Sheet
from tracker.rules.campaign.flags.given import Given
from tracker.rules.campaign.flags.keeping import Cause, Keeper
from tracker.rules.roster import in_order
from tracker.rules.shapes import changed

ENDED_FIGHTS_NOTED = 5
_COMINGS = frozenset({"fight_started", "fighters_joined", "fight_rewound"})


class FightFlags(Keeper):
    def _fight_goes_on(self, given: Given, number: int) -> None:
        if _COMINGS.isdisjoint(given.kinds) and not given.command.faces:
            return
        for rewound in given.each("fight_rewound"):
            if str(number) not in self.notes.fights:
                # Its notes are gone. So it clears no flag, and any faces may have been typed.
                self._note_fight(number, came={who: {} for who in rewound["restored"].came}, typed_at=given.n)
            self._note_fight(number, ended_at=None)
        if given.command.faces:
            self._note_fight(number, typed_at=given.n)
        for joined in given.each("fight_started", "fighters_joined"):
            came = dict(self._fight(number).came)
            for who in (fighter.id for fighter in joined["sheets"] if fighter.id not in came):
                slate = self.slate(who)
                self._put(who, fights=slate.fights + 1)
                came[who] = slate.counts()
            self._note_fight(number, came=came)
            for fighter in joined["sheets"]:
                self._show(fighter.id, number)
            self._partial_orders(given, {fighter.id: fighter.sheet for fighter in joined["sheets"]})

    def _partial_orders(self, given: Given, newcomers: dict[str, Sheet]) -> None:
        """The moderator's own characters can bring orders along that pick among the players, or desert them."""
        fight = given.campaign.fights.get(given.fight or 0)
        sheets = (fight.board.sheets if fight else {}) | newcomers
        players = self._others_players(given, in_order(sheets))
        if not players:
            return
        theirs = [who for who in in_order(sheets) if who not in players]
        left_out = [one for who in theirs for one in sheets[who].leaves_out(players) if newcomers.keys() & {who, one}]
        self._raise("steered", left_out, Cause(given), given.fight)

    def _fight_ends(self, given: Given, number: int) -> None:
        """A player who has moved in a fight that was played out has seen what their character brought to it."""
        fight = self._fight(number)
        if any(one["outcome"] != "ended" and one["cause"] != "rewind" for one in given.each("fight_ended")):
            for who in fight.moved:
                seen = self.slate(who).seen
                brought = {kind: times for kind, times in fight.came.get(who, {}).items() if times > seen.get(kind, 0)}
                if brought:
                    self._put(who, seen=seen | brought)
                if (slate := self.slate(who)).prepared_by:
                    self._put(who, prepared_by={one: at for one, at in slate.prepared_by.items() if at == slate.fights})
        self._note_fight(number, ended_at=given.n)
        ends = sorted(one.ended_at for one in self.notes.fights.values() if one.ended_at)
        forgotten = ends[:-ENDED_FIGHTS_NOTED]
        kept = {key: one for key, one in self.notes.fights.items() if one.ended_at not in forgotten}
        self.notes = changed(self.notes, fights=kept)
