import pytest

from tracker.rules.refusal import Refusal

WHY = {"reason": "The story needs it."}


def told(attempt):
    """Its code and the field that it names, as in `malformed values.f1`."""
    with pytest.raises(Refusal) as caught:
        attempt()
    return f"{caught.value.code} {caught.value.field or ''}".strip()


def refused(game, command, /, **args):
    return told(lambda: game.give(command, **args))


def kinds(events):
    return [event.kind for event in events]
