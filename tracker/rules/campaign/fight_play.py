"""Plays a rule set's steps for real: every die and event goes into the log."""

from typing import Any

from tracker.fairness import beacon, dice
from tracker.language.phrases import say
from tracker.rules.board import B
from tracker.rules.campaign.batch import Batch
from tracker.rules.campaign.dice_events import DiceAwaited, DieRolled, SecretDieRolled
from tracker.rules.campaign.fight_events import DeadlineSet, FightEnded, FighterLeft
from tracker.rules.campaign.infection_events import BiteChecked, BiteEscaped, Bitten, Withheld
from tracker.rules.campaign.sheet_events import CharacterDied
from tracker.rules.campaign.throws import CommandDice, NoFaceYet, OpenThrow
from tracker.rules.campaign.witness_events import ThrowAbandoned
from tracker.rules.commands import Action
from tracker.rules.events import Event
from tracker.rules.play import MAX_EVENTS_A_COMMAND, Play
from tracker.rules.refusal import NotNow
from tracker.rules.shapes import changed
from tracker.rules.state import Fight, Outcome, Pause

MAX_EVENTS_A_FIGHT = 200_000
_WAITING = {
    "faces": say("Fight {fight} is waiting for the face of a d{sides}."),
    "cut": say("Fight {fight} is waiting for a player's cut."),
    "witness": say("Fight {fight} is waiting for its witnesses."),
    "beacon": say("Fight {fight} is waiting for the beacon."),
}


class FightPlay(Play[B]):
    def __init__(self, batch: Batch) -> None:
        assert batch.fight
        self._batch, self.fight = batch, batch.fight
        self.board: Any = batch.fight.board
        self.library, self.version = batch.campaign.library, batch.version
        self.dice = CommandDice(batch)
        self._may_roll = False
        self._rolled: list[int] = []
        self._held: list[int] = []

    def take(self, action: Action[B]) -> None:
        if not action.aside:
            self.insist_on_playable()
        elif self.fight.length > 2 * MAX_EVENTS_A_FIGHT:
            raise NotNow(say("This fight is too long to take more."))
        action.check(self.board)
        action.perform(self)
        if not action.aside:
            self.play_on()

    def insist_on_open(self) -> None:
        if self.fight.outcome:
            raise NotNow(say("Fight {fight} is over.", fight=self.fight.number))

    def insist_on_playable(self) -> None:
        """Nothing that bears on a fight may change while it waits for a die, or the owner could steer."""
        self.insist_on_open()
        if pause := self.fight.pause:
            raise NotNow(_WAITING[pause.source].given(fight=self.fight.number, sides=pause.sides or 0))
        insist_on_room(self.fight)

    def play_on(self, rolled: tuple[int, ...] = ()) -> None:
        """Runs steps until somebody has to decide, a die is missing or the fight is over."""
        self._held = list(reversed(rolled))
        step, fight = self._batch.rules.step, self.fight
        try:
            while fight.outcome is None:
                self._may_roll, self._rolled = True, []
                if not step(self):
                    break
        except NoFaceYet as die:
            self.wait(Pause(source="faces", rolled=tuple(self._rolled), **vars(die)))
        self._may_roll = False
        self.keep_time()

    def wait(self, pause: Pause) -> None:
        chain, panel = self.fight.chain, self.fight.panel
        if panel and not panel.serving:
            return self.play_on(pause.rolled)
        if chain and panel:
            # A witness who saw a link before anchoring could pick a chain to suit.
            pause = changed(pause, source="witness", throw=None if panel.awaited(None) else chain.throws + 1)
        elif chain:
            fixed = beacon.round_for(self._batch.order.at) if self.fight.dice == "beacon" else None
            pause = changed(pause, source=self.fight.dice, throw=chain.throws + 1, round=fixed)
        return self.emit(DiceAwaited(pause=pause))

    def abandon_throw(self) -> None:
        """For whatever interrupts a throw that witnesses were asked for. Its number is never asked for again."""
        if self.fight.panel and self.fight.pause and self.fight.pause.throw:
            self.emit(ThrowAbandoned(throw=self.fight.pause.throw))

    def keep_time(self) -> None:
        """Starts a deadline when a new wait on the players begins."""
        fight, rules = self.fight, self._batch.rules
        if fight.outcome or not fight.wait_seconds:
            return
        wait = None
        if not fight.pause and not used_up(fight) and rules.default(self.board):
            waiting = rules.waiting(self.board)
            wait = f"{waiting.what}/{waiting.key}"
        if wait != fight.due_for:
            self.emit(DeadlineSet(due=self._batch.order.at + fight.wait_seconds if wait else None, wait=wait))

    def emit(self, event: Event) -> None:
        self._may_roll = False
        self._batch.emit(event)

    def roll(self, label: str, sides: int, purpose: str, who: str | None = None) -> int:
        assert self._may_roll, "a step rolls all of its dice before it emits anything"
        if self._held:
            face = self._held.pop()
        elif self.fight.chain:
            throw = self._throw(label, sides, purpose, who)
            face = dice.face(throw.key, label, sides)
            self._batch.emit(DieRolled(label=label, sides=sides, face=face, throw=throw.number))
        elif face := self.dice.typed(sides, purpose) or 0:
            self._batch.emit(DieRolled(label=label, sides=sides, face=face))
        else:
            raise NoFaceYet(label, sides, purpose, who)
        self._rolled.append(face)
        return face

    def _throw(self, label: str, sides: int, purpose: str, who: str | None) -> OpenThrow:
        throw = self.dice.throw_for(self.fight, label, sides)
        if throw is None:
            raise NoFaceYet(label, sides, purpose, who)
        return throw

    def check_bite(self, label: str, who: str, *, hours: int, left: int, clause: str, check: str = "") -> None:
        sides = self.fight.settings.bite_die
        if self.fight.settings.secret_bites:
            self._check_in_secret(label, who, hours=hours, left=left, clause=check or clause)
        elif sides == 0:
            return
        elif sides == 1 or (face := self.roll(label, sides, "bite", who)) == 1:
            self.emit(Bitten(who=who, hours=hours, left=left, clause=clause))
        else:
            self.emit(BiteEscaped(who=who, sides=sides, face=face, clause=check or clause))

    def _check_in_secret(self, label: str, who: str, **working: Any) -> None:
        assert self._may_roll and self.fight.chain
        sides = self.fight.settings.bite_die
        throw = self._throw(label, sides, "bite", who)
        joining = self.fight.pepper_for(who, throw.number)
        die: dict[str, Any] = {
            "who": who,
            "label": label,
            "sides": sides,
            "throw": throw.number,
            "pepper_at": joining.n,
        }
        self.emit(SecretDieRolled(**die))
        secret = self._batch.inputs.pepper(self._batch.next, self.fight.chain, who, joining)
        if secret is None:
            check = {"key": throw.key.hex(), "commitment": joining.commitment, "fields": die | working}
            self.emit(Withheld(who=who, bite=True, check=check))
            return
        face = dice.face(dice.secret_key(throw.key, secret.pepper), label, sides)
        self.emit(
            BiteChecked(pepper=secret.pepper.hex(), salt=secret.salt, face=face, bitten=face == 1, **die, **working)
        )

    def kill(self, who: str, cause: str, clause: str) -> None:
        self.emit(CharacterDied(who=who, cause=cause, clause=clause))

    def dismiss(self, who: str) -> None:
        self.emit(FighterLeft(who=who))

    def end(self, outcome: Outcome, cause: str, clause: str) -> None:
        self._batch.rules.wrap_up(self)
        self.emit(FightEnded(outcome=outcome, cause=cause, clause=clause or None))

    @property
    def spent(self) -> bool:
        return len(self._batch.records) >= MAX_EVENTS_A_COMMAND


def used_up(fight: Fight) -> bool:
    return fight.length > MAX_EVENTS_A_FIGHT or (fight.chain is not None and fight.chain.throws >= dice.THROWS)


def insist_on_room(fight: Fight) -> None:
    if used_up(fight):
        raise NotNow(
            say("Fight {fight} has used all of its throws or events, and can only be ended.", fight=fight.number)
        )
