"""What can go wrong in the store, whichever database is under it."""


class StoreRefused(Exception):
    """This database or backup must not be used as asked. The message says why, and nothing was changed."""


class Conflict(Exception):
    """The campaign has moved on, or the idempotency key is taken. Nothing was written."""


class Unavailable(Exception):
    """The database failed or didn't answer in time. A write is either wholly there or wholly absent."""


class Damaged(Unavailable):
    """Events are missing from a campaign's log."""

    def __init__(self, campaign: str, n: int) -> None:
        super().__init__(f"Event {n} of campaign {campaign} is missing from the database.")
