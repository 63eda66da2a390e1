"""Plays the campaigns of a golden installation, and notes what is worth asking a later release."""

import io
import json

from tests.promises import scenes, scenes_v2
from tests.promises.past import eventful_past
from tests.promises.saga import DICE, Saga, StoredGame, is_blow
from tests.support.http import HOST_TOKEN, Caller
from tests.support.relay import check_our_beacon
from tests.support.signing import PlayerKey
from tests.support.skirmish import SET_UPS, SHEETS
from tracker.audit import audit
from tracker.fairness.beacon import round_time
from tracker.fairness.lineage import claim_message
from tracker.keys import check_ed25519

SEED = 1
DICE_PLAYED_ON = 6
DRAFTED = {
    "horde": {"npc": {"speed": 7, "attack": 9, "defence": 6, "max_stamina": 31}},
    "d20": {"kind": {"name": "ogre"}},
}
AGAINST_THE_DRAFTED = {"horde": {"opponents": ["p1"]}, "d20": {"enemies": [{"kind": "ogre"}]}}


class Chronicle:
    def __init__(self, site, release):
        self.site, self.release = site, release
        self.writes, self.verdicts, self.open_fights, self.sealed = [], {}, [], []
        self._reads, self._receipts = [], {}

    def reads(self):
        return [{**request, "now": self.site.now} for request in self._reads]

    def campaign(self, rules):
        name = f"Die letzte Straße ({rules})"
        moderator = self._create(name=name, rules=rules, version="latest", date="2031-10-31T18:00")
        for sheet in SHEETS[rules]:
            self._write(moderator, "characters", sheet)
        player = moderator.with_token(
            self._write(moderator, "members", {"name": "Paula", "characters": ["c1"]})["token"]
        )
        self._write(moderator, "members", {"name": "Quim", "characters": ["c2", "c3"]})
        self._write(player, "rolls", {"dice": "3d6+1", "reason": "Searching."})
        saga, stranger = Saga(StoredGame(moderator), SEED), moderator.with_token(None)
        saga.game.keys["m2"] = self._enrol(player, "m2")
        proved = {dice: saga.rewound_fight(dice) for dice in DICE}
        for dice, number in proved.items():
            self._keep_log(f"{rules}-{dice}", stranger, f"fights/{number}/proof", saga.witnesses)
        self._secrets(saga, stranger)
        self._preparations(saga, moderator, player)
        for fight in (1, 2):
            self._write(player, "disputes", {"fight": fight, "text": "That horde is too large."})
        self._write(player, "disputes/1/comments", {"text": "Far too large."})
        self._write(moderator, "disputes/1/decision", {"text": "It stands.", "upheld": False})
        for scene in (*scenes.SCENES[rules], *scenes_v2.SCENES[rules]):
            scene(saga)
            saga.end_fights()
        for dice in DICE:
            saga.spell(dice)
        unrevealed, _ = saga.secret_fight()
        for dice in DICE:
            saga.use(dice)
            self.open_fights.append((moderator, player, saga.witnesses, saga.start()))
            saga.push_on(is_blow)
        self._keep_log(f"{rules}-export", stranger, "export", saga.witnesses)
        self._note_reads(saga.game.state, unrevealed, moderator, player, stranger)

    def moved_campaign(self, rules, scratch):
        """It comes from another server, where it was upgraded and restored. A player claims her seat with her key."""
        host = self.site.caller(HOST_TOKEN)
        export, key, receipts = eventful_past(
            rules, scratch, lambda old: host.get("host/successor", campaign=old)["id"]
        )
        moderator = self._moderator_of(host.post("host/continuations", export))
        stranger = moderator.with_token(None)
        claim = {"key": key.key, "signature": key.sign(claim_message(moderator.id, key.key))}
        player = moderator.with_token(stranger.post("claims", claim)["token"])
        receipts.append(self._write(player, "rolls", {"dice": "2d6"})["receipt"])
        self._keep_log(f"{rules}-moved-export", stranger, "export", receipts=receipts)
        last = moderator.get()["size"]
        self._keep_log(f"{rules}-moved-proof", stranger, f"fights/1/proof?through={last}", receipts=receipts[-1:])
        self._reads += [_request(player, "GET", path) for path in ("", "members", "characters", "fights/1")]

    def side_shows(self, webhook):
        """A webhook, a bot's tie, and campaigns that are of version 1, offline, or closed."""
        private = self._create(name="Private", rules="horde", version="latest", members_only=True)
        private.post("webhook", {"url": webhook, "lang": "de"})
        player, bot = private.invite("Paula"), private.invite("Herald")
        player.post("members/m2/contact", {"discord_id": "123456789012345678", "notices": ["deadline"]})
        private.post("bots", {"member": "m3"})
        bot.post("ties", {"code": player.post("tie-codes", {"bot": "m3"})["code"]})
        closed = self._create(name="Closed", rules="horde", version="latest")
        self._write(closed, "close", {"successor": "5a" * 16, "site": "https://example.org"})
        first = self._create(name="First rules", rules="d20", version=1)
        offline, host = self.site.campaign("d20"), self.site.caller(HOST_TOKEN)
        self.site.service.store.set_offline(offline.id, True)
        for caller, path in (
            (private, "webhook"),
            (private.with_token(None), ""),
            (player, "members/m2/contact"),
            (bot, "ties"),
            (closed, ""),
            (first, "export"),
            (offline, ""),
            (host, "host/campaigns"),
        ):
            self._reads.append(_request(caller, "GET", path))

    def _secrets(self, saga, stranger):
        number, checked = saga.secret_fight()
        self._keep_log(f"{saga.rules}-secret-withheld", stranger, f"fights/{number}/proof")
        for who in checked:
            saga.game.give("reveal", character=who)
        self._keep_log(f"{saga.rules}-secret-revealed", stranger, f"fights/{number}/proof")

    def _enrol(self, player, member):
        key = PlayerKey(player.id, member)
        self._write(player, f"members/{member}/key", key.enrolment())
        seen, roll = player.get("checkpoint"), {"dice": "1d20"}
        self._write(player, "rolls", {**roll, "signed": key.seal("roll", None, roll, seen["size"], seen["root"])})
        return key

    def _preparations(self, saga, moderator, player):
        """Private notes, and three sealed drafts: one is played, one withdrawn, and one left for a later release."""
        player.post("characters/c1/notes", {"text": "Owes Ben a rope."})
        moderator.post("characters/c1/notes", {"note": "moderator", "text": "Verräterin"})
        moderator.post("prepared", {"name": "Ogre", **DRAFTED[saga.rules]})
        saga.use("sealed")
        ambush = {"party": saga.newcomers(), **AGAINST_THE_DRAFTED[saga.rules]}
        later = {**SET_UPS[saga.rules], "party": saga.newcomers()}
        drafts = [
            moderator.post("prepared", {"name": "The bridge", "fight": one})["id"] for one in (ambush, later, later)
        ]
        seals = [moderator.post(f"prepared/{draft}/seal")["seal"]["n"] for draft in drafts]
        self._write(moderator, "seals/withdraw", {"seal": seals[1]})
        number = self._write(moderator, "fights", {"prepared": drafts[0]})["number"]
        saga.push_on(is_blow)
        saga.end_fights()
        self._keep_log(f"{saga.rules}-prepared", moderator.with_token(None), f"fights/{number}/proof")
        self.sealed.append(_request(moderator, "POST", "fights", {"prepared": drafts[2]}))

    def _create(self, **campaign):
        return self._moderator_of(self._write(self.site.caller(HOST_TOKEN), "campaigns", campaign))

    def _moderator_of(self, made):
        return Caller(self.site, f"/api/v1/campaigns/{made['id']}", made["token"])

    def _write(self, caller, path, body):
        key = f"key-{len(self.writes)}"
        response = caller.send("POST", path, body, headers={"Idempotency-Key": key})
        assert response.status_code < 300, response.text
        request = {**_request(caller, "POST", path, body), "key": key, "now": self.site.now}
        self.writes.append([request, {"status": response.status_code, "body": response.get_json()}])
        self._receipts.setdefault(caller.id, []).append(response.get_json()["receipt"])
        return response.get_json()

    def _keep_log(self, name, caller, path, witnesses=(), receipts=None):
        log = caller.download(path)
        first, last = (json.loads(log.splitlines()[line])["n"] for line in (1, -2))
        receipts = receipts or [caller.get("checkpoint", size=size)["receipt"] for size in ((first + last) // 2, last)]
        given = {"receipts": receipts, "trust": [witness.key for witness in witnesses]}
        verdict = audit(io.BytesIO(log), **given, check_signature=check_ed25519, check_beacon=check_our_beacon)
        assert verdict.ok, verdict.problems
        self.release.keep(f"{name}.jsonl", log)
        self.verdicts[f"{name}.jsonl.gz"] = {**given, "verdict": verdict.as_json()}

    def _note_reads(self, state, unrevealed, moderator, player, stranger):
        middle, fights = state.size // 2, [f"fights/{number}" for number in (*range(1, len(DICE) + 1), *state.fights)]
        for_everyone = ["", "characters", "infections", "export", f"fights/{unrevealed}/proof", "characters/c1/history"]
        for_members = ["characters/c1/notes", "rolls/secret", "awaited"]
        of_version_2 = ["prepared", "private", "submissions", "house-rules.json", "secrets"]
        others = ["members", "library", "disputes", "fights?limit=3", "fights/1/events", "checkpoint", *fights]
        past = [f"characters?at={middle}", f"infections?at={middle}", f"checkpoint?size={middle}", "consistency?old=9"]
        past.append(f"fights/1/replay?at={moderator.get('fights/1')['first'] + 12}")
        self._reads += [
            _request(caller, "GET", path) for caller in (moderator, player, stranger) for path in for_everyone
        ]
        self._reads += [_request(moderator, "GET", path) for path in (*others, *of_version_2, *past)]
        self._reads += [_request(caller, "GET", path) for caller in (moderator, player) for path in for_members]
        old_receipts = {"receipt": [*self._receipts[moderator.id], moderator.get()["receipt"]]}
        self._reads += [_request(stranger, "POST", f"{fight}/audit", old_receipts) for fight in fights[: len(DICE)]]


def exchange(site, request):
    request = {**request, "now": site.now}
    answer = site.answer(request)
    assert answer is None or answer["status"] < 300, answer
    return [request, answer]


def open_seal(site, request):
    request, answer = exchange(site, request)
    del answer["body"]["receipt"]  # It covers the new fight's nonce, which no later release need draw alike.
    return [request, answer]


def play_on(site, moderator, player, witnesses, number):
    """Exchanges that take an open fight through several more dice, and then ask for those dice."""
    moderator, player, fight = moderator.through(site), player.through(site), f"fights/{number}"
    start = moderator.get()["size"]

    def dice():
        return sum(event["kind"] == "die_rolled" for event in moderator.items(f"{fight}/events", after=start))

    while (waiting := moderator.get(fight)["waiting"]) and dice() < DICE_PLAYED_ON:
        match waiting["for"]:
            case "beacon":
                site.now = round_time(waiting["round"])
                yield exchange(site, {"chore": "fetch_rounds"})
            case "cut":
                yield exchange(site, _request(player, "POST", f"{fight}/cut", {"cut": f"{waiting['throw']:032x}"}))
            case "witness":
                for witness in witnesses:
                    witness.caller = witness.caller.through(site)
                    for path, body in witness.look().send:
                        yield exchange(site, _request(witness.caller, "POST", path, body))
            case "faces":
                yield exchange(site, _request(moderator, "POST", f"{fight}/faces", {"faces": [waiting["sides"] // 2]}))
            case decision:
                action = "pass" if decision in ("rescue", "reaction") else "advance"
                yield exchange(site, _request(moderator, "POST", f"{fight}/{action}", {}))
    assert dice(), "the fight ended before any die"
    yield exchange(site, _request(moderator, "GET", f"{fight}/events?after={start}"))


def _request(caller, method, path, body=None):
    address = f"{caller.base}/{path}".removeprefix("/api/v1/").rstrip("/")
    return {"method": method, "path": address, "token": caller.token, **({} if body is None else {"body": body})}
