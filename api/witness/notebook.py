"""What `reckon watch` keeps on disk for one campaign.

witness.json     the newest checkpoint; replaced whole
memory.db        what the audit of the next events needs
receipts.txt     every checkpoint seen and receipt given, one a line, for `reckon verify --receipt`
lost.txt         the receipts whose loss has been accepted
alarm-<time>/    the evidence
"""

import json
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.hashing import HASH_SIZE, campaign_id, from_hex
from tracker.fairness.receipts import pasted_text
from tracker.keys import check_ed25519
from tracker.whole_file import whole_file

FORMAT = "reckon-witness/2"
_FIRST_FORMAT = "reckon-witness/1"
"""Of release 1.0.0. It has no hash of the receipts."""


class Illegible(Exception):
    """Starting afresh would forget the very past that is being watched, so that is left to the player."""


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

    def witness(self, key: bytes, checkpoint: Checkpoint, receipts: Iterable[str]) -> None:
        """The checkpoint extends these receipts and all that are held."""
        added = "".join(f"{receipt}\n" for receipt in receipts).encode()
        with self._receipts.open("ab") as file:
            file.write(added)
        self._digest.update(added)
        self._vouched = self._digest.hexdigest()
        kept = {"format": FORMAT, "key": key.hex(), "checkpoint": checkpoint.note(key), "receipts": self._vouched}
        with whole_file(self._file) as file:
            file.write(json.dumps(kept, indent=2).encode())
        self.key, self.checkpoint = key, checkpoint

    def _read(self, campaign: str) -> None:
        try:
            kept = json.loads(self._file.read_bytes())
            if kept["format"] not in (FORMAT, _FIRST_FORMAT):
                raise Illegible(f"{self._file} is in the format {kept['format']!r}; this release reads {FORMAT}.")
            self.key, self.checkpoint = signed_checkpoint(campaign, kept["key"], kept["checkpoint"])
            self._vouched = str(kept.get("receipts"))
            # That release listed only checkpoints that extended the one before, and this one last.
            if kept["format"] == _FIRST_FORMAT and self.held.rstrip().endswith(self.checkpoint.receipt()):
                self._vouched = self._digest.hexdigest()
        except (ValueError, KeyError, TypeError):
            advice = "Remove it, and start again: the campaign is then held to the receipts.txt beside it."
            raise Illegible(f"{self._file} is damaged. {advice}") from None
