"""What an audit notes as lawful events go by: who chose what, who cut, and which secrets are still owed."""

import sys
from typing import Any, NamedTuple

from tracker.audit.changes import changed_by_hand
from tracker.audit.fault import Fault, shortened, withheld_though_revealed
from tracker.audit.namesakes import member_label
from tracker.audit.rerun import Step
from tracker.audit.verdict import Change, Choice, OutsideThrow, Prepared, plain
from tracker.fairness import beacon
from tracker.language.phrases import said
from tracker.rules.campaign.campaign_events import CampaignConfigured, CommandGiven
from tracker.rules.campaign.dice_events import ChainCommitted, DiceAwaited, RollMade, SecretDieRolled, ThrowOpened
from tracker.rules.campaign.fight_events import FightEnded, FightRewound, FightStarted
from tracker.rules.campaign.infection_events import InfectionRuledInSecret, Withheld
from tracker.rules.campaign.moving import CampaignContinued
from tracker.rules.campaign.roll_events import RollJudged, RollRevealed, SecretRollMade
from tracker.rules.campaign.sealing import SealOpened
from tracker.rules.campaign.sheet_events import CharacterDied, SecretsRevealed
from tracker.rules.campaign.witnessing import CosignEnd
from tracker.rules.events import Event, Record
from tracker.rules.state import CampaignState, DiceMode, Pause

NOTED: frozenset[type[Event]] = frozenset(
    {
        CampaignConfigured,
        CampaignContinued,
        ChainCommitted,
        CharacterDied,
        DiceAwaited,
        FightEnded,
        FightRewound,
        FightStarted,
        InfectionRuledInSecret,
        RollJudged,
        RollMade,
        RollRevealed,
        SealOpened,
        SecretDieRolled,
        SecretRollMade,
        SecretsRevealed,
        ThrowOpened,
        Withheld,
    }
)
_LONGEST_ACCOUNT = 400
_APART = ("reason", "opening")


class _Wait(NamedTuple):
    n: int
    at: int
    pause: Pause


class Ledger:
    def __init__(self) -> None:
        self.choices: list[Choice] = []
        self.prepared: dict[int, Prepared] = {}
        self.throws: list[OutsideThrow] = []
        self.modes: dict[DiceMode, None] = {}
        """The kinds of dice that fights were played with, in the order met."""
        self.usual_mode: DiceMode = "sealed"
        self.free_rolls = 0
        self.secret_rolls = 0
        self.unrevealed_rolls = 0
        self.open_fights: set[int] = set()
        self.last = 0
        """The last event that was run again, but for cosignatures on an end, which only vouch for what came before."""
        self.early_rounds: list[int] = []
        """Throws whose beacon round the log itself shows to have been out when it was fixed."""
        self._newest_round = 0
        self._waits: dict[int | None, _Wait] = {}
        self._anchors: dict[str, int] = {}
        self._pepper_at = 0
        self._args: dict[tuple[bool, str], tuple[dict[str, Any], str]] = {}
        self.withheld: dict[str, int] = {}
        """Each character's first secret event that the file withholds."""

    def note(self, step: Step) -> None:
        """Needs a step's command and its `NOTED` events; the rest may be left out."""
        n, fight, given = step.records[0]
        if not isinstance(given, CommandGiven):
            assert isinstance(given, SecretsRevealed)
            return self._revealed(n, given.who)
        if given.command != CosignEnd.command:
            self.last = step.campaign.size
        if given.discretion:
            self.choices.append(self._choice(step, n, fight, given))
        for record in step.records:
            if type(record.event) in NOTED:
                self._note_event(step.campaign, given, n, record)
        return None

    def _note_event(self, campaign: CampaignState, given: CommandGiven, given_n: int, record: Record) -> None:
        n, fight, event = record
        match event:
            case ThrowOpened():
                if fight and event.outside and given.role != "witness":
                    self._thrown(n, fight, event, given)
                self._waits.pop(fight, None)
            case DiceAwaited():
                if event.pause.throw:
                    self._waits[fight] = _Wait(given_n, given.at, event.pause)
                if event.pause.round and event.pause.round <= self._newest_round:
                    self.early_rounds.append(n)
            case FightStarted():
                self.modes[event.dice] = None
                self.open_fights.add(event.number)
                self._anchored(n, event.anchor)
            case FightEnded() | FightRewound():
                self._waits.pop(fight, None)
                (self.open_fights.discard if isinstance(event, FightEnded) else self.open_fights.add)(fight or 0)
            case SealOpened(seal=seal) if fight:
                self.prepared[fight] = Prepared(
                    fight, seal.n, seal.others, seal.withdrawn, seal.played, event.any_party
                )
            case ChainCommitted():
                self._anchored(n, event.anchor)
            case CampaignConfigured():
                self.usual_mode = event.dice
            case CampaignContinued():
                for who in event.move.withheld:  # The new server cannot reveal what it never had.
                    self.withheld.pop(who, None)
            case RollMade() | RollJudged():
                self.free_rolls += 1
            case SecretRollMade():
                self.secret_rolls += 1
                self.unrevealed_rolls += 1
            case RollRevealed():
                self.unrevealed_rolls -= 1
            case InfectionRuledInSecret():
                choice, ruled = self.choices[-1], f"infection_hours {event.hours}" if event.hours else "cure"
                change = Change("infection_hours" if event.hours else "cure", None, event.hours or True, event.who)
                what = f"{choice.what} ({ruled})"
                self.choices[-1] = choice._replace(reason=event.reason, what=what, changes=(change,))
            case SecretDieRolled():
                self._pepper_at = event.pepper_at
            case Withheld():
                self.withheld.setdefault(event.who, n)
                check = (fight, self._pepper_at) if event.bite else (None, 0)
                if not campaign.characters[event.who].may_withhold(n, *check):
                    self._revealed(campaign.characters[event.who].revealed_at, event.who)
            case SecretsRevealed() | CharacterDied():
                self._revealed(n, event.who)

    def _thrown(self, n: int, fight: int, event: ThrowOpened, given: CommandGiven) -> None:
        wait = self._waits.pop(fight)
        throw = OutsideThrow(n, fight, event.throw, wait.n, wait.at)
        if fixed := wait.pause.round:
            self._newest_round = max(self._newest_round, fixed)
            self.throws.append(throw._replace(round=fixed, round_time=beacon.round_time(fixed)))
        else:
            self.throws.append(throw._replace(cut_by=sys.intern(given.by), cut=event.outside))

    def _anchored(self, n: int, anchor: str | None) -> None:
        if anchor and (earlier := self._anchors.setdefault(anchor, n)) != n:
            raise reused_anchor(n, earlier)

    def _revealed(self, n: int, who: str) -> None:
        if hidden := self.withheld.get(who):
            raise withheld_though_revealed(hidden, n, who)

    def _choice(self, step: Step, n: int, fight: int | None, given: CommandGiven) -> Choice:
        campaign = step.campaign
        member, character = campaign.members.get(given.by), campaign.characters.get(given.actor or "")
        args, particulars = self._arguments(given, named=character is not None)
        what = given.command + (f" for {character.name}" if character else "") + particulars
        # A long campaign repeats these words many thousands of times.
        return Choice(
            n=n,
            kind=sys.intern(given.discretion or ""),
            by=sys.intern(given.by),
            name=sys.intern(member_label(campaign, member.id)) if member and member.name != member.id else None,
            reason=given.args.get("reason") or "",
            time=given.at,
            fight=fight,
            what=sys.intern(shortened(what, _LONGEST_ACCOUNT)),
            over_waiting_throw=fight in self._waits and given.command in ("rewind", "end", "drop_witness", "resume"),
            role=given.role and sys.intern(given.role),
            actor=given.actor and sys.intern(given.actor),
            command=sys.intern(given.command),
            args=args,
            changes=changed_by_hand(step.book.codec, given, step.records),
        )

    def _arguments(self, given: CommandGiven, *, named: bool) -> tuple[dict[str, Any], str]:
        """As JSON and in words. Each is worked out and held once, however often it is repeated."""
        shown = {name: one for name, one in given.args.items() if name not in _APART}
        if (key := (named, repr(shown))) not in self._args:
            self._args[key] = plain(shown), _particulars(shown, None, named=named)
        args, particulars = self._args[key]
        return args, _particulars(shown, given.faces, named=named) if given.faces else particulars


def _particulars(args: dict[str, Any], faces: tuple[int, ...] | None, *, named: bool) -> str:
    apart = ("who", "character") if named else ()
    told = _told({name: value for name, value in args.items() if name not in apart} | {"faces": faces})
    return f" ({told})" if told else ""


def _told(value: object) -> str:
    """Arguments in plain words, without those that are empty."""
    if isinstance(value, dict):
        given = ((name, one) for name, one in sorted(value.items()) if one not in (None, (), [], {}))
        return ", ".join(f"{name} {_nested(one)}" for name, one in given)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return " ".join(map(_nested, value)) if isinstance(value, list | tuple) else str(value)


def _nested(value: object) -> str:
    return f"[{_told(value)}]" if isinstance(value, dict) else _told(value)


def reused_anchor(n: int, earlier: int) -> Fault:
    why = said("Event {n} commits to the same anchor as event {earlier}: its dice are not fresh.", n=n, earlier=earlier)
    return Fault(n, "dice", why)
