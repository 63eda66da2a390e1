"""The bot's client for one campaign's API."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from typing import Any

import aiohttp

from api.witness.remote import Remote

Json = dict[str, Any]
_TIMEOUT = aiohttp.ClientTimeout(total=20)
_LIVE = aiohttp.ClientTimeout(sock_connect=20, sock_read=90)
_TRIES = 3


class Unreachable(Exception):
    """No answer came, or none of the API's."""


class Refused(Exception):
    """The API's error, in the language that was asked for."""

    def __init__(self, status: int, error: Json) -> None:
        super().__init__(error["message"])
        self.status, self.code = status, error["code"]


class Client:
    def __init__(self, http: aiohttp.ClientSession, remote: Remote) -> None:
        self._http, self.remote = http, remote

    async def get(self, path: str = "", language: str = "en", **query: object) -> Json:
        return await self._send("GET", path, language, query)

    async def items(self, path: str) -> list[Json]:
        page = await self.get(path)
        found: list[Json] = page["items"]
        while page["next"] is not None:
            page = await self.get(path, after=page["next"])
            found += page["items"]
        return found

    async def write(self, path: str, body: Json | None, language: str = "en") -> Json:
        """With no body it deletes. After a lost reply it asks again with the same key, so nothing is done twice."""
        key, method = secrets.token_hex(16), "DELETE" if body is None else "POST"
        for pause in range(_TRIES - 1):
            try:
                return await self._send(method, path, language, {}, body, key)
            except Unreachable:
                await asyncio.sleep(pause)
        return await self._send(method, path, language, {}, body, key)

    async def news(self) -> AsyncIterator[None]:
        """Yields when the live feed opens, and whenever it has events. It ends with the stream."""
        try:
            async with self._open("GET", "feed", {}, {}, timeout=_LIVE) as reply:
                if reply.status != 200:
                    raise Unreachable(f"The live feed answers {reply.status}.")
                async for chunk in reply.content.iter_any():
                    if chunk.strip() != b": beat":
                        yield None
        except (aiohttp.ClientError, TimeoutError) as why:
            raise self._unreachable(why) from None

    async def _send(
        self, method: str, path: str, language: str, query: Json, body: Json | None = None, key: str | None = None
    ) -> Json:
        headers = {"Reckon-Language": language, **({"Idempotency-Key": key} if key else {})}
        try:
            async with self._open(method, path, query, headers, json=body, timeout=_TIMEOUT) as reply:
                status, answer = reply.status, await reply.json()
        except (aiohttp.ClientError, TimeoutError, ValueError) as why:
            raise self._unreachable(why) from None
        if isinstance(answer, dict) and status < 300:
            return answer
        if isinstance(answer, dict) and status < 500 and isinstance(answer.get("error"), dict):
            raise Refused(status, answer["error"])
        raise Unreachable(f"{self.remote.site} answers {status}.")

    def _open(self, method: str, path: str, query: Json, headers: dict[str, str], **options: Any) -> Any:
        """It follows no redirect, which would carry the token to a host that nobody named."""
        url, token = self.remote.site + self.remote.address(path, query), f"Bearer {self.remote.token}"
        headers = {**headers, "Authorization": token}
        return self._http.request(method, url, headers=headers, allow_redirects=False, **options)

    def _unreachable(self, why: Exception) -> Unreachable:
        # An error's own text can hold the request's headers.
        cause = why.os_error if isinstance(why, aiohttp.ClientConnectorError) else type(why).__name__
        return Unreachable(f"{self.remote.site} cannot be reached: {cause}.")
