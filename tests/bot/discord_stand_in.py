"""A local stand-in for Discord's gateway and REST API, written from its developer documentation.

It follows "Gateway", "Receiving and Responding", "Application Commands", "Component Reference" and "Rate Limits".
Whatever breaks one of their rules gets Discord's error, and is noted in `faults`.
"""

import asyncio
import itertools
import json
import re
import threading
import zlib

from aiohttp import WSMsgType, web

from tests.support.servers import wait_for

TOKEN, APPLICATION, GUILD = "the-bot-token", "900000000000000001", "900000000000000002"
EPHEMERAL = 64
_NAME = re.compile(r"[-_'\w]{1,32}")


def _user(number, **more):
    return {"id": str(number), "username": f"user{number}", "discriminator": "0", "avatar": None, **more}


def _json(body, status=200, **headers):
    return web.Response(body=json.dumps(body), status=status, headers={"Content-Type": "application/json", **headers})


def _error(status, code, message):
    return _json({"code": code, "message": message}, status)


def parts(message):
    """Its buttons or menus."""
    return [one for row in message["components"] for one in row["components"]]


def _flaws(body):
    rows = body.get("components") or []
    ids = [one["custom_id"] for one in parts({"components": rows})]
    rules = {
        "content of 1 to 2,000 characters": 0 < len(body.get("content") or "") <= 2000,
        "no mention allowed": body.get("allowed_mentions", {}).get("parse") == [],
        "five rows of five at most": len(rows) <= 5 and all(1 <= len(row["components"]) <= 5 for row in rows),
        "unique ids of 100 characters at most": len({*ids}) == len(ids) and all(0 < len(one) <= 100 for one in ids),
        "a nonce of 25 characters at most": len(str(body.get("nonce", ""))) <= 25,
    }
    yield from (rule for rule, kept in rules.items() if not kept)
    for one in parts({"components": rows}):
        if one["type"] == 2 and not 0 < len(one["label"]) <= 80:
            yield "a label of 80 characters at most"
        if one["type"] == 3 and not (
            one["max_values"] <= len(one["options"]) <= 25
            and all(0 < len(option[part]) <= 100 for option in one["options"] for part in ("label", "value"))
        ):
            yield "25 options of 100 characters at most"


def _command_flaws(commands):
    for part, most in (("name", 32), ("description", 100)):
        for locale in ("en", "de", "fr"):
            texts = [one.get(f"{part}_localizations", {}).get(locale, one[part]) for one in commands]
            if not all(0 < len(text) <= most for text in texts):
                yield f"{part}s of {most} characters at most: {texts}"
            names_hold = len({*texts}) == len(texts) and all(
                _NAME.fullmatch(one) and one == one.lower() for one in texts
            )
            if part == "name" and not names_hold:
                yield f"unique names in lower case: {texts}"
    for one in commands:
        yield from _command_flaws(one.get("options", []))


class Interaction:
    def __init__(self, payload):
        self.payload, self.callback, self.original = payload, None, None
        self.replies = []
        """The messages that it made or changed. One that is deleted is taken out."""
        self.settled = False

    def reply(self):
        """What its user is shown in the end, if anything."""
        wait_for(lambda: self.settled, "the reply to an interaction", 30)
        return self.replies[-1] if self.replies else None

    def text(self):
        assert self.reply()["flags"] & EPHEMERAL
        return self.reply()["content"]


class Discord:
    def __init__(self):
        self.messages, self.commands, self.faults, self.requests = {}, [], [], []
        self.opened = []
        """`identify` or `resume`, for each connection."""
        self.mishaps = []
        """For the next messages sent to a channel: `rate limit`, `filter`, or `no reply`."""
        self._ids, self._interactions, self._nonces = itertools.count(910000000000000000), {}, {}
        self._events, self._live, self._session, self._limited_until = [], None, None, 0
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)

    def __enter__(self):
        self._thread.start()
        self._do(self._start())
        return self

    def __exit__(self, *_):
        self._do(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _do(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(30)

    async def _start(self):
        app, api = web.Application(middlewares=[self._note]), "/api/v10"
        message = api + "/channels/{channel}/messages/{message}"
        original = api + "/webhooks/{application}/{token}/messages/@original"
        app.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.get("/resume", self._gateway),
                web.get(api + "/users/@me", self._me),
                web.get(api + "/oauth2/applications/@me", self._application),
                web.put(api + "/applications/{application}/commands", self._put_commands),
                web.post(api + "/channels/{channel}/messages", self._create),
                web.patch(message, self._change),
                web.delete(message, self._change),
                web.post(api + "/interactions/{id}/{token}/callback", self._callback),
                web.post(api + "/webhooks/{application}/{token}", self._follow_up),
                web.patch(original, self._change_original),
                web.delete(original, self._change_original),
            ]
        )
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]

    # What users do, and what the network does.

    def shown(self, channel):
        """The messages that everyone in a channel sees, oldest first."""
        every = list(self.messages.values())
        return [one for one in every if one["channel_id"] == str(channel) and not one["flags"] & EPHEMERAL]

    def command(self, user, channel, name, locale="en-GB", focused=None, **options):
        """With `focused`, it asks for suggestions for that option."""
        declared = next(one for one in self.commands if one["name"] == name)
        kinds = {one["name"]: one["type"] for one in declared["options"]}
        given = [
            {"name": key, "type": kinds[key], "value": value, **({"focused": True} if key == focused else {})}
            for key, value in options.items()
        ]
        data = {"id": declared["id"], "name": name, "type": 1, "options": given}
        return self._interact(4 if focused else 2, user, channel, data, locale)

    def press(self, user, message, custom_id, values=None, locale="en-GB"):
        data = {"custom_id": custom_id, "component_type": 2} | (
            {} if values is None else {"component_type": 3, "values": values}
        )
        return self._interact(3, user, message["channel_id"], data, locale, message=message)

    def submit(self, pressed, text):
        """Fills in the form that a press has opened."""
        pressed.reply()
        form, before = pressed.callback["data"], pressed.payload
        field = {"type": 4, "id": 2, "custom_id": form["components"][0]["component"]["custom_id"], "value": text}
        data = {"custom_id": form["custom_id"], "components": [{"type": 18, "id": 1, "component": field}]}
        user = before["member"]["user"]["id"]
        return self._interact(5, user, before["channel_id"], data, before["locale"], message=before["message"])

    def drop(self):
        """Cuts the connection with no close code. The session stays, and its events wait for a resume."""

        async def cut():
            (_, transport), self._live = self._live, None
            transport.abort()

        self._do(cut())

    def _interact(self, kind, user, channel, data, locale, **more):
        number = str(next(self._ids))
        member = {"user": _user(user), "roles": [], "joined_at": None, "flags": 0, "permissions": "16"}
        place = {"id": str(channel), "type": 0, "name": "table", "position": 0, "guild_id": GUILD}
        payload = {"id": number, "application_id": APPLICATION, "type": kind, "data": data, "token": f"token{number}"}
        payload |= {"guild_id": GUILD, "channel": place, "channel_id": str(channel), "member": member, "version": 1}
        payload |= {"locale": locale, "app_permissions": "3072", "entitlements": [], "attachment_size_limit": 2**23}
        payload |= {"authorizing_integration_owners": {"0": GUILD}, "context": 0, **more}
        self._interactions[payload["token"]] = interaction = Interaction(payload)
        self._do(self._dispatch("INTERACTION_CREATE", payload))
        return interaction

    # The gateway.

    async def _dispatch(self, name, data):
        self._events.append({"op": 0, "t": name, "s": len(self._events) + 1, "d": data})
        if self._live:
            await self._live[0](self._events[-1])

    async def _gateway(self, request):
        socket, stream = web.WebSocketResponse(), zlib.compressobj()
        await socket.prepare(request)
        if (request.query["v"], request.query["encoding"]) != ("10", "json"):
            self.faults.append(f"the gateway's query: {request.query_string}")

        async def send(event):
            text = json.dumps({"t": None, "s": None, **event})
            if request.query.get("compress") == "zlib-stream":
                await socket.send_bytes(stream.compress(text.encode()) + stream.flush(zlib.Z_SYNC_FLUSH))
            else:
                await socket.send_str(text)

        await send({"op": 10, "d": {"heartbeat_interval": 45_000}})
        async for frame in socket:
            event = frame.json() if frame.type is WSMsgType.TEXT else {"op": None}
            if event["op"] == 1:
                await send({"op": 11, "d": None})
            elif event["op"] in (2, 6) and event["d"]["token"] != TOKEN:
                await socket.close(code=4004)
            elif event["op"] == 2:
                await self._identify(event["d"], (send, request.transport))
            elif event["op"] == 6 and (event["d"]["session_id"], request.path) != (self._session, "/resume"):
                await send({"op": 9, "d": False})
            elif event["op"] == 6:
                for missed in itertools.islice(self._events, event["d"]["seq"], None):
                    await send(missed)
                self._live = send, request.transport
                await self._dispatch("RESUMED", {})
                self.opened.append("resume")
        if self._live and self._live[0] is send:
            self._live = None
        return socket

    async def _identify(self, said, connection):
        if said["intents"] & (1 << 1 | 1 << 8 | 1 << 15):
            self.faults.append("a privileged intent")
        self._events, self._live, self._session = [], connection, f"session{next(self._ids)}"
        ready = {"v": 10, "user": _user(APPLICATION, bot=True), "guilds": [{"id": GUILD, "unavailable": True}]}
        ready |= {"session_id": self._session, "resume_gateway_url": f"ws://127.0.0.1:{self.port}/resume"}
        await self._dispatch("READY", {**ready, "application": {"id": APPLICATION, "flags": 0}})
        self.opened.append("identify")

    # The REST API.

    @web.middleware
    async def _note(self, request, handler):
        if not request.path.startswith("/api/"):
            return await handler(request)
        body = await request.json() if request.can_read_body else None
        self.requests.append((request.method, request.path_qs, body))
        # discord.py names itself only where it sends the bot's token.
        named = "token" in request.match_info or request.headers["User-Agent"].startswith("DiscordBot (")
        if request.match_info.http_exception or not named:
            return self._fault(f"{request.method} {request.path}")
        if "token" not in request.match_info and request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _error(401, 0, "401: Unauthorized")
        if "/messages" in request.path or "/webhooks/" in request.path:
            flaws = list(_flaws(body)) if request.method != "DELETE" else []
            if flaws:
                return self._fault(f"{flaws} in {body}")
        return await handler(request)

    def _fault(self, what):
        self.faults.append(what)
        return _error(400, 50035, "Invalid Form Body")

    async def _me(self, request):
        return _json(_user(APPLICATION, bot=True))

    async def _application(self, request):
        about = {"id": APPLICATION, "name": "Reckon", "description": "", "icon": None, "verify_key": "00"}
        return _json({**about, "bot_public": False, "bot_require_code_grant": False, "owner": _user(1), "flags": 0})

    async def _put_commands(self, request):
        if flaws := list(_command_flaws(commands := await request.json())):
            return self._fault(flaws)
        self.commands = [{**one, "id": str(next(self._ids)), "application_id": APPLICATION} for one in commands]
        return _json(self.commands)

    def _make(self, channel, body):
        made = {"id": str(next(self._ids)), "channel_id": channel, "type": 0, "author": _user(APPLICATION, bot=True)}
        made |= {"timestamp": "2027-01-15T08:00:00+00:00", "edited_timestamp": None, "tts": False, "pinned": False}
        made |= {"mention_everyone": False, "mentions": [], "mention_roles": [], "attachments": [], "embeds": []}
        made |= {"content": body.get("content", ""), "components": body.get("components", [])}
        self.messages[made["id"]] = {**made, "flags": body.get("flags", 0)}
        return self.messages[made["id"]]

    def _edit(self, message, body):
        changes = {part: body[part] for part in ("content", "components") if part in body}
        self.messages[message["id"]] = {**self.messages[message["id"]], **changes}
        return self.messages[message["id"]]

    async def _create(self, request):
        body, mishap = await request.json(), self.mishaps.pop(0) if self.mishaps else None
        if self._loop.time() < self._limited_until:
            self.faults.append("a request before retry_after had passed")
        if mishap == "rate limit":
            self._limited_until = self._loop.time() + 0.2
            headers = {"Retry-After": "1", "X-RateLimit-Scope": "shared", "Via": "1.1 google"}
            return _json(
                {"message": "You are being rate limited.", "retry_after": 0.2, "global": False}, 429, **headers
            )
        if mishap == "filter":
            return _error(400, 200000, "Message was blocked by automatic moderation")
        made = body.get("enforce_nonce") and self._nonces.get(body["nonce"])
        self._nonces[body.get("nonce")] = made = made or self._make(request.match_info["channel"], body)
        if mishap == "no reply":
            request.transport.abort()
        return _json(made)

    async def _change(self, request):
        if not (message := self.messages.get(request.match_info["message"])):
            return _error(404, 10008, "Unknown Message")
        if request.method == "PATCH":
            return _json(self._edit(message, await request.json()))
        del self.messages[message["id"]]
        return web.Response(status=204)

    async def _callback(self, request):
        interaction, body = self._interactions[request.match_info["token"]], await request.json()
        payload, kind = interaction.payload, body["type"]
        if (
            interaction.callback
            or kind not in {2: (4, 5, 9), 3: (4, 5, 6, 7, 9), 4: (8,), 5: (4, 5, 6, 7)}[payload["type"]]
        ):
            return self._fault(f"the callback {body}")
        interaction.callback, interaction.settled = body, kind in (8, 9)
        if kind == 5:
            interaction.original = self._make(payload["channel_id"], body.get("data", {}))
        elif kind == 6:
            interaction.original = payload["message"]
        if request.query.get("with_response") not in ("1", "true", "True"):
            return web.Response(status=204)
        return _json({"interaction": {"id": payload["id"], "type": payload["type"]}, "resource": {"type": kind}})

    async def _follow_up(self, request):
        interaction = self._interactions[request.match_info["token"]]
        if not interaction.callback or (interaction.callback["type"] == 5 and not interaction.replies):
            return self._fault("a follow-up that would take the place of the first reply")
        interaction.replies.append(self._make(interaction.payload["channel_id"], await request.json()))
        interaction.settled = True
        return _json(interaction.replies[-1])

    async def _change_original(self, request):
        interaction = self._interactions[request.match_info["token"]]
        if not interaction.original:
            return self._fault("a change before the callback")
        if request.method == "DELETE":
            del self.messages[interaction.original["id"]]
        else:
            interaction.replies.append(self._edit(interaction.original, await request.json()))
        interaction.settled = True
        return _json(interaction.replies[-1]) if interaction.replies else web.Response(status=204)
