"""The phrases for flags and choices, filled from a verdict's data."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any, Protocol

from tracker.audit.choices import Change, Choice, Delegation, Flag, FlagKind
from tracker.language.phrases import Capitalised, Phrase, Series, Term, Value, count, in_english, joined, say, then


class Worded(Protocol):
    @property
    def sentence(self) -> Value: ...


class Names(Protocol):
    """What the phrases need of a verdict."""

    @property
    def names(self) -> Mapping[str, str]: ...

    @property
    def players(self) -> Mapping[str, str]: ...

    @property
    def prepared(self) -> Mapping[int, Worded]: ...


_FLAGS: dict[FlagKind, Phrase] = {
    "rewind": count("{n} rewind", "{n} rewinds", 0),
    "abandoned": count("{n} fight ended early", "{n} fights ended early", 0),
    "ruling": count("{n} change by hand", "{n} changes by hand", 0),
    "steered": count("{n} choice by the moderator", "{n} choices by the moderator", 0),
    "timed_out": count("{n} time limit passed", "{n} time limits passed", 0),
    "played_by_another": count("{n} move by somebody else", "{n} moves by somebody else", 0),
    "seat_changed": count("{n} change of player or link", "{n} changes of player or link", 0),
    "witness_dropped": count("{n} witness dropped", "{n} witnesses dropped", 0),
    "restored": count("{n} restore or move", "{n} restores or moves", 0),
    "unchecked_secret": count("{n} secret check not audited", "{n} secret checks not audited", 0),
}
_CHOICES = {
    "start_fight": say("{by} set up the fight"),
    "reinforce": say("{by} brought in reinforcements"),
    "withdraw": say("{by} withdrew {who}"),
    "place": say("{by} changed the place"),
    "judge_flight": say("{by} judged a flight"),
    "lure": say("{by} had {who} fire a lure"),
    "end": say("{by} ended the fight"),
    "drop_witness": say("{by} went on without the witness {who}"),
    "rewind": say("{by} took the fight back to event {to}"),
    "ruling": say("{by} made a ruling on {who}"),
    "secret_ruling": say("{by} made a secret ruling on {who}"),
    "enemy_ruling": say("{by} made a ruling on {who}"),
    "repair": say("{by} mended the armour of {who}"),
    "effort": say("{by} took endurance from {who}"),
    "set_fields": say("{by} changed the fields of {who}"),
    "import_characters": say("{by} changed sheets by an import"),
    "transfer": say("{by} moved gear"),
    "loot": say("{by} handed out loot"),
    "advance_clock": say("{by} let time pass"),
    "form_group": say("{by} formed a group"),
    "join_group": say("{by} moved characters to another group"),
    "meet": say("{by} brought two groups together"),
    "pass": say("{by} stopped waiting for an answer"),
    "advance": say("{by} ended the turn before everyone had acted"),
    "deadline": say("{by} changed the time limit"),
    "configure": say("{by} changed the settings"),
    "define_weapon": say("{by} put a weapon in the library"),
    "define_item": say("{by} put an item in the library"),
    "define_enemy": say("{by} put an enemy in the library"),
    "reissue_token": say("{by} replaced the link of {who}"),
    "restore_access": say("{by} replaced the link of {who}"),
    "continue_campaign": say("{by} continued the campaign on another server"),
    "declare_restore": say("{by} declared a restore from a backup"),
    "raise_loss": say("{by} declared that the restore lost more"),
    "resume": say("{by} resumed the fight after a restore"),
    "give_orders": say("{by} gave standing orders for {who}"),
    "delegate": say("{by} changed who may play {who}"),
    "reveal": say("{by} revealed the secrets of {who}"),
    "narrate": say("{by} narrated for {who}"),
    "faces": say("{by} typed in dice for {who}"),
    "rescue": say("{by} had {who} step in"),
    "judge_rescue": say("{by} decided on the rescue by {who}"),
    "bite_hours": say("{by} set the hours for a bite on {who}"),
    "decline": say("{by} had {who} stay back"),
    "use_item": say("{by} had {who} use an item"),
}
_ANY_MOVE = say("{by} chose “{command}” for {who}")
_ANY_CHOICE = say("{by} gave the command “{command}”")
_ABOUT_SOMEBODY = {
    "witness": say("the witness {who}"),
    "token": say("the link of {who}"),
    "passed_over": say("{who} was passed over"),
    "target": say("{who} was attacked"),
}
_NAMELESS = {"m": say("member #{n}"), "c": say("character #{n}"), "e": say("enemy #{n}")}
_SUBJECTS = ("who", "character", "enemy", "member")
_NAMING = ("party", "opponents", "target", "to", "player", "delegate")
"""The fields whose values are ids."""
_OUR_WORDS = (
    "role",
    "fate",
    "dice",
    "difficulty",
    "detail",
    "reaction",
    "flight",
    "rescue",
    "defence_recovery",
    "first",
)
"""The fields whose values are the rules' words. Any other text may be a user's, and is never translated."""


def flag_lines(flags: Iterable[Flag], delegates: Iterable[Delegation], verdict: Names) -> Iterator[Value]:
    """One line for each character with flags, and one for each delegate."""
    for _, grouped in groupby(flags, key=lambda flag: flag.character):
        theirs = list(grouped)
        line: Value = _about(theirs[0].name, joined(say("; "), map(_counted_with_earlier, theirs)))
        latest = max(theirs, key=lambda flag: flag.n)
        if latest.player is None and latest.earlier == latest.count and latest.fights_ago:
            ago = count("The latest was before this fight.", "The latest was {n} fights ago.", latest.fights_ago)
            line = then(line, ago)
        yield line
    yield from (delegation(one, verdict) for one in delegates)


def delegation(one: Delegation, verdict: Names) -> Phrase:
    who, member = name_of(one.character, verdict), name_of(one.member, verdict)
    return say("{who} was played by a delegate, {member}.", who=who, member=member)


def counted(flag: Flag) -> Phrase:
    return _FLAGS[flag.kind].given(n=flag.count)


def _counted_with_earlier(flag: Flag) -> Value:
    if not flag.earlier:
        return counted(flag)
    return then(counted(flag), say("(earlier)") if flag.earlier == flag.count else say("({n} earlier)", n=flag.earlier))


def _about(what: Value, particulars: Value) -> Phrase:
    return say("{what}: {particulars}.", what=what, particulars=particulars)


def name_of(id: str, verdict: Names, role: str | None = None) -> Value:
    """A member, character or enemy. A lone proof seldom has members' names, but may show whom they play."""
    if id in verdict.names:
        return verdict.names[id]
    if id == "host":
        return say("the server's owner")
    if role == "moderator":
        return say("the moderator") if id == "m1" else say("moderator #{n}", n=id[1:])
    if played := next((who for who, player in verdict.players.items() if player == id), None):
        return say("the player of {who}", who=name_of(played, verdict))
    return _NAMELESS[id[0]].given(n=id[1:]) if id[:1] in _NAMELESS and id[1:].isdigit() else id


def choice_sentence(choice: Choice, verdict: Names) -> str:
    args = dict(choice.args)
    subject = next((args.pop(name) for name in _SUBJECTS if name in args), choice.actor)
    template = _CHOICES.get(choice.command, _ANY_MOVE if subject else _ANY_CHOICE)
    if choice.command == "judge_flight" and subject:
        template = say("{by} judged a flight for {who}")
    to = str(args.pop("to")) if "{to}" in template.english else ""
    by, who = name_of(choice.by, verdict, choice.role), name_of(str(subject), verdict)
    by = by if choice.by in verdict.names else Capitalised(by)
    done = template.given(by=by, who=who, to=to, command=Term("word", choice.command))
    particulars = changes_told(choice.changes, verdict) if choice.changes else _fields(args, verdict, say("; "))
    told = _about(done, particulars) if particulars.parts else joined("", (done, "."))
    prepared = verdict.prepared.get(choice.fight or 0) if choice.command == "start_fight" else None
    return in_english(then(told, prepared.sentence) if prepared else told)


def changes_told(changes: Iterable[Change], verdict: Names) -> Series:
    return joined(say("; "), (change_told(change, verdict) for change in changes))


def change_told(change: Change, verdict: Names) -> Value:
    field, before, after, who = change
    if field in _ABOUT_SOMEBODY:
        return _ABOUT_SOMEBODY[field].given(who=name_of(who or "", verdict))
    what, now = _field_name(field), _value(field, after, verdict)
    if before is None:
        return then(what, now)
    return say("{what} from {before} to {after}", what=what, before=_value(field, before, verdict), after=now)


def change_shown(change: Change, verdict: Names, of: str | None = None) -> Value:
    """For a list on a page. A change to anyone but the character `of` says whose it is."""
    field, before, after, who = change
    if field in _ABOUT_SOMEBODY:
        return Capitalised(change_told(change, verdict)) if field == "token" else change_told(change, verdict)
    values = ("–" if value is None else _value(field, value, verdict) for value in (before, after))
    moved = say("{what}: {value}", what=Capitalised(_field_name(field)), value=joined(" → ", values))
    return joined(" · ", (name_of(who, verdict) if who and who != of else None, moved))


def _field_name(field: str) -> Value:
    if field.startswith("“"):
        return field  # One of the campaign's own, whose name is a user's text.
    return say("non-player character") if field == "npc" else Term("word", field)


def _fields(fields: Mapping[str, Any], verdict: Names, between: Value = ", ") -> Series:
    given = ((name, value) for name, value in sorted(fields.items()) if value not in (None, "", [], {}))
    return joined(between, (then(_field_name(name), _value(name, value, verdict)) for name, value in given))


def _value(field: str, value: Any, verdict: Names) -> Value:
    if isinstance(value, bool):
        return say("yes") if value else say("no")
    if value in (None, [], {}):
        return say("none")
    if isinstance(value, dict):
        return joined("", ("(", _fields(value, verdict), ")"))
    if isinstance(value, list):
        return joined(", ", (_value(field, one, verdict) for one in value))
    if field in _NAMING and isinstance(value, str):
        return name_of(value, verdict)
    return Term("word", str(value)) if field in _OUR_WORDS else str(value)
