"""What `reckon witness` keeps on disk.

witness.db            its key, its links, and its memory of each campaign: one file, so that they are lost together
public-key.txt        its public key in hex, for `reckon verify --trust`
<campaign>/alarm-*/   the evidence
"""

import json
import secrets
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_data_path

from api.witness.remote import Remote
from api.witness.store import Store
from tracker.audit.witness import Identity
from tracker.keys import Signer
from tracker.whole_file import whole_file

_OWN, _LINKS = "own", "links"


def usual_folder() -> Path:
    return user_data_path("dead-reckoning", appauthor=False) / "witness"


class Home:
    def __init__(self, folder: Path, random: Callable[[int], bytes] = secrets.token_bytes) -> None:
        self.folder, self.store = folder, Store(folder / "witness.db")
        own = self.store.all(_OWN)
        if not own:
            self.store.put(_OWN, own := {"seed": random(32).hex(), "secret": random(32).hex()})
        self.signer, self._secret = Signer(bytes.fromhex(own["seed"])), bytes.fromhex(own["secret"])
        self.key = self.signer.public_key
        with whole_file(folder / "public-key.txt") as file:
            file.write(f"{self.key.hex()}\n".encode())

    def close(self) -> None:
        self.store.close()

    def identity(self, campaign: str, campaign_key: bytes, member: str) -> Identity:
        return Identity(campaign, campaign_key, member, self.key, self._secret)

    def links(self) -> list[Remote]:
        return [Remote(*json.loads(link)) for link in self.store.all(_LINKS).values() if link]

    def remember(self, remote: Remote) -> None:
        self.store.put(_LINKS, {remote.campaign: json.dumps([remote.site, remote.campaign, remote.token])})

    def leave(self, campaign: str) -> None:
        """Only the link goes. The memory must last as long as the key."""
        self.store.put(_LINKS, {campaign: ""})
