"""Reads a dice expression in plain form, and adds up its faces."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tracker.language.phrases import say
from tracker.rules.refusal import Malformed
from tracker.rules.roll_terms import MAX_DICE, MAX_SIDES

# German and French players write W (Würfel) and D.
_TERM = re.compile(r" *([+-]) *(?:([0-9]{0,9})[dDwW]([0-9]{1,9})(?:k([hl])([0-9]{1,9}))?|([0-9]{1,9})) *")


class Term(NamedTuple):
    sign: int
    dice: int
    sides: int


class Keep(NamedTuple):
    highest: bool
    dice: int


class Expression(NamedTuple):
    terms: list[tuple[Term, Keep | None]]
    constant: int

    @property
    def dice(self) -> int:
        return sum(term.dice for term, _ in self.terms)


class Fallen(NamedTuple):
    faces: tuple[int, ...]
    dropped: tuple[int, ...]
    """The places in `faces`, from 0, of the dice that do not count."""
    total: int


def parse_expression(expression: str, *, keeping: bool) -> Expression:
    """With `keeping`, `4d6kh3` keeps the highest three dice, and `2d20kl1` the lowest one."""
    text, position, constant = f"+{expression}", 0, 0
    terms: list[tuple[Term, Keep | None]] = []
    while position < len(text):
        found = _TERM.match(text, position)
        if not found or (found[4] and not keeping):
            raise Malformed(say("Must be dice and numbers joined by + or -, such as 2d6+1."), "dice")
        sign, position = -1 if found[1] == "-" else 1, found.end()
        if found[6]:
            constant += sign * int(found[6])
        else:
            keep = Keep(found[4] == "h", int(found[5])) if found[4] else None
            terms.append((Term(sign, int(found[2] or 1), int(found[3])), keep))
    read = Expression(terms, constant)
    if not terms or any(term.dice == 0 for term, _ in terms) or read.dice > MAX_DICE:
        raise Malformed(say("Must have from 1 to {most:,} dice.", most=MAX_DICE), "dice")
    if any(not 1 <= term.sides <= MAX_SIDES for term, _ in terms):
        raise Malformed(say("A die has from 1 to {most:,} sides.", most=MAX_SIDES), "dice")
    if any(keep and not 1 <= keep.dice <= term.dice for term, keep in terms):
        raise Malformed(say("Must keep at least one die, and no more than are rolled."), "dice")
    return read


def parse_dice(expression: str) -> tuple[list[Term], int]:
    """The dice and the constant of an expression such as `2d6+1`."""
    terms, constant = parse_expression(expression, keeping=False)
    return [term for term, _ in terms], constant


def roll_out(expression: Expression, face: Callable[[int, int], int]) -> Fallen:
    """`face` is given a die's number, from 1, and its sides. Of equal faces, the earlier is kept."""
    faces, dropped, total = list[int](), list[int](), expression.constant
    for term, keep in expression.terms:
        places = list(range(len(faces), len(faces) + term.dice))
        faces += [face(place + 1, term.sides) for place in places]
        if keep:
            places.sort(key=faces.__getitem__, reverse=keep.highest)
            dropped += sorted(places[keep.dice :])
            del places[keep.dice :]
        total += term.sign * sum(faces[place] for place in places)
    return Fallen(tuple(faces), tuple(dropped), total)
