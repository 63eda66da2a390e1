"""Somebody at a browser that WebDriver drives. Each step waits for its turn, since live pages are redrawn."""

import time

from selenium.common import (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    StaleElementReferenceException,
)
from selenium.webdriver.common.by import By

from tests.support.servers import wait_for

PATIENCE = 240
_NOT_YET = (ElementClickInterceptedException, ElementNotInteractableException, StaleElementReferenceException)

_FIND = """
    const [selector, words] = arguments;
    const shown = [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
    return shown.find((one) => `${one.ariaLabel ?? ""} ${one.textContent}`.includes(words)) ?? null;
"""
_LISTEN = """
    if (!window.troubles) {
        window.troubles = [];
        addEventListener("error", ({ message }) => troubles.push(message));
        addEventListener("unhandledrejection", ({ reason }) => troubles.push(`${reason} ${reason?.stack}`));
        addEventListener("securitypolicyviolation", (event) => troubles.push(event.effectiveDirective));
    }
"""
_TOO_WIDE = """
    return [document.documentElement, ...document.querySelectorAll("dialog")]
        .filter((box) => box.scrollWidth > box.clientWidth)
        .map((box) => `${box.tagName} scrolls sideways at ${location.hash}: ${box.scrollWidth}`);
"""


class Reader:
    def __init__(self, driver):
        self.driver = driver

    def open(self, address):
        self.leave()
        self.driver.get(address)

    def leave(self):
        """Insists that the page has raised no error since it was first looked at."""
        troubles = self.driver.execute_script("return window.troubles ?? []")
        self.driver.get("about:blank")
        assert troubles == []

    def _wait(self, condition, what):
        try:
            # Each look costs the browser much, so they are further apart than other tests' polls.
            return wait_for(lambda: condition() or time.sleep(0.2), what, PATIENCE)
        except TimeoutError as error:
            error.add_note(self.driver.execute_script("return `${window.troubles}\\n${document.body.innerText}`"))
            raise

    def _find(self, selector, words):
        return self.driver.execute_script(_LISTEN + _FIND, selector, words)

    def sees(self, selector, words=""):
        return self._wait(lambda: self._find(selector, words), f"{selector} with {words!r}")

    def sees_no(self, selector, words=""):
        self._wait(lambda: not self._find(selector, words), f"the end of {selector} with {words!r}")

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.value ?? one.textContent)"
        return self.driver.execute_script(script, selector)

    def presses(self, words, selector="button:enabled, a"):
        def pressed():
            try:
                found = self.sees(selector, words)
                self.driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", found)
                found.click()
            except _NOT_YET:
                return False
            return True

        self._wait(pressed, f"a press on {words!r}")

    def field(self, label):
        return self.driver.execute_script("return arguments[0].control", self.sees("label", label))

    def picks(self, selector, file):
        self.driver.find_element(By.CSS_SELECTOR, selector).send_keys(str(file))

    def too_wide(self):
        return self.driver.execute_script(_TOO_WIDE)
