"""Browser contexts that one test hands on to the next, emptied of all but the pages' cached modules.

Fetching and compiling those modules is most of what a short test would otherwise cost.
"""

from collections import defaultdict
from weakref import WeakKeyDictionary

from werkzeug.datastructures import Headers

_BY_BROWSER = WeakKeyDictionary()


class Profiles:
    def __init__(self):
        self._idle = defaultdict(list)
        self.port = 0
        """That of the last server. The cache is of use only to a server on the same one."""

    @classmethod
    def of(cls, browser):
        return _BY_BROWSER.setdefault(browser, cls())

    def page(self, browser, origin, options):
        """In a context that nobody else is using, and that has stored nothing for `origin`."""
        idle = self._idle[repr(options)]
        page = (idle.pop() if idle else browser.new_context(**options)).new_page()
        tools = page.context.new_cdp_session(page)
        tools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
        tools.detach()
        return page

    def put_away(self, context, options):
        context.unroute_all(behavior="ignoreErrors")
        for page in context.pages:
            page.close()
        self._idle[repr(options)].append(context)


def caching(app):
    """Lets a browser keep the static files without asking again."""

    def serve(environ, start_response):
        def start(status, headers, *more):
            headers = Headers(headers)
            if environ["PATH_INFO"].startswith("/static/") and status.startswith("200"):
                headers["Cache-Control"] = "max-age=3600"
            return start_response(status, headers.to_wsgi_list(), *more)

        return app(environ, start)

    return serve
