"""Schemathesis, on campaigns in the middle of a fight: no 500, and no reply outside the OpenAPI document."""

import os
from collections import Counter

import schemathesis
from hypothesis import HealthCheck, Phase, given, note, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from api.routes import feed
from tests.support.d20_player import D20Player
from tests.support.horde_player import HordePlayer
from tests.support.http import HOST_TOKEN, Site
from tests.support.ports import free_port

EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", 6))
"""For each operation."""
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
PLAYERS = {"horde": HordePlayer, "d20": D20Player}
GAMES = [("horde", 1), ("horde", "latest"), ("d20", "latest")]
# Made-up ids would stop nearly every request at a 404.
REAL = {"fight": 1, "character": "c1", "member": "m2", "dispute": 1}


def mid_fight(site, rules, version):
    player, moderator = PLAYERS[rules](1), site.campaign(rules, version=version)
    sheets = [moderator.post("characters", player.sheet()) for _ in range(4)]
    moderator.invite("Ana's player", "c1")
    moderator.post("fights", player.set_up(sheets))
    moderator.post("disputes", {"fight": 1, "text": "That horde is too large."})
    return moderator


def test_every_reply_is_in_the_document(tmp_path, monkeypatch):
    """Making up a request costs more than answering it, so each is sent to a campaign of every game."""
    monkeypatch.setattr(feed, "LIFETIME", 0.01)
    # No generated address may be called: no host is allowed, and the beacon is a closed local port.
    isolated = {
        "webhook_hosts": (),
        "push_hosts": (),
        "beacon_url": f"http://127.0.0.1:{free_port()}",
    }
    # The test client never closes a stream, so each keeps its place.
    with Site(tmp_path, threads=1000, **isolated) as site:
        document = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", site.app)
        statuses, failures = {game: Counter() for game in GAMES}, []
        only_read = {game: mid_fight(site, *game) for game in GAMES}
        for operation in (found.ok() for found in document.get_all_operations()):
            reads = operation.method.upper() == "GET"
            try:
                fuzz(operation, only_read if reads else {game: mid_fight(site, *game) for game in GAMES}, statuses)
            except FailureGroup as failure:
                failures.append(f"{operation.label}: {failure.message} {getattr(failure, '__notes__', '')}")
    assert not failures, "\n".join(failures)
    assert all(seen[200] + seen[201] > seen.total() / 10 for seen in statuses.values())


def fuzz(operation, moderators, statuses):
    for_host = operation.path == "/api/v1/campaigns" or "/host/" in operation.path
    lawful, unlawful = (operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(lawful | unlawful, st.integers(0, 5))
    def call(case, luck):
        for game, moderator in moderators.items():
            note(f"In {game}.")
            real = {"campaign": moderator.id, **(REAL if luck < 5 else {})}
            for name in real.keys() & (case.path_parameters or {}).keys():
                case.path_parameters[name] = real[name]
            response = case.call(headers={"Authorization": f"Bearer {HOST_TOKEN if for_host else moderator.token}"})
            statuses[game][response.status_code] += 1
            case.validate_response(response, checks=CHECKS)

    call()
