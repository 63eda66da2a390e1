"""Finds the flags that a command raises, by its discretion."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.flags import slights
from tracker.rules.campaign.flags.fights import FightFlags
from tracker.rules.campaign.flags.given import BY_HAND, Book, Given, by_hand, conduct_in
from tracker.rules.campaign.flags.keeping import Cause
from tracker.rules.campaign.flags.moves import MoveFlags
from tracker.rules.campaign.flags.seats import SeatFlags
from tracker.rules.events import Record
from tracker.rules.shapes import changed
from tracker.rules.slates import Kind
from tracker.rules.state import CampaignState

_MOVES = (None, "move_for_player", "delegated_move", "own_gear", "found")
"""The discretion of a command that is given in a character's name. It is flagged by who gave it."""
_NO_MOVES = ("delegate", "reveal", "faces")


class Flags(FightFlags, MoveFlags, SeatFlags):
    def note(self, book: Book, campaign: CampaignState, records: Sequence[Record]) -> None:
        """Takes one command's records, and the campaign after them."""
        n, number, command = records[0]
        assert isinstance(command, CommandGiven)
        of = book.logged[command.command]
        if not getattr(of, "aside", False):
            kinds = {one[2].kind for one in records}
            self._take(Given(campaign, command, of, n, number, book, records, kinds, conduct_in(book, records, kinds)))

    def _take(self, given: Given) -> None:
        command = given.command
        if given.fight:
            self._fight_goes_on(given, given.fight)
        else:
            self._seats(given)
            self._campaign_wide(given)
        if command.command == "acknowledge":
            self._acknowledge(given, command.args["character"], command.args["through"])
        elif command.discretion in ("continued", "restored"):
            self._restored(given)
        elif command.discretion in BY_HAND:
            self._ruling(given)
        elif command.discretion in ("pass", "turn_skipped") or command.by == "timeout" or self._skips_a_player(given):
            self._passed_over(given)
        elif command.discretion not in _MOVES:
            kind, whom = CHOICES.get(command.discretion or "", STEERING)
            self._raise(kind, whom(self, given), Cause(given), given.fight)
            if command.discretion == "rewind":
                self._rewind(given)
        elif command.actor and command.actor[0] == "c" and command.command not in _NO_MOVES:
            self._move(given, command.actor, is_action=hasattr(given.of, "aside"))
        if given.fight and "fight_ended" in given.kinds:
            self._fight_ends(given, given.fight)

    def _acknowledge(self, given: Given, who: str, through: int) -> None:
        """A kind stays whole if its latest came after `through`: a slate cannot tell how many came before."""
        slate = self.slate(who)
        if given.command.by == slate.player and not given.command.unsigned:
            read = {kind: tally.times for kind, tally in slate.tallies.items() if tally.n <= through}
            self._put(who, acknowledged=slate.acknowledged | read)

    def _ruling(self, given: Given) -> None:
        choice, actor = given.command.discretion, given.command.actor
        if choice == "enemy_ruling":
            self._raise("steered", self.at_hand(given), Cause(given), given.fight)
        elif actor and (choice == "secret_ruling" or any(by_hand(choice, given.records))):
            self._raise("ruling", [actor], Cause(given), given.fight)
        elif given.command.command == "import_characters":
            self._updated(given)
        elif given.conduct.redefined:
            # Even a new name brings in what the library has gained since the fight began.
            self._raise("steered", self.at_hand(given), Cause(given), given.fight)

    def _updated(self, given: Given) -> None:
        """Each character who was there before an import is flagged for their own changes alone."""
        new, theirs = {one["who"] for one in given.each("character_added")}, dict[str, list[Record]]()
        for record in given.records:
            if (who := vars(record.event).get("who")) and who not in new:
                theirs.setdefault(who, []).append(record)
        for who, records in theirs.items():
            if any(by_hand("ruling", records)):
                self._raise("ruling", [who], Cause(given._replace(all_records=records)), None)

    def _restored(self, given: Given) -> None:
        """Those in a fight that is open across a restore are flagged as it is resumed, where its proof sees it."""
        for who in self.took_part(given) if given.fight else self.at_hand(given):
            fight = given.fight or given.fight_of(who)
            if not (fight and given.command.command == "declare_restore"):
                self._raise("restored", [who], Cause(given), fight)

    def _rewind(self, given: Given) -> None:
        undid_dice = "dice_remembered" in given.kinds or self._fight(given.fight).typed_at > given.command.args["to"]
        self._raise("rewind" if undid_dice else "steered", self.took_part(given), Cause(given), given.fight)

    def _campaign_wide(self, given: Given) -> None:
        for configured in given.each("campaign_configured"):
            were, now = (self.notes.settings, self.notes.dice), (configured["settings"], configured["dice"])
            if self.notes.dice and were != now:
                self._raise("ruling", self.at_hand(given), Cause(given), None)
            self.notes = changed(self.notes, settings=now[0], dice=now[1])
        if slights.may_slight(given):
            for kind, whom in slights.slights(given, self.at_hand(given)):
                self._raise(kind, whom, Cause(given), None)


def _nobody(flags: Flags, given: Given) -> list[str]:
    return []


def _target(flags: Flags, given: Given) -> list[str]:
    target = given.command.args["target"]
    return [target] if target in flags.took_part(given) else flags.at_hand(given)


Rule = tuple[Kind, Callable[[Flags, Given], Iterable[str]]]
STEERING: Rule = ("steered", Flags.at_hand)
"""For any discretion that `CHOICES` does not name."""
CHOICES: Mapping[str, Rule] = {
    "end": ("abandoned", Flags.took_part),
    "drop_witness": ("witness_dropped", Flags.took_part),
    "chosen_target": ("steered", _target),
    "withdraw": ("steered", lambda flags, given: [*flags.at_hand(given), given.command.args["who"]]),
    "own_hours": ("steered", lambda flags, given: [given.command.args["who"]]),
    **dict.fromkeys(("suggested_hours", "rolled_rescue"), ("steered", _nobody)),
    # A set-up is no flag. The others are flagged by what their events changed.
    **dict.fromkeys(("set_up", "rewind", "settings", "token_reissued", "access_restored"), ("steered", _nobody)),
    **dict.fromkeys(("gear", "groups"), ("steered", _nobody)),
}
"""By a command's discretion: the flag that it raises, and for whom."""


def settle(book: Book, campaign: CampaignState, records: Sequence[Record]) -> None:
    """Counts one whole command into the campaign that it has just changed."""
    if records:
        flags = Flags(campaign)
        flags.note(book, campaign, records)
        campaign.flag_notes = flags.notes
