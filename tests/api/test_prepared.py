"""Drafts, their seals, and what the audit says of an encounter that was sealed."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO

import pytest
from click.testing import CliRunner

from api.cli import reckon
from tests.support.http import HOST_TOKEN, Caller, Site
from tests.support.party import SET_UP, seated
from tracker.application.drafts import DraftStore, start_of
from tracker.audit import audit
from tracker.audit.report import report
from tracker.keys import check_ed25519
from tracker.rules.campaign import sealing
from tracker.rules.refusal import NotNow
from tracker.rules.seals import SealOpening

BOSS = {"speed": 7, "attack": 9, "defence": 6, "max_stamina": 31}
BRUISER = {"name": "bruiser", "label": "Bruiser", "max_life": 77, "weapons": [{"name": "hook"}]}


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as site:
        yield site


def campaign(site, game="horde"):
    moderator = site.campaign(game, version="latest")
    if game == "horde":
        return seated(moderator)
    moderator.post("library/weapons", {"name": "hook", "damage": "1d6"})
    for name in ("Ana", "Ben"):
        moderator.post("characters", {"name": name})
    return moderator


def ambush(moderator, game, **more):
    """p1 is a drafted NPC or kind, and p2 the encounter that uses it."""
    if game == "horde":
        moderator.post("prepared", {"name": "Bruiser", "npc": BOSS})
        fight = {"party": ["c1", "c2"], "opponents": ["p1"]}
    else:
        moderator.post("prepared", {"name": "Bruiser", "kind": BRUISER})
        fight = {"party": ["c1", "c2"], "enemies": [{"kind": "bruiser", "count": 2}]}
    return moderator.post("prepared", {"name": "The bridge", "fight": fight, **more})["id"]


def horde(moderator, count=15, **more):
    draft = moderator.post("prepared", {"name": "Mall", "fight": {**SET_UP, "zombies": [{"count": count}]}, **more})
    return draft["id"], moderator.post(f"prepared/{draft['id']}/seal")["seal"]["n"]


def verdict_of(caller, path="export"):
    return audit(BytesIO(caller.download(path)), check_signature=check_ed25519)


@pytest.mark.parametrize("game", ["horde", "d20"])
def test_a_sealed_ambush_stays_unseen_until_it_is_played_and_then_every_audit_tells_its_age(site, game):
    moderator = campaign(site, game)
    player = moderator.invite("Ana's player", "c1")
    draft = ambush(moderator, game)
    assert 0 <= moderator.get(f"prepared/{draft}/odds", runs=5)["win"]["share"] <= 1
    sealed = moderator.post(f"prepared/{draft}/seal")
    n = sealed["seal"]["n"]
    assert set(sealed["logged"]["data"]["args"]) == {"commitment"}
    assert b"ruiser" not in moderator.download("export") and player.get()["seals"] == [n]
    flags = verdict_of(player).flags

    site.restart()
    key = {"headers": {"Idempotency-Key": "once"}}
    fight = moderator.post("fights", {"prepared": draft}, **key)
    assert moderator.post("fights", {"prepared": draft}, **key) == fight
    assert "Bruiser" in json.dumps(player.get("fights/1"))
    assert [(one["id"], one["seal"], one["played"]) for one in moderator.items("prepared")] == [(draft, None, 1)]
    said = f"This encounter was prepared before event {n}. No other was sealed when it was played."
    for path in ("export", "fights/1/proof"):
        verdict = verdict_of(player, path)
        assert verdict.ok and verdict.checks["rules"] == "proved"
        assert said in "\n".join(report(verdict))
    assert verdict_of(player).flags == flags
    assert player.get("fights/1/audit")["prepared"][0]["sentence"] == said
    assert said in player.download("fights/1/story").decode()
    moderator.post("fights/1/advance")
    moderator.post("fights/1/rewind", {"to": fight["size"], "reason": "Again."})
    assert "seals" not in player.get() and verdict_of(player, "fights/1/proof").ok


def test_other_seals_are_counted_however_they_are_got_rid_of(site):
    moderator = campaign(site)
    sealed = [horde(moderator, count) for count in range(10, 16)]
    moderator.post("seals/withdraw", {"seal": sealed[0][1]})
    moderator.post("seals/withdraw", {"seal": sealed[1][1]})
    moderator.post("fights", {"prepared": sealed[2][0]})
    moderator.post("fights/1/end", {"reason": "Not this one."})
    moderator.post("fights", {"prepared": sealed[3][0]})
    for path in ("export", "fights/2/proof"):
        assert verdict_of(moderator, path).prepared[2] == (2, sealed[3][1], 2, 2, 1, False)


def test_a_seal_is_opened_once(site):
    moderator = campaign(site)
    draft, n = horde(moderator)
    for fight in (1, 2):
        moderator.post("fights", {"prepared": draft})
        moderator.post(f"fights/{fight}/end", {"reason": "Enough."})
    assert list(verdict_of(moderator).prepared) == [1]
    salt = DraftStore(site.service.store, moderator.id).read().get(draft).salt
    now = site.service.campaigns.get(moderator.id)
    with pytest.raises(NotNow, match="No seal"):
        site.service.give(now, replace(start_of(now, SET_UP), opening=SealOpening(seal=n, salt=salt)), "m1")
    moderator.refuses("fights", {**SET_UP, "opening": {"seal": n, "salt": salt}}, 422)
    moderator.post(f"prepared/{draft}/seal")
    assert DraftStore(site.service.store, moderator.id).read().get(draft).salt != salt


def test_a_server_that_opens_a_seal_with_another_horde_fails_the_audit(site, monkeypatch):
    moderator = campaign(site)
    draft, _ = horde(moderator)
    drafts = DraftStore(site.service.store, moderator.id)
    drafts.change(lambda all: all.put(replace(all.get(draft), fight={**SET_UP, "zombies": [{"count": 30}]})))
    assert "not the encounter" in moderator.refuses("fights", {"prepared": draft}, 409)["message"]
    with monkeypatch.context() as patch:
        patch.setattr(sealing, "commitment_to", lambda *_: drafts.read().get(draft).commitment)
        moderator.post("fights", {"prepared": draft})
    moderator.post("fights/1/advance")
    for path in ("export", "fights/1/proof"):
        verdict = verdict_of(moderator, path)
        assert verdict.checks["rules"] == "failed" and not verdict.prepared


@pytest.mark.parametrize("game", ["horde", "d20"])
def test_nothing_under_a_seal_can_change(site, game):
    moderator = campaign(site, game)
    draft = ambush(moderator, game)
    n = moderator.post(f"prepared/{draft}/seal")["seal"]["n"]
    for one in moderator.items("prepared"):
        same = {name: one[name] for name in ("name", "fight", "npc", "kind")}
        moderator.refuses(f"prepared/{one['id']}", same, 409)
        assert moderator.send("DELETE", f"prepared/{one['id']}").status_code == 409
    moderator.refuses("fights", {"prepared": draft, "party": ["c1"]}, 409)
    assert len(moderator.items("prepared")) == 2, "a refused start unveils nothing"
    moderator.post("prepared/p1/unveil")
    assert moderator.get(f"prepared/{draft}")["seal"]["intact"]
    if game == "horde":
        moderator.post("rulings", {"character": "c5", "set": {"attack": 19}, "reason": "He trains."})
    else:
        moderator.post("library/weapons", {"name": "hook", "damage": "9d6"})
    assert not moderator.get(f"prepared/{draft}")["seal"]["intact"]
    moderator.refuses("fights", {"prepared": draft}, 409)
    moderator.post("seals/withdraw", {"seal": n})
    moderator.post("fights", {"prepared": draft})
    assert verdict_of(moderator).ok and not verdict_of(moderator).prepared


def test_a_party_that_is_chosen_later_is_said_to_be(site):
    moderator = campaign(site)
    draft, _ = horde(moderator, any_party=True)
    moderator.post("fights", {"prepared": draft, "party": ["c4"]})
    assert moderator.get("fights/1/audit")["prepared"][0]["sentence"].endswith("The party was chosen later.")


def test_bad_drafts_are_refused_by_field(site):
    moderator = campaign(site)
    for body, field in [
        ({}, "fight"),
        ({"fight": SET_UP, "npc": BOSS}, "fight"),
        ({"fight": {**SET_UP, "zombies": [{"count": 0}]}}, "fight.zombies.0.count"),
        ({"fight": {"party": ["c1"], "opponents": ["p9"]}}, "fight.opponents.0"),
        ({"fight": {**SET_UP, "party": ["c9"]}}, "fight.party"),
        ({"npc": {}}, "npc.speed"),
        ({"kind": BRUISER}, "kind"),
    ]:
        assert field in moderator.refuses("prepared", {"name": "X", **body}, (404, 422))["fields"]
    assert moderator.items("prepared") == []
    old = seated(site.campaign())
    assert old.refuses("prepared", {"name": "X", "fight": SET_UP}, 409)["code"] == "needs_upgrade"
    assert old.refuses("characters/c1/notes", {"text": "X"}, 409)["code"] == "needs_upgrade"


def test_drafts_have_a_limit_and_no_edit_is_lost(site, monkeypatch):
    monkeypatch.setattr("tracker.application.drafts.MAX_DRAFTS", 6)
    moderator, body = campaign(site), {"name": "X", "fight": SET_UP}
    with ThreadPoolExecutor(4) as pool:
        statuses = list(pool.map(lambda _: moderator.send("POST", "prepared", body).status_code, range(8)))
    assert sorted(statuses) == [201] * 6 + [409] * 2 and len(moderator.items("prepared")) == 6
    moderator.post("prepared/p1", {**body, "name": "Mine", "revision": 1})
    assert moderator.refuses("prepared/p1", {**body, "revision": 1}, 409)["code"] == "stale"


def test_of_two_who_edit_a_note_one_is_told(site):
    moderator = campaign(site)
    player, path = moderator.invite("Ana's player", "c1"), "characters/c1/notes"
    player.post(path, {"text": "First."})
    with ThreadPoolExecutor(4) as pool:
        sent = list(pool.map(lambda n: player.send("POST", path, {"text": f"No. {n}", "revision": 1}), range(4)))
    assert sorted(one.status_code for one in sent) == [200, 409, 409, 409]
    assert moderator.get(path)["player"]["text"] == next(one.json["text"] for one in sent if one.status_code == 200)
    player.refuses(path, {"note": "moderator", "text": "Mine."}, 403)
    player.refuses(path, {"text": "x" * 10_001, "revision": 2}, 422)
    player.post(path, {"text": "Regretted.", "revision": 2}, headers={"Idempotency-Key": "k"})
    player.post(path, {"text": "", "revision": 3})
    assert "Regretted" not in str(site.service.store.database.query("SELECT * FROM reckon_notes"))


def test_drafts_and_notes_move_in_the_moderators_file_and_a_seal_survives(site, tmp_path):
    moderator = campaign(site)
    draft = ambush(moderator, "horde")
    n = moderator.post(f"prepared/{draft}/seal")["seal"]["n"]
    moderator.post("characters/c1/notes", {"note": "moderator", "text": "Verräterin"})
    file = moderator.download("private")
    with Site(tmp_path / "new", secret="another secret, for the new server") as new:
        made = new.caller(HOST_TOKEN).post("host/continuations", moderator.download("export"))
        moved = Caller(new, f"/api/v1/campaigns/{made['id']}", made["token"])
        assert moved.items("prepared") == [] and moved.get("characters/c1/notes")["moderator"]["text"] == ""
        assert [moved.post("private", b"\xef\xbb\xbf" + file)["drafts"] for _ in range(2)] == [2, 0]
        assert moved.get("characters/c1/notes")["moderator"]["text"] == "Verräterin"
        moved.post("fights", {"prepared": draft})
        assert verdict_of(moved).prepared[1].before == n
        assert "campaign" in campaign(new).refuses("private", file, 422)["fields"]


def test_the_command_line_takes_the_moderators_file_in_or_writes_nothing(site, tmp_path):
    moderator = campaign(site)
    draft = ambush(moderator, "horde")
    n = moderator.post(f"prepared/{draft}/seal")["seal"]["n"]
    moderator.post("characters/c1/notes", {"note": "moderator", "text": "Verräterin"})
    (tmp_path / "export").write_bytes(moderator.download("export"))
    file, data = moderator.get("private"), tmp_path / "new"

    def run(text):
        (tmp_path / "private").write_text(text, "utf-16")
        arguments = ["continue", tmp_path / "export", "--data", data, "--private", tmp_path / "private", "--json"]
        return CliRunner().invoke(reckon, list(map(str, arguments)))

    for bad, cause in [
        ("{", "not JSON"),
        ("{}", "format"),
        (json.dumps(campaign(site).get("private")), "another campaign"),
        (json.dumps({**file, "drafts": [{"id": "p1", "name": "Boss", "npc": {}}]}), "speed"),
    ]:
        refused = run(bad)
        assert refused.exit_code == 2 and "--private" in refused.stderr and cause in refused.stderr
    made = json.loads(run(json.dumps(file, ensure_ascii=False)).stdout)
    assert made["private"] == {"drafts": 2, "notes": 1, "passed_over": 0}
    with Site(data, secret=(data / "secret").read_text().strip()) as new:
        assert len(new.service.store.campaigns()) == 1
        moved = Caller(new, f"/api/v1/campaigns/{made['id']}", made["token"])
        assert moved.get("characters/c1/notes")["moderator"]["text"] == "Verräterin"
        moved.post("fights", {"prepared": draft})
        assert verdict_of(moved).prepared[1].before == n


def test_a_moderator_who_has_stepped_down_cannot_read_a_draft_by_repeating_its_seal(site):
    former, key = campaign(site), {"headers": {"Idempotency-Key": "once"}}
    heir = former.invite("The heir", role="moderator")
    former.post("prepared", {"name": "Mall", "fight": SET_UP})
    seal = former.post("prepared/p1/seal", {}, **key)["seal"]["n"]
    former.post("members/m2/handover")
    heir.post("seals/withdraw", {"seal": seal})
    heir.post("prepared/p1", {"name": "The heir's surprise", "fight": SET_UP})
    former.refuses("prepared/p1/seal", {}, 403, **key)
