"""A campaign's house rules: as a file for another campaign, and in words for its players."""

from collections.abc import Callable, Iterator
from typing import Any

from projections.telling.names import labels
from projections.telling.narration import Scene
from projections.telling.phrases import Value, duration, say, working
from tracker.rules.campaign.house_rules import FORMAT
from tracker.rules.codec import Json
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState

_NO_STATS = ("name", "label", "custom", "usual")


def _own_entries(book: Rulebook, state: CampaignState) -> Iterator[tuple[str, list[Json]]]:
    """By shelf: what the campaign has added, and what it has changed of the rules' own."""
    for shelf, entries in book.rules.catalogue(state.library).items():
        if own := [entry for entry in entries if entry.get("custom") or entry.get("usual")]:
            yield shelf, own


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_nulls(part) for name, part in value.items() if part is not None}
    return [_without_nulls(part) for part in value] if isinstance(value, list | tuple) else value


def house_rules_file(book: Rulebook, state: CampaignState) -> Json:
    """The body of `adopt_house_rules`."""
    shelves = {
        shelf: [_without_nulls({**entry, "custom": None, "usual": None}) for entry in entries]
        for shelf, entries in _own_entries(book, state)
    }
    return {"format": FORMAT, "rules": state.rules, "settings": book.codec.show(state.settings), **shelves}


def house_rules_told(scene: Scene, words: Callable[[Value], str]) -> Json:
    book, known = scene.book, labels(scene.campaign.rules)
    now, usual = book.codec.show(scene.campaign.settings), book.codec.show(book.rules.settings())

    def label(name: str) -> str:
        return words(say("time for each decision") if name == "wait_seconds" else known.get(name) or scene.term(name))

    def value(name: str, value: Any) -> str:
        if name == "wait_seconds":
            return words(duration(*divmod(value, 60)) if value else say("no limit"))
        return words(scene.value(value, name))

    settings = [
        {
            "name": name,
            "label": label(name),
            "value": value(name, now[name]),
            "usual": None if now[name] == usual.get(name) else value(name, usual.get(name)),
        }
        for name in now
    ]
    library = [
        {"shelf": shelf, "label": label(shelf), "entries": [_entry(scene, words, entry) for entry in entries]}
        for shelf, entries in _own_entries(book, scene.campaign)
    ]
    return {"settings": settings, "library": library}


def _entry(scene: Scene, words: Callable[[Value], str], entry: Json) -> Json:
    """One of the rules' own is told by what has changed."""
    stats, usual = {name: one for name, one in entry.items() if name not in _NO_STATS}, entry.get("usual")
    if not usual:
        told = scene.fields({name: one for name, one in stats.items() if one})
        return {"name": entry.get("label") or entry["name"], "text": words(told)}
    changes = (
        say(
            "{what}: {value}, in place of {usual}",
            what=scene.term(name),
            value=scene.value(one, name),
            usual=scene.value(usual[name], name),
        )
        for name, one in stats.items()
        if one != usual[name]
    )
    name = scene.narration.stock_name(entry["name"]) if scene.narration.stock_name else entry["name"]
    return {"name": words(name), "text": words(working(*changes))}
