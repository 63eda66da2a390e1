"""Works out what each character must reach in a roll, and whether they do."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tracker.language.phrases import fields, say
from tracker.rules.board import Sheet
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.dice_terms import parse_expression, roll_out
from tracker.rules.campaign.fields import field_of, value_of
from tracker.rules.campaign.roll_events import RollJudged
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.roll_terms import MAX_DICE, Aim, Terms
from tracker.rules.shapes import changed


def numbers_of(sheet: Sheet) -> dict[str, int]:
    """Those that can be rolled against."""
    return {name: one for name, one in vars(sheet).items() if type(one) is int and name not in sheet.ORDERS}


def aims_of(context: Context, terms: Terms, field: str = "characters") -> tuple[Aim, ...]:
    """Raises a `Refusal` unless the roll can be made now. `field` is the part of the command that says who rolls."""
    if parse_expression(terms.dice, keeping=True).dice * len(terms.characters) > MAX_DICE:
        raise Malformed(say("Must have from 1 to {most:,} dice.", most=MAX_DICE), "dice")
    if len(set(terms.characters)) < len(terms.characters):
        raise Malformed(say("Must not name a character twice."), field)
    if terms.against and terms.target is not None:
        raise Malformed(say("Give either {one} or {other}.", one=fields("against"), other=fields("target")), "target")
    if terms.needs and not terms.against and terms.target is None:
        raise Malformed(say("Give either {one} or {other}.", one=fields("against"), other=fields("target")), "needs")
    if terms.against and not terms.characters:
        raise Malformed(say("Say whose number it is."), "against")
    everyone = [context.living(who, field).id for who in terms.characters]
    if terms.against:
        return tuple(_against(context, who, terms.against, terms) for who in everyone)
    needs = None if terms.target is None else terms.needs or "at_least"
    aim = Aim(target=terms.target, needs=needs)
    return tuple(changed(aim, who=who) for who in everyone) or (aim,)


def _against(context: Context, who: str, against: str, terms: Terms) -> Aim:
    campaign, needs = context.campaign, terms.needs or "at_most"
    if against in (numbers := numbers_of(campaign.sheet(who))):
        return Aim(who=who, target=numbers[against], needs=needs)
    field = field_of(campaign, against)
    if field is None or field.kind == "text":
        raise Malformed(say("The sheets have no such number."), "against")
    if (number := value_of(campaign, who, against).number) is None:
        why = say("“{name}” is blank for {who}.", name=field.name, who=campaign.characters[who].name)
        raise NotNow(why, "against")
    return Aim(who=who, name=field.name, target=number, needs=needs)


def judge(terms: Terms, aims: Sequence[Aim], face: Callable[[str, int], int]) -> Iterator[RollJudged]:
    """`face` is given a die's label and sides. Labels only count on, so no choice of words or names picks a face."""
    expression = parse_expression(terms.dice, keeping=True)

    def numbered(before: int, number: int, sides: int) -> int:
        return face(f"roll/{before + number}", sides)

    for index, aim in enumerate(aims):
        faces, dropped, total = roll_out(expression, partial(numbered, index * expression.dice))
        success = None
        if aim.target is not None:
            success = total <= aim.target if aim.needs == "at_most" else total >= aim.target
        told = {"dice": terms.dice, "reason": terms.reason, "against": terms.against, **vars(aim)}
        yield RollJudged(faces=faces, dropped=dropped, total=total, success=success, **told)
