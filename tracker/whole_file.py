"""Writes a file so that it appears whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def whole_file(path: Path, *, private: bool = False, replace: bool = True) -> Iterator[BinaryIO]:
    """A `private` file is its owner's alone. Without `replace`, the first of several writers wins."""
    path.parent.mkdir(mode=0o700 if private else 0o777, parents=True, exist_ok=True)
    draft = path.parent / f".{path.name}-{secrets.token_hex(6)}"
    draft.touch(mode=0o600 if private else 0o666, exist_ok=False)
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if replace:
            draft.replace(path)
        else:
            _unless_taken(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _unless_taken(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except OSError:
        if not path.exists():  # Not a lost race, but a file system without links.
            draft.rename(path)
