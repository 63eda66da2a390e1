"""What can be done from a replay, beyond looking."""

from playwright.sync_api import expect

from tests.pages.stage import button, submit


def test_a_pasted_thread_proves_the_past_and_a_step_can_be_disputed_and_rewound(stage):
    moderator = stage.horde(zombies=4)
    ended = moderator.post("fights/1/advance")
    page = stage.visit(moderator, "/fights/1")
    answers = page.locator(".checks .badge")
    expect(answers.last).to_have_text("? unproved")
    thread = f"[quote]We won!\n{ended['receipt'][:70]}\n{ended['receipt'][70:]}[/quote]"
    submit(page, "Check receipts", {"Receipts, or a whole thread that holds some": thread})
    expect(answers.last).to_have_text("✓ proved")

    button(page, "Play").click()
    expect(page.locator(".stage h2")).not_to_contain_text("Step 1 of")
    button(page, "Last step").click()
    submit(page, "Dispute this event", {"What is wrong, as you see it?": "Too easy."})
    assert moderator.get("disputes/1")["event"] == ended["size"]

    submit(page, "Rewind", {"Reason": "Agreed."})
    expect(page.locator("h1")).to_contain_text("Under way")
    expect(page.locator(".present")).to_contain_text("Rewound")
    expect(page.locator(".choices")).to_contain_text("Agreed.")
    page.get_by_text("Tell the story").click()
    page.get_by_label("What happens").fill("They rise again.")
    button(page, "Narrate").click()
    expect(page.locator(".script")).to_contain_text("They rise again.")
