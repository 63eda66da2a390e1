"""Who gives a command and where, and what they mean by a name."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from api.bot.cards import MOST_CHOICES, Words
from api.bot.seat import CannotDo, Seat
from tracker.language.phrases import Value, joined, say


class Asker(NamedTuple):
    user: int
    channel: int
    words: Words
    seats: Sequence[Seat]

    def seat(self) -> Seat:
        for seat in self.seats:
            if seat.channel(self.channel):
                return seat
        raise CannotDo(say("This channel is tied to no campaign. A moderator can do that with /channel."))

    def aloud(self) -> Words:
        """The channel's language, for what everyone reads."""
        channel = self.seat().channel(self.channel)
        return Words(channel.language) if channel else self.words


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().casefold()


def pick(words: Words, typed: str | None, among: Mapping[str, Value]) -> str:
    """By its key, which a suggestion sends, or by its whole name. With nothing typed, the only one."""
    if typed and typed in among:
        return typed
    found = [key for key, name in among.items() if typed is None or folded(words.plain(name)) == folded(typed)]
    if len(found) == 1:
        return found[0]
    if not among:
        raise CannotDo(say("There is nothing to choose from."))
    names = joined(", ", list(among.values())[:MOST_CHOICES])
    raise CannotDo(say("Choose one from the list that appears as you type: {names}.", names=names))
