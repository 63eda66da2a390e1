"""What can go wrong in the store, whichever database is under it."""


class StoreRefused(Exception):
    """This database or backup must not be used as asked. The message says why, and nothing was changed."""


class Conflict(Exception):
    """The campaign has moved on, or the idempotency key is taken. Nothing was written."""


class Unavailable(Exception):
    """The database failed or didn't answer in time. A write is either wholly there or wholly absent."""


class Lost(Unavailable):
    """The database's file was deleted or replaced while it was open. What is written to it now would vanish."""


class Damaged(Unavailable):
    """An event from `first` to `last` is missing, or is not what was written. Trying again does not help."""

    RECOVERY = (
        "Nothing is signed or built on it. The host can mend it with `reckon check --repair FILE`, "
        "where FILE is a backup, or a moderator's export, from before the damage."
    )

    def __init__(self, campaign: str, first: int, last: int | None = None, what: str = "is missing from") -> None:
        self.campaign, self.first, self.last = campaign, first, last or first
        which = f"Event {first}" if self.last == first else f"One of the events {first} to {last}"
        self.finding = f"{which} of campaign {campaign} {what} the database."
        super().__init__(f"{self.finding} {self.RECOVERY}")


class Altered(Damaged):
    def __init__(self, campaign: str, first: int, last: int | None = None) -> None:
        super().__init__(campaign, first, last, "has been changed in")


class Misfiled(Damaged):
    """The event may be sound, but what the database says about it is not."""

    RECOVERY = "Nothing is signed or built on it. The host can mend it with `reckon check --repair`."

    def __init__(self, campaign: str, first: int, last: int | None = None) -> None:
        super().__init__(campaign, first, last, "is wrongly indexed in")
