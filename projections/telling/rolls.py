"""The sentences for rolls that are for a character or a target, that are asked for, or that are secret."""

from projections.telling.narration import Narration, Scene, Told, aside
from projections.telling.phrases import Value, joined, say, then, working
from projections.telling.steps import Tone
from tracker.rules.campaign import roll_events as events
from tracker.rules.campaign.fields import field_of
from tracker.rules.roll_terms import Needs

NARRATION = Narration(
    commands={
        "ask_roll": say("{by} asks for a roll."),
        "answer_ask": say("{by} makes a roll that was asked for."),
        "withdraw_ask": say("{by} withdraws a roll that was asked for."),
        "reveal_roll": say("{by} reveals a roll."),
    }
)
tells = NARRATION.tells

_TONES: dict[bool | None, Tone] = {True: "good", False: "bad", None: "plain"}


def _goal(needs: Needs | None, what: Value) -> Value:
    return (say("needs {target} or less") if needs == "at_most" else say("needs {target} or more")).given(target=what)


def _outcome(event: events.RollJudged, scene: Scene, roller: Value) -> Value:
    if event.success is None:
        text = say("{who} rolls {dice} and gets {total}.")
    elif event.success:
        text = say("{who} rolls {dice}, gets {total}, and succeeds.")
    else:
        text = say("{who} rolls {dice}, gets {total}, and fails.")
    return text.given(who=scene.name(event.who) if event.who else roller, dice=event.dice, total=event.total)


def _working(event: events.RollJudged, scene: Scene) -> Value:
    faces = joined(", ", (f"({face})" if place in event.dropped else face for place, face in enumerate(event.faces)))
    number = (event.name or scene.term(event.against)) if event.against else None
    goal = None if event.target is None else _goal(event.needs, then(number, str(event.target)))
    return working(say("faces: {faces}", faces=faces), goal)


@tells(events.RollJudged)
def roll_judged(event: events.RollJudged, scene: Scene) -> Told:
    command = scene.command
    revealed = command is not None and command.command == "reveal_roll"
    text = _outcome(event, scene, say("The roller") if revealed else scene.by)
    # A roll that somebody else made must not pass for the player's own.
    member = scene.campaign.members.get(command.by) if command else None
    stood_in = command and command.role == "moderator"  # Even if they play that character by now.
    by_another = event.who and not revealed and (stood_in or (member and event.who not in member.characters))
    by = say("{by} made this roll.", by=scene.by) if by_another else None
    return Told(then(text, by), _working(event, scene), quote=event.reason, tone=_TONES[event.success])


@tells(events.RollAsked)
def roll_asked(event: events.RollAsked, scene: Scene) -> Told:
    terms, goal = event.terms, None
    if terms.against:
        field = field_of(scene.campaign, terms.against)
        goal = _goal(terms.needs or "at_most", field.name if field else scene.term(terms.against))
    elif terms.target is not None:
        goal = _goal(terms.needs, str(terms.target))
    text = say("{who} is asked to roll {dice}.", who=scene.name(event.who), dice=terms.dice)
    return Told(text, goal, quote=terms.reason)


@tells(events.AskClosed)
def ask_closed(event: events.AskClosed, scene: Scene) -> Told:
    if event.rolled:
        return aside(say("{who} answers.", who=scene.name(event.who)))
    return Told(say("{who} need not roll after all.", who=scene.name(event.who)))


@tells(events.SecretRollMade)
def secret_roll_made(event: events.SecretRollMade, scene: Scene) -> Told:
    return Told(say("{by} rolls in secret.", by=scene.by))


@tells(events.RolledInSecret)
def rolled_in_secret(event: events.RolledInSecret, scene: Scene) -> Told:
    text = then(say("In secret:"), *(_outcome(one, scene, scene.by) for one in event.results))
    return Told(text, working(*(_working(one, scene) for one in event.results)), quote=event.opening.terms.reason)


@tells(events.RollWithheld)
def roll_withheld(event: events.RollWithheld, scene: Scene) -> Told:
    return aside(say("This roll is secret."))


@tells(events.RollRevealed)
def roll_revealed(event: events.RollRevealed, scene: Scene) -> Told:
    return Told(say("{by} reveals the secret roll of event {n}.", by=scene.by, n=str(event.roll)))
