"""The d20 rules, as the campaign sees them."""

from collections.abc import Sequence
from typing import Any, ClassVar

from tracker.rules.board import Combatant, Library, Waiting
from tracker.rules.commands import Action, Command, Move
from tracker.rules.d20 import (
    actions,
    between_fights,
    blow_events,
    characters,
    flight,
    flight_events,
    moderating,
    sheet_events,
    stocking,
    turn_events,
    turns,
)
from tracker.rules.d20.arrivals import freeze
from tracker.rules.d20.blows import dodge_number, may_react
from tracker.rules.d20.board import D20Settings, Field, side_of
from tracker.rules.d20.library import Additions, additions
from tracker.rules.d20.moves import legal_moves
from tracker.rules.d20.sheets import Block
from tracker.rules.d20.tactic import TACTICS, tactic
from tracker.rules.events import Event, sheet_changed
from tracker.rules.play import Play
from tracker.rules.roster import in_order
from tracker.rules.ruleset import RuleSet
from tracker.rules.shapes import changed


class D20(RuleSet[Field]):
    name = "d20"
    version = 1
    settings = D20Settings
    sheet = Block
    board = Field
    library = Additions
    commands: ClassVar[tuple[type[Command], ...]] = (
        *characters.COMMANDS,
        *moderating.COMMANDS,
        *actions.COMMANDS,
        *between_fights.COMMANDS,
        *stocking.COMMANDS,
    )
    events: ClassVar[tuple[type[Event], ...]] = (
        *turn_events.EVENTS,
        *blow_events.EVENTS,
        *flight_events.EVENTS,
        *sheet_events.EVENTS,
        *between_fights.EVENTS,
        *stocking.EVENTS,
    )
    foe_groups = "enemies"
    milestones = frozenset({"turn_began"})
    infection_clause = "D11"
    tactics = TACTICS

    def step(self, play: Play[Field]) -> bool:
        return turns.step(play)

    def waiting(self, board: Field) -> Waiting:
        if board.blows:
            blow = board.blows[-1]
            details = {"attacker": blow.who, "weapon": blow.weapon, "face": blow.face}
            return Waiting(what="reaction", who=(blow.target,), key=blow.place, details=details)
        return Waiting(what="action", who=tuple(board.yet_to_act()), key=str(board.turn))

    def combatants(self, board: Field) -> Sequence[Combatant]:
        return [_combatant(board, who) for who in (*board.party, *in_order(board.departed), *board.enemies)]

    def moves(self, board: Field) -> Sequence[Move]:
        return legal_moves(board)

    def tactic(self, board: Field) -> Action[Field]:
        return tactic(board)

    def default(self, board: Field) -> Action[Field] | None:
        """A player who doesn't answer in time dodges, or does nothing."""
        if board.blows:
            return None if board.sheet(board.blows[-1].target).npc else moderating.Pass()
        return moderating.Advance() if moderating.players_to_act(board) else None

    def describe(self, board: Field) -> dict[str, Any]:
        return {
            "turn": board.side,
            "place": {**vars(board.place)},
            "smoke": dict(board.smoke),
            "lure": board.lure_holder(),
            "library": {
                "weapons": [stocking.shown(one, self.version) for one in board.frozen.weapons.values()],
                "items": [stocking.shown(one, self.version) for one in board.frozen.items.values()],
            },
        }

    def candidates(self, board: Field, purpose: str) -> Sequence[str]:
        if purpose == "target":
            who = next(board.yet_to_act())
            return turns.targets_of(board, who, board.weapon_of_habit(who))
        return flight.pursuers(board, board.flight.who) if board.flight and purpose == "attacker" else ()

    def catalogue(self, library: Library) -> dict[str, Any]:
        return stocking.catalogue(additions(library), self.version)

    def admit(self, sheet: Block, library: Library) -> None:
        additions(library).admit(sheet)

    def rewrite(self, who: str, before: Block, after: Block, cause: str) -> Sequence[Event]:
        rest = sheet_changed(who, before, changed(after, life=before.life, endurance=before.endurance), cause)
        return [*rest, *sheet_events.pool_changes(who, before, after)]

    def ruled(self, play: Play[Field], who: str) -> None:
        freeze(play, [play.board.sheets[who]])


def _combatant(board: Field, who: str) -> Combatant:
    enemy, judged = board.enemy_sheets.get(who), board.stances[who].judged
    return Combatant(
        id=who,
        side=side_of(who),
        status=board.status(who),
        sheet=board.sheet(who),
        name=f"{enemy.label or enemy.kind} {who[1:]}" if enemy else None,
        details={
            "stunned": board.turn > 0 and board.is_stunned(who),
            "protected": board.turn > 0 and board.is_protected(who),
            "crippled": board.is_crippled(who),
            "dodge": dodge_number(board, who) if board.is_able(who) and may_react(board, who) else None,
            **({"judged": {**vars(judged)}} if judged else {}),
        },
    )
