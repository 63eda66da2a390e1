"""The baseline: release 1.0.0, taken from the git history and run with the libraries that are installed here."""

import io
import subprocess
import sys
import tarfile
from pathlib import Path

from tests.support.servers import Reckon

COMMIT = "48db858"


class FirstRelease(Reckon):
    def __init__(self, **settings: str | None) -> None:
        super().__init__(None, **settings)
        packed = subprocess.check_output(["git", "archive", COMMIT], cwd=Path(__file__).parents[1])
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            archive.extractall(self.directory / "release", filter="data")
        self.environ["PYTHONPATH"] = str(self.directory / "release")

    def command(self) -> list[str]:
        return [sys.executable, "-m", "api", *super().command()[1:]]
