"""The sentences for what witnesses do. Their routine is bookkeeping; going on without one is not."""

from projections.telling.narration import Narration, Scene, Told, aside
from tracker.fairness.public_keys import fingerprint
from tracker.language.phrases import listed, say
from tracker.rules.campaign import witness_events as events
from tracker.rules.campaign.keys import KeyRemoved

NARRATION = Narration()
tells = NARRATION.tells


@tells(events.KeyEnrolled)
def key_enrolled(event: events.KeyEnrolled, scene: Scene) -> Told:
    name, words = scene.member(event.member), fingerprint(bytes.fromhex(event.key))
    return Told(say("The words of {name} are now “{words}”.", name=name, words=words))


@tells(KeyRemoved)
def key_removed(event: KeyRemoved, scene: Scene) -> Told:
    return Told(say("The moves of {name} are no longer marked as theirs.", name=scene.member(event.member)))


@tells(events.WitnessesNamed)
def witnesses_named(event: events.WitnessesNamed, scene: Scene) -> Told:
    names = listed(scene.member(one.member) for one in event.witnesses)
    return Told(say("The dice are witnessed by {names}.", names=names))


@tells(events.WitnessAnchored)
def witness_anchored(event: events.WitnessAnchored, scene: Scene) -> Told:
    return aside(say("{name} has committed to a share of every throw.", name=scene.member(event.member)))


@tells(events.LinkGiven)
def link_given(event: events.LinkGiven, scene: Scene) -> Told:
    return aside(say("The share of {name} in throw {n} has come.", name=scene.member(event.member), n=event.throw))


@tells(events.EndCosigned)
def end_cosigned(event: events.EndCosigned, scene: Scene) -> Told:
    return aside(say("{name} has confirmed the log up to event {n}.", name=scene.member(event.member), n=event.size))


@tells(events.WitnessDropped)
def witness_dropped(event: events.WitnessDropped, scene: Scene) -> Told:
    return Told(say("The fight goes on without the witness {name}.", name=scene.member(event.member)))


@tells(events.ThrowAbandoned)
def throw_abandoned(event: events.ThrowAbandoned, scene: Scene) -> Told:
    return Told(say("Throw {n} is given up. Whoever runs the server may have known its dice.", n=event.throw))
