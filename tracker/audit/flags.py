"""The fold that raises flags: commands and their events in, each character's and each fight's slates out.

It reads no secret event and none that only shows the working, so every reader, on any number of cores, gets the same.
"""

from collections.abc import Iterable, MutableMapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

from tracker.audit.changes import BY_HAND, changed_by_hand, differences
from tracker.audit.slates import FightSlates, Occasion, Slate, Tally
from tracker.audit.verdict import Change, FlagKind, plain
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.events import Conduct, Event, Record
from tracker.rules.registry import rulebook
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState

READ = frozenset(
    {
        "campaign_configured",
        "character_delegated",
        "dice_remembered",
        "fight_ended",
        "fight_rewound",
        "fight_started",
        "fighters_joined",
        "member_seated",
        "token_issued",
        "token_revoked",
    }
)
"""What it reads, beside commands and what a ruling changes. A game's events tell their `conduct`."""

STAND_INS = (None, "move_for_player", "delegated_move")
_NO_MOVES = ("delegate", "reveal", "faces")
_BLANK = Slate()


@cache
def _telling_conduct(book: Rulebook) -> frozenset[str]:
    return frozenset(kind for kind, one in book.events.items() if one.conduct is not Event.conduct) - book.inert


class Given(NamedTuple):
    """One command, with the fields of its `READ` events by kind, and the campaign after it."""

    book: Rulebook
    campaign: CampaignState
    command: CommandGiven
    n: int
    fight: int | None
    events: dict[str, list[dict[str, Any]]]
    conduct: list[Conduct]

    def each(self, kind: str) -> Sequence[dict[str, Any]]:
        return self.events.get(kind, ())

    def occasion(self, *changes: Change) -> Occasion:
        given = self.command
        return Occasion(self.n, given.at, given.command, given.by, str(given.args.get("reason") or ""), changes)

    def is_npc(self, who: str) -> bool:
        return who not in self.campaign.characters or self.campaign.sheet(who).npc


@dataclass
class Flags:
    slates: MutableMapping[str, Slate] = field(default_factory=dict)
    fights: MutableMapping[int, FightSlates] = field(default_factory=dict)
    """Neither is ever gone through, so each may be read from a store as it is asked."""
    held: dict[str, Sequence[str]] = field(default_factory=dict)
    """Each member's characters."""
    settings: dict[str, Any] = field(default_factory=dict)

    def note(self, book: Rulebook, campaign: CampaignState, records: Sequence[Record]) -> None:
        """Takes one command's records, and the campaign after them."""
        n, number, command = records[0]
        assert isinstance(command, CommandGiven)
        # Only an action has `aside`. Asking for it is quicker than asking for the class.
        aside = getattr(book.logged[command.command], "aside", None)
        if aside:
            return
        given, telling = Given(book, campaign, command, n, number, {}, []), _telling_conduct(book)
        for _, _, event in records:
            if event.kind in READ:
                given.events.setdefault(event.kind, []).append(vars(event))
            elif event.kind in telling:
                given.conduct.append(event.conduct())
        if number:
            self._fight_goes_on(given, number)
        else:
            self._seats(given)
            self._campaign_wide(given)
        if command.discretion in BY_HAND:
            self._ruling(given, changed_by_hand(book.codec, command, records))
        elif command.discretion in ("pass", "turn_skipped") or command.by == "timeout" or self._skips_a_player(given):
            self._passed_over(given)
        elif command.discretion not in STAND_INS:
            self._steering(given)
        elif command.actor and command.actor[0] == "c" and command.command not in _NO_MOVES:
            self._move(given, command.actor, is_action=aside is not None)
        if number:
            self._fight_may_end(given, number)

    def slate(self, who: str) -> Slate:
        return self.slates.get(who, _BLANK)

    def _put(self, who: str, **fields: Any) -> None:
        self.slates[who] = replace(self.slate(who), **fields)

    def _raise(self, kind: FlagKind, whom: Iterable[str], occasion: Occasion, fight: int | None) -> None:
        """`fight` is the one that it bears on at once. Any other meets it when the character next joins."""
        for who in dict.fromkeys(whom):
            slate = self.slate(who)
            earlier = slate.tallies.get(kind)
            latest = max(earlier.latest, occasion, key=lambda one: one.n) if earlier else occasion
            self._put(
                who, tallies={**slate.tallies, kind: Tally(earlier.times + 1 if earlier else 1, latest, slate.fights)}
            )
            self._show(who, fight)

    def _show(self, who: str, fight: int | None) -> None:
        if fight and who in self.fights[fight].came:
            self.fights[fight].went[who] = self.slate(who)

    def _fight_goes_on(self, given: Given, number: int) -> None:
        for started in given.each("fight_started"):
            self.fights[number] = FightSlates(given.n, given.n, started["dice"])
        fight = self.fights[number]
        fight.last = given.campaign.size
        if given.command.faces:
            fight.typed_at = given.n
        for joined in (*given.each("fight_started"), *given.each("fighters_joined")):
            for who in (fighter.id for fighter in joined["sheets"]):
                if who not in fight.came:
                    self._put(who, fights=self.slate(who).fights + 1)
                    fight.came[who] = self.slate(who)
                self._show(who, number)
        if given.each("fight_rewound"):
            fight.open = True

    def _fight_may_end(self, given: Given, number: int) -> None:
        """A player who has moved in a fight that was played out has seen what their character brought to it."""
        for ended in given.each("fight_ended"):
            fight = self.fights[number]
            fight.open = False
            for who in fight.moved if ended["outcome"] != "ended" and ended["cause"] != "rewind" else ():
                slate, came = self.slate(who), fight.came[who]
                if slate.tallies.get("seat_changed") == fight.went[who].tallies.get("seat_changed"):
                    brought = {kind: max(times, slate.seen.get(kind, 0)) for kind, times in came.counts().items()}
                    self._put(who, seen=slate.seen | brought)

    def _ruling(self, given: Given, changes: tuple[Change, ...]) -> None:
        if given.command.discretion == "enemy_ruling":
            self._raise("steered", self._on_the_board(given), given.occasion(*changes), given.fight)
        elif given.command.actor and (changes or given.command.discretion == "secret_ruling"):
            self._raise("ruling", [given.command.actor], given.occasion(*changes), given.fight)

    def _steering(self, given: Given) -> None:
        choice, args, number = given.command.discretion, given.command.args, given.fight
        if number is None:
            if choice not in ("settings", "token_reissued", "access_restored"):
                self._raise("steered", self._everyone(given), given.occasion(), None)
        elif choice in ("rewind", "end"):
            fight = self.fights[number]
            undid_dice = choice == "rewind" and (given.each("dice_remembered") or fight.typed_at > args["to"])
            kind: FlagKind = "abandoned" if choice == "end" else "rewind" if undid_dice else "steered"
            self._raise(kind, fight.came, given.occasion(), number)
        elif choice == "drop_witness":
            dropped = Change("witness", None, None, args["member"])
            self._raise("witness_dropped", self.fights[number].came, given.occasion(dropped), number)
        elif choice == "chosen_target" and args["target"] in self.fights[number].came:
            self._raise("steered", [args["target"]], given.occasion(), number)
        elif choice != "set_up":
            withdrawn = [args["who"]] if choice == "withdraw" else []
            changes = differences({}, plain(args.get("place", {})))
            self._raise("steered", [*self._on_the_board(given), *withdrawn], given.occasion(*changes), number)

    def _on_the_board(self, given: Given) -> list[str]:
        assert given.fight
        fight = given.campaign.fights.get(given.fight)
        return list(fight.board.sheets if fight else self.fights[given.fight].came)

    def _everyone(self, given: Given) -> list[str]:
        """All who are in play, but for the moderator's own NPCs."""
        in_play = given.campaign.characters.in_play()
        return [one.id for one in in_play if not given.is_npc(one.id) or self.slate(one.id).player]

    def _campaign_wide(self, given: Given) -> None:
        for configured in given.each("campaign_configured"):
            # As the newest version shows them, so that an upgrade changes none and a return to a default is seen.
            codec = rulebook(given.campaign.rules).codec
            settings = {**plain(codec.show(configured["settings"])), "dice": configured["dice"]}
            if self.settings and (changes := differences(self.settings, settings)):
                self._raise("ruling", self._everyone(given), given.occasion(*changes), None)
            self.settings = settings
        if given.command.command == "rest":
            named, characters = set(given.command.args.get("characters") or ()), given.campaign.characters
            left_out = [who for who in self._everyone(given) if (who not in named if named else characters[who].fight)]
            self._raise("steered", left_out, given.occasion(), None)

    def _skips_a_player(self, given: Given) -> bool:
        """The rules log no discretion when the sheet says NPC, even if that character has a player."""
        return any(self._others_players(given, one.skipped) for one in given.conduct)

    def _others_players(self, given: Given, among: Iterable[str]) -> list[str]:
        """The characters who have a player other than the command's giver."""
        return [who for who in among if self.slate(who).player not in (None, given.command.by)]

    def _passed_over(self, given: Given) -> None:
        passed = [who for one in given.conduct for who in one.skipped]
        passed += [who for one in given.conduct for who in one.unanswered]
        targets, timed_out = [who for one in given.conduct for who in one.exposed], given.command.by == "timeout"
        players = [who for who in passed if self._has_a_player(given, who) or (timed_out and not given.is_npc(who))]
        if players or (timed_out and targets):
            changes = [Change("passed_over", None, True, who) for who in players]
            changes += [Change("target", None, True, who) for who in targets]
            self._raise(
                "timed_out" if timed_out else "steered", players + targets, given.occasion(*changes), given.fight
            )
        else:
            self._favours(given, [], targets)

    def _has_a_player(self, given: Given, who: str) -> bool:
        return self.slate(who).player is not None

    def _move(self, given: Given, who: str, *, is_action: bool) -> None:
        slate, by = self.slate(who), given.command.by
        fight = self.fights[given.fight] if given.fight else None
        if by == slate.player:
            if fight and is_action and who not in fight.moved:
                fight.moved += (who,)
            if given.command.role == "moderator":
                self._moderators_own(given, who, is_action=is_action)
        elif by == slate.delegate:
            if fight and by not in fight.delegates.get(who, ()):
                fight.delegates[who] = (*fight.delegates.get(who, ()), by)
        elif slate.player:
            self._raise("played_by_another", [who], given.occasion(), given.fight)
        else:
            self._moderators_own(given, who, is_action=is_action)

    def _moderators_own(self, given: Given, who: str, *, is_action: bool) -> None:
        """A move for a character who has no player, or whose player is a moderator. Most are no flag."""
        benefit, campaign = given.book.logged[given.command.command].benefit, given.campaign
        helped = [who for one in given.conduct for who in one.helped]
        slighted: list[str] = []
        if benefit == "aid":
            if (target := given.command.args.get("target") or who) != who:
                near = self._on_the_board(given) if given.fight else self._everyone(given)
                pools = {one: campaign.sheet(one).pool for one in near if one != target}
                slighted = [one for one, pool in pools.items() if pool.value < pool.full]
        elif not given.fight:
            return
        elif benefit == "escape":
            fight = campaign.fights.get(given.fight)
            slighted = [one for one in fight.board.sheets if fight.board.status(one) == "able"] if fight else []
        elif not is_action or (helped and not campaign.sheet(who).helps_when_asked):
            # New orders, or a rescue against them, would get round `_favours`.
            slighted = [one for one in self._on_the_board(given) if one not in helped]
        else:
            self._favours(given, helped, [one for told in given.conduct for one in told.refused])
        self._raise("steered", self._others_players(given, slighted), given.occasion(), given.fight)

    def _favours(self, given: Given, helped: list[str], refused: list[str]) -> None:
        """Staying back for everybody is no flag, since a standing order does the same. Helping only some is one."""
        assert given.fight
        fight = self.fights[given.fight]
        refused = self._others_players(given, refused)
        slighted = [who for who in refused if set(fight.helped) - {who}]
        slighted += [who for who in fight.refused if set(helped) - {who}]
        fight.helped = tuple(dict.fromkeys((*fight.helped, *helped)))
        fight.refused = tuple(who for who in dict.fromkeys((*fight.refused, *refused)) if who not in slighted)
        self._raise("steered", slighted, given.occasion(), given.fight)

    def _seats(self, given: Given) -> None:
        by, holders = given.command.by, dict[str, str | None]()
        for seated in given.each("member_seated"):
            member = seated["member"]
            holders = dict.fromkeys(self.held.get(member, ())) | holders | dict.fromkeys(seated["characters"], member)
            self.held[member] = seated["characters"]
        for who, player in holders.items():
            slate = self.slate(who)
            if player != slate.player:
                self._put(who, player=player, was_seated=True, delegate=None)
                self._show(who, self._fight_of(given, who))
                if slate.was_seated:
                    self._unseat(given, who, given.occasion(Change("player", slate.player, player, who)))
        for delegated in given.each("character_delegated"):
            who = delegated["who"]
            self._put(who, delegate=delegated.get("to") if by == self.slate(who).player else None)
        for token in (*given.each("token_issued"), *given.each("token_revoked")):
            if token["member"] != by and not given.each("member_seated"):
                self._token_taken(given, token["member"])

    def _token_taken(self, given: Given, member: str) -> None:
        in_play = given.campaign.characters.in_play()
        lent = [one.id for one in in_play if self.slate(one.id).delegate == member]
        for who in dict.fromkeys((*self.held.get(member, ()), *lent)):
            self._unseat(given, who, given.occasion(Change("token", None, None, member)))

    def _unseat(self, given: Given, who: str, occasion: Occasion) -> None:
        slate, number = self.slate(who), self._fight_of(given, who)
        seen = slate.seen if slate.seen_at_first_change is None else slate.seen_at_first_change
        self._put(who, seen=seen, seen_at_first_change=seen)
        self._raise("seat_changed", [who], occasion, number)
        if number:
            self.fights[number].moved = tuple(one for one in self.fights[number].moved if one != who)

    def _fight_of(self, given: Given, who: str) -> int | None:
        character = given.campaign.characters.get(who)
        return character.fight if character else None
