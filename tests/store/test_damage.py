"""Each kind of damage to a store, and what the server and the commands then do."""

import gzip
import json
import zlib

import pytest
from click.testing import CliRunner

from api.cli import reckon
from tests.projections.stored import Stored
from tests.support.http import HOST_TOKEN, SECRET, Site
from tracker.application import repository
from tracker.application.damage_check import DamageCheck
from tracker.application.tail_check import check_tail
from tracker.fairness.merkle import leaf_hash
from tracker.store import digests

OLD, RECENT = 50, 163
EVENT = "originator_id = ? AND originator_version = ?"


class Scene:
    """A campaign of 170 events with two fights, and a bystander."""

    def __init__(self, site, folder):
        self.site, self.folder = site, folder
        self.other, self.gm = site.campaign(), site.campaign()
        self.id = self.gm.id
        self.gm.post("rolls", {"dice": "60d6"})
        self.gm.post("characters", {"name": "Ana", "speed": 5, "attack": 4, "defence": 2, "max_stamina": 8})
        for fight in (1, 2):
            self.gm.post("fights", {"party": ["c1"], "zombies": [{"count": 1}]})
            self.gm.post(f"fights/{fight}/end", {"reason": "Enough"})
        self.gm.post("rolls", {"dice": f"{167 - self.size}d6"})  # With its command, its throw and its total.
        self.export = self.gm.download("export")
        self.receipts = self.read_receipts()
        self.backup = folder / "good.backup"
        assert self.run("backup", self.backup).exit_code == 0

    @property
    def size(self):
        return self.site.service.store.head(self.id).size

    def read_receipts(self):
        return [self.gm.get("checkpoint", size=size)["receipt"] for size in (32, 64, 100, 128, 160, 170)]

    def sql(self, statement, *values):
        assert self.site.service.store.database.execute(statement, values)

    def line(self, n):
        return self.site.service.store.database.query(f"SELECT state FROM reckon_events WHERE {EVENT}", (self.id, n))[
            0
        ][0]

    def put(self, n, line):
        self.sql(f"UPDATE reckon_events SET state = ? WHERE {EVENT}", line, self.id, n)

    def change_face(self, n):
        line = self.line(n)
        face = json.loads(line)["data"]["face"]
        self.put(n, line.replace(b'"face":%d' % face, b'"face":%d' % (face % 6 + 1)))

    def delete(self, n):
        self.sql(f"DELETE FROM reckon_events WHERE {EVENT}", self.id, n)

    def swap(self, n):
        one, other = self.line(n), self.line(n + 1)
        self.put(n, other)
        self.put(n + 1, one)

    def change_kind(self, n):
        self.sql(f"UPDATE reckon_events SET topic = 'roll_made' WHERE {EVENT}", self.id, n)

    def renumber(self, n):
        self.sql(f"UPDATE reckon_events SET originator_version = 9999 WHERE {EVENT}", self.id, n)

    def as_first_release(self):
        self.sql("DELETE FROM reckon_nodes WHERE height = 0")
        self.sql("DELETE FROM reckon_spans WHERE fight < 0")
        self.sql("UPDATE reckon_snapshots SET topic = 'snapshot'")

    def run(self, *words, data=None):
        config = self.site.config
        environ = {"RECKON_SECRET": SECRET, "RECKON_HOST_TOKEN": HOST_TOKEN}
        environ["RECKON_DATABASE_URL"] = None if data else config.database_url
        return CliRunner().invoke(reckon, [*map(str, words), "--data", str(data or config.data)], env=environ)

    def is_refused(self, path, named):
        response = self.gm.send("GET", path)
        error = response.get_json()["error"]
        assert (response.status_code, error["code"]) == (409, "damaged")
        assert f"{named} of campaign {self.id}" in error["message"] and "reckon check --repair" in error["message"]

    def fails(self, named, *words):
        result = self.run(*words)
        assert result.exit_code == 1 and f"{named} of campaign {self.id}" in result.output, result.output

    def is_as_before(self):
        assert self.gm.download("export", through=170) == self.export
        assert self.read_receipts() == self.receipts

    def is_repaired(self, *source):
        result = self.run("check", "--repair", *source)
        assert result.exit_code == 0 and f"{self.id} is repaired" in result.output, result.output
        self.is_as_before()
        self.gm.post("rolls", {"dice": "1d6"})
        assert self.run("check").exit_code == 0


@pytest.fixture
def scene(tmp_path, database_url, monkeypatch):
    monkeypatch.setattr(repository, "SNAPSHOT_EVERY", 40)
    with Site(tmp_path / "data", database_url=database_url) as site:
        made = Scene(site, tmp_path)
        assert made.size == 170
        yield made


@pytest.mark.parametrize("n", [OLD, RECENT])
@pytest.mark.parametrize("harm", [Scene.change_face, Scene.delete, Scene.swap, Scene.change_kind, Scene.renumber])
def test_a_damaged_event_is_named_and_never_passed_on_and_can_be_repaired(scene, harm, n):
    harm(scene, n)
    named = f"Event {n}"
    for path in ("export", "events?limit=200", f"checkpoint?size={n}"):
        scene.is_refused(path, named)
    scene.fails(named, "check")
    scene.fails(named if harm != Scene.renumber else "Event 171", "rebuild", "--all")
    scene.site.restart()
    scene.is_refused("export", named if harm != Scene.renumber else "Event 171")
    if n == RECENT:
        assert scene.gm.refuses("rolls", {"dice": "1d6"}, 409)["code"] == "damaged"
    scene.other.post("rolls", {"dice": "1d6"})
    scene.is_repaired(scene.backup)


def test_play_on_a_cached_campaign_extends_the_true_history(scene):
    scene.change_face(RECENT)
    receipt = scene.gm.post("rolls", {"dice": "40d6"})["receipt"]
    (scene.folder / "export").write_bytes(scene.export.replace(b"\n", b"\r\n"))
    size = scene.size
    scene.is_repaired(scene.folder / "export")
    scene.site.restart()
    assert scene.gm.get("checkpoint", size=size)["receipt"] == receipt


def test_a_backup_leaves_out_a_damaged_campaign_and_keeps_the_last_good_one(scene):
    good = scene.backup.read_bytes()
    scene.change_face(OLD)
    scene.fails(f"Event {OLD}", "backup", scene.backup)
    assert scene.backup.read_bytes() == good
    restored = scene.run("restore", f"{scene.backup}.incomplete", data=scene.folder / "new")
    assert "Restored 1 campaign " in restored.output
    assert scene.other.id in scene.run("campaigns", "list", data=scene.folder / "new").output


def test_a_changed_backup_is_neither_restored_nor_repaired_from(scene):
    line = scene.line(OLD)
    scene.backup.write_bytes(
        gzip.compress(gzip.decompress(scene.backup.read_bytes()).replace(line, line.replace(b"roll", b"rolf", 1)))
    )
    result = scene.run("restore", scene.backup, data=scene.folder / "new")
    assert result.exit_code == 1 and f"event {OLD} of campaign {scene.id} has been changed" in result.output
    scene.change_face(OLD)
    scene.fails(f"Event {OLD}", "check", "--repair", scene.backup)


def test_a_campaign_that_is_cut_short_or_unlisted_signs_no_second_history(scene):
    scene.sql("UPDATE reckon_campaigns SET size = 165 WHERE id = ?", scene.id)
    scene.is_refused("", "Event 166")
    scene.sql("DELETE FROM reckon_events WHERE originator_id = ? AND originator_version > 165", scene.id)
    scene.is_refused("", "Event 166")
    scene.sql("DELETE FROM reckon_campaigns WHERE id = ?", scene.id)
    scene.fails("Event 1", "backup", scene.folder / "new.backup")
    scene.is_repaired(scene.backup)


@pytest.mark.parametrize("height", [5, 6, 7])
def test_a_damaged_node_is_never_signed(scene, height):
    scene.sql("UPDATE reckon_nodes SET hash = ? WHERE campaign = ? AND height = ?", bytes(32), scene.id, height)
    scene.site.restart()
    scene.is_as_before()
    assert "tree nodes" in scene.run("check").output
    scene.is_repaired()


def test_a_damaged_digest_blames_no_event(scene):
    scene.sql("UPDATE reckon_nodes SET hash = ? WHERE height = 0", bytes(12))
    scene.site.restart()
    scene.is_as_before()


def test_an_event_changed_together_with_its_digest_is_not_rebuilt_on(scene):
    scene.change_face(OLD)
    scene.sql("DELETE FROM reckon_nodes WHERE campaign = ? AND height = 0 AND position = 32", scene.id)
    [row] = digests.as_nodes(32, digests.of_leaves(leaf_hash(scene.line(n)) for n in range(33, 65)))
    scene.sql("INSERT INTO reckon_nodes VALUES (?, ?, ?, ?)", scene.id, *row)
    scene.fails("events 33 to 64", "rebuild", "--all")
    scene.fails("events 33 to 64", "backup", scene.folder / "new.backup")


def test_a_changed_fight_column_changes_no_fight(scene):
    def fights():
        return [(scene.gm.download(f"fights/{n}/proof"), scene.gm.items(f"fights/{n}/events")) for n in (1, 2)]

    before = fights()
    scene.sql("UPDATE reckon_spans SET fight = 2 WHERE fight = 1")
    assert fights() == before
    assert "index of fights" in scene.run("check").output
    scene.is_repaired()


def test_a_changed_snapshot_is_not_played_on(scene):
    n, state = scene.site.service.store.snapshot(scene.id)
    assert b"Ana" in state
    changed = zlib.compress(state.replace(b"Ana", b"Eve"))
    scene.sql(f"UPDATE reckon_snapshots SET state = ? WHERE {EVENT}", changed, scene.id, n)
    assert "snapshots" in scene.run("check").output
    scene.site.restart()
    assert scene.site.service.campaigns.get(scene.id).state.characters["c1"].name == "Ana"


@pytest.mark.parametrize(("n", "named"), [(OLD, "events 33 to 64"), (RECENT, f"events 161 to {RECENT}")])
def test_damage_to_what_the_first_release_wrote_is_named_as_narrowly_as_it_can_be(scene, n, named):
    scene.as_first_release()
    assert scene.run("check").exit_code == 0
    scene.change_face(n)
    scene.site.restart()
    scene.is_refused("", named)
    for words in (["check"], ["rebuild", "--all"], ["backup", scene.folder / "new.backup"]):
        scene.fails(named, *words)
    scene.is_repaired(scene.backup)


def test_what_the_first_release_wrote_gets_digests_at_its_first_use(scene):
    scene.as_first_release()
    scene.sql("UPDATE reckon_nodes SET hash = ? WHERE height = 5 AND position = 1", bytes(32))
    scene.site.restart()
    scene.is_as_before()
    scene.change_face(OLD)
    scene.is_refused("export", f"Event {OLD}")


def test_text_where_sqlite_had_bytes_is_read_or_named(tmp_path):
    with Site(tmp_path / "data") as site:
        gm = site.campaign()
        export, database = gm.download("export"), site.service.store.database
        database.execute("UPDATE reckon_events SET state = CAST(state AS TEXT)")
        assert gm.download("export") == export
        database.execute("UPDATE reckon_events SET topic = CAST(x'ff' AS TEXT) WHERE originator_version = 3")
        assert "Event 3 " in gm.send("GET", "events").get_json()["error"]["message"]


@pytest.mark.parametrize("rules", ["horde", "d20"])
def test_honest_play_is_never_taken_for_damage_wherever_it_stops(tmp_path, rules, monkeypatch):
    monkeypatch.setattr(repository, "SNAPSHOT_EVERY", 100)
    with Site(tmp_path) as site:
        stored = Stored(site, rules, version=1).play(120)  # Only release 1.0.0 left events without hashes.
        store, campaigns, campaign = site.service.store, site.service.campaigns, stored.campaign
        for size in [n - 1 for n, kind, _ in store.rows(stored.id, 1) if kind == "command_given"]:
            check_tail(store, stored.id, size, lambda n: campaigns.at(campaign, n))
        assert DamageCheck(store, campaigns).examine(stored.id).is_sound
