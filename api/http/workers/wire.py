"""What the server and a worker send each other through their pipes. Both ends are this program, so it is pickled."""

import pickle
from collections.abc import Sequence
from typing import IO, Any, NamedTuple

from tracker.application.service import Done
from tracker.rules.campaign.campaign_events import CommandGiven


class Asked(NamedTuple):
    """A request, as much of it as a worker needs. It is answered by a `Begun`, the body's chunks, and None."""

    environ: dict[str, str]
    body: bytes
    writes: bool = False


class Recorded(NamedTuple):
    """A command that a worker has stored, with its first and last event."""

    campaign: str
    command: str
    first: int
    last: int

    @classmethod
    def of(cls, done: Done) -> "Recorded":
        given = done.records[0]
        assert isinstance(given.event, CommandGiven)
        return cls(done.campaign.id, given.event.command, given.n, done.records[-1].n)


class Begun(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    recorded: Sequence[Recorded] = ()


def send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """`EOFError` once the other end has gone."""
    try:
        return pickle.load(pipe)
    except pickle.UnpicklingError as error:
        raise EOFError from error
