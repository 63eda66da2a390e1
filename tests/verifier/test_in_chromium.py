"""The built file, from file:// with the network off, beside `reckon verify` on the same files."""

import gzip
import io
import json
import re
from contextlib import contextmanager
from copy import copy

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from api.cli import reckon
from api.translations import ROOT
from api.verifier.browser import STEPS_AT_ONCE
from projections.telling.replay import replay
from tests.audit.forger import Forger
from tests.audit.test_versions import from_the_future, upgraded
from tests.pages.stage import PHONE, terms_of_cryptography
from tests.support import party
from tests.support.browser import chromium
from tests.support.d20_player import D20Player
from tests.support.horde_player import HordePlayer
from tests.support.relay import beacon_signature, check_our_beacon
from tracker.keys import Signer
from tracker.language.catalogue import catalogue

PLAYERS = {"horde": HordePlayer, "d20": D20Player}
PATIENCE = 120_000


@pytest.fixture(scope="module")
def opened(package, tmp_path_factory):
    file = tmp_path_factory.mktemp("disk") / "mein Prüfer.html"
    assert CliRunner().invoke(reckon, ["verifier", "--package", str(package), "--output", str(file)]).exit_code == 0
    with chromium() as browser:

        @contextmanager
        def open_page(script="", **options):
            with browser.new_context(offline=True, **options) as context:
                context.set_default_timeout(PATIENCE)
                page, troubles = context.new_page(), []
                context.on("request", lambda one: one.url.startswith(("file:", "blob:")) or troubles.append(one.url))
                page.on("pageerror", troubles.append)
                page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
                page.on("filechooser", lambda _: None)  # From the start, since listening takes effect with a delay.
                page.add_init_script(script)
                page.goto(file.as_uri())
                yield page, troubles

        yield open_page


@pytest.fixture(scope="module")
def tab(opened):
    with opened(locale="en-GB") as tab:
        yield tab


@pytest.fixture
def page(tab):
    page, troubles = tab
    troubles.clear()
    page.select_option("#lang", "en")
    page.fill("#receipts", "")
    yield page
    assert troubles == []


def give(page, file, pasted=None, name="proof.jsonl"):
    if pasted is not None:
        page.fill("#receipts", pasted)
    page.set_input_files("#proof", {"name": name, "mimeType": "application/octet-stream", "buffer": file})
    settled(page)


def settled(page):
    expect(page.locator("body")).not_to_have_attribute("data-state", "checking", timeout=PATIENCE)
    expect(page.locator("#fight[aria-busy=true]:visible")).to_have_count(0, timeout=PATIENCE)


def answers(page):
    return {name: page.get_attribute(f"#check-{name}", "class") for name in ("log", "rules", "dice", "history")}


def choices(page):
    """Opens their folds, and returns their rows."""
    for fold in page.locator(".choices").all():
        fold.locator("summary").click()
        expect(fold.locator("li").first).to_be_visible(timeout=PATIENCE)
        while fold.locator("button").is_visible():
            fold.locator("button").click()
    return page.locator(".choices li").all_text_contents()


def agrees(page, tmp_path, file, pasted=""):
    """Insists that the page and the command say the same, and returns the four answers."""
    (path := tmp_path / "file").write_bytes(file)
    command = ["verify", str(path), "--receipt", pasted]
    told, audit = (
        CliRunner().invoke(reckon, command),
        json.loads(CliRunner().invoke(reckon, [*command, "--json"]).stdout),
    )
    give(page, file, pasted)
    assert answers(page) == audit["checks"]
    assert page.text_content(".summary") == told.stdout.splitlines()[0]
    assert page.locator(".problems li > p").all_text_contents() == [one["message"] for one in audit["problems"]]
    assert page.locator(".limits li").all_text_contents() == audit["limits"]
    signed = audit["checks"]["log"] == "proved"
    assert len(choices(page)) == (len(audit["discretion"]) if signed else 0)
    assert page.locator(".flags .flag").count() == (len({one["character"] for one in audit["flags"]}) if signed else 0)
    return " ".join(audit["checks"].values())


@pytest.fixture(scope="module", params=PLAYERS)
def game(request):
    """Two fights, the first with dice in it."""
    played = (PLAYERS[request.param](seed).campaign(fights=2) for seed in range(20))
    return next(game for game in played if b'"die_rolled"' in game.file(1))


def test_it_agrees_on_honest_files_however_they_were_saved(page, tmp_path, game):
    proof, receipt = game.file(2), game.checkpoint(game.fight(2).settled).receipt()
    thread = f"[quote]Round 3\n> {receipt[:70].lower()}\n> {receipt[70:].lower()}[/quote] 🧟"
    assert agrees(page, tmp_path, proof) == "proved proved proved unproved"
    assert agrees(page, tmp_path, gzip.compress(proof), thread) == "proved proved proved proved"
    notepad = b"\xef\xbb\xbf" + game.file().replace(b"\n", b"\r\n")
    assert agrees(page, tmp_path, notepad, receipt[:-9] + "A" * 9) == "proved proved proved unproved"


def test_it_agrees_on_files_that_the_owner_forged_and_signed(page, tmp_path, game):
    forger = Forger(game, 1)
    die, throw = forger.find("die_rolled"), forger.find("throw_opened")
    rolled = forger.events[die]["data"]
    forgeries = {
        "proved unproved failed unproved": forger.changed(die, face=rolled["face"] % rolled["sides"] + 1),
        "proved failed unproved unproved": forger.changed(forger.find("fight_ended"), cause="boredom"),
    }
    for expected, file in forgeries.items():
        assert agrees(page, tmp_path, file) == expected
        assert "The story stops here" in page.text_content("#story-note")
    for file in (forger.changed(throw, link="00" * 32), forger.dropped(die), forger.withheld(die)):
        assert "failed" in agrees(page, tmp_path, file)


def test_it_agrees_on_a_false_signature_and_tells_no_story_from_it(page, tmp_path, game):
    forger = Forger(game, 1)
    forger.signer = copy(game.signer)
    forger.signer.sign = Signer(bytes(32)).sign
    assert agrees(page, tmp_path, forger.signed(forger.events)) == "failed unproved unproved unproved"
    expect(page.locator("#fight")).to_be_hidden()


def fight_of_the_party(reason="Dawn.", **campaign):
    game = party.party(**campaign)
    game.give("add_member", name="Paula", characters=["c1"])
    game.give("start_fight", **party.SET_UP)
    game.give("advance")
    if campaign.get("dice") == "cut":
        game.give("cut", by="m2", cut="5a" * 16)
    if campaign.get("dice") == "beacon":
        game.now, fixed = game.now + 6, game.fight().pause.round
        game.give("beacon", by="beacon", round=fixed, signature=beacon_signature(fixed))
    game.give("end", reason=reason)
    return game


def test_none_of_its_own_sentences_has_a_term_of_cryptography():
    page = ROOT / "api" / "verifier" / "page"
    written = "".join(path.read_text(encoding="utf-8") for path in page.iterdir())
    own = [english for english in catalogue("de", "pages").forms if english in written]
    assert "Be a witness" in own
    assert [english for english in own if terms_of_cryptography(english)] == []


def test_a_saved_thread_shows_up_a_second_history(page, tmp_path):
    shown, receipt = fight_of_the_party("Dusk.").file(1), fight_of_the_party().checkpoint().receipt()
    assert agrees(page, tmp_path, shown, receipt) == "proved proved proved failed"
    give(page, shown, "")
    page.set_input_files("#threads", {"name": "t.html", "mimeType": "text/html", "buffer": receipt.encode("utf-16")})
    expect(page.locator("#headline")).to_contain_text("two histories", timeout=PATIENCE)
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#headline")).to_contain_text("The rules were kept.", timeout=PATIENCE)


def test_it_agrees_on_cut_dice_table_dice_and_secret_bites(page, tmp_path):
    assert agrees(page, tmp_path, fight_of_the_party(dice="cut").file(1)) == "proved proved proved unproved"
    assert "5a" * 16 in page.text_content(".throws")
    assert agrees(page, tmp_path, party.dia_in_trouble().file(1)) == "proved proved unproved unproved"
    agrees(page, tmp_path, with_secret_bites())
    assert "pending" in page.text_content(".caveats")


def with_secret_bites():
    game = party.party(settings={"secret_bites": True, "bite_die": 2})
    game.give("start_fight", **{**party.SET_UP, "zombies": [{"count": 18}]})
    while not any(record.event.secret for record in game.records):
        game.give("pass" if game.shown()["waiting"]["for"] == "rescue" else "advance")
    return game.file(member=None)


def test_the_beacon_which_it_cannot_check_is_unproved(page):
    give(page, fight_of_the_party(dice="beacon", beacon_check=check_our_beacon).file(1))
    assert list(answers(page).values()) == ["proved", "proved", "unproved", "unproved"]
    assert "cannot check the beacon's numbers" in page.text_content(".limits")


@pytest.mark.parametrize("lang", ["en", "de", "fr"])
def test_a_fight_from_an_export_is_told_as_python_tells_it(page, game, lang):
    give(page, game.file())
    page.select_option("#lang", lang)
    page.select_option("#fights", "1")
    settled(page)
    steps = [step.text for step in replay(io.BytesIO(game.file()), lang, 1) if not step.bookkeeping]
    assert steps and page.locator("#steps .told").all_text_contents() == steps


def test_a_long_fight_is_told_a_part_at_a_time(page):
    game = party.party()
    game.give("start_fight", **party.SET_UP)
    for line in range(STEPS_AT_ONCE + 5):
        game.give("narrate", text=f"Line {line}.")
    give(page, game.file(1))
    assert page.locator("#steps li").count() == STEPS_AT_ONCE
    page.click("#more")
    settled(page)
    assert page.locator("#steps q").all_text_contents() == [f"Line {line}." for line in range(STEPS_AT_ONCE + 5)]
    expect(page.locator("#more")).to_be_hidden()


def test_the_verdict_on_an_honest_file_is_wholly_in_the_readers_language(page):
    cut = fight_of_the_party(dice="cut")
    beacon = fight_of_the_party(dice="beacon", beacon_check=check_our_beacon)
    page.select_option("#lang", "de")
    for file, pasted in [
        (cut.file(1), cut.checkpoint().receipt()),
        (cut.file(1), cut.checkpoint(cut.fight().first + 1).receipt() + cut.checkpoint(3).receipt()),
        (beacon.file(1), ""),
        (ruled_on_twice().file(), ""),
        (party.dia_in_trouble().file(1), ""),
        (with_secret_bites(), ""),
    ]:
        give(page, file, pasted)
        choices(page)
        assert page.locator("main span[lang=en]").all_text_contents() == []
    assert "Die Regeln wurden bisher eingehalten." in page.text_content("#headline")


@pytest.mark.parametrize("file", [b"", b"%PDF-1.7", gzip.compress(b"x" * 2**23)], ids=["empty", "a PDF", "a bomb"])
def test_what_is_no_proof_takes_the_last_verdict_away_and_gets_the_commands_words(page, tmp_path, file):
    give(page, fight_of_the_party().file(1))
    give(page, file)
    (tmp_path / "file").write_bytes(file)
    assert (
        page.text_content("#status").strip()
        == CliRunner().invoke(reckon, ["verify", str(tmp_path / "file")]).stderr.strip()
    )
    assert page.text_content("#verdict") == ""


@pytest.mark.parametrize("lang", ["en", "de"])
def test_an_honest_fights_verdict_fits_on_one_phone_screen(page, lang):
    game = party.party()
    game.give("start_fight", **{**party.SET_UP, "zombies": [{"count": 4}]})
    party.play_out(game)
    desk = page.viewport_size
    page.set_viewport_size(PHONE)
    page.select_option("#lang", lang)
    give(page, game.file(1), game.checkpoint().receipt())
    box = page.locator("#verdict").bounding_box()
    page.set_viewport_size(desk)
    assert page.locator(".flag").count() == 0
    assert 0 <= box["y"] <= PHONE["height"] - box["height"]


def ruled_on_twice():
    game = party.party()
    game.give("ruling", character="c1", set={"attack": 9}, reason="An axe.")
    game.give("ruling", character="c4", set={"defence": 1}, reason="A bad leg.")
    for _ in range(2):
        game.give("start_fight", **party.SET_UP)
        game.give("end", reason="Dawn.")
    return game


def test_an_export_lists_its_fights_and_a_flag_opens_to_its_values(page):
    give(page, ruled_on_twice().file())
    assert page.locator(".fights li > p:first-child").all_text_contents() == [
        f"Fight {number} · The rules were kept." for number in (2, 1)
    ]
    page.get_by_label("Your character").select_option(label="Dia")
    own = page.locator(".flags .flag").first
    expect(own.locator("summary")).to_have_text("Dia: 2 fights ended early, 1 change by hand")
    own.locator("summary").click()
    expect(own.locator(".change").first).to_have_text("Defence: 4 → 1")


def test_a_lone_proofs_choices_have_names_and_sentences(page):
    give(page, fight_of_the_party(dice="cut").file(1))
    assert "Ana, Ben, Cem and Dia face 15 zombies." in choices(page)[0]
    for summary in page.locator(".flag summary, .throws summary").all():
        summary.click()
    expect(page.locator(".particulars").first).to_contain_text("The moderator")
    assert not terms_of_cryptography(page.text_content("main"))
    assert re.findall(r"\b[mc]\d\b|\w+_\w+", page.inner_text("#verdict")) == []


def test_an_altered_file_accuses_nobody_and_shows_none_of_its_choices(page, tmp_path):
    altered = ruled_on_twice().file().replace(b"A bad leg.", b"I hate Dia")
    assert agrees(page, tmp_path, altered) == "failed unproved unproved unproved"
    assert "accuses nobody" in page.text_content(".summary")
    assert not terms_of_cryptography(page.inner_text("main") + page.text_content(".limits"))
    assert page.locator(".flags, .fights, .choices").count() == 0


def test_an_unusable_receipt_is_said_beside_the_verdict(page):
    game = fight_of_the_party()
    receipt = game.checkpoint().receipt()
    give(page, game.file(1), f"{receipt}\n\n{receipt[:-9]}{'A' * 9}")
    expect(page.locator(".doubts")).to_be_visible()
    assert "unusable" in page.text_content(".doubts") and not terms_of_cryptography(page.inner_text("main"))
    give(page, game.file(1), game.checkpoint(3).receipt())
    assert "is not checked" in page.text_content(".doubts") and "proof?size=3" in page.text_content(".doubts")


def test_names_and_reasons_stay_text(page):
    markup = "</script><img src=x onerror=alert(1)>"
    game = party.party()
    game.give("ruling", character="c1", name=markup, reason=markup)
    game.give("start_fight", **party.SET_UP)
    game.give("end", reason=markup)
    give(page, game.file(), name=markup)
    choices(page)
    assert all(markup in page.text_content(part) for part in (".choices", ".flags", "#steps", "#proof-name"))
    assert page.locator("img").count() == 0


def test_a_proof_can_be_dropped_or_picked_with_the_keyboard_alone(page, tmp_path):
    drop = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "dropped.jsonl"));
        document.querySelector("h1").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(drop, party.dia_in_trouble().file(1).decode())
    expect(page.locator("#check-dice")).to_have_class("unproved", timeout=PATIENCE)

    (tmp_path / "picked").write_bytes(fight_of_the_party().file(1))
    page.focus("#lang")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Choose a proof")).to_be_focused()
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Enter")
    chooser.value.set_files(tmp_path / "picked")
    expect(page.locator("#check-dice")).to_have_class("proved", timeout=PATIENCE)
    expect(page.locator("#headline")).to_be_focused()


def test_its_policy_forbids_any_request(tab):
    page, _ = tab
    forbidden = """() => new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        fetch("data:,").then(() => resolve("nothing"), () => {});
    })"""
    assert page.evaluate(forbidden) == "connect-src"


def test_a_browser_without_ed25519_proves_nothing_and_says_so_in_its_language(opened):
    older = """{
        const Real = Blob, without = "crypto.subtle.generateKey = () => Promise.reject(new Error('Not supported'));";
        Blob = class extends Real { constructor(parts, options) { super([without, ...parts], options); } };
    }"""
    with opened(older, locale="fr-CA") as (page, _):
        give(page, fight_of_the_party().file(1))
        expect(page.locator("#status")).to_contain_text("rien n’est prouvé", timeout=PATIENCE)
        assert page.text_content("#verdict") == ""


def test_unknown_rules_need_a_newer_release_unless_the_file_is_altered(page, tmp_path):
    game = upgraded()
    assert agrees(page, tmp_path, game.file()) == "proved proved proved unproved"
    newer = from_the_future(game, "campaign_upgraded")
    give(page, newer, "")
    expect(page.get_by_text("It needs a newer release")).to_be_visible()
    assert agrees(page, tmp_path, newer.replace(b"Dawn.", b"Dusk.")) == "failed unproved unproved unproved"
    assert agrees(page, tmp_path, newer, game.checkpoint().receipt()) == "proved unproved unproved failed"
