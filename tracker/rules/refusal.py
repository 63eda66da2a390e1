"""Why a command is turned down. A refused command records nothing and shows no die."""

from collections.abc import Callable, Iterable
from typing import ClassVar, TypeVar

from tracker.language.phrases import Phrase, Term, Value, in_english, say

T = TypeVar("T")

_STATUSES = {
    "dead": say("{who} is dead."),
    "down": say("{who} is down."),
    "retired": say("{who} is retired."),
    "hidden": say("{who} is hidden."),
    "fled": say("{who} has fled."),
}


def has_status(who: Value, status: str) -> Phrase:
    return _STATUSES.get(status, say("{who} is {status}.", status=Term("word", status))).given(who=who)


def of_field(field: str | None, why: Value) -> Value:
    return say("{field}: {why}", field=Term("field", field), why=why) if field else why


class Refusal(Exception):
    """`field` names the part of the command at fault, as a path such as `zombies.0.count`.

    A phrase is put into words only when somebody reads it. A plain string is shown as it is, in every language.
    """

    code: ClassVar[str]

    def __init__(self, message: Value, field: str | None = None) -> None:
        super().__init__(message)
        self.phrase = message
        self.field = field

    @property
    def message(self) -> str:
        return in_english(self.phrase)

    def __str__(self) -> str:
        return in_english(of_field(self.field, self.phrase))

    def within(self, part: str | int) -> "Refusal":
        """The same refusal, seen from the object or list that holds `part`."""
        self.field = f"{part}.{self.field}" if self.field else str(part)
        return self


def for_each(part: str, items: Iterable[T], do: Callable[[T], None]) -> None:
    """A refusal names the item of the list `part` that it is about."""
    for index, item in enumerate(items):
        try:
            do(item)
        except Refusal as refusal:
            raise refusal.within(index).within(part) from None


class Malformed(Refusal):
    """Wrong whatever the state of the game."""

    code = "malformed"


class NotNow(Refusal):
    """Well formed, but the game does not allow it as things stand."""

    code = "not_now"


class NeedsUpgrade(NotNow):
    """Only a later version of the rules has this command, field or value."""

    code = "needs_upgrade"

    def __init__(self, version: int, field: str | None = None) -> None:
        super().__init__(
            say("This needs version {version} of the rules. Upgrade the campaign between fights.", version=version),
            field,
        )


class NotYours(Refusal):
    """Somebody else could do it."""

    code = "not_yours"


class NoSuch(Refusal):
    """The fight, character, member or dispute that the command is addressed to does not exist."""

    code = "not_found"
