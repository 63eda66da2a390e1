"""Browser contexts and tabs that one test hands on to the next, emptied of all but the pages' cached modules.

Starting a tab's process, and fetching and compiling those modules, is most of what a short test would otherwise cost.
"""

from collections import defaultdict
from unittest.mock import patch
from weakref import WeakKeyDictionary

from werkzeug.datastructures import Headers

from tests.support.ports import free_port

_BY_BROWSER = WeakKeyDictionary()
_BLANK = "/blank-for-tests"
# Without an icon of its own, the browser would ask for the usual one and log an error.
_FORGETTING = b'<link rel="icon" href="data:,"><script>localStorage.clear(); sessionStorage.clear()</script>'
_USUAL_SIZE = {"width": 1280, "height": 720}


class Profiles:
    def __init__(self):
        self._idle = defaultdict(list)
        self.port = free_port()
        """For each server in turn. The cache is of use only to a server on the same one."""

    @classmethod
    def of(cls, browser):
        if browser not in _BY_BROWSER:
            _BY_BROWSER[browser] = cls()
        return _BY_BROWSER[browser]

    def page(self, browser, origin, options):
        """In a context that nobody else is using, and that has stored nothing for `origin`."""
        idle = self._idle[origin, repr(options)]
        context = idle.pop() if idle else browser.new_context(**options)
        page = context.pages[0] if context.pages else context.new_page()
        tools = context.new_cdp_session(page)
        tools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
        tools.detach()
        return page

    def put_away(self, page, origin, options):
        context = page.context
        for other in context.pages:
            if other is not page:
                other.close()
        if not page.is_closed():
            page.unroute_all(behavior="ignoreErrors")
            page.goto(origin + _BLANK)
            if page.viewport_size != (size := options.get("viewport", _USUAL_SIZE)):
                page.set_viewport_size(size)
            page.mouse.move(0, 0)
        context.unroute_all(behavior="ignoreErrors")
        self._idle[origin, repr(options)].append(context)


def undo_later(target, stack):
    """Listeners and scripts that a test gives this page or context are taken off again when the stack closes."""
    on, add_init_script = target.on, target.add_init_script

    def listen(event, listener):
        on(event, listener)
        stack.callback(target.remove_listener, event, listener)

    stack.enter_context(patch.object(target, "on", listen))
    stack.enter_context(patch.object(target, "add_init_script", lambda js: stack.enter_context(add_init_script(js))))


def caching(app):
    """Lets a browser keep the static files without asking again, and gives its idle tabs a page to wait on."""

    def serve(environ, start_response):
        def start(status, headers, *more):
            headers = Headers(headers)
            if environ["PATH_INFO"].startswith("/static/") and status.startswith("200"):
                headers["Cache-Control"] = "max-age=3600"
            return start_response(status, headers.to_wsgi_list(), *more)

        if environ["PATH_INFO"] == _BLANK:
            start_response("200 OK", [("Content-Type", "text/html")])
            return [_FORGETTING]
        return app(environ, start)

    return serve
