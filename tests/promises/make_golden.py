"""Makes this release's folder in golden/: `python -m tests.promises.make_golden`.

A released folder is never made again. `--force` is for the one of a version that has not been released yet.
"""

import argparse
import gzip
import io
import json
import shutil
import sqlite3
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.promises.golden import GOLDEN, Release, Reopened
from tests.promises.saga import DICE, Saga, StoredGame, is_blow
from tests.promises.scenes import SCENES
from tests.support.http import HOST_TOKEN, SECRET
from tests.support.relay import check_our_beacon, stand_in
from tests.support.skirmish import GAMES, SHEETS, SeededSite
from tracker.application.installation import back_up
from tracker.audit import audit
from tracker.config import SQLITE_FILE
from tracker.fairness.beacon import round_time
from tracker.keys import check_ed25519
from tracker.rules.registry import rulebook

SEED = 1
DICE_PLAYED_ON = 6
TOO_LONG_TO_KEEP = {"round_halted", "round_resumed", "advance_paused"}
"""These come only after 25,000 events in one command."""


def make(folder):
    with TemporaryDirectory() as scratch:
        draft = Release(Path(scratch, "draft"))
        draft.folder.mkdir()
        chronicle = _install(draft, Path(scratch, "first"))
        if missing := _never_used(draft):
            sys.exit(f"These never happened: {', '.join(sorted(missing))}. Give each a place in scenes.py.")
        _keep_json(draft, "installation", {"secrets": {"secret": SECRET, "host-token": HOST_TOKEN}})
        with Reopened(draft.unpack(Path(scratch, "second"))) as site:
            site.now = chronicle.site.now
            _keep_json(draft, "reads", [[request, site.answer(request)] for request in chronicle.reads()])
            _keep_json(draft, "play", [one for fight in chronicle.open_fights for one in _play_on(site, *fight)])
        _keep_json(draft, "writes", chronicle.writes)
        _keep_json(draft, "verdicts", chronicle.verdicts)
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(draft.folder, folder, copy_function=shutil.copyfile)


def _install(draft, data):
    with stand_in(lambda _: (404, b"")) as nobody:
        host = nobody.removeprefix("http://")
        with SeededSite(data, beacon_url=nobody, webhook_hosts=(host,)) as site:
            chronicle = Chronicle(site, draft.folder)
            for rules in GAMES:
                chronicle.campaign(rules)
            chronicle.side_shows(f"{nobody}/api/webhooks/1/a-token")
    back_up(site.config, draft.backup, lambda *_: None)
    with closing(sqlite3.connect(data / SQLITE_FILE)) as database:
        database.execute("VACUUM")
    _keep(draft.folder / f"{SQLITE_FILE}.gz", (data / SQLITE_FILE).read_bytes())
    return chronicle


class Chronicle:
    """Plays the campaigns, keeps their files, and notes what is worth asking a later release."""

    def __init__(self, site, folder):
        self.site, self.folder = site, folder
        self.writes, self.verdicts, self.open_fights = [], {}, []
        self._reads, self._receipts = [], {}

    def reads(self):
        return [{**request, "now": self.site.now} for request in self._reads]

    def campaign(self, rules):
        moderator = self._create(name=f"Die letzte Straße ({rules})", rules=rules, date="2031-10-31T18:00")
        for sheet in SHEETS[rules]:
            self._write(moderator, "characters", sheet)
        player = moderator.with_token(
            self._write(moderator, "members", {"name": "Paula", "characters": ["c1"]})["token"]
        )
        self._write(moderator, "members", {"name": "Quim", "characters": ["c2", "c3"]})
        self._write(player, "rolls", {"dice": "3d6+1", "reason": "Searching."})
        saga, stranger = Saga(StoredGame(moderator), SEED), moderator.with_token(None)
        proved = {dice: saga.rewound_fight(dice) for dice in DICE}
        for dice, number in proved.items():
            self._keep_log(f"{rules}-{dice}", stranger, f"fights/{number}/proof")
        self._secrets(saga, stranger)
        for fight in (1, 2):
            self._write(player, "disputes", {"fight": fight, "text": "That horde is too large."})
        self._write(player, "disputes/1/comments", {"text": "Far too large."})
        self._write(moderator, "disputes/1/decision", {"text": "It stands.", "upheld": False})
        for scene in SCENES[rules]:
            scene(saga)
            saga.end_fights()
        for dice in DICE:
            saga.spell(dice)
        unrevealed, _ = saga.secret_fight()
        for dice in DICE:
            saga.use(dice)
            self.open_fights.append((moderator, player, saga.start()))
            saga.push_on(is_blow)
        self._keep_log(f"{rules}-export", stranger, "export")
        self._note_reads(saga.game.state, unrevealed, moderator, player, stranger)

    def side_shows(self, webhook):
        """What the store holds beside events: a webhook, and a campaign that is offline."""
        private = self._create(name="Private", rules="horde", members_only=True)
        private.post("webhook", {"url": webhook, "lang": "de"})
        offline, host = self.site.campaign("d20"), self.site.caller(HOST_TOKEN)
        self.site.service.store.set_offline(offline.id, True)
        for caller, path in (
            (private, "webhook"),
            (private.with_token(None), ""),
            (offline, ""),
            (host, "host/campaigns"),
        ):
            self._reads.append(_request(caller, "GET", path))

    def _secrets(self, saga, stranger):
        number, who = saga.secret_fight()
        self._keep_log(f"{saga.rules}-secret-withheld", stranger, f"fights/{number}/proof")
        saga.game.give("reveal", character=who)
        self._keep_log(f"{saga.rules}-secret-revealed", stranger, f"fights/{number}/proof")

    def _create(self, **campaign):
        made = self._write(self.site.caller(HOST_TOKEN), "campaigns", campaign)
        caller = self.site.caller(made["token"])
        return type(caller)(self.site, f"{caller.base}/campaigns/{made['id']}", made["token"])

    def _write(self, caller, path, body):
        key = f"key-{len(self.writes)}"
        response = caller.send("POST", path, body, headers={"Idempotency-Key": key})
        assert response.status_code < 300, response.text
        request = {**_request(caller, "POST", path, body), "key": key, "now": self.site.now}
        self.writes.append([request, {"status": response.status_code, "body": response.get_json()}])
        self._receipts.setdefault(caller.id, []).append(response.get_json()["receipt"])
        return response.get_json()

    def _keep_log(self, name, caller, path):
        log = caller.download(path)
        first, last = (json.loads(log.splitlines()[line])["n"] for line in (1, -2))
        receipts = [caller.get("checkpoint", size=size)["receipt"] for size in ((first + last) // 2, last)]
        verdict = audit(io.BytesIO(log), receipts, check_signature=check_ed25519, check_beacon=check_our_beacon)
        assert verdict.ok, verdict.problems
        _keep(self.folder / f"{name}.jsonl.gz", log)
        self.verdicts[f"{name}.jsonl.gz"] = {"receipts": receipts, "verdict": verdict.as_json()}

    def _note_reads(self, state, unrevealed, moderator, player, stranger):
        middle, fights = state.size // 2, [f"fights/{number}" for number in (1, 2, 3, 4, *state.fights)]
        for_everyone = ["", "characters", "infections", "export", f"fights/{unrevealed}/proof", "characters/c1/history"]
        others = ["members", "library", "disputes", "fights?limit=3", "fights/1/events", "checkpoint", *fights]
        past = [f"characters?at={middle}", f"infections?at={middle}", f"checkpoint?size={middle}", "consistency?old=9"]
        past.append(f"fights/1/replay?at={moderator.get('fights/1')['first'] + 12}")
        self._reads += [
            _request(caller, "GET", path) for caller in (moderator, player, stranger) for path in for_everyone
        ]
        self._reads += [_request(moderator, "GET", path) for path in (*others, *past)]
        old_receipts = {"receipt": [*self._receipts[moderator.id], moderator.get()["receipt"]]}
        self._reads += [_request(stranger, "POST", f"{fight}/audit", old_receipts) for fight in fights[:4]]


def _never_used(draft):
    """The commands that a game's export lacks, and the kinds of event that are in no export."""
    missing, kinds, seen = set(), set(), set()
    for rules in GAMES:
        book, export = rulebook(rules), gzip.decompress((draft.folder / f"{rules}-export.jsonl.gz").read_bytes())
        events = [json.loads(line) for line in export.splitlines()[1:-1]]
        given = {event["data"]["command"] for event in events if event.get("kind") == "command_given"}
        missing |= {f"{command} in {rules}" for command in book.logged.keys() - given}
        kinds |= book.events.keys()
        seen |= {event.get("kind") for event in events}
    return missing | (kinds - seen - TOO_LONG_TO_KEEP)


def _play_on(site, moderator, player, number):
    """Exchanges that take an open fight through several more dice, and then ask for those dice."""
    moderator, player, fight = moderator.through(site), player.through(site), f"fights/{number}"
    start = moderator.get()["size"]

    def exchange(request):
        request = {**request, "now": site.now}
        answer = site.answer(request)
        assert answer is None or answer["status"] == 200, answer
        return [request, answer]

    def dice():
        return sum(event["kind"] == "die_rolled" for event in moderator.items(f"{fight}/events", after=start))

    while (waiting := moderator.get(fight)["waiting"]) and dice() < DICE_PLAYED_ON:
        match waiting["for"]:
            case "beacon":
                site.now = round_time(waiting["round"])
                yield exchange({"chore": "fetch_rounds"})
            case "cut":
                yield exchange(_request(player, "POST", f"{fight}/cut", {"cut": f"{waiting['throw']:032x}"}))
            case "faces":
                yield exchange(_request(moderator, "POST", f"{fight}/faces", {"faces": [waiting["sides"] // 2]}))
            case decision:
                action = "pass" if decision in ("rescue", "reaction") else "advance"
                yield exchange(_request(moderator, "POST", f"{fight}/{action}", {}))
    assert dice(), "the fight ended before any die"
    yield exchange(_request(moderator, "GET", f"{fight}/events?after={start}"))


def _request(caller, method, path, body=None):
    address = f"{caller.base}/{path}".removeprefix("/api/v1/").rstrip("/")
    return {"method": method, "path": address, "token": caller.token, **({} if body is None else {"body": body})}


def _keep_json(release, name, value):
    _keep(release.folder / f"{name}.json.gz", json.dumps(value, indent=1).encode())


def _keep(path, content):
    path.write_bytes(gzip.compress(content, mtime=0))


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
