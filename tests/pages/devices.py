"""A member's page, which gives commands through its own session, and tells whether it ever alarmed or moved."""

from itertools import cycle

TAKE_THE_SESSION = """async () => {
    const { Session } = await import("/static/link/session.js");
    const { refresh } = Session.prototype;
    Session.prototype.refresh = function () {
        window.session = this;
        return refresh.call(this);
    };
    document.dispatchEvent(new Event("visibilitychange"));
    Session.prototype.refresh = refresh;
    window.until = async (holds) => {
        for (const end = Date.now() + 60000; !holds(); await new Promise((on) => setTimeout(on, 20)))
            if (Date.now() > end) throw new Error(`Never true: ${holds}`);
    };
    window.seen = { tops: new Set(), warnings: new Set() };
    new MutationObserver(() => {
        seen.tops.add(Math.round(document.querySelector(".page-head")?.getBoundingClientRect().top + scrollY));
        for (const one of document.querySelectorAll(".alarms > :not([data-key=elsewhere], [data-key=stood_in])"))
            seen.warnings.add(one.textContent);
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""

CATCH_UP = """async () => {
    await session.refresh();
    await until(() => session.witness.held[0] === session.campaign.receipt);
    await until(() => !session.outbox || session.outbox.kept.read === session.campaign.size);
}"""


class Device:
    def __init__(self, stage, caller, **options):
        self._stage, self._line = stage, None
        self.page = stage.visit(caller, **options)
        self.page.evaluate(TAKE_THE_SESSION)

    def take_link(self, link):
        """Opens a link that another device has saved, key and all."""
        with self.page.expect_event("load"):
            self.page.evaluate("(link) => location.assign(link)", link)
        self.page.get_by_role("button", name="Yes, I saved it").click()
        self.page.evaluate(TAKE_THE_SESSION)

    def slow_down(self, milliseconds):
        if not self._line:
            self._stage.hand_on_no_more(self.page)
            self._line = self.page.context.new_cdp_session(self.page)
            self._line.send("Network.enable")
        line = {"offline": False, "latency": milliseconds, "downloadThroughput": -1, "uploadThroughput": -1}
        self._line.send("Network.emulateNetworkConditions", line)

    def show(self, size):
        self.page.evaluate("(size) => until(() => session.campaign.size >= size)", size)

    def write(self, path, body):
        return self.page.evaluate("([path, body]) => session.write(path, body)", [path, body])

    def catch_up(self):
        self.page.evaluate(CATCH_UP)

    def questioned(self):
        """The events that it asks its reader about."""
        self.catch_up()
        findings = self.page.evaluate("session.outbox?.kept.findings ?? []")
        return [one["n"] for one in findings if one["what"] == "elsewhere"]

    def disturbances(self):
        """Every alarm or warning that it has shown, however briefly, and whether the page's head has moved."""
        self.catch_up()
        tops, warnings = self.page.evaluate("[[...seen.tops], [...seen.warnings]]")
        return warnings + ([f"The page stood at {tops}."] if len(tops) > 1 else [])


class Person:
    """Somebody who takes up their devices in turn."""

    def __init__(self, caller, *devices):
        self.caller, self.devices, self._locks = caller, devices, cycle(devices)
        self.gave = {device: [] for device in devices}

    def take_up(self):
        device = next(self._locks)
        device.show(self.caller.get()["size"])
        return device

    def give(self, path, **body):
        device = self.take_up()
        reply = device.write(path, body)
        self.gave[device].append(reply["logged"]["n"])
        return reply

    def tap(self, label, who, target=None):
        device = self.take_up()
        prompt = device.page.locator(".prompt")
        for whose_turn in prompt.locator(f'button[aria-pressed=false][data-key="{who}"]').all():
            whose_turn.click()
        if target:
            for picker in prompt.get_by_role("combobox", name="Target").all():
                picker.select_option(target)
        # Only where several can be asked at once does each have a group of buttons.
        own = prompt.locator(f'[role=group][data-key="{who}"]')
        with device.page.expect_response(lambda reply: "idempotency-key" in reply.request.headers) as got:
            (own if own.count() else prompt).locator("button.move", has_text=label).first.click()
        self.gave[device].append(got.value.json()["logged"]["n"])
