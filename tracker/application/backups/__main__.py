"""Takes one backup for a server, in a process of its own so that play is no slower. The server sends its settings."""

import os
import pickle
import signal
import sys

from tracker.application.backups.folder import take
from tracker.store import StoreRefused, Unavailable

if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # So that the unfinished file is removed.
    if sys.platform != "win32":
        os.nice(10)
    config, now = pickle.load(sys.stdin.buffer)
    try:
        take(config, now, lambda *_: None)
    except (StoreRefused, Unavailable, OSError) as trouble:
        sys.stdout.buffer.write(str(trouble).encode(errors="replace"))
        sys.exit(1)
