"""Why a command is turned down. A refused command records nothing and shows no die."""

from typing import ClassVar


class Refusal(Exception):
    """`field` names the part of the command at fault, as a path such as `zombies.0.count`."""

    code: ClassVar[str]

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message

    def within(self, part: str | int) -> "Refusal":
        """The same refusal, seen from the object or list that holds `part`."""
        self.field = f"{part}.{self.field}" if self.field else str(part)
        return self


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
        super().__init__(f"This needs version {version} of the rules. Upgrade the campaign between fights.", field)


class NotYours(Refusal):
    """Somebody else could do it."""

    code = "not_yours"


class NoSuch(Refusal):
    """The fight, character, member or dispute that the command is addressed to does not exist."""

    code = "not_found"
