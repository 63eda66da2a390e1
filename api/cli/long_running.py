"""What `watch`, `witness` and `bot` share: a campaign's link, their output, and how they end."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import NoReturn

import click

from api.witness.remote import Remote
from api.witness.store import StoreFault


def remote_at(link: str, parameter: str, token: str | None = None) -> Remote:
    try:
        return Remote.at(link, token)
    except ValueError as flaw:
        raise click.BadParameter(f"{flaw}.", param_hint=parameter) from None


@contextmanager
def until_stopped(last_words: str) -> Iterator[None]:
    """Exits with 0 at Ctrl-C or SIGTERM, and with 2 if the command's files cannot be used."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # As process 1 in a container, it would be ignored.
    try:
        yield
    except StoreFault as why:
        stop(2, f"Could not start. {why}")
    except OSError as why:
        stop(2, f"Could not start. {disk_fault(why)}")
    except KeyboardInterrupt:
        stop(0, last_words)


def disk_fault(why: OSError) -> str:
    return f"{why.filename or 'The disk'}: {why.strerror}."


def with_bell(message: str) -> str:
    return "\a" * sys.stderr.isatty() + message


def tell(sentence: str) -> None:
    click.echo(f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC  {sentence}")


def stop(code: int, message: str) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(code)
