"""H20 and H21: what the moderator decides in place of a die or the formula."""

from projections.telling.games.horde.chances import rescue_told, wear_told
from projections.telling.games.horde.terms import tells
from projections.telling.narration import Scene, Told, aside
from projections.telling.phrases import die, duration, say, working
from tracker.rules.horde import judging as events


@tells(events.RescueJudged)
def rescue_judged(event: events.RescueJudged, scene: Scene) -> Told:
    return rescue_told(event, working(say("decided by the moderator"), wear_told(event, scene)), scene)


@tells(events.RescueLeftToDie)
def rescue_left_to_die(event: events.RescueLeftToDie, scene: Scene) -> Told:
    return Told(say("{by} leaves this rescue to the die.", by=scene.by), mark="house")


@tells(events.RescueLapsed)
def rescue_lapsed(event: events.RescueLapsed, scene: Scene) -> Told:
    return Told(say("The attempt comes to nothing: {who} has fallen.", who=scene.name(event.who)), mark="house")


@tells(events.HoursAsked)
def hours_asked(event: events.HoursAsked, scene: Scene) -> Told:
    who, sides = scene.name(event.who), scene.board.settings.bite_die
    if not event.bitten:
        return aside(say("The hours for a bite on {who} are set before the secret check.", who=who))
    roll = say("{die}, and a 1 bites", die=die(sides, 1)) if sides > 1 else None
    return Told(say("The zombie's teeth find {who}.", who=who), roll, tone="bad")


@tells(events.HoursSet)
def hours_set(event: events.HoursSet, scene: Scene) -> Told:
    text = say("{by} decides that this bite would leave {who} {time}.", by=scene.by, who=scene.name(event.who))
    formula = say("the formula gives {time}", time=duration(event.suggested * 60))
    # After an open bite, the next step says the same.
    return Told(text.given(time=duration(event.hours * 60)), formula, bookkeeping=not scene.board.settings.secret_bites)
