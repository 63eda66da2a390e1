"""A campaign moves between real servers with different secrets, and a restore is declared."""

import json
from io import BytesIO

import pytest
from click.testing import CliRunner

from api.cli import reckon
from tests.support.http import HOST_TOKEN, Caller, Site
from tests.support.party import SET_UP, seated
from tests.support.signing import PlayerKey
from tests.support.witness import RemoteWitness, settle
from tracker.application import continuing, installation
from tracker.application.damage_check import DamageCheck
from tracker.audit import audit
from tracker.fairness.canonical import canonical
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.lineage import Ancestor, Lineage, claim_message
from tracker.keys import check_ed25519
from tracker.store import Unavailable
from tracker.store.indexes import Indexes

WHY = {"reason": "The disk failed."}
SECRET_BITES = {"secret_bites": True, "bite_die": 2}


@pytest.fixture
def sites(tmp_path):
    with (
        Site(tmp_path / "a") as a,
        Site(tmp_path / "b", secret="b" * 32) as b,
        Site(tmp_path / "c", secret="c" * 32) as c,
    ):
        yield a, b, c


def campaign(site, version="latest", **fields):
    return seated(site.campaign(version=version, **fields))


def fight(moderator, *witnesses):
    path = f"fights/{moderator.post('fights', SET_UP)['number']}"
    play_out(moderator, path, *witnesses)
    return path


def play_out(moderator, path, *witnesses):
    while not settle(*witnesses) and (waiting := moderator.get(path)["waiting"]):
        moderator.post(f"{path}/{'pass' if waiting['for'] == 'rescue' else 'advance'}")


def upload(site, export, **options):
    return site.caller(HOST_TOKEN).send("POST", "host/continuations", export, **options)


def continued(site, export):
    made = upload(site, export)
    assert made.status_code == 201, made.text
    return Caller(site, f"/api/v1/campaigns/{made.json['id']}", made.json["token"])


def moved(moderator, site):
    successor = site.caller(HOST_TOKEN).get("host/successor", campaign=moderator.id)["id"]
    moderator.post("close", {"successor": successor, "site": "https://new.example"})
    new = continued(site, moderator.download("export"))
    assert new.id == successor
    return new


def verdict(file, *receipts, **options):
    return audit(BytesIO(file), receipts, check_signature=check_ed25519, **options)


def flags(found, who):
    return {flag.kind for flag in found.flags if flag.character == who}


def test_proofs_and_receipts_stay_good_over_two_moves(sites):
    a, b, c = sites
    first = campaign(a, dice="witnessed")
    witness = RemoteWitness(first)
    fight(first, witness)
    first.post("settings", {"dice": "sealed"})
    receipts = [first.post("rolls", {"dice": "d6"})["receipt"]]
    second = moved(first, b)
    assert first.refuses("rolls", {"dice": "d6"})["code"] == "moved"
    assert first.get()["successor"] == {"id": second.id, "site": "https://new.example"}
    receipts.append(second.post("rolls", {"dice": "d6"})["receipt"])
    third = moved(second, c)
    c.restart()
    receipts.append(third.post("rolls", {"dice": "d6"})["receipt"])

    assert third.get()["first_id"] == first.id
    whole = verdict(third.download("export"), *receipts)
    assert set(whole.checks.values()) == {"proved"}
    assert [(move.campaign, move.consent) for move in whole.moves] == [(first.id, True), (second.id, True)]
    sizes = [receipt.split(".")[2] for receipt in receipts]
    old = verdict(third.download("fights/1/proof", size=sizes), *receipts, trust=[witness.key])
    assert (old.standing, old.checks["history"]) == ("blind", "proved")
    assert third.get("fights/1/audit", receipt=receipts)["checks"]["history"] == "proved"
    assert third.refuses("fights/1/rewind", {"to": 20, **WHY})
    assert "restored" in flags(verdict(third.download(f"{fight(third)}/proof")), "c1")


@pytest.mark.parametrize("version", [1, 2])
def test_a_public_export_with_an_open_fight_is_continued_without_consent(sites, tmp_path, version):
    a, b, c = sites
    old = campaign(a, version, settings=SECRET_BITES)
    fight(old)
    old.post("rulings/secret", {"character": "c1", "infection_hours": 1, **WHY})
    old.post("characters", {"name": "Eva", "speed": 5, "attack": 5, "defence": 5, "max_stamina": 20})
    old.post("fights", {"party": ["c5"], "zombies": [{"count": 9}]})
    full = old.download("export").splitlines()
    new = continued(b, old.download("export", public="true"))

    shown = new.get()
    [move] = shown["moves"]
    assert (shown["version"], shown["open_fights"], move["consent"]) == (2, [], False)
    assert "c1" in move["withheld"] and "c5" not in move["withheld"]
    for who in move["withheld"]:
        new.post(f"characters/{who}/reveal")
    new.post("clock/advance", {"hours": 500})
    assert new.get("characters/c1")["status"] != "dead"
    for path in ("story", "events", "events.csv", "luck", "fights/1/replay", "fights/1/post", "fights/1/audit",
                 "characters/c1/history", "characters/c1/fate", "infections", "fights/2/story", "secrets"):  # fmt: skip
        new.download(path)
    assert new.items("story", q="secret", kind="withheld", after=0)
    export = new.download("export")
    found = verdict(export)
    assert found.ok and found.pending and flags(found, "c5") == {"abandoned", "restored"}
    assert any("without the old host's consent" in limit for limit in found.limits)
    for number in (1, 2):
        assert verdict(new.download(f"fights/{number}/proof", through=found.last)).ok

    # The old host has the withheld events, and cannot use them to frame the new one.
    lines = export.splitlines()
    assert verdict(b"\n".join([lines[0], *full[1:-1], *lines[len(full) - 1 :]])).ok

    assert DamageCheck(b.service.store, b.service.campaigns).examine(new.id).is_sound
    installation.back_up(b.config, tmp_path / "backup", lambda *_: None)
    installation.restore(tmp_path / "backup", tmp_path / "d", {}, lambda *_: None, replace=False)
    with Site(tmp_path / "d", secret="b" * 32) as restored:
        assert new.through(restored).download("export") == export
    again = continued(c, export)
    assert verdict(again.download("export")).ok and again.get()["moves"][1]["withheld"] == []


def test_tokens_are_replaced_and_only_a_theft_is_a_change_of_seat(sites):
    a, b, _ = sites
    old = campaign(a, members_only=True)
    players = [old.invite(name, f"c{n}") for n, name in enumerate(("Ana", "Ben", "Cem", "Dia"), 1)]
    keys = {n: PlayerKey(old.id, f"m{n + 2}") for n in (0, 1)}
    for n, key in keys.items():
        players[n].post(f"members/{key.member}/key", key.enrolment())
    new = moved(old, b)
    assert {new.with_token(one.token).send("GET", "").status_code for one in (old, *players)} == {401}

    def claim(key, campaign=new.id):
        body = {"key": key.key, "signature": key.sign(claim_message(campaign, key.key))}
        return new.with_token(None).send("POST", "claims", body)

    assert claim(keys[0], old.id).status_code == 422
    assert new.with_token(claim(keys[0]).json["token"]).get()["you"]["id"] == "m2"
    assert claim(keys[0]).status_code == 409
    for member in ("m3", "m5", "m5"):
        new.post(f"members/{member}/reissue")
    cem = new.with_token(new.post("members/m4/reissue")["token"])
    cem.refuses("characters/c3/acknowledge", {"through": new.get()["size"] - 1})
    found = verdict(new.download("export"))
    assert found.ok
    assert [who for who in SET_UP["party"] if "seat_changed" in flags(found, who)] == ["c2", "c4"]


def test_a_receipt_under_the_old_key_accuses_at_most_the_old_host(sites):
    a, b, _ = sites
    old = campaign(a)
    export, size = old.download("export"), old.get()["size"]
    later = old.post("rolls", {"dice": "d6"})["receipt"]
    forked = Checkpoint.signed(old.id, size, bytes(32), a.service.campaigns.get(old.id).signer.sign).receipt()
    file = continued(b, export).download("export")
    for receipt, words in ((later, "left behind"), (forked, "only the old host")):
        found = verdict(file, receipt)
        assert found.checks == {"log": "proved", "rules": "proved", "dice": "proved", "history": "failed"}
        assert words in found.problems[0].message


def with_header(file, **fields):
    header, rest = file.split(b"\n", 1)
    return canonical({k: v for k, v in (json.loads(header) | fields).items() if k != "lineage" or v}) + b"\n" + rest


def test_an_edited_or_forged_lineage_fails_the_log_and_accuses_nobody(sites):
    a, b, _ = sites
    old, famous = campaign(a, dice="witnessed"), a.service.campaigns.get(campaign(a).id)
    fight(old, RemoteWitness(old))
    new = moved(old, b)
    signer = b.service.campaigns.get(new.id).signer
    stolen = Ancestor(famous.signer.public_key, famous.checkpoint, True)
    for file in (new.download("export"), new.download("fights/1/proof")):
        real = json.loads(file.split(b"\n")[0])["lineage"]
        edited = real | {"moves": [real["moves"][0] | {"consent": False}]}
        for lineage in (None, edited, Lineage.signed(new.id, [stolen], [], signer.sign).dump()):
            found = verdict(with_header(file, lineage=lineage))
            assert (found.checks["log"], found.checks["rules"], found.moves) == ("failed", "unproved", [])


def test_a_bad_file_writes_nothing_and_a_repeat_gives_the_same_campaign(sites, monkeypatch):
    a, b, _ = sites
    old = campaign(a)
    fight(old)
    old.post("close", {"successor": b.caller(HOST_TOKEN).get("host/successor", campaign=old.id)["id"]})
    export = old.download("export")
    for bad in (b"", b"hello", export[:-200], export.replace(b'"Ana"', b'"Ann"'), old.download("fights/1/proof")):
        refused = upload(b, bad)
        assert refused.status_code == 422 and "file" in refused.json["error"]["fields"]
    with monkeypatch.context() as patch:
        patch.setattr(continuing, "MAX_EVENTS", 10)
        assert upload(b, export).status_code == 422
    assert b.service.store.campaigns() == []
    first, repeat = (upload(b, export, headers={"Idempotency-Key": "k"}).json for _ in range(2))
    assert first["token"] == repeat["token"] and upload(b, export).status_code == 409


def test_the_command_line_continues_a_file_as_people_save_it(sites, tmp_path):
    export = campaign(sites[0], 1).download("export")
    (tmp_path / "saved").write_text(export.decode().replace("\n", "\r\n"), "utf-16", newline="")
    run = CliRunner().invoke(reckon, ["continue", str(tmp_path / "saved"), "--data", str(tmp_path / "new"), "--json"])
    made = json.loads(run.stdout)
    with Site(tmp_path / "new", secret=(tmp_path / "new" / "secret").read_text().strip()) as site:
        new = Caller(site, f"/api/v1/campaigns/{made['id']}", made["token"])
        assert new.get()["you"]["role"] == "moderator" and verdict(new.download("export")).ok


def test_a_declared_restore_tells_of_the_loss_and_an_open_fight_uses_no_more_links(sites, tmp_path):
    a = sites[0]
    before = campaign(a, dice="witnessed")
    witness = RemoteWitness(before)
    before.post("fights", SET_UP)
    settle(witness)
    before.post("fights/1/advance")
    kept = before.get()["receipt"]
    installation.back_up(a.config, tmp_path / "backup", lambda *_: None)
    settle(witness)
    lost = before.get()["receipt"]
    play_out(before, "fights/1", witness)
    higher = before.get()["receipt"]
    installation.restore(tmp_path / "backup", tmp_path / "d", {}, lambda *_: None, replace=False)
    with Site(tmp_path / "d") as site:
        after = before.through(site)
        assert "receipt" in after.refuses("restores", {**WHY, "receipt": kept})["fields"]
        after.post("restores", {**WHY, "receipt": f"{kept} and {lost}"})
        play_out(after, "fights/1")

        def told(receipt):
            return after.get("fights/1/audit", receipt=receipt)["problems"][0]["message"]

        assert "declared loss" in told(lost) and "declared loss" not in told(higher)
        after.post("restores/loss", {"receipt": higher})
        after.refuses("restores/loss", {"receipt": lost})
        assert "declared loss" in told(higher)
        for path in ("fights/1/proof", "export"):
            found = verdict(after.download(path), trust=[witness.key])
            assert found.standing == "lawful" and "restored" in flags(found, "c1")
        assert not [one for one in after.items("events") if one["kind"] == "link_given"]


def test_either_store_takes_all_of_a_campaign_or_nothing(sites, tmp_path, database_url, monkeypatch):
    old = campaign(sites[0], settings=SECRET_BITES)
    fight(old)
    export = old.download("export", public="true")

    def fail(*_):
        raise Unavailable("The disk is full.")

    with Site(tmp_path / "there", secret="another secret", database_url=database_url) as there:
        with monkeypatch.context() as patch:
            patch.setattr(Indexes, "write", fail)
            assert upload(there, export).status_code == 503
        assert there.service.store.database.query("SELECT count(*) FROM reckon_events") == [(0,)]
        new = continued(there, export)
        assert verdict(new.download(f"{fight(new)}/proof")).ok and verdict(new.download("export")).ok
