"""What the bot keeps on disk: `bot.json`, which is written whole each time, so what it forgets is gone from the file.

It is the only place that has Discord's ids.
"""

import json
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from api.witness.remote import Remote
from api.witness.store import Store, StoreFault
from tracker.keys import Signer
from tracker.whole_file import whole_file

FORMAT = 1


@dataclass
class Channel:
    id: int
    language: str
    group: str | None = None
    story: bool = True
    salt: str = field(default_factory=lambda: secrets.token_hex(8))
    """For its messages' nonces, or Discord would drop as repeats what is posted after it is tied again."""


@dataclass
class Shown:
    """One fight in its channel."""

    channel: int
    size: int = 0
    round: int = 0
    messages: dict[str, tuple[int, str]] = field(default_factory=dict)
    """By a card's key: the message's id, and a digest of what it shows."""


@dataclass
class Kept:
    """Of one campaign."""

    site: str
    token: str = field(repr=False)
    accounts: dict[str, int] = field(default_factory=dict)
    """Discord users, by the id of their tie."""
    channels: list[Channel] = field(default_factory=list)
    fights: dict[str, Shown] = field(default_factory=dict)
    fights_seen: int = 0

    @classmethod
    def load(cls, data: dict[str, Any]) -> "Kept":
        channels = [Channel(**one) for one in data["channels"]]
        fights = {number: Shown(**one) for number, one in data["fights"].items()}
        return cls(data["site"], data["token"], data["accounts"], channels, fights, data["fights_seen"])


class Memory:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "bot.json"
        self._lock = Store(folder / "bot.lock")  # Two bots on one memory would post everything twice.
        try:
            data = json.loads(self._file.read_bytes()) if self._file.exists() else {}
            if data.get("format", FORMAT) != FORMAT:
                raise StoreFault(f"{self._file} is from a newer release.")
            self._seed = bytes.fromhex(data["seed"]) if data else secrets.token_bytes(32)
            self.signer = Signer(self._seed)
            self.campaigns = {name: Kept.load(one) for name, one in data.get("campaigns", {}).items()}
        except (ValueError, KeyError, TypeError, AttributeError):
            raise StoreFault(f"{self._file} is damaged.") from None

    def remember(self, remote: Remote) -> None:
        assert remote.token
        kept = self.campaigns.setdefault(remote.campaign, Kept(remote.site, remote.token))
        kept.site, kept.token = remote.site, remote.token

    def save(self) -> None:
        campaigns = {name: asdict(one) for name, one in self.campaigns.items()}
        with whole_file(self._file, private=True) as file:
            file.write(json.dumps({"format": FORMAT, "seed": self._seed.hex(), "campaigns": campaigns}).encode())

    def close(self) -> None:
        self._lock.close()
