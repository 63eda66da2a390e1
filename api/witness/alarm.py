"""The exception that a witness raises after it has saved the evidence of a fault."""

import json
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from api.witness.losses import how_to_accept
from api.witness.remote import Remote, Trouble, plain
from tracker.audit import witness
from tracker.fairness.checkpoint import Checkpoint
from tracker.whole_file import whole_file

INNOCENT = "Restoring an old backup does this too, so ask the host what happened."


class Alarm(Exception):
    def __init__(self, message: str, evidence: Path | None) -> None:
        super().__init__(message)
        self.evidence = evidence
        """None if the disk would not take it."""

    @property
    def in_full(self) -> str:
        kept = f"The evidence is in {self.evidence}" if self.evidence else "Keep these lines: they could not be saved."
        return f"ALARM: {self}\n{kept}"


def alarm(
    folder: Path,
    key: bytes,
    message: str,
    checkpoints: Mapping[str, Checkpoint],
    *,
    proof: object = None,
    files: dict[str, BinaryIO] | None = None,
    lost: Checkpoint | None = None,
) -> Alarm:
    """The receipts go into the message too, so that the alarm alone is enough to post."""
    receipts = "".join(f"\n{name}: {checkpoint.receipt()}" for name, checkpoint in checkpoints.items())
    texts = {f"{name}.checkpoint": checkpoint.note(key) for name, checkpoint in checkpoints.items()}
    texts["README.txt"] = f"{message}\n{receipts}\n\nThe campaign's public key: {key.hex()}\n"
    if proof is not None:
        texts["consistency.json"] = json.dumps(proof, indent=2)
    if lost:
        receipts += f"\n{how_to_accept(lost.receipt())}"
    try:
        return Alarm(message + receipts, _keep(folder, texts, files or {}))
    except OSError:
        return Alarm(message + receipts, None)


def alarm_from(found: witness.Alarm, remote: Remote, key: bytes, folder: Path) -> Alarm:
    """For an unlawful event it also fetches the export that `reckon verify` needs, if the server will give it."""
    notes = zip(("kept", "now"), found.checkpoints, strict=True)
    checkpoints = {name: Checkpoint.parse(note, key) for name, note in notes if note}
    if found.kind == "two_histories":
        return alarm(folder, key, f"{found.message} {INNOCENT}", checkpoints, lost=checkpoints["kept"])
    said = f"The audit failed: the campaign signed a log that is wrong at event {found.n:,}. {plain(found.message)}"
    with tempfile.TemporaryFile() as export:
        files: dict[str, BinaryIO] = {"events.jsonl": BytesIO("\n".join(found.lines).encode())}
        with suppress(Trouble, OSError):
            remote.download("export", export, through=checkpoints["now"].size)
            files["export.jsonl.gz"] = export
        return alarm(folder, key, said, checkpoints, files=files)


def _keep(parent: Path, texts: dict[str, str], files: dict[str, BinaryIO]) -> Path:
    parent.mkdir(mode=0o700, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"alarm-{datetime.now(UTC):%Y%m%d-%H%M%S}-", dir=parent))
    for name, text in texts.items():
        with whole_file(folder / name) as copy:
            copy.write(text.encode(errors="backslashreplace"))
    for name, file in files.items():
        file.seek(0)
        with whole_file(folder / name) as copy:
            shutil.copyfileobj(file, copy)
    return folder
