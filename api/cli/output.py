"""Long output, for the commands whose exit code is their verdict."""

import errno
import os
import sys
from collections.abc import Iterable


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
