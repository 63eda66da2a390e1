"""From a tap on the page to a notice on the screen. The test carries the message, so no push service is reached."""

import json

import pytest
from playwright.sync_api import expect

from api.notices.push.sender import QUIET
from tests.pages.stage import PHONE, Stage, button, flaws, submit, tab
from tests.support.browser import chromium
from tests.support.party import DIA_FAILS
from tests.support.push import PushService
from tests.support.servers import wait_for

# The one call that would reach the browser's own push service gives the test's subscription.
SUBSCRIBE = """
    PushManager.prototype.subscribe = async (options) => {
        window.subscribedWith = options;
        const made = %s;
        return { endpoint: made.endpoint, toJSON: () => ({ ...made, expirationTime: null }) };
    };
"""
COUNT_SHOWN = """() => {
    const show = registration.showNotification.bind(registration);
    self.shown = 0;
    registration.showNotification = (...notice) => show(...notice).then(() => { self.shown += 1 });
}"""
SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
    .map(({ title, body, data }) => ({ title, body, ...data }))"""
SIZE = "async (src) => { const i = new Image(); i.src = src; await i.decode(); return `${i.width}x${i.height}` }"
ID = "80351110224678912"


@pytest.fixture(scope="module")
def browser():
    with chromium(whole=True) as browser:
        yield browser


class Worker:
    """Hands a message to the service worker, as the browser does once it has decrypted one."""

    def __init__(self, page, origin):
        self._page, self._origin, self._registrations = page, origin, []
        self._tools = page.context.new_cdp_session(page)
        self._tools.on("ServiceWorker.workerRegistrationUpdated", lambda news: self._note(news["registrations"]))
        self._tools.send("ServiceWorker.enable")
        # Playwright hears from the browser only during a call.
        wait_for(lambda: page.evaluate("true") and self._registrations and self._running(), "the service worker")
        [self._worker] = self._running()
        self._worker.evaluate(COUNT_SHOWN)

    def _running(self):
        return [one for one in self._page.context.service_workers if one.url.startswith(f"{self._origin}/")]

    def _note(self, registrations):
        self._registrations += [one["registrationId"] for one in registrations if not one["isDeleted"]]

    def shows(self, message):
        before = self._worker.evaluate("shown")
        push = {"origin": self._origin, "registrationId": self._registrations[-1], "data": json.dumps(message)}
        self._tools.send("ServiceWorker.deliverPushMessage", push)
        # Chromium forgets a notice if it is asked for the list while that notice is on its way to the screen.
        wait_for(lambda: self._worker.evaluate("shown") > before, "the worker to show the notice")
        assert message in self._page.evaluate(SHOWN)


def test_a_player_turns_notices_on_is_shown_their_move_and_forgets_the_campaign(browser, tmp_path):
    with PushService() as service, Stage(browser, tmp_path, push_hosts=(service.host,)) as stage:
        moderator, device = stage.horde(15, dice="table"), service.subscribe()
        ana = moderator.invite("Pia", "c1")
        page = stage.browser(viewport=PHONE, permissions=["notifications"])
        page.add_init_script(SUBSCRIBE % json.dumps(device.json))
        page.goto(stage.link(ana))
        button(page, "Notices").click()
        assert page.evaluate("navigator.serviceWorker.getRegistrations()") == []
        button(page, "Notify this device").click()
        expect(page.get_by_text("On for this device")).to_be_visible()
        expect(page.get_by_label("Discord id")).to_have_count(0)
        assert flaws(page) == []
        submit(page, None, {"A death": False})
        assert ana.get("members/m2/contact")["notices"] == ["move", "deadline", "bite", "dispute", "answered"]
        device.server_key = page.evaluate("subscribedWith.applicationServerKey")
        worker = Worker(page, stage.url)

        def next_notice():
            stage.site.now += QUIET
            wait_for(lambda: device.taken, "a push message")
            [message] = device.read()
            worker.shows(message)
            return message

        assert next_notice()["body"] == "From now on, your notices come to this device."
        moderator.post("fights/1/advance", {"faces": DIA_FAILS})
        notice = next_notice()
        assert notice["body"].startswith("Your move")
        page.goto(stage.url + notice["path"])
        expect(page.locator("button.move").first).to_be_in_viewport()

        ana = ana.with_token(moderator.post("members/m2/reissue")["token"])
        stage.allowed.append("401")
        page.goto(stage.link(ana))
        wait_for(lambda: ana.get("members/m2/contact")["devices"], "the device under the new link")

        page.goto(stage.url)
        tools = page.context.new_cdp_session(page)
        manifest = tools.send("Page.getAppManifest")
        assert manifest["errors"] == [] and json.loads(manifest["data"])["display"] == "standalone"
        obstacles = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {one["errorId"] for one in obstacles} <= {"in-incognito"}
        for icon in json.loads(manifest["data"])["icons"]:
            assert page.evaluate(SIZE, icon["src"]) == icon["sizes"]
        submit(page, "Forget")
        assert ana.get("members/m2/contact")["devices"] == []


def test_a_moderator_gives_and_erases_a_discord_id_and_a_home_screen_takes_a_pasted_link(browser, tmp_path):
    with Stage(browser, tmp_path, webhook_hosts=("127.0.0.1:1",), push_hosts=()) as stage:
        stage.site.runtime.discord.stop()
        moderator = stage.horde()
        moderator.invite("Pia", "c1")
        moderator.post("webhook", {"url": "http://127.0.0.1:1/api/webhooks/1/never-called"})
        page = stage.browser(viewport=PHONE)
        page.add_init_script(
            "const ask = matchMedia; matchMedia = (query) => ask(query.replace('standalone', 'browser'))"
        )
        page.goto(stage.url)
        page.evaluate("(text) => navigator.clipboard.writeText(text)", f"Here: {stage.link(moderator)}\n")
        button(page, "Paste your link").click()
        tab(page, "Members")
        for typed in (ID, ""):
            submit(page, "Discord id", {"Discord id": typed})
            assert moderator.get("members/m2/contact")["discord_id"] == (typed or None)
