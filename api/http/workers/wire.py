"""What the server and a worker send each other through their pipes. Both ends are this program, so it is pickled."""

import pickle
from typing import IO, Any, NamedTuple


class Asked(NamedTuple):
    """A request, as much of it as a worker needs. It is answered by a `Begun`, the body's chunks, and None."""

    environ: dict[str, str]
    body: bytes


class Begun(NamedTuple):
    status: int
    headers: list[tuple[str, str]]


def send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """`EOFError` once the other end has gone."""
    try:
        return pickle.load(pipe)
    except pickle.UnpicklingError as error:
        raise EOFError from error
