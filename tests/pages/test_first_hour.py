"""A new host's way from the one-time link to a player's phone on the same Wi-Fi."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.pages.stage import PHONE, button, flaws, submit, tab
from tests.support.browser import chromium
from tracker.application.backups.folder import take
from tracker.application.backups.record import last_backup, note_backup
from tracker.application.welcome import issue_code


@pytest.fixture(scope="module")
def browser():
    """To this one, table.lan is no secure place, though it is this machine."""
    with chromium("--host-resolver-rules=MAP table.lan 127.0.0.1", "--no-proxy-server") as browser:
        yield browser


def test_a_host_starts_with_one_link_and_learns_who_can_open_the_others(stage):
    site, page = stage.site, stage.browser(viewport=PHONE)
    link = f"{stage.url}/#welcome={issue_code(site.service.store, site.now)}"
    page.goto(link)
    expect(page.get_by_label("Campaign's name")).to_be_visible()
    assert "welcome" not in page.url
    page.reload()
    page.get_by_label("Campaign's name").fill("Dead Harbour")
    expect(page.get_by_label("Host's token")).to_be_hidden()
    button(page, "Create the campaign").click()
    expect(page.get_by_text("No backup yet")).to_be_visible()

    submit(page, "Invite someone", {"Name": "Pat"})
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("work only on this computer")
    expect(dialog).to_contain_text("reckon serve --wifi")
    assert flaws(page) == [] and dialog.locator(".qr").count() == 0

    wifi = stage.url.replace("127.0.0.1", "table.lan")
    site.runtime.config = replace(site.config, public_url=wifi)
    take(site.config, site.now, lambda *_: None)
    note_backup(site.service.store, last_backup(site.service.store)._replace(trouble="The disk is full."))
    page.reload()
    expect(page.locator(".note.warn", has_text="backups are failing")).to_contain_text("Last backup:")

    button(page, "Import a spreadsheet").click()
    page.get_by_label("Or paste the sheets").fill("Name;Player;Speed;Attack;Defence;Stamina\nAna;Kim;5;5;5;20")
    expect(dialog).to_contain_text("1 character found")
    submit(page, None)
    dialog.get_by_text("The link, for a camera").click()
    expect(dialog.get_by_role("img", name="The link, for a camera")).to_be_visible()
    button(page, "Close").click()
    button(page, "Save your link").click()
    button(page, "I have saved it").click()
    expect(button(page, "Save your link")).to_have_count(0)

    tab(page, "Members")
    submit(page, "Invite someone", {"Name": "Sam"})
    expect(dialog.get_by_role("img", name="The link, for a camera")).to_be_visible()
    expect(dialog).to_contain_text("only on the same Wi-Fi")
    invitation = dialog.get_by_label("Personal link").input_value()
    assert invitation.startswith(f"{wifi}/c/")

    page.goto(invitation)
    page.get_by_text("This page has no HTTPS").click()
    expect(page.get_by_text("cannot mark your moves as yours")).to_be_visible()
    assert page.evaluate("[isSecureContext, 'subtle' in crypto]") == [False, False]
    page.get_by_label("Dice", exact=True).fill("2d6")
    with page.expect_response(lambda reply: reply.url.endswith("/rolls") and reply.request.method == "POST") as rolled:
        button(page, "Roll").click()
    assert rolled.value.status == 201 and flaws(page) == []

    stage.allowed.append("404")
    page.goto(link)
    expect(page.get_by_text("used up or too old")).to_be_visible()
