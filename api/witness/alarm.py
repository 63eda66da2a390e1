"""The exception that a witness raises after it has saved the evidence of a fault."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from api.witness.losses import how_to_accept
from api.witness.notebook import Notebook
from tracker.fairness.checkpoint import Checkpoint

INNOCENT = "Restoring an old backup does this too, so ask the host what happened."


class Alarm(Exception):
    def __init__(self, message: str, evidence: Path | None) -> None:
        super().__init__(message)
        self.evidence = evidence
        """None if the disk would not take it."""


def alarm(
    notebook: Notebook,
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
        return Alarm(message + receipts, notebook.keep_evidence(texts, files or {}))
    except OSError:
        return Alarm(message + receipts, None)
