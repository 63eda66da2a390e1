"""Free rolls, outside fights. They answer at once, so they are always sealed."""

import re
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from tracker.fairness import dice
from tracker.language.phrases import say
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.dice_events import ChainCommitted, DieRolled, RollMade
from tracker.rules.campaign.throws import open_throw
from tracker.rules.commands import Command
from tracker.rules.refusal import Malformed
from tracker.rules.values import Reason, Typed

MAX_DICE = 1_000
MAX_SIDES = 1_000_000

# German and French players write W (Würfel) and D.
_TERM = re.compile(r" *([+-]) *(?:([0-9]{0,9})[dDwW]([0-9]{1,9})|([0-9]{1,9})) *")


class Term(NamedTuple):
    sign: int
    dice: int
    sides: int


def parse_dice(expression: str) -> tuple[list[Term], int]:
    """The dice and the constant of an expression such as `2d6+1`."""
    text, position, terms, constant = f"+{expression}", 0, [], 0
    while position < len(text):
        found = _TERM.match(text, position)
        if not found:
            raise Malformed(say("Must be dice and numbers joined by + or -, such as 2d6+1."), "dice")
        sign, position = -1 if found[1] == "-" else 1, found.end()
        if found[4]:
            constant += sign * int(found[4])
        else:
            terms.append(Term(sign, int(found[2] or 1), int(found[3])))
    if not terms or any(term.dice == 0 for term in terms) or sum(term.dice for term in terms) > MAX_DICE:
        raise Malformed(say("Must have from 1 to {most:,} dice.", most=MAX_DICE), "dice")
    if any(not 1 <= term.sides <= MAX_SIDES for term in terms):
        raise Malformed(say("A die has from 1 to {most:,} sides.", most=MAX_SIDES), "dice")
    return terms, constant


def commit_chain(context: Context) -> None:
    nonce, anchor = context.inputs.chain(context.next)
    context.emit(ChainCommitted(nonce=nonce, anchor=anchor))


@dataclass(frozen=True, kw_only=True)
class Roll(Command):
    """Roll dice outside a fight, such as 2d6+1."""

    command = "roll"
    giver = "member"
    dice: Annotated[str, Typed(100)]
    reason: Reason | None = None

    def decide(self, context: Context) -> None:
        terms, total = parse_dice(self.dice)
        if context.campaign.chains[0].throws == dice.THROWS:
            commit_chain(context)
        throw = open_throw(context, context.campaign.chains[0])
        faces: list[int] = []
        for term in terms:
            for _ in range(term.dice):
                label = f"roll/{len(faces) + 1}"
                faces.append(dice.face(throw.key, label, term.sides))
                context.emit(DieRolled(label=label, sides=term.sides, face=faces[-1], throw=throw.number))
                total += term.sign * faces[-1]
        context.emit(RollMade(dice=self.dice, faces=tuple(faces), total=total))


COMMANDS = (Roll,)
