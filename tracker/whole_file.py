"""Writes a file so that it appears whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tracker.owner_only import make_private_file, make_private_folder


@contextmanager
def whole_file(path: Path, *, private: bool = False, replace: bool = True) -> Iterator[BinaryIO]:
    """A `private` file is its owner's alone. Without `replace`, the first of several writers wins."""
    draft = path.parent / f".{path.name}-{secrets.token_hex(6)}"
    if private:
        make_private_folder(path.parent)
        make_private_file(draft, exist_ok=False)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(exist_ok=False)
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
