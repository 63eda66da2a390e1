"""The language of a command's output, and long output for the commands whose exit code is their verdict."""

import errno
import os
import sys
from collections.abc import Iterable

import click

from tracker.language.catalogue import LANGUAGES, catalogue
from tracker.language.phrases import Catalogue


def _catalogue(context: click.Context, option: click.Parameter, language: str | None) -> Catalogue:
    if language is None:
        return catalogue("en")
    from projections.telling.names import for_people  # Only now, so that `verify` starts at once.

    return for_people(language)


lang_option = click.option(
    "--lang", type=click.Choice(LANGUAGES), callback=_catalogue, help="The language of the sentences.  [default: en]"
)


def write(pieces: Iterable[str]) -> None:
    """A console that cannot show a name, or a pager that is closed early, must not change the exit code."""
    encoding = sys.stdout.encoding or "utf-8"
    try:
        for piece in pieces:
            sys.stdout.write(piece.encode(encoding, "backslashreplace").decode(encoding))
        sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows calls a closed pipe an invalid argument.
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
