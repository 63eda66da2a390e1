"""A played campaign in a store of its own, and its copy in PostgreSQL."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

from benchmarks.over_http import UNLIMITED
from benchmarks.playing import service_in
from tests.support.servers import Reckon
from tracker.application.service import Service
from tracker.store.backup import Backup, write_backup
from tracker.store.connecting import connect
from tracker.store.database import meta


@dataclass(frozen=True)
class Installation:
    rules: str
    data: Path
    campaign: tuple[str, str]
    """Its id, and its moderator's token."""
    database_url: str | None = None

    @property
    def name(self) -> str:
        return f"{self.rules} on PostgreSQL" if self.database_url else self.rules

    def service(self) -> Service:
        return service_in(self.data, self.database_url)

    def server(self) -> Reckon:
        return Reckon(self.data, database_url=self.database_url, **UNLIMITED)

    def copied_to(self, url: str, data: Path) -> "Installation":
        """Through a backup, as a host would move it."""
        with closing(connect(self.data, None)) as old, closing(connect(data, url)) as new, TemporaryFile() as file:
            write_backup(old, file, Reckon.secret, Reckon.host_token, 0, lambda *_: None, {})
            file.seek(0)
            Backup(file).restore(new, str(meta(old, "fingerprint")), lambda *_: None, replace=False)
        return Installation(self.rules, data, self.campaign, url)
