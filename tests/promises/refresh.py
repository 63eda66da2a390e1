"""Records today's API, command line and Python names in surface/VERSION: `python -m tests.promises.refresh`.

It takes additions only. If anything that a release promised has been broken, it says what, and writes nothing.
"""

import json
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from api.app import resources
from api.http.openapi import document
from tests.promises import command_line, http_breaks, python_names

SURFACE = Path(__file__).parent / "surface"


class Promise(NamedTuple):
    file: str
    describe: Callable
    compare: Callable

    def today(self):
        return json.loads(json.dumps(self.describe()))

    def recorded(self, folder):
        return json.loads((folder / self.file).read_bytes())

    def breaks(self, folder):
        return list(self.compare(self.recorded(folder), self.today()))


HTTP = Promise("openapi.json", lambda: document(resources()), http_breaks.breaks)
COMMAND_LINE = Promise("command-line.json", command_line.describe, command_line.breaks)
PYTHON = Promise("python.json", python_names.describe, python_names.breaks)
PROMISES = (HTTP, COMMAND_LINE, PYTHON)


def surfaces(root=SURFACE):
    """One folder for each release."""
    return sorted(folder for folder in root.iterdir() if folder.is_dir())


def refresh(root=SURFACE):
    broken = [f"{then.name}: {found}" for then in surfaces(root) for one in PROMISES for found in one.breaks(then)]
    if broken:
        sys.exit("\n".join(["Nothing was written, since these are no additions:", *broken]))
    folder = root / version("dead-reckoning")
    folder.mkdir(exist_ok=True)
    for promise in PROMISES:
        (folder / promise.file).write_bytes(json.dumps(promise.today(), indent=1, sort_keys=True).encode() + b"\n")
    (folder / "help.txt").write_bytes(command_line.help_text().encode())


if __name__ == "__main__":
    refresh()
