"""Makes this release's folder in golden/: `python -m tests.promises.make_golden`.

A released folder is never made again. `--force` is for the one of a version that has not been released yet.
"""

import argparse
import gzip
import json
import random
import shutil
import sqlite3
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.promises import postgres_dump
from tests.promises.chronicle import SEED, Chronicle, open_seal, play_on
from tests.promises.golden import GOLDEN, Release, Reopened
from tests.support.http import HOST_TOKEN, SECRET
from tests.support.relay import stand_in
from tests.support.skirmish import GAMES, SeededSite
from tracker.application.installation import back_up
from tracker.config import SQLITE_FILE
from tracker.rules.registry import rulebook

TOO_LONG_TO_KEEP = {"round_halted", "round_resumed", "advance_paused"}
"""These come only after 25,000 events in one command."""


def make(folder):
    # A seal's salt reaches the log's root, and so the witnessed dice. It is seeded, so that every run plays alike.
    salts = random.Random(SEED)
    with TemporaryDirectory() as scratch, patch("secrets.token_hex", lambda size: salts.randbytes(size).hex()):
        draft = Release(Path(scratch, "draft"))
        draft.folder.mkdir()
        chronicle = _install(draft, Path(scratch))
        if missing := never_used(draft):
            sys.exit(f"These never happened: {', '.join(sorted(missing))}. Give each a place in a scene.")
        draft.record("installation", {"secrets": {"secret": SECRET, "host-token": HOST_TOKEN}})
        with Reopened(draft.unpack(Path(scratch, "second"))) as site:
            site.now = chronicle.site.now
            draft.record("reads", [[request, site.answer(request)] for request in chronicle.reads()])
            play = [one for fight in chronicle.open_fights for one in play_on(site, *fight)]
            draft.record("play", [*play, *(open_seal(site, request) for request in chronicle.sealed)])
        draft.record("writes", chronicle.writes)
        draft.record("verdicts", chronicle.verdicts)
        postgres_dump.record(draft, GOLDEN.parents[2])
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(draft.folder, folder, copy_function=shutil.copyfile)


def _install(draft, scratch):
    data = scratch / "first"
    with stand_in(lambda _: (404, b"")) as nobody:
        host = nobody.removeprefix("http://")
        with SeededSite(data, beacon_url=nobody, webhook_hosts=(host,)) as site:
            chronicle = Chronicle(site, draft)
            for rules in GAMES:
                chronicle.campaign(rules)
                chronicle.moved_campaign(rules, scratch / rules)
            chronicle.side_shows(f"{nobody}/api/webhooks/1/a-token")
    back_up(site.config, draft.backup, lambda *_: None)
    with closing(sqlite3.connect(data / SQLITE_FILE)) as database:
        database.execute("VACUUM")
    draft.keep(SQLITE_FILE, (data / SQLITE_FILE).read_bytes())
    return chronicle


def never_used(release, rules_version=None):
    """The commands that a game's exports lack, and the kinds of event that are in no export."""
    missing, kinds, seen = set(), set(), set()
    for rules in GAMES:
        book, exports = rulebook(rules, rules_version), release.folder.glob(f"{rules}-*export.jsonl.gz")
        events = [json.loads(line) for one in exports for line in gzip.decompress(one.read_bytes()).splitlines()[1:-1]]
        given = {event["data"]["command"] for event in events if event.get("kind") == "command_given"}
        missing |= {f"{command} in {rules}" for command in book.logged.keys() - given}
        kinds |= book.events.keys()
        seen |= {event.get("kind") for event in events}
    return missing | (kinds - seen - TOO_LONG_TO_KEEP)


def main(arguments):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=GOLDEN / version("dead-reckoning"))
    parser.add_argument("--force", action="store_true", help="replace what is there")
    asked = parser.parse_args(arguments)
    if asked.folder.exists() and not (asked.force and Release(asked.folder).backup.exists()):
        sys.exit(f"{asked.folder} exists, and was left as it is. Only golden files can be replaced, and by --force.")
    make(asked.folder)
    print(f"Made {asked.folder}: {sum(file.stat().st_size for file in asked.folder.iterdir()) // 1024} KB.")


if __name__ == "__main__":
    main(sys.argv[1:])
