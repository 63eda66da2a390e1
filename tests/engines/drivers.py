"""Firefox and WebKitGTK behind their WebDrivers, each with an empty profile, and with no way out but to 127.0.0.1.

The drivers are started here, so Selenium's own manager, which downloads browsers and reports its use, never runs.
"""

import os
import signal
import socket
from contextlib import contextmanager

from selenium.webdriver import FirefoxOptions, Remote, WebKitGTKOptions
from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.file_detector import UselessFileDetector
from selenium.webdriver.remote.remote_connection import RemoteConnection

from tests.support.servers import Server, program

# geckodriver itself switches off updates, telemetry, safe browsing and the check for a captive portal.
_FIREFOX = {
    "network.dns.disabled": True,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.trr.mode": 5,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "intl.accept_languages": "en-GB",
    # Each process that it starts ahead of need costs a second.
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
    # Optimizing all of Python's WebAssembly in the background costs more than a short test gains.
    "javascript.options.wasm_optimizingjit": False,
    "layout.frame_rate": 10,
}
# No graphics card, and no optimizing of WebAssembly here either.
_WEBKIT = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "WEBKIT_DISABLE_DMABUF_RENDERER": "1", "JSC_useOMGJIT": "0"}


class Screen(Server):
    """WebKitGTK cannot run without one. Xvfb picks a free display, and prints its number."""

    def command(self):
        return [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1024x1024x24"]

    def answers(self):
        return next((f":{line}" for line in self.log().splitlines() if line.isdigit()), None)


class Driver(Server):
    """The browser's home is the driver's directory, and all its processes end with the driver."""

    def __init__(self, name, *arguments, **environ):
        super().__init__()
        self._command = [program(name), "--host=127.0.0.1", f"--port={self.port}", *arguments]
        home = dict.fromkeys(["HOME", "TMPDIR", "XDG_RUNTIME_DIR"], str(self.directory))
        alone = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "NO_AT_BRIDGE": "1"}
        alone |= dict.fromkeys(["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"], "disabled:")
        self._options = {"env": home | alone | environ, "start_new_session": True}

    def command(self):
        return self._command

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        if self.running:
            os.killpg(self.process.pid, signal.SIGKILL)
        super().stop()

    @contextmanager
    def session(self, options):
        with socket.socket() as dead_end:  # It holds a port and never listens, so this proxy refuses everything.
            dead_end.bind(("127.0.0.1", 0))
            proxy = f"127.0.0.1:{dead_end.getsockname()[1]}"
            options.proxy = Proxy({"httpProxy": proxy, "sslProxy": proxy, "noProxy": ["127.0.0.1"]})
            url = f"http://127.0.0.1:{self.port}"
            direct = ClientConfig(url, proxy=Proxy({"proxyType": ProxyType.DIRECT}), timeout=300)
            with Remote(
                RemoteConnection(client_config=direct), options=options, file_detector=UselessFileDetector()
            ) as session:
                yield session


@contextmanager
def firefox():
    options = FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    for name, value in _FIREFOX.items():
        options.set_preference(name, value)
    with Driver("geckodriver", "--websocket-port=0") as driver, driver.session(options) as session:
        session.set_window_size(500, 900)
        yield session


@contextmanager
def webkit():
    with (
        Screen() as screen,
        Driver("WebKitWebDriver", DISPLAY=screen.answers(), **_WEBKIT) as driver,
        driver.session(WebKitGTKOptions()) as session,
    ):
        session.set_window_size(400, 900)
        yield session
