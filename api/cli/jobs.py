"""What the commands that work on an installation share: where it is, plain errors, and a progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from tqdm import tqdm

from tracker.config import DEFAULT_DATA, ConfigError
from tracker.rules.refusal import Refusal
from tracker.store import StoreRefused, Unavailable

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default=DEFAULT_DATA,
    show_default=True,
    metavar="DIR",
    help="Where the SQLite database and the secrets are kept.",
)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Trouble with settings, files or the database ends the command with one sentence. Also a decorator."""
    try:
        yield
    except (ConfigError, StoreRefused, Unavailable, Refusal) as error:
        raise click.ClickException(str(error)) from error
    except BrokenPipeError:
        raise  # Output piped to `head`: click ends quietly.
    except OSError as error:
        where = f": {click.format_filename(error.filename)}" if error.filename else ""
        raise click.ClickException(f"{error.strerror or error}{where}") from error


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[int, int], None]]:
    """Takes the events done and their total. It shows only on a terminal."""
    with tqdm(desc=doing, unit=" events", unit_scale=True, delay=0.5, leave=False, disable=None) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show


def counted(campaigns: int, events: int) -> str:
    return f"{campaigns:,} campaign{'' if campaigns == 1 else 's'} ({events:,} events)"
