"""Refusals and audit sentences reach their readers as phrases."""

import ast
import json
import re

import pytest

from api.pages import STATIC
from api.pages.games import games_json
from api.runtime import runtime_of
from api.translations import ROOT
from projections.telling.names import labels
from tests.support.http import Site
from tracker.language.phrases import English
from tracker.rules.refusal import NotNow
from tracker.rules.registry import games

CARRIERS = {"Refusal", "ApiError", "Fault", "Problem", "Reading", "Unreadable", "ValidationError"}
HOST_ONLY = ("api/cli/", "api/witness/", "tracker/store/")


def test_no_refusal_or_audit_sentence_is_a_plain_string():
    paths = (path for package in ("api", "projections", "tracker") for path in (ROOT / package).rglob("*.py"))
    trees = {path.relative_to(ROOT).as_posix(): ast.parse(path.read_bytes()) for path in paths}
    nodes = [(name, node) for name, tree in trees.items() if not name.startswith(HOST_ONLY) for node in ast.walk(tree)]
    classes = {node.name: set(map(ast.unparse, node.bases)) for _, node in nodes if isinstance(node, ast.ClassDef)}
    carriers = set(CARRIERS)
    while more := {name for name, bases in classes.items() if bases & carriers} - carriers:
        carriers |= more

    def texts(name, node):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in carriers:
            return node.args
        in_audit = name.startswith("tracker/audit/") and isinstance(node, ast.Assign | ast.Yield | ast.Return)
        return [node.value] if in_audit else []

    plain = [
        f"{name}:{text.lineno}"
        for name, node in nodes
        for text in texts(name, node)
        if isinstance(text, ast.Constant | ast.JoinedStr) and " " in (source := ast.unparse(text)) and source[-2] == "."
    ]
    assert not plain, f"wrap in say() or said(): {plain}"


def test_a_plain_string_is_still_a_refusal():
    refusal = NotNow("Not {now}.", "who")
    assert (refusal.message, str(refusal)) == ("Not {now}.", "who: Not {now}.")
    assert isinstance(refusal.message, English)


@pytest.mark.parametrize(
    ("query", "headers", "message"),
    [
        ("", {"Accept-Language": "fr"}, "life: Must be at most max_life, which is 1,000."),
        ("?lang=en", {}, "life: Must be at most full life, which is 1,000."),
        ("?lang=fr", {}, "Ne doit pas dépasser"),
        ("", {"Reckon-Language": "de"}, "also 1.000."),
    ],
)
def test_an_error_is_for_programs_unless_a_language_is_asked_for(tmp_path, query, headers, message):
    with Site(tmp_path) as site:
        client = site.app.test_client()
        host = {"Authorization": f"Bearer {runtime_of(site.app).config.host_token}"}
        made = client.post("/api/v1/campaigns", json={"name": "A", "rules": "d20"}, headers=host).json
        headers = {**headers, "Authorization": f"Bearer {made['token']}"}
        path = f"/api/v1/campaigns/{made['id']}/characters{query}"
        error = client.post(path, json={"name": "Ana", "life": 1001, "max_life": 1000}, headers=headers).json["error"]
        assert message in error["message"]
        assert list(error["fields"]) == ["life"]
        faults = client.post(path, json={"life": "x", "max_life": None, "odd": 1}, headers=headers).json["error"]
    in_english = {"Is required.", "Must be a whole number.", "Must not be null.", "Unknown field."}
    causes = {cause for causes in faults["fields"].values() for cause in causes}
    assert len(causes) == 4
    assert causes & in_english == (in_english if message.startswith("life") else set())


def test_every_kind_of_choice_has_a_name():
    rules = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "tracker" / "rules").rglob("*.py"))
    kinds = set(re.findall(r'^ +choice = "(\w+)"', rules, re.MULTILINE))
    assert "rewind" in kinds
    assert kinds - labels(*games()).keys() == set()


def test_the_pages_have_words_for_whatever_a_player_can_send():
    words = (STATIC / "games" / "words.js").read_text(encoding="utf-8").partition("const commandName")[2]
    commands = {
        name for game in json.loads(games_json()).values() if game["own_pages"] for name in game["signable"].values()
    }
    assert "open_dispute" in commands
    assert commands - set(re.findall(r"(\w+): t\(", words)) == set()
