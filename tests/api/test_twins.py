"""Two campaigns that differ only in what is private look alike to a player, on every declared route."""

import re
from io import BytesIO

import pytest

from api.app import resources
from tests.support.http import HOST_TOKEN, Caller, Site
from tracker.store.backup import Backup, write_backup

HASHES = re.compile(r"[0-9a-f]{16,}|[A-Za-z0-9+/_-]{43,}=*")
WORDS = ("Kraken", "Wolpertinger")
PARTS = {"fight": (1, 2), "character": ("c1", "c2", "c3"), "prepared": ("p1", "p9"), "member": ("m2",)}
SHEETS = {"horde": {"speed": 5, "attack": 5, "defence": 5, "max_stamina": 40}, "d20": {}}
FOES = {"horde": {"zombies": [{"count": 3}]}, "d20": {"enemies": [{"kind": "shambler"}]}}
DRAFTED = {"horde": {"opponents": ["p1"]}, "d20": {"enemies": [{"kind": "kraken"}]}}


def keep_secrets(moderator, game, word):
    """All that the twins differ in, with as many drafts as the word has letters. Anything new and private goes here."""
    size = len(word)
    moderator.post("prepared", {"name": word, "npc": {**SHEETS[game], **({"attack": size} if game == "horde" else {})}})
    foes = {"opponents": ["p1"]}
    if game == "d20":
        moderator.post("prepared", {"name": word, "kind": {"name": word.lower(), "max_life": size}})
        foes = {"enemies": [{"kind": word.lower(), "count": size}]}
    drafts = [moderator.post("prepared", {"name": word, "fight": {"party": ["c1"], **foes}}) for _ in range(size)]
    seals = [moderator.post(f"prepared/{draft['id']}/seal")["seal"]["n"] for draft in drafts[-2:]]
    moderator.post("seals/withdraw", {"seal": seals[0]})
    moderator.post("rolls", {"dice": f"d{size}", "reason": word, "character": "c2", "secret": True})
    for who, note in (("c1", "moderator"), ("c2", "moderator"), ("c2", "player")):
        for revision in range(size % 4):
            text = f"{word} {revision}"
            moderator.post(f"characters/{who}/notes", {"note": note, "text": text, "revision": revision})
        moderator.post(f"characters/{who}/notes", {"note": note, "text": word, "revision": size % 4})


def twin(site, game, word):
    moderator = site.campaign(game, version="latest")
    for name in ("Ana", "Ben"):
        moderator.post("characters", {"name": name, **SHEETS[game]})
    player = moderator.invite("Pat", "c1")
    keep_secrets(moderator, game, word)
    played = moderator.post("prepared", {"name": word, "fight": {"party": ["c1"], **FOES[game]}})["id"]
    moderator.post(f"prepared/{played}/seal")
    moderator.post("fights", {"prepared": played})
    moderator.post("fights/1/advance")
    moderator.post("disputes", {"fight": 1, "text": "Why?"})
    return moderator, player


def requests(game):
    """Reads first. Then each write, with bodies that guess at a draft."""
    guess = {"party": ["c2"], **DRAFTED[game]}
    bodies = [{}, guess, {"prepared": "p3"}, {"path": "fights", "body": guess}, {"text": "Mine.", "note": "moderator"}]
    routes = [route for resource in resources() for route in resource.routes]
    for route in sorted(routes, key=lambda route: route.method != "GET"):
        paths = [route.address]
        for part in route.parts:
            values = ["{campaign}"] if part == "campaign" else PARTS.get(part, (1,))
            paths = [path.replace(f"{{{part}}}", str(value)) for path in paths for value in values]
        for path in paths:
            if route.method == "GET":
                yield from (("GET", path + query, None) for query in ("", "?q=kraken&lang=de"))
            elif not path.endswith("/reissue"):  # It would end the player's token.
                yield from ((route.method, path, body) for body in bodies)


def seen_by(player, game):
    caller, seen = Caller(player.site, "", player.token), {}
    for method, path, body in requests(game):
        response = caller.send(method, path.format(campaign=player.id).lstrip("/"), body)
        endless = response.mimetype == "text/event-stream"
        content = (next(iter(response.response)) if endless else response.get_data()) or b""
        response.close()
        text = content if isinstance(content, str) else content.decode()
        assert response.status_code < 500 and response.status_code != 429, path
        seen[method, path, str(body)] = response.status_code, HASHES.sub("#", text)
    return seen


@pytest.mark.parametrize("game", SHEETS)
def test_twins_look_alike_to_a_player(tmp_path, game):
    views = []
    for word in WORDS:
        with Site(tmp_path / word, seed="twins") as site:
            moderator, player = twin(site, game, word)
            assert word in moderator.download("private").decode()
            assert word.lower() not in player.download("export").decode().lower()
            views.append(seen_by(player, game))
    assert [request for request in views[0] if views[0][request] != views[1][request]] == []
    assert sum(status == 200 for status, _ in views[0].values()) > 60


def test_what_is_private_is_in_a_backup_and_goes_in_a_purge(tmp_path, database_url):
    file = BytesIO()
    with Site(tmp_path / "old", database_url=database_url) as site:
        moderator, _ = twin(site, "d20", WORDS[0])
        private, database = moderator.get("private"), site.service.store.database
        write_backup(database, file, site.config.secret, HOST_TOKEN, 0, lambda *_: None, {})
        site.service.store.set_offline(moderator.id, True)
        assert site.caller(HOST_TOKEN).send("DELETE", f"host/campaigns/{moderator.id}").status_code < 300
        assert database.query("SELECT * FROM reckon_notes") == []
    with Site(tmp_path / "new") as site:
        backup = Backup(BytesIO(file.getvalue()))
        backup.restore(site.service.store.database, site.service.keyring.fingerprint(), lambda *_: None, replace=False)
        site.restart()
        assert moderator.through(site).get("private") == private
