"""The sentences for a campaign's own fields, and for characters that players submit."""

from projections.telling.narration import Narration, Scene, Told
from projections.telling.phrases import Value, moved, say, working
from tracker.rules.campaign import fields, submissions
from tracker.rules.own_fields import FieldValue, OwnField

NARRATION = Narration(
    commands={
        "define_field": say("{by} adds a field to the sheets."),
        "change_field": say("{by} changes a field of the sheets."),
        "set_fields": say("{by} fills in a sheet."),
        "submit_character": say("{by} submits a character."),
        "accept_character": say("{by} answers a submission."),
        "decline_character": say("{by} answers a submission."),
    }
)
tells = NARRATION.tells


def _about(field: OwnField) -> Value:
    kinds = {
        "number": say("a number"),
        "counter": say("a counter up to {n}", n=field.maximum or 0),
        "text": say("text"),
    }
    return working(kinds[field.kind], say("players may change it") if field.player_may else None)


def _amount(value: FieldValue) -> Value:
    if value.number is None:
        return "–"
    return value.number if value.maximum is None else f"{value.number}/{value.maximum}"


@tells(fields.FieldDefined)
def field_defined(event: fields.FieldDefined, scene: Scene) -> Told:
    return Told(say("The sheets have a new field, “{name}”.", name=event.field.name), _about(event.field))


@tells(fields.FieldRedefined)
def field_redefined(event: fields.FieldRedefined, scene: Scene) -> Told:
    if event.field.removed:
        return Told(say("The field “{name}” is taken off the sheets.", name=event.field.name))
    return Told(say("The field “{name}” is changed.", name=event.field.name), _about(event.field))


@tells(fields.FieldChanged)
def field_changed(event: fields.FieldChanged, scene: Scene) -> Told:
    text = say("The sheet changes for {who}.", who=scene.name(event.who))
    return Told(text, moved(event.name, _amount(event.before), _amount(event.after)), bookkeeping=_comes_along(scene))


@tells(fields.FieldWritten)
def field_written(event: fields.FieldWritten, scene: Scene) -> Told:
    text = say("“{name}” is written for {who}.") if event.after.text else say("“{name}” is cleared for {who}.")
    told = text.given(name=event.name, who=scene.name(event.who))
    return Told(told, quote=event.after.text, bookkeeping=_comes_along(scene))


def _comes_along(scene: Scene) -> bool:
    """With a new character. A line for each field would bury the story."""
    return scene.command is not None and scene.command.command != "set_fields" and not scene.command.discretion


@tells(submissions.CharacterSubmitted)
def character_submitted(event: submissions.CharacterSubmitted, scene: Scene) -> Told:
    one = event.submission
    return Told(say("{member} would like to play {name}.", member=scene.member(one.member), name=one.name))


@tells(submissions.SubmissionAnswered)
def submission_answered(event: submissions.SubmissionAnswered, scene: Scene) -> Told:
    if event.accepted:
        text = say("{by} accepts {name}.")
    elif scene.command and scene.command.role == "player":
        text = say("{by} takes {name} back.")
    else:
        text = say("{by} turns {name} down.")
    return Told(text.given(by=scene.by, name=event.name))
