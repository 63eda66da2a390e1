"""The only reasons for which a forgery may pass `rules` and `dice`. Each is a limit that docs/protocol.md states."""

from tests.audit.stories import audited
from tracker.rules.d20.sheets import Block
from tracker.rules.horde.sheet import HordeSheet

_TAKEN_AS_RECORDED = ("fight_started", "fighters_joined", "library_frozen")


def excuse(forger, fight, forgery, verdict):
    event, field = forger.events[forgery.index], (*forgery.path, None, None)[1]
    kind, how = event["kind"], forgery.how
    if how == "event withheld":
        is_secret = kind in ("bite_checked", "infection_ruled_in_secret")
        return "a secret is withheld, and counted as pending" if is_secret and verdict.pending == 1 else None
    if how.startswith("command"):
        return "a whole command more or less, in a story that is still lawful"
    if how.startswith("event"):
        is_unused = (how, kind) == ("event moved", "chain_committed") and _is_unopened(forger, event)
        return "a commitment that nothing was rolled from" if is_unused else None
    if field in ("nonce", "salt", "digest") or (kind, field) == ("command_given", "at"):
        return "a time, nonce, salt or token hash that reaches no outcome"
    if field in ("anchor", "commitment") and _is_unopened(forger, event):
        return "a commitment that nothing was rolled from"
    if kind == "infection_ruled_in_secret" and field in ("hours", "reason"):
        return "a secret ruling's content, which is discretion and is listed"
    if kind == "command_given" and _lists_every_choice(forger, verdict):
        return "another command or giver, with exactly the same events"
    if fight and kind in _TAKEN_AS_RECORDED and field in ("sheets", "settings", "entries", "dice"):
        return "a proof takes sheets, settings and roles as recorded"
    if fight and (kind, field) == ("command_given", "discretion") and event["data"][field] == "delegated_move":
        return "a proof takes sheets, settings and roles as recorded"
    if fight and kind == "fight_rewound" and _is_an_absent_characters_order(forger, forgery):
        return "a proof takes sheets, settings and roles as recorded"
    return None


def _is_an_absent_characters_order(forger, forgery):
    """They may have given it between the fight's end, or their leaving, and the rewind."""
    match forgery.path:
        case ("data", "restored", "board", "sheets", who, field, *_) if field in HordeSheet.ORDERS + Block.ORDERS:
            away = False
            for event in forger.events[: forgery.index]:
                kind, data = event.get("kind"), event.get("data", {})
                if kind == "fight_ended" or (kind == "fighter_left" and data["who"] == who):
                    away = True
                elif kind == "fighters_joined" and any(one["id"] == who for one in data["sheets"]):
                    away = False
                elif kind == "fight_rewound":
                    away = who not in data["restored"]["board"]["sheets"]
            return away
    return False


def _lists_every_choice(forger, verdict):
    return {choice.n for choice in audited(forger.honest).discretion} <= {choice.n for choice in verdict.discretion}


def _is_unopened(forger, event):
    """Nothing in the file was rolled from this commitment."""
    kind, data = event["kind"], event["data"]
    alongside = [one for one in forger.events if one.get("fight") == event.get("fight")]
    if kind == "pepper_committed":
        return not any(one["kind"] == "bite_checked" and one["data"]["who"] == data["who"] for one in alongside)
    if kind == "chain_committed" and event is not forger.events[forger.find(kind)]:
        return True
    return "anchor" in data and not any(one["kind"] == "throw_opened" for one in alongside)
