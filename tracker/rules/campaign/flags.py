"""The fold that raises and clears flags, one whole command at a time, under every version of the rules.

Joinings record its counts, so a change to what it counts is a change to the rules. It reads nothing secret.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from tracker.rules.board import Sheet
from tracker.rules.campaign import slights
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.given import BY_HAND, Book, Given, by_hand, conduct_in
from tracker.rules.events import Record
from tracker.rules.roster import in_order
from tracker.rules.shapes import changed
from tracker.rules.slates import BLANK, MOST_PREPARERS, FightNotes, FlagNotes, Kind, Slate, Tally
from tracker.rules.state import CampaignState

STAND_INS = (None, "move_for_player", "delegated_move")
ENDED_FIGHTS_NOTED = 5
_NO_MOVES = ("delegate", "reveal", "faces")
_NO_NOTES = FightNotes()
_COMINGS = frozenset({"fight_started", "fighters_joined", "fight_rewound"})
_SEATINGS = frozenset(
    {"member_seated", "character_delegated", "token_issued", "token_revoked", "key_enrolled", "key_removed"}
)


class Cause(NamedTuple):
    """The command behind a flag, and what a verdict may tell of it. The state keeps only its number."""

    given: Given
    passed: Sequence[str] = ()
    exposed: Sequence[str] = ()
    players: tuple[str | None, str | None] | None = None
    """Before and after a change of hands."""
    token: str | None = None
    """The member whose token or key was taken."""


class Flags:
    """Keeps the slates in the campaign. An audit keeps them elsewhere, with more detail, by the first five methods."""

    def __init__(self, campaign: CampaignState) -> None:
        self._campaign = campaign
        self.notes: FlagNotes = campaign.flag_notes

    def slate(self, who: str) -> Slate:
        character = self._campaign.characters.get(who)
        return character.slate if character else BLANK

    def _put(self, who: str, **fields: Any) -> None:
        if character := self._campaign.characters.get(who):
            self._campaign.update(who, slate=changed(character.slate, **fields))

    def _tally(self, who: str, kind: Kind, cause: Cause) -> Tally:
        slate = self.slate(who)
        times = slate.tallies[kind].times if kind in slate.tallies else 0
        return Tally(times=times + 1, n=cause.given.n, fights=slate.fights)

    def _show(self, who: str, fight: int | None) -> None:
        """Their slate has changed in a way that bears on this fight."""

    def _moved_by_delegate(self, given: Given, who: str) -> None:
        """It is no flag."""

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
        elif command.discretion not in STAND_INS:
            kind, whom = CHOICES.get(command.discretion or "", STEERING)
            self._raise(kind, whom(self, given), Cause(given), given.fight)
            if command.discretion == "rewind":
                self._rewind(given)
        elif command.actor and command.actor[0] == "c" and command.command not in _NO_MOVES:
            self._move(given, command.actor, is_action=hasattr(given.of, "aside"))
        if given.fight and "fight_ended" in given.kinds:
            self._fight_ends(given, given.fight)

    def _raise(self, kind: Kind, whom: Iterable[str], cause: Cause, fight: int | None) -> None:
        """`fight` is the one that it bears on at once. Any other meets it when the character next joins."""
        for who in dict.fromkeys(whom):
            self._put(who, tallies={**self.slate(who).tallies, kind: self._tally(who, kind, cause)})
            self._show(who, fight)

    def _acknowledge(self, given: Given, who: str, through: int) -> None:
        """A kind stays whole if its latest came after `through`: a slate cannot tell how many came before."""
        slate = self.slate(who)
        if given.command.by == slate.player and not given.command.unsigned:
            read = {kind: tally.times for kind, tally in slate.tallies.items() if tally.n <= through}
            self._put(who, acknowledged=slate.acknowledged | read)

    def _fight(self, number: int | None) -> FightNotes:
        return self.notes.fights.get(str(number), _NO_NOTES)

    def _note_fight(self, number: int | str | None, **fields: Any) -> None:
        fights = self.notes.fights
        self.notes = changed(
            self.notes, fights={**fights, str(number): changed(fights.get(str(number), _NO_NOTES), **fields)}
        )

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
                self._put(who, fights=self.slate(who).fights + 1)
                came[who] = self.slate(who).counts()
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
            fight = given.fight or _fight_of(given, who)
            if not (fight and given.command.command == "declare_restore"):
                self._raise("restored", [who], Cause(given), fight)

    def _rewind(self, given: Given) -> None:
        undid_dice = "dice_remembered" in given.kinds or self._fight(given.fight).typed_at > given.command.args["to"]
        self._raise("rewind" if undid_dice else "steered", self.took_part(given), Cause(given), given.fight)

    def took_part(self, given: Given) -> list[str]:
        return list(self._fight(given.fight).came)

    def at_hand(self, given: Given) -> list[str]:
        """Those on the fight's board. Outside a fight: all who are in play, but for the moderator's own NPCs."""
        if given.fight is None:
            in_play = given.campaign.characters.in_play()
            return [one.id for one in in_play if not given.is_npc(one.id) or self.slate(one.id).player]
        fight = given.campaign.fights.get(given.fight)
        return list(fight.board.sheets) if fight else self.took_part(given)

    def _campaign_wide(self, given: Given) -> None:
        for configured in given.each("campaign_configured"):
            were, now = (self.notes.settings, self.notes.dice), (configured["settings"], configured["dice"])
            if self.notes.dice and were != now:
                self._raise("ruling", self.at_hand(given), Cause(given), None)
            self.notes = changed(self.notes, settings=now[0], dice=now[1])
        if slights.may_slight(given):
            for kind, whom in slights.slights(given, self.at_hand(given)):
                self._raise(kind, whom, Cause(given), None)

    def _skips_a_player(self, given: Given) -> bool:
        """The rules log no discretion when the sheet says NPC, even if that character has a player."""
        skipped = given.conduct.skipped
        return bool(skipped and self._others_players(given, skipped))

    def _others_players(self, given: Given, among: Iterable[str]) -> list[str]:
        """The characters who have a player other than the command's giver."""
        return [who for who in among if self.slate(who).player not in (None, given.command.by)]

    def _passed_over(self, given: Given) -> None:
        conduct = given.conduct
        passed, targets, timed_out = (
            (*conduct.skipped, *conduct.unanswered),
            conduct.exposed,
            given.command.by == "timeout",
        )
        players = [who for who in passed if self._has_a_player(given, who) or (timed_out and not given.is_npc(who))]
        if players or (timed_out and targets):
            cause = Cause(given, passed=players, exposed=targets)
            self._raise("timed_out" if timed_out else "steered", [*players, *targets], cause, given.fight)
        elif conduct.helped:
            self._favours(given, conduct.helped, [who for who in targets if who not in conduct.helped])
        else:
            self._favours(given, (), targets)

    def _has_a_player(self, given: Given, who: str) -> bool:
        return self.slate(who).player is not None

    def _move(self, given: Given, who: str, *, is_action: bool) -> None:
        slate, by = self.slate(who), given.command.by
        if given.command.unsigned and by in (slate.player, slate.delegate):
            self._raise("played_by_another", [who], Cause(given), given.fight)
        elif by == slate.player:
            if given.fight and is_action and who not in (moved := self._fight(given.fight).moved):
                self._note_fight(given.fight, moved=(*moved, who))
            if given.command.role == "moderator":
                self._moderators_own(given, who, is_action=is_action)
        elif by == slate.delegate:
            self._moved_by_delegate(given, who)
            if not is_action:  # It outlasts the delegation, so later verdicts must name them too.
                others = sorted((fights, one) for one, fights in slate.prepared_by.items() if one != by)
                latest = {one: fights for fights, one in others[1 - MOST_PREPARERS :]}
                self._put(who, prepared_by={**latest, by: slate.fights})
        elif slate.player:
            self._raise("played_by_another", [who], Cause(given), given.fight)
        else:
            self._moderators_own(given, who, is_action=is_action)

    def _moderators_own(self, given: Given, who: str, *, is_action: bool) -> None:
        """A move for a character who has no player, or whose player is a moderator. Most are no flag."""
        campaign, conduct = given.campaign, given.conduct
        helped = conduct.helped
        slighted: list[str] = []
        if given.of.benefit == "aid":
            if (target := given.command.args.get("target") or who) != who:
                pools = {one: campaign.sheet(one).pool for one in self.at_hand(given) if one != target}
                # Anyone may have a secret bite, so a remedy passes over the unhurt too.
                treated = "infection_treated" in given.kinds
                slighted = [one for one, pool in pools.items() if treated or pool.value < pool.full]
        elif not given.fight:
            return
        elif given.of.benefit == "escape":
            fight = campaign.fights.get(given.fight)
            slighted = [one for one in fight.board.sheets if fight.board.status(one) == "able"] if fight else []
        elif not is_action or conduct.partial or (helped and not campaign.sheet(who).helps_when_asked):
            # New orders, or a rescue against them, would get round `_favours`.
            slighted = [one for one in self.at_hand(given) if one not in helped]
        else:
            self._favours(given, helped, conduct.refused)
        if slighted:
            self._raise("steered", self._others_players(given, slighted), Cause(given), given.fight)

    def _favours(self, given: Given, helped: Sequence[str], refused: Sequence[str]) -> None:
        """Staying back for everybody is no flag, since a standing order does the same. Helping only some is one."""
        refused = refused and self._others_players(given, refused)
        if not (helped or refused):
            return
        fight = self._fight(given.fight)
        slighted = [who for who in refused if set(fight.helped) - {who}]
        slighted += [who for who in fight.refused if set(helped) - {who}]
        self._note_fight(
            given.fight,
            helped=tuple(dict.fromkeys((*fight.helped, *helped))),
            refused=tuple(who for who in dict.fromkeys((*fight.refused, *refused)) if who not in slighted),
        )
        self._raise("steered", slighted, Cause(given), given.fight)

    def _hold(self, member: str, characters: Iterable[str]) -> None:
        self.notes = changed(self.notes, held={**self.notes.held, member: tuple(characters)})

    def _seats(self, given: Given) -> None:
        if _SEATINGS.isdisjoint(given.kinds):
            return
        # A token alone is not a member who has a key.
        by, holders = "" if given.command.unsigned else given.command.by, dict[str, str | None]()
        for seated in given.each("member_seated"):
            member, had = seated["member"], self.notes.held.get(seated["member"], ())
            holders = dict.fromkeys(had) | holders | dict.fromkeys(seated["characters"], member)
            self._hold(member, seated["characters"])
        for who, player in holders.items():
            slate = self.slate(who)
            if player != slate.player:
                heir = given.campaign.members.get(player or "")
                self._put(who, player=player, was_seated=True, delegate=None, key=heir and heir.key)
                self._show(who, _fight_of(given, who))
                if slate.was_seated:
                    self._unseat(who, Cause(given, players=(slate.player, player)))
        for delegated in given.each("character_delegated"):
            who = delegated["who"]
            self._put(who, delegate=delegated.get("to") if by == self.slate(who).player else None)
        for token in given.each("token_issued", "token_revoked"):
            if token["member"] != by and "member_seated" not in given.kinds:
                self._token_taken(given, token["member"])
        for change in (*given.each("key_enrolled"), *given.each("key_removed")):
            for who in self.notes.held.get(change["member"], ()):
                self._put(who, key=change.get("key"))
            if change["member"] != by:
                self._token_taken(given, change["member"])

    def _token_taken(self, given: Given, member: str) -> None:
        in_play = given.campaign.characters.in_play()
        lent = [one.id for one in in_play if self.slate(one.id).delegate == member]
        for who in dict.fromkeys((*self.notes.held.get(member, ()), *lent)):
            self._unseat(who, Cause(given, token=member))

    def _unseat(self, who: str, cause: Cause) -> None:
        slate = self.slate(who)
        seen = slate.seen if slate.seen_at_first_change is None else slate.seen_at_first_change
        self._put(who, seen=seen, seen_at_first_change=seen, acknowledged={})
        self._raise("seat_changed", [who], cause, _fight_of(cause.given, who))
        for number, fight in self.notes.fights.items():
            if who in fight.moved:
                self._note_fight(number, moved=tuple(one for one in fight.moved if one != who))


def _fight_of(given: Given, who: str) -> int | None:
    character = given.campaign.characters.get(who)
    return character.fight if character else None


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
    **dict.fromkeys(("gear", "own_gear", "found", "groups"), ("steered", _nobody)),
}
"""By a command's discretion: the flag that it raises, and for whom."""


def settle(book: Book, campaign: CampaignState, records: Sequence[Record]) -> None:
    """Counts one whole command into the campaign that it has just changed."""
    if records:
        flags = Flags(campaign)
        flags.note(book, campaign, records)
        campaign.flag_notes = flags.notes
