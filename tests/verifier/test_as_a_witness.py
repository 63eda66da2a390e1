"""The built file, from file://, as the witness of a campaign on a real server."""

import json

import pytest
from playwright.sync_api import expect

from api.verifier.build import build
from tests.pages.stage import Stage, button, flaws, terms_of_cryptography
from tests.support.browser import chromium
from tests.support.servers import wait_for

FIGHT = {"party": ["c1", "c2", "c3", "c4"], "zombies": [{"count": 15}]}
AMEND_THE_VAULT = """(change) => new Promise((done) => {
    indexedDB.open("reckon-witness").onsuccess = ({ target }) => {
        const transaction = target.result.transaction("kept", "readwrite");
        const kept = transaction.objectStore("kept");
        if (change === "wipe") kept.clear();
        else if (change !== "write") kept.put("a successor", ["served", change]);
        else kept.openCursor().onsuccess = ({ target: { result } }) => result.update({ ...result.value, turns: -1 });
        transaction.oncomplete = () => done(target.result.close());
    };
})"""


@pytest.fixture(scope="module")
def file(package, tmp_path_factory):
    path = tmp_path_factory.mktemp("disk") / "verifier.html"
    path.write_bytes(build(package.read_bytes()))
    return path.as_uri()


@pytest.fixture
def stage(tmp_path):
    with chromium(whole=False) as browser, Stage(browser, tmp_path) as stage:
        stage.allowed += ["409", "ERR_"]
        yield stage


def paste(page, link):
    page.get_by_label("The witness's link").fill(link)
    button(page, "Start").click()


def reaches(page, state):
    expect(page.locator("#witness")).to_have_attribute("data-state", state)


def witnessed(stage, file):
    moderator, page = stage.horde(dice="witnessed", members_only=True), stage.browser()
    link = stage.link(moderator.invite("Wanda", role="witness"))
    page.goto(f"{file}?witness")
    paste(page, link)
    reaches(page, "watching")
    return moderator, page, link


def answered(moderator):
    wait_for(lambda: (moderator.get("fights/1")["waiting"] or {}).get("for") != "witness", "the witness")
    return moderator.get("fights/1")


def step(moderator):
    moderator.post("fights/1/advance" if answered(moderator)["waiting"]["for"] == "advance" else "fights/1/pass")
    return answered(moderator)


def test_a_fight_through_the_tab_is_blind_for_whoever_compares_its_words(stage, file, tmp_path):
    moderator, page, link = witnessed(stage, file)
    words, key = page.locator("#fingerprint").inner_text(), page.locator("#key").text_content().removeprefix("--trust ")
    moderator.post("fights", FIGHT)
    assert step(moderator)["status"] == "open"
    expect(page.locator(".signed")).to_contain_text("Fight 1: took part in throw 1.")

    second = page.context.new_page()
    second.goto(f"{file}?witness")
    paste(second, "https://example.org/")
    reaches(second, "no_link")
    paste(second, link)
    reaches(second, "elsewhere")
    second.close()

    page.reload()
    reaches(page, "watching")
    assert "token" not in page.url
    while step(moderator)["status"] == "open":
        pass
    expect(page.locator(".signed")).to_contain_text("Fight 1: confirmed the end.")
    assert not terms_of_cryptography(page.locator("body").inner_text())
    expect(page.locator("#fingerprint")).to_have_text(words)
    assert flaws(page) == []
    wait_for(lambda: moderator.get("fights/1/audit", trust=key)["checks"]["history"] == "proved", "the cosignature")

    (tmp_path / "proof.jsonl").write_bytes(moderator.download("fights/1/proof"))
    page.goto(file)
    requests = []
    page.context.on("request", lambda one: one.url.startswith(("file:", "blob:")) or requests.append(one.url))
    page.set_input_files("#proof", tmp_path / "proof.jsonl")
    summary, posted = page.locator(".summary"), page.get_by_label("The eight words that they posted")
    expect(summary).to_contain_text("could still have chosen the dice")
    assert not terms_of_cryptography(page.locator("#verdict").text_content())
    posted.fill(" ".join(words.split()[:7]))
    button(page, "Compare the words").click()
    expect(page.get_by_role("alert")).to_contain_text("These are not this witness's words.")
    posted.fill(f"My words: “{words.upper().replace(' ', ', ')}”.")
    button(page, "Compare the words").click()
    expect(summary).to_contain_text("Nobody could foresee a throw")
    page.reload()
    page.set_input_files("#proof", tmp_path / "proof.jsonl")
    expect(summary).to_contain_text("Nobody could foresee a throw")
    assert requests == []


def test_a_second_history_stops_it_for_good_with_evidence_to_save(stage, file):
    moderator, page, _ = witnessed(stage, file)
    first, stage.site = stage.site, stage.another_site()
    twin = stage.horde(dice="witnessed", members_only=True)
    twin.invite("Wanda", role="witness")
    other, stage.site = stage.site, first
    for _ in range(3):
        twin.post("clock/advance", {"minutes": 1})
    stage.site = other
    moderator.post("clock/advance", {"minutes": 2})
    reaches(page, "alarm")
    stage.site = first
    page.reload()
    reaches(page, "alarm")
    with page.expect_download() as saved:
        button(page, "Save the evidence").click()
    evidence = json.loads(saved.value.path().read_text(encoding="utf-8"))
    size = evidence["n"]
    assert evidence["checkpoints"] == [one.get("checkpoint", size=size)["checkpoint"] for one in (moderator, twin)]
    assert len(set(evidence["checkpoints"])) == 2


def test_it_sends_nothing_once_its_memory_is_written_by_another_or_wiped(stage, file):
    moderator, page, link = witnessed(stage, file)
    size = moderator.get()["size"]
    expect(page.locator("#seat")).to_contain_text(f"up to event {size}.")
    page.evaluate(AMEND_THE_VAULT, "write")
    moderator.post("fights", FIGHT)
    reaches(page, "elsewhere")
    assert "witness_anchored" not in {event["kind"] for event in moderator.items("events")}

    paste(page, stage.link(moderator))
    reaches(page, "not_a_witness")
    paste(page, stage.link(moderator.invite("Walter", role="witness")))
    reaches(page, "other_seat")
    paste(page, link)
    wait_for(lambda: "witness_anchored" in {event["kind"] for event in moderator.items("events")}, "the anchor")
    page.evaluate(AMEND_THE_VAULT, "wipe")
    moderator.post("fights/1/advance")
    reaches(page, "lost")
    assert moderator.get("fights/1")["waiting"]["for"] == "witness"


def test_it_signs_nothing_for_a_campaign_whose_successor_it_follows(stage, file):
    moderator, page, _ = witnessed(stage, file)
    page.evaluate(AMEND_THE_VAULT, moderator.id)
    moderator.post("fights", FIGHT)
    reaches(page, "other_line")
    assert "witness_anchored" not in {event["kind"] for event in moderator.items("events")}
