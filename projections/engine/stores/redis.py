"""Stores documents in Redis, where several servers share them.

A campaign is one sorted set, so that an eviction takes all of it or none. Every score is 0, which orders the
members by their bytes: `shelf|key|body`, with the key in 16 digits, and the position under `!position|`.
"""

from collections.abc import Sequence

from projections.engine.documents import Document, Found, Selection
from projections.engine.redis_link import RedisLink

KEPT = 30 * 24 * 3600
"""Seconds after its last change. It also clears away what a restore or an old dump leaves behind."""

_POSITION = """
local held = redis.call('ZRANGEBYLEX', KEYS[1], '[!position|', '(!position}', 'LIMIT', 0, 1)[1]
local position = held and string.sub(held, 11) or ''
"""
_READ = f"""{_POSITION}
return {{position, redis.call(ARGV[1], KEYS[1], ARGV[2], ARGV[3], 'LIMIT', 0, ARGV[4])}}
"""
# The position leaves first and comes back last: Redis undoes nothing if a script fails halfway.
_MOVE = f"""{_POSITION}
if position ~= ARGV[1] then return 0 end
if held then redis.call('ZREM', KEYS[1], held) else redis.call('UNLINK', KEYS[1]) end
for i = 3, #ARGV do %s end
redis.call('ZADD', KEYS[1], 0, '!position|' .. ARGV[2])
redis.call('EXPIRE', KEYS[1], {KEPT})
return 1
"""
_WRITE = """
local name = string.match(ARGV[i], '^[^|]*|%d+')
redis.call('ZREMRANGEBYLEX', KEYS[1], '[' .. name .. '|', '(' .. name .. '}')
redis.call('ZADD', KEYS[1], 0, ARGV[i])
"""
_DELETE = "redis.call('ZREMRANGEBYLEX', KEYS[1], '[' .. ARGV[i] .. '/', '(' .. ARGV[i] .. '0')"  # '0' follows '/'.


class RedisDocuments:
    def __init__(self, link: RedisLink) -> None:
        self._link = link
        scripts = _READ, _MOVE % _WRITE, _MOVE % _DELETE
        self._read, self._advance, self._drop = map(link.client.register_script, scripts)

    def read(self, campaign: str, selection: Selection) -> Found:
        shelf, low, high, limit, backwards = selection
        start, end = f"[{shelf}|{low:016}|", f"({shelf}|{high:016}}}"
        asked = ("ZREVRANGEBYLEX", end, start) if backwards else ("ZRANGEBYLEX", start, end)
        with self._link.calling():
            position, members = self._read([self._link.prefix + campaign], [*asked, limit])
        return Found(position.decode(errors="replace") or None, [member.split(b"|", 2)[2] for member in members])

    def advance(self, campaign: str, old: str | None, new: str, documents: Sequence[Document]) -> bool:
        members = [b"%b|%016d|%b" % (shelf.encode(), key, body) for shelf, key, body in documents]
        with self._link.calling():
            return bool(self._advance([self._link.prefix + campaign], [old or "", new, *members]))

    def drop(self, campaign: str, old: str, new: str, projections: Sequence[str]) -> bool:
        with self._link.calling():
            return bool(self._drop([self._link.prefix + campaign], [old, new, *projections]))

    def forget(self, campaign: str) -> None:
        with self._link.calling() as client:
            client.unlink(self._link.prefix + campaign)

    def close(self) -> None:
        self._link.close()
