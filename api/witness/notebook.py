"""What a witness keeps on disk for one campaign.

witness.json     the newest checkpoint, and how far the audits have come; replaced whole
receipts.txt     every checkpoint seen and receipt given, one a line, for `reckon verify --receipt`
lost.txt         the receipts whose loss has been accepted
alarm-<time>/    the evidence
"""

import json
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO

from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.hashing import HASH_SIZE, campaign_id, from_hex
from tracker.fairness.merkle import Frontier
from tracker.fairness.receipts import pasted_text
from tracker.keys import check_ed25519
from tracker.whole_file import whole_file

FORMAT = "reckon-witness/1"


class Illegible(Exception):
    """Starting afresh would forget the very past that is being watched, so that is left to the player."""


@dataclass
class Audited:
    """The tree of the events that have been audited, and the size and withheld events of the last export among them."""

    tree: Frontier = field(default_factory=Frontier)
    export: int = 0
    pending: int = 0


def signed_checkpoint(campaign: str, key: object, note: object) -> tuple[bytes, Checkpoint]:
    """Raises ValueError unless the id pins that key, and that key signed that note."""
    public = from_hex(key, HASH_SIZE)
    if campaign_id(public) != campaign:
        raise ValueError("its key is not the one that the campaign's id pins")
    checkpoint = Checkpoint.parse(str(note), public)
    if checkpoint.campaign != campaign or not checkpoint.is_signed_by(public, check_ed25519):
        raise ValueError("its signature does not hold")
    return public, checkpoint


class Notebook:
    def __init__(self, home: Path, campaign: str) -> None:
        self.folder = home / campaign
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._file = self.folder / "witness.json"
        self.key = b""
        self.checkpoint: Checkpoint | None = None
        self.audited = Audited()
        self._receipts = self.folder / "receipts.txt"
        held = self._receipts.read_bytes() if self._receipts.exists() else b""
        self.held = pasted_text(held)
        """The receipts that it had when it was opened."""
        self._digest, self._vouched = sha256(held), ""
        if self._file.exists():
            self._read(campaign)

    @property
    def vouches_for_held(self) -> bool:
        """The checkpoint was shown to extend each of them, so checking it checks them all."""
        return self._vouched == self._digest.hexdigest()

    def witness(self, key: bytes, checkpoint: Checkpoint, receipts: Iterable[str], *, afresh: bool = False) -> None:
        """The checkpoint extends these receipts and all that are held. `afresh` forgets what was audited."""
        added = "".join(f"{receipt}\n" for receipt in receipts).encode()
        with self._receipts.open("ab") as file:
            file.write(added)
        self._digest.update(added)
        self._vouched = self._digest.hexdigest()
        self._write(key, checkpoint, Audited() if afresh else self.audited)

    def note_audit(self, audited: Audited) -> None:
        assert self.checkpoint
        self._write(self.key, self.checkpoint, audited)

    def keep_evidence(self, texts: dict[str, str], files: dict[str, BinaryIO]) -> Path:
        folder = Path(tempfile.mkdtemp(prefix=f"alarm-{datetime.now(UTC):%Y%m%d-%H%M%S}-", dir=self.folder))
        for name, text in texts.items():
            with whole_file(folder / name) as copy:
                copy.write(text.encode(errors="backslashreplace"))
        for name, file in files.items():
            file.seek(0)
            with whole_file(folder / name) as copy:
                shutil.copyfileobj(file, copy)
        return folder

    def _write(self, key: bytes, checkpoint: Checkpoint, audited: Audited) -> None:
        kept = {
            "format": FORMAT,
            "key": key.hex(),
            "checkpoint": checkpoint.note(key),
            "audited": audited.tree.size,
            "frontier": [root.hex() for root in audited.tree.roots],
            "export": audited.export,
            "pending": audited.pending,
            "receipts": self._vouched,
        }
        with whole_file(self._file) as file:
            file.write(json.dumps(kept, indent=2).encode())
        self.key, self.checkpoint, self.audited = key, checkpoint, audited

    def _read(self, campaign: str) -> None:
        try:
            kept = json.loads(self._file.read_bytes())
            if kept["format"] != FORMAT:
                raise Illegible(f"{self._file} is in the format {kept['format']!r}; this release reads {FORMAT}.")
            self.key, self.checkpoint = signed_checkpoint(campaign, kept["key"], kept["checkpoint"])
            tree = Frontier(int(kept["audited"]), (from_hex(root, HASH_SIZE) for root in kept["frontier"]))
            self.audited = Audited(tree, int(kept["export"]), int(kept["pending"]))
            self._vouched = str(kept.get("receipts"))
        except (ValueError, KeyError, TypeError):
            advice = "Remove it, and start again: the campaign is then held to the receipts.txt beside it."
            raise Illegible(f"{self._file} is damaged. {advice}") from None
