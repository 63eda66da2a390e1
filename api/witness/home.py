"""What `reckon witness` keeps on disk.

witness.db            its key, its links, and its memory of each campaign: one file, so that they are lost together
public-key.txt        its public key in hex, for `reckon verify --trust`
<campaign>/alarm-*/   the evidence
"""

import json
import secrets
import threading
from collections.abc import Callable
from pathlib import Path

from api.witness.remote import Remote
from api.witness.store import Store
from tracker.audit.witness import Identity
from tracker.fairness.lineage import Lineage
from tracker.keys import Signer
from tracker.whole_file import whole_file

_OWN, _LINKS, _FOLLOWED = "own", "links", "followed"


class Home:
    def __init__(self, folder: Path, random: Callable[[int], bytes] = secrets.token_bytes) -> None:
        self.folder, self.store = folder, Store(folder / "witness.db")
        self.lock = threading.Lock()
        """Held to read or change which id a campaign is followed under."""
        own = self.store.all(_OWN)
        if not own:
            self.store.put(_OWN, own := {"seed": random(32).hex(), "secret": random(32).hex()})
        self.signer, self._secret = Signer(bytes.fromhex(own["seed"])), bytes.fromhex(own["secret"])
        self.key = self.signer.public_key
        with whole_file(folder / "public-key.txt") as file:
            file.write(f"{self.key.hex()}\n".encode())

    def close(self) -> None:
        self.store.close()

    def identity(self, campaign: str, campaign_key: bytes, member: str, lineage: Lineage) -> Identity:
        return Identity(campaign, campaign_key, member, self.key, self._secret, lineage)

    def links(self) -> list[Remote]:
        return [Remote(*json.loads(link)) for link in self.store.all(_LINKS).values() if link]

    def remember(self, remote: Remote) -> None:
        self.store.put(_LINKS, {remote.campaign: json.dumps([remote.site, remote.campaign, remote.token])})

    def leave(self, campaign: str) -> None:
        """Only the link goes. The memory must last as long as the key."""
        self.store.put(_LINKS, {campaign: ""})

    def followed(self, first: str) -> str | None:
        """The one id under which it serves the campaign that began with this id."""
        return self.store.get(_FOLLOWED, first)

    def follow(self, first: str, campaign: str) -> None:
        self.store.put(_FOLLOWED, {first: campaign})
