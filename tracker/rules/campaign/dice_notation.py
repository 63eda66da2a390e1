"""Rewrites typed or pasted dice in the form that the rules read, such as 2d6+1.

A signed roll holds its dice as they were typed, so what this accepts is part of the rules.
"""

import re
from contextlib import suppress

from tracker.rules.campaign.dice_terms import parse_dice
from tracker.rules.codec import Json
from tracker.rules.refusal import Malformed

LONGEST = 1_200
"""Room for the dice and a reason. Anything longer is left for the schema to refuse."""

_PLAIN_SIGNS: dict[int, str | None] = {
    **{wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\u2796\ufe63"), "-"),
    **dict.fromkeys(map(ord, "\u2795\ufe62"), "+"),
    **dict.fromkeys(map(ord, "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0f\ufeff")),
}
_COMMENT = re.compile("[#\uff03]|//")
_WRAPPED = re.compile(r"[/!]r(?:oll)? ?(.+)|\[\[(.+)\]\]|`(.+)`|\[(?:dice|roll)\](.+)\[/(?:dice|roll)\]|\(([^()]+)\)")
_BRACKETED_NUMBER = re.compile(r"(?<=[-+]) ?\( ?([-+]? ?[0-9]+) ?\)")
_TERM = re.compile(
    r"([-+ ]*)(?:([0-9]*) ?(?:d(?:[eé]\u0301?s?)?|w(?:ürfel)?) ?([0-9]+|%)(?: ?k([hl]?)([0-9]*))?|([0-9]+))"
)


def with_plain_dice(field: str | None, body: Json) -> Json:
    """A command's fields, with its dice in plain form. What cannot be read stays, for the rules to refuse."""
    typed = body.get(field or "")
    if not field or not isinstance(typed, str) or len(typed) > LONGEST:
        return body
    with suppress(Malformed):
        parse_dice(typed)
        return body
    dice, *comment = _COMMENT.split(typed, maxsplit=1)
    plain, words = _plain(dice), " ".join("".join(comment).split())
    if plain is None:
        return body
    # Only a free roll, whose field is `dice`, has a reason that a comment can become.
    explains = field == "dice" and words and body.get("reason") in (None, "")
    return {**body, field: plain, **({"reason": words} if explains else {})}


def _plain(typed: str) -> str | None:
    text = " ".join(typed.translate(_PLAIN_SIGNS).lower().split())
    while wrapped := _WRAPPED.fullmatch(text):
        text = next(filter(None, wrapped.groups())).strip()
    text, position, terms = _BRACKETED_NUMBER.sub(r"\1", text), 0, list[str]()
    while position < len(text):
        term = _TERM.match(text, position)
        if not term or (terms and not term[1].strip()):  # Without a sign, "1d6 2" could mean anything.
            return None
        signs, count, sides, end, kept, number = term.groups()
        value = number or f"{count or 1}d{sides.replace('%', '100')}"
        value += "" if end is None else f"k{end or 'h'}{kept or 1}"
        terms.append(("-" if signs.count("-") % 2 else "+") + value)
        position = term.end()
    # The rules take no sign in front, so a term that is added goes first.
    first = next((index for index, term in enumerate(terms) if term[0] == "+"), None)
    return None if first is None else terms.pop(first)[1:] + "".join(terms)
