"""The horde rules, as the campaign sees them."""

from collections.abc import Sequence
from typing import Any, ClassVar

from tracker.language.phrases import said
from tracker.rules.board import Combatant, Waiting
from tracker.rules.commands import Action, Command, Move
from tracker.rules.events import Event, sheet_changed
from tracker.rules.horde import (
    actions,
    chance_events,
    characters,
    judging,
    recovery,
    round_events,
    sheet_events,
    showing,
    sides,
    steps,
    story,
)
from tracker.rules.horde.board import HordeBoard, HordeSettings, good_faces
from tracker.rules.horde.chances import best_guard
from tracker.rules.horde.library import Armoury
from tracker.rules.horde.sheet import HordeSheet
from tracker.rules.play import Play
from tracker.rules.ruleset import RuleSet
from tracker.rules.shapes import changed


class HordeRules(RuleSet[HordeBoard]):
    name = "horde"
    version = 1
    settings = HordeSettings
    sheet = HordeSheet
    board = HordeBoard
    library = Armoury
    commands: ClassVar[tuple[type[Command], ...]] = (
        *characters.COMMANDS,
        *sides.COMMANDS,
        *actions.COMMANDS,
        *story.COMMANDS,
        *recovery.COMMANDS,
    )
    events: ClassVar[tuple[type[Event], ...]] = (
        *sides.EVENTS,
        *round_events.EVENTS,
        *chance_events.EVENTS,
        *sheet_events.EVENTS,
        *story.EVENTS,
    )
    foe_groups = "zombies"
    milestones = frozenset({"round_ended"})
    infection_clause = "H15"
    tactics = said(
        "Standing orders are followed. Of those who are asked, the one with the highest guard tries the "
        "rescue if it is more likely than not to succeed. Nobody withdraws, and no reinforcements come."
    )

    def step(self, play: Play[HordeBoard]) -> bool:
        return steps.step(play)

    def waiting(self, board: HordeBoard) -> Waiting:
        return showing.waiting(board)

    def combatants(self, board: HordeBoard) -> Sequence[Combatant]:
        return showing.combatants(board)

    def moves(self, board: HordeBoard) -> Sequence[Move]:
        return showing.moves(board)

    def describe(self, board: HordeBoard) -> dict[str, Any]:
        return showing.describe(board)

    def crowd(self, board: HordeBoard) -> int | None:
        return showing.describe(board).get("zombies")

    def candidates(self, board: HordeBoard, purpose: str) -> Sequence[str]:
        return showing.candidates(board, purpose)

    def tactic(self, board: HordeBoard) -> Action[HordeBoard]:
        if board.chance is None:
            return actions.Advance()
        if board.chance.stage == "hours":
            return judging.SetBiteHours(who=board.chance.target)
        if board.chance.rescuer:
            return judging.JudgeRescue(who=board.chance.rescuer)
        who, die = best_guard(board, board.undecided(board.chance)), board.settings.die
        return actions.Rescue(who=who) if 2 * good_faces(board.guard(who), die) > die else actions.Pass()

    def default(self, board: HordeBoard) -> Action[HordeBoard] | None:
        return actions.Pass() if board.chance and board.chance.stage == "asked" else None

    def wrap_up(self, play: Play[HordeBoard]) -> None:
        judging.keep_bite(play)
        for who in (*play.board.party, *play.board.opponents):
            recovery.recover_after_fight(play, who)

    def rewrite(self, who: str, before: HordeSheet, after: HordeSheet, cause: str) -> Sequence[Event]:
        """Every change of stamina is a `stamina_changed`, so that a reader can follow it by that kind alone."""
        events = sheet_changed(who, before, changed(after, stamina=before.stamina), cause)
        if after.stamina != before.stamina:
            events.append(sheet_events.StaminaChanged(who=who, before=before.stamina, after=after.stamina, cause=cause))
        return events
