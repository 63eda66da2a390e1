"""Lets the applications of one process share their compiled URL rules, which are most of the cost of making one."""

from werkzeug.routing import Map

_compiled = {}


class SharedMap(Map):
    """Notes its rules, and leaves the routing to the first real map that had the same ones."""

    def __init__(self, **options):
        super().__init__(**options)
        self._noted, self._described, self._shared = [], [], None

    def add(self, rule):
        self._noted.append(rule)
        self._described.append(repr({**vars(rule), "methods": sorted(rule.methods)}))
        self._shared = None

    def _real(self):
        if self._shared is None:
            key = (self.merge_slashes, self.strict_slashes, *self._described)
            if key not in _compiled:
                _compiled[key] = Map(self._noted, merge_slashes=self.merge_slashes, strict_slashes=self.strict_slashes)
            self._shared = _compiled[key]
        return self._shared

    def bind_to_environ(self, *arguments, **options):
        return self._real().bind_to_environ(*arguments, **options)

    def iter_rules(self, endpoint=None):
        return self._real().iter_rules(endpoint)
