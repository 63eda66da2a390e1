"""Keeps a file or a folder from the machine's other users. On Windows a file mode does not, so it sets an ACL."""

import logging
import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

WINDOWS = sys.platform == "win32"
_SYSTEM_AND_ADMINISTRATORS = ("S-1-5-18", "S-1-5-32-544")  # By number, since their names are translated.

log = logging.getLogger(__name__)


def make_private_folder(path: Path) -> None:
    """One that exists is left as its owner made it."""
    if not path.is_dir():
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        _restrict(path, "(OI)(CI)F")


def make_private_file(path: Path, *, exist_ok: bool = True) -> None:
    path.touch(mode=0o600, exist_ok=exist_ok)
    _restrict(path, "F")


def _restrict(path: Path, rights: str) -> None:
    if not WINDOWS:
        return
    try:
        grants = [f"*{who}:{rights}" for who in (_own_id(), *_SYSTEM_AND_ADMINISTRATORS)]
        _run("icacls", str(path.absolute()), "/inheritance:r", "/grant:r", *grants)
    except (OSError, IndexError, subprocess.SubprocessError):
        # A USB stick with FAT has no ACLs, and is still a good place for a backup.
        log.warning("Windows cannot keep other users out of %s. Encrypt any backup that you keep there.", path.parent)


@cache
def _own_id() -> str:
    found: list[bytes] = re.findall(rb"S-1-[\d-]+", _run("whoami", "/user", "/fo", "csv", "/nh"))
    return found[-1].decode()


def _run(program: str, *arguments: str) -> bytes:
    # By its full path, since Git for Windows puts another whoami on PATH.
    path = Path(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", f"{program}.exe")
    return subprocess.run([path, *arguments], capture_output=True, check=True, timeout=60).stdout
