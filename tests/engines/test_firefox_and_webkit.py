"""What a player does, in the two engines that the other tests of the pages leave out."""

import gzip
from contextlib import ExitStack

import pytest
from selenium.webdriver import ActionChains, Keys

from api.verifier import pyodide
from api.verifier.build import build
from tests.engines.drivers import firefox, webkit
from tests.engines.reader import Reader
from tests.pages.stage import Served
from tests.support.servers import wait_for
from tests.support.skirmish import audited, logged

SHEET = {"speed": 5, "attack": 5, "defence": 0, "max_stamina": 90, "rescue": "ask"}
ENGINES = {"firefox": firefox, "webkit": webkit}


@pytest.fixture(scope="module")
def readers():
    """By engine. Each is started when a test first asks for it."""

    class Readers(dict):
        def __missing__(self, engine):
            return self.setdefault(engine, Reader(stack.enter_context(ENGINES[engine]())))

    with ExitStack() as stack:
        yield Readers()


@pytest.fixture(params=ENGINES)
def reader(request, readers):
    return readers[request.param]


@pytest.fixture
def served(readers, tmp_path, request):
    with Served(tmp_path, seed=request.node.name) as served:  # Its own ids, since the browsers keep their storage.
        yield served
        for reader in readers.values():
            reader.leave()


@pytest.fixture
def moderator(served):
    moderator = served.site.campaign(settings={"bite_die": 0})
    for name in ("Ana", "Ben", "Jörg"):
        moderator.post("characters", {"name": name, **SHEET})
    moderator.post("fights", {"party": ["c1", "c2", "c3"], "zombies": [{"count": 200}]})
    return moderator


def answers(reader, moderator, move):
    """Plays on until Ana is asked, and has the reader answer without a reload."""
    while "c1" not in (waiting := moderator.get("fights/1")["waiting"])["who"]:
        moderator.post("fights/1/pass" if waiting["for"] == "rescue" else "fights/1/advance")
    catches_up(reader, moderator)
    given = len(moves(moderator))
    reader.presses(move, "button.move:enabled")
    wait_for(lambda: len(moves(moderator)) > given, "the move")
    catches_up(reader, moderator)


def catches_up(reader, moderator):
    reader.sees(f'.page-head[data-size="{moderator.get()["size"]}"]')


def moves(moderator):
    return [one for one in logged(moderator, "command_given") if one["command"] in ("rescue", "decline")]


def test_a_player_answers_follows_disputes_and_replays(reader, served, moderator):
    reader.open(served.link(moderator.invite("Paula", "c1")))
    reader.sees("h2, h3", "Ana")
    assert "token" not in reader.driver.current_url
    answers(reader, moderator, "Step in")
    moderator.post("fights/1/narrate", {"text": "Dusk in the Süd 🧟"})
    reader.sees(".latest", "Dusk in the Süd 🧟")
    assert reader.too_wide() == []

    reader.presses("Dispute this fight")
    reader.field("What is wrong, as you see it?").send_keys("Those dice hate me.")
    reader.presses("", "dialog [type=submit]")
    reader.sees_no("dialog")
    assert "Those dice hate me." in moderator.get("disputes/1").values()
    assert reader.texts(".alarms > *") == []

    reader.presses("Replay")
    reader.sees(".standing", "The rules have been kept so far.")
    reader.sees(".signers", "the words of Paula are")
    reader.presses("First step")
    ActionChains(reader.driver).send_keys(Keys.ARROW_RIGHT).perform()
    reader.sees(".stage h2", "Step 2 of")
    reader.presses("Dusk in the Süd", ".script li")
    reader.sees(".present", "Dusk in the Süd 🧟")
    assert reader.too_wide() == []


def test_a_signed_move_passes_the_audit_and_the_saved_link_signs_in_the_other_engine(
    reader, readers, served, moderator
):
    paula = moderator.invite("Paula", "c1")
    reader.open(served.link(paula))
    answers(reader, moderator, "Stay back")
    reader.presses("Save your link")
    link, words = (reader.field(label).get_property("value") for label in ("Personal link", "Your words"))
    assert words == paula.get()["you"]["fingerprint"]
    reader.presses("I have saved it")
    reader.sees_no("button", "Save your link")

    second = readers["webkit" if reader is readers["firefox"] else "firefox"]
    second.open(link)
    second.presses("Yes, I saved it")
    second.sees_no("[role=alert]", "Your link is in use on another device")
    assert "key" not in second.driver.current_url
    answers(second, moderator, "Stay back")

    reader.driver.refresh()
    answers(reader, moderator, "Stay back")
    assert reader.texts(".alarms > *") == []
    assert ["signed" in move for move in moves(moderator)] == [True] * 3
    audit = audited(paula, "fights/1/proof")
    assert (audit.checks["log"], audit.checks["rules"]) == ("proved", "proved")
    assert {flag["kind"] for flag in moderator.get("fights/1/audit")["flags"]} <= {"steered"}


@pytest.fixture(scope="module")
def verifier(tmp_path_factory):
    file = tmp_path_factory.mktemp("disk") / "mein Prüfer.html"
    file.write_bytes(build(pyodide.obtain()))
    return file.as_uri()


def test_the_verifier_proves_a_fight_from_the_disk_and_refuses_an_altered_one(reader, moderator, verifier, tmp_path):
    moderator.post("fights/1/advance")
    receipt = moderator.post("fights/1/end", {"reason": "Dawn."})["receipt"]
    proof = moderator.download("fights/1/proof")
    files = {"fight.jsonl.gz": gzip.compress(proof), "altered.jsonl": proof.replace(b"Dawn.", b"Dusk.")}
    for name, content in {**files, "thread.html": receipt.encode()}.items():
        (tmp_path / name).write_bytes(content)

    reader.open(verifier)
    reader.picks("#threads", tmp_path / "thread.html")
    reader.picks("#proof", tmp_path / "fight.jsonl.gz")
    reader.sees("#headline", "The rules were kept.")
    assert reader.texts(".checks .answer") == ["✓ proved"] * 4
    reader.sees("#steps", "Jörg")
    assert reader.too_wide() == []

    reader.picks("#proof", tmp_path / "altered.jsonl")
    reader.sees(".summary", "accuses nobody")
    assert reader.texts("#check-log .answer") == ["✕ failed"]
    reader.sees_no("#fight")


def offers_to_witness(reader, served, verifier):
    moderator = served.horde(dice="witnessed")
    reader.open(f"{verifier}?witness")
    reader.field("The witness's link").send_keys(served.link(moderator.invite("Wanda", role="witness")), Keys.ENTER)
    return moderator


def test_the_verifier_serves_as_a_witness_in_firefox(readers, served, verifier):
    reader = readers["firefox"]
    moderator = offers_to_witness(reader, served, verifier)
    reader.sees("#witness[data-state=watching]")
    moderator.post("fights", {"party": ["c1", "c2", "c3", "c4"], "zombies": [{"count": 15}]})
    wait_for(lambda: moderator.get("fights/1")["waiting"]["for"] != "witness", "the witness")
    moderator.post("fights/1/advance")
    reader.sees(".signed", "Fight 1: took part in throw 1.")


def test_the_verifier_declines_to_witness_in_webkit_and_keeps_no_seat(readers, served, verifier):
    reader = readers["webkit"]
    offers_to_witness(reader, served, verifier)
    reader.sees("#witness[data-state=unfit]", "nothing was sent")
    assert reader.texts("#kept-seats li") == []
