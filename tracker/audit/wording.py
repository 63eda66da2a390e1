"""The sentences for flags and choices. Each is a template, filled from a verdict's data."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tracker.audit.verdict import Change, Choice, Delegation, Flag, FlagKind, Verdict

_FLAGS: dict[FlagKind, tuple[str, str]] = {
    "rewind": ("{n} rewind of dice that had been seen", "{n} rewinds of dice that had been seen"),
    "abandoned": ("{n} fight ended by the moderator", "{n} fights ended by the moderator"),
    "ruling": ("{n} change by hand", "{n} changes by hand"),
    "steered": ("{n} choice by the moderator", "{n} choices by the moderator"),
    "timed_out": ("{n} deadline that passed", "{n} deadlines that passed"),
    "played_by_another": ("{n} move by somebody else", "{n} moves by somebody else"),
    "seat_changed": ("{n} change of player or token", "{n} changes of player or token"),
    "unchecked_secret": ("{n} secret bite check not in this file", "{n} secret bite checks not in this file"),
}
_AGO = ("The latest was before this fight.", "The latest was {n} fights ago.")
_CHOICES = {
    "start_fight": "{by} set up the fight",
    "reinforce": "{by} brought in reinforcements",
    "withdraw": "{by} withdrew {who}",
    "place": "{by} changed the place",
    "end": "{by} ended the fight",
    "rewind": "{by} took the fight back to event {to}",
    "ruling": "{by} made a ruling on {who}",
    "secret_ruling": "{by} made a secret ruling on {who}",
    "enemy_ruling": "{by} made a ruling on {who}",
    "repair": "{by} mended the armour of {who}",
    "effort": "{by} took endurance from {who}",
    "pass": "{by} stopped waiting for an answer",
    "advance": "{by} ended the turn before everyone had acted",
    "deadline": "{by} changed the time limit",
    "configure": "{by} changed the settings",
    "define_weapon": "{by} put a weapon in the library",
    "define_item": "{by} put an item in the library",
    "define_enemy": "{by} put an enemy in the library",
    "reissue_token": "{by} replaced the token of {who}",
    "restore_access": "{by} replaced the token of {who}",
    "give_orders": "{by} gave standing orders for {who}",
    "delegate": "{by} changed who may play {who}",
    "reveal": "{by} revealed the secrets of {who}",
    "narrate": "{by} narrated for {who}",
    "faces": "{by} typed in dice for {who}",
    "rescue": "{by} had {who} step in",
    "decline": "{by} had {who} stay back",
    "use_item": "{by} had {who} use an item",
}
_ANY_MOVE = "{by} chose “{command}” for {who}"
_ANY_CHOICE = "{by} gave the command “{command}”"
_ABOUT_SOMEBODY = {
    "token": "the token of {who}",
    "passed_over": "{who} was passed over",
    "target": "{who} was attacked",
}
_SUBJECTS = ("who", "character", "enemy", "member")
_NAMING = ("party", "opponents", "target", "to", "player")
"""The fields whose values are ids."""


def flag_lines(flags: Iterable[Flag], delegates: Iterable[Delegation], verdict: Verdict) -> Iterator[str]:
    """One line for each character with flags, and one for each delegate."""
    for _, grouped in groupby(flags, key=lambda flag: flag.character):
        theirs = list(grouped)
        line = f"{theirs[0].name}: {'; '.join(map(_counted, theirs))}."
        latest = max(theirs, key=lambda flag: flag.n)
        if latest.player is None and latest.earlier == latest.count and latest.fights_ago:
            line += " " + _AGO[latest.fights_ago > 1].format(n=latest.fights_ago)
        yield line
    for character, member in delegates:
        yield f"{name_of(character, verdict)} was played by a delegate, {name_of(member, verdict)}."


def _counted(flag: Flag) -> str:
    said = _FLAGS[flag.kind][flag.count != 1].format(n=flag.count)
    if not flag.earlier:
        return said
    return f"{said} (earlier)" if flag.earlier == flag.count else f"{said} ({flag.earlier} earlier)"


def name_of(id: str, verdict: Verdict, role: str | None = None) -> str:
    """A member, character or enemy. A lone proof seldom has members' names, but may show whom they play."""
    if id in verdict.names:
        return verdict.names[id]
    if id == "host":
        return "the server's owner"
    if role == "moderator":
        return "the moderator" if id == "m1" else f"moderator #{id[1:]}"
    if played := next((who for who, player in verdict.players.items() if player == id), None):
        return f"the player of {name_of(played, verdict)}"
    kind = {"m": "member", "c": "character", "e": "enemy"}.get(id[:1])
    return f"{kind} #{id[1:]}" if kind and id[1:].isdigit() else id


def choice_sentence(choice: Choice, verdict: Verdict) -> str:
    args = dict(choice.args)
    subject = next((args.pop(name) for name in _SUBJECTS if name in args), choice.actor)
    template = _CHOICES.get(choice.command, _ANY_MOVE if subject else _ANY_CHOICE)
    to = args.pop("to") if "{to}" in template else None
    by, who = name_of(choice.by, verdict, choice.role), name_of(str(subject), verdict)
    by = by if choice.by in verdict.names else by[0].upper() + by[1:]
    said = template.format(by=by, who=who, to=to, command=_spaced(choice.command))
    particulars = changes_told(choice.changes, verdict) if choice.changes else _fields(args, verdict, "; ")
    return f"{said}: {particulars}." if particulars else f"{said}."


def changes_told(changes: Iterable[Change], verdict: Verdict) -> str:
    return "; ".join(_change(change, verdict) for change in changes)


def _change(change: Change, verdict: Verdict) -> str:
    field, before, after, who = change
    if field in _ABOUT_SOMEBODY:
        return _ABOUT_SOMEBODY[field].format(who=name_of(who or "", verdict))
    if before is None:
        return f"{_spaced(field)} {_value(field, after, verdict)}"
    return f"{_spaced(field)} from {_value(field, before, verdict)} to {_value(field, after, verdict)}"


def _fields(fields: Mapping[str, Any], verdict: Verdict, between: str = ", ") -> str:
    given = ((name, value) for name, value in sorted(fields.items()) if value not in (None, "", [], {}))
    return between.join(f"{_spaced(name)} {_value(name, value, verdict)}" for name, value in given)


def _value(field: str, value: Any, verdict: Verdict) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value in (None, [], {}):
        return "none"
    if isinstance(value, dict):
        return f"({_fields(value, verdict)})"
    if isinstance(value, list):
        return ", ".join(_value(field, one, verdict) for one in value)
    return name_of(value, verdict) if field in _NAMING and isinstance(value, str) else str(value)


def _spaced(word: str) -> str:
    return word.replace("_", " ")
