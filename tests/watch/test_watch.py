import json
import shutil
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from api.cli import reckon
from api.witness.remote import Remote
from tests.support.party import PARTY
from tests.support.ports import free_port
from tests.support.relay import stand_in
from tests.support.skirmish import GAMES, SET_UPS, logged, push_on, skirmish
from tracker.fairness import dice
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.merkle import is_consistent
from tracker.keys import check_ed25519

ID = "0123456789abcdef" * 2


def page(caller):
    return f"{caller.site.url}/c/{caller.id}"


def roll(caller, times=1, reason="Searching"):
    return [caller.post("rolls", {"dice": "d6", "reason": reason}) for _ in range(times)][-1]["receipt"]


def copy_of(site, name="copy"):
    """A function that puts the database back as it is now."""
    data = site.config.data
    site.runtime.close()
    copy = shutil.copytree(data, data.with_name(name))
    site.restart()

    def put_back():
        site.runtime.close()
        shutil.rmtree(data)
        shutil.copytree(copy, data)
        site.restart()

    return put_back


def evidence(state, caller):
    (folder,) = (state / caller.id).glob("alarm-*")
    key = bytes.fromhex(caller.get("checkpoint")["key"])
    notes = {path.stem: Checkpoint.parse(path.read_bytes().decode(), key) for path in folder.glob("*.checkpoint")}
    assert all(note.is_signed_by(key, check_ed25519) for note in notes.values())
    return folder, notes


@pytest.mark.parametrize("rules", GAMES)
def test_everything_is_audited_on_first_sight_and_then_only_what_is_new(site, watch, rules):
    moderator, _ = skirmish(site, rules)
    first, size = watch(page(moderator)), moderator.get()["size"]
    assert first.exit_code == 0 and f"Audited events 1 to {size}. The rules were kept." in first.output

    site.asked.clear()
    assert watch(page(moderator)).exit_code == 0
    assert site.asked == ["checkpoint"]

    push_on(moderator)
    moderator.post("fights/1/end", {"reason": "Dawn."})
    moderator.post("fights", SET_UPS[rules])
    roll(moderator)
    site.asked.clear()
    later = watch(page(moderator))
    assert later.exit_code == 0 and f"Audited events {size + 1} to {moderator.get()['size']}." in later.output
    assert site.asked == ["checkpoint", "consistency", "events"]


def test_what_it_keeps_serves_as_receipts_for_verify(site, watch, state, tmp_path):
    moderator, _ = skirmish(site)
    watch(page(moderator))
    (tmp_path / "export").write_bytes(moderator.download("export"))
    kept = str(state / moderator.id / "receipts.txt")
    verdict = CliRunner().invoke(reckon, ["verify", str(tmp_path / "export"), "--receipt", kept, "--json"])
    assert json.loads(verdict.output)["checks"]["history"] == "proved"


@pytest.mark.parametrize("rolls", [2, 5], ids=["as long", "longer"])
def test_a_database_that_is_put_back_and_played_on_differently_is_two_histories(site, watch, state, rolls):
    moderator, _ = skirmish(site)
    put_back = copy_of(site)
    receipt = roll(moderator, 2)
    assert watch(page(moderator)).exit_code == 0
    put_back()
    roll(moderator, rolls, "Something else")

    alarm = watch(page(moderator))

    assert alarm.exit_code == 1 and "ALARM: The campaign has had two histories" in alarm.stderr
    folder, notes = evidence(state, moderator)
    kept, now, rival = notes["kept"], notes["now"], notes["rival"]
    assert str(folder) in alarm.stderr and kept.receipt() == receipt
    assert rival.size == kept.size and rival.root != kept.root
    proof = [bytes.fromhex(node) for node in json.loads((folder / "consistency.json").read_bytes())["proof"]]
    assert is_consistent(rival.size, rival.root, now.size, now.root, proof)
    assert not is_consistent(kept.size, kept.root, now.size, now.root, proof)
    assert moderator.get("fights/1/audit", receipt=(folder / "README.txt").read_text("utf-8"))["ok"] is False
    assert watch(page(moderator)).exit_code == 1, "the new past is never adopted"


def test_a_campaign_that_shrinks_raises_the_alarm(site, watch, state):
    moderator, _ = skirmish(site)
    put_back = copy_of(site)
    roll(moderator)
    watch(page(moderator))
    put_back()
    alarm = watch(page(moderator))
    _, notes = evidence(state, moderator)
    assert alarm.exit_code == 1 and "has shrunk" in alarm.stderr and notes["now"].size < notes["kept"].size


def test_a_campaign_that_vanishes_raises_the_alarm_but_one_never_seen_is_a_wrong_link(site, watch):
    put_back = copy_of(site)
    moderator, _ = skirmish(site)
    watch(page(moderator))
    put_back()
    assert watch(page(moderator)).exit_code == 1
    assert watch(f"{site.url}/c/{ID}").exit_code == 2


def test_a_receipt_from_before_the_watch_began_is_held_against_the_campaign(site, watch, tmp_path):
    moderator, _ = skirmish(site)
    shared = roll(moderator)
    put_back = copy_of(site)
    (tmp_path / "thread.html").write_text(f"<p>{shared}</p><p>{roll(moderator).lower()}</p>", encoding="utf-16")
    put_back()
    roll(moderator, 3, "Something else")

    calm = watch(page(moderator), "--receipt", shared, "--receipt", roll(skirmish(site)[0]), "--receipt", "RECKON1.x")
    assert calm.exit_code == 0 and "Your receipts match" in calm.output and calm.output.count("unusable") == 2
    assert watch(page(moderator), "--receipt", str(tmp_path / "thread.html")).exit_code == 1


def loaded_dice():
    fair = dice.face
    return patch.object(dice, "face", lambda key, label, sides: fair(key, label, sides) % sides + 1)


@pytest.mark.parametrize("seen_before", [False, True])
def test_a_loaded_die_raises_the_alarm_with_a_file_that_anyone_can_verify(site, watch, state, seen_before):
    moderator, _ = skirmish(site)
    if seen_before:
        watch(page(moderator))
    with loaded_dice():
        push_on(moderator)

    alarm = watch(page(moderator))

    assert alarm.exit_code == 1 and "the campaign signed a log that is wrong at event" in alarm.stderr
    file = evidence(state, moderator)[0] / "export.jsonl.gz"
    assert CliRunner().invoke(reckon, ["verify", str(file)]).exit_code == 1
    assert watch(page(moderator)).exit_code == 1


def test_a_loaded_free_roll_is_found_at_once(site, watch):
    moderator, _ = skirmish(site)
    watch(page(moderator))
    with loaded_dice():
        roll(moderator)
    assert "The audit failed" in watch(page(moderator)).stderr


def test_a_secret_bite_is_audited_once_it_is_revealed(site, watch):
    moderator, _ = skirmish(site, settings={"secret_bites": True, "bite_die": 2})
    watch(page(moderator))
    with patch.object(site.service.keyring, "pepper", lambda *_: b"not the pepper that was committed"[:32]):
        while not logged(moderator, "bite_checked"):
            push_on(moderator)
    moderator.post("fights/1/end", {"reason": "Dawn."})
    assert watch(page(moderator)).exit_code == 0

    for who in SET_UPS["horde"]["party"]:
        moderator.post(f"characters/{who}/reveal")
    assert watch(page(moderator)).exit_code == 1


def relaying(caller, edit):
    """A server that answers as the real one, but for what `edit(path, body)` makes of it."""

    def answer(request):
        reply = caller.site.app.test_client().get(request.path)
        return reply.status_code, edit(request.path.split("/", 5)[-1].partition("?")[0], reply.data)

    return stand_in(answer)


@pytest.mark.parametrize(
    "edit", [lambda body: body.replace(b'"fight":1,', b""), lambda body: body[:-40]], ids=["altered", "broken off"]
)
def test_events_that_are_not_the_signed_ones_accuse_nobody_and_are_fetched_again(site, watch, edit):
    moderator, _ = skirmish(site)
    watch(page(moderator))
    with loaded_dice():
        push_on(moderator)
    with relaying(moderator, lambda path, body: edit(body) if path == "events" else body) as url:
        assert watch(f"{url}/c/{moderator.id}").exit_code == 2
    assert watch(page(moderator)).exit_code == 1


def test_a_chain_that_is_used_twice_raises_the_alarm(site, watch):
    moderator = site.campaign()
    moderator.post("characters", PARTY[0])
    chain = dice.chain(bytes(32))
    with patch.object(site.service.keyring, "chain", lambda *_: chain):
        for exit_code in (0, 1):
            fight = moderator.post("fights", {"party": ["c1"], "zombies": [{"count": 1}]})
            moderator.post(f"fights/{fight['number']}/end", {"reason": "Dawn."})
            assert (looked := watch(page(moderator))).exit_code == exit_code
    assert "not fresh" in looked.stderr


def test_the_id_in_the_link_pins_the_key(site, watch, state):
    ours, impostor = skirmish(site)[0], skirmish(site)[0]
    theirs = impostor.get("checkpoint")
    relabelled = theirs["checkpoint"].replace(impostor.id, ours.id)
    for answer in (theirs, {**theirs, "checkpoint": relabelled}, {**ours.get("checkpoint"), "checkpoint": relabelled}):
        with stand_in(lambda _, answer=answer: (200, json.dumps(answer).encode())) as url:
            refused = watch(f"{url}/c/{ours.id}")
        assert refused.exit_code == 2 and "not this campaign's" in refused.stderr
    assert list((state / ours.id).iterdir()) == []


def test_a_members_only_campaign_takes_a_token_which_is_neither_shown_nor_kept(site, watch, state):
    moderator, player = skirmish(site, members_only=True)
    refused = watch(page(moderator))
    assert refused.exit_code == 2 and "RECKON_TOKEN" in refused.stderr
    by_link = watch(f"{page(moderator)}/fights/1#token={player.token}")
    assert by_link.exit_code == watch(site.url + player.base, RECKON_TOKEN=player.token).exit_code == 0
    assert player.token not in by_link.output + "".join(path.read_text("latin-1") for path in state.glob("*/*"))


def test_a_redirect_does_not_take_the_token_elsewhere(site, watch):
    with stand_in(lambda request: (307, b"", {"Location": site.url + request.path})) as url:
        moved = watch(f"{url}/c/{ID}#token=rk_mine")
    assert moved.exit_code == 2 and f"redirects to {site.url}" in moved.stderr
    assert site.asked == []


@pytest.mark.parametrize(
    "answer",
    [(200, b"<html>"), (200, b"[" * 100_000), (200, b'{"key": 5}'), (503, b'{"error": {"message": "\\u001b[2J"}}')],
    ids=["a page", "deep nesting", "wrong types", "terminal codes"],
)
def test_nonsense_from_the_server_is_no_alarm(watch, answer):
    with stand_in(lambda _: answer) as url:
        result = watch(f"{url}/c/{ID}")
    assert result.exit_code == 2 and "Could not check" in result.stderr and "\x1b" not in result.output


@pytest.mark.parametrize("interval", ["0", "nan", "inf"])
def test_an_interval_that_is_no_time_is_refused(site, watch, interval):
    refused = watch(f"{site.url}/c/{ID}", "--interval", interval)
    assert refused.exit_code == 2 and "--interval" in refused.stderr


def test_one_look_at_a_server_that_is_down_says_so(watch):
    down = watch(f"http://127.0.0.1:{free_port()}/c/{ID}")
    assert down.exit_code == 2 and "cannot be reached" in down.stderr


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"format": "reckon-witness/3"}'])
def test_a_notebook_that_cannot_be_read_is_never_replaced(site, watch, state, damage):
    moderator, _ = skirmish(site)
    watch(page(moderator))
    (kept := state / moderator.id / "witness.json").write_bytes(damage)
    assert watch(page(moderator)).exit_code == 2
    assert kept.read_bytes() == damage


@pytest.mark.parametrize(
    "path", [f"/c/{ID}", f"/c/{ID.upper()}/", f"/c/{ID}/fights/2#e57", f"/api/v1/campaigns/{ID}?x"]
)
def test_any_address_of_the_campaign_will_do_also_below_a_prefix(path):
    assert Remote.at(f" https://example.org/game{path}\n") == Remote("https://example.org/game", ID)


@pytest.mark.parametrize("link", ["", ID, "https://example.org", f"ftp://example.org/c/{ID}", f"http://a:b/c/{ID}"])
def test_what_is_no_link_to_a_campaign_is_refused(link):
    with pytest.raises(ValueError):
        Remote.at(link)
