"""Reads a proof or an export for a command that computes from its events, and says plainly why if it can't."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple

import click

from tracker.audit import Unreadable
from tracker.audit.walk import Fault, walk
from tracker.fairness.logfile import LogFile
from tracker.rules.events import Record
from tracker.rules.rulebook import Rulebook

file_argument = click.argument("file", type=click.Path(allow_dash=True, readable=False))
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, as the API gives it.")


class UnusableFile(click.ClickException):
    exit_code = 2


class CheckedEvents(NamedTuple):
    book: Rulebook
    fight: int | None
    """The fight that the records are of; None for a whole campaign's."""
    records: Iterator[Record]


@contextmanager
def checked_events(file: str, fight: int | None) -> Iterator[CheckedEvents]:
    """Exits with 1 at an event that the rules don't give, and with 2 if the file is unreadable or lacks the fight."""
    try:
        with click.open_file(file, "rb") as stream:
            log = LogFile(stream)
            wanted = log.header.fight if fight is None else fight
            found = (moment for moment in walk(log) if wanted is None or moment.record.fight == wanted)
            if (first := next(found, None)) is None:
                raise UnusableFile(
                    f"This file does not hold fight {wanted}." if wanted else "This file holds no events."
                )
            yield CheckedEvents(first.book, wanted, (moment.record for moment in chain([first], found)))
    except Fault as fault:
        raise click.ClickException(f"{fault} Run `reckon verify` on this file.") from None
    except Unreadable as why:
        raise UnusableFile(str(why)) from None
    except OSError as why:
        raise UnusableFile(f"Cannot read {click.format_filename(file)}: {why.strerror}.") from None
