"""Who is in a fight, whose turn it is, and the actions that need no blow or flight."""

from projections.telling.games.d20.terms import entry_name, kind_of, rolled_against, tells, tone, used, weapon_name
from projections.telling.narration import Scene, Told, aside
from projections.telling.phrases import count, die, joined, listed, moved, say, signed, then, working
from projections.telling.steps import Mark, Tone
from tracker.rules.d20 import turn_events as events

_NAMED = 4
"""A group larger than this is told by its first and last."""


def _cited(event: events.PlaceSet | events.PartyJoined | events.EnemiesJoined) -> str:
    """A set-up is the moderator's choice, and follows from no clause."""
    return "" if event.cause == "start" else event.clause


@tells(events.LibraryFrozen)
def library_frozen(event: events.LibraryFrozen, scene: Scene) -> Told:
    shelves = scene.book.codec.dump(event.entries).values()
    names = listed(entry_name(key, entry) for shelf in shelves for key, entry in shelf.items())
    return aside(say("The campaign's own entries are fixed for this fight: {names}.", names=names))


@tells(events.PlaceSet)
def place_set(event: events.PlaceSet, scene: Scene) -> Told:
    place = event.place
    traits = (
        say("There is no way out.") if place.sealed else None,
        say("There is no cover.") if place.no_cover else None,
        say("The way out is a climb.") if place.climb else None,
        say("Flights are tested at {modifier}.", modifier=signed(place.flee_modifier)) if place.flee_modifier else None,
        say("Shots can draw shamblers.") if place.noise else None,
    )
    plain = say("Nothing about the place helps or hinders a flight.")
    idle = event.cause == "start" and not any(traits) and not place.description
    return Told(
        then(*traits) if any(traits) else plain, quote=place.description, clause=_cited(event), bookkeeping=idle
    )


@tells(events.PartyJoined)
def party_joined(event: events.PartyJoined, scene: Scene) -> Told:
    text = count("{names} joins the party.", "{names} join the party.", len(event.ids))
    if event.cause == "start":
        text = count("{names} fights alone.", "{names} make up the party.", len(event.ids))
    return Told(text.given(names=scene.names(event.ids)), clause=_cited(event))


@tells(events.EnemiesJoined)
def enemies_joined(event: events.EnemiesJoined, scene: Scene) -> Told:
    sheet, ids = event.sheet, event.ids
    few = scene.names(ids) if len(ids) <= _NAMED else None
    names = few or say("{kind} {first} to {last}", kind=kind_of(sheet), first=ids[0][1:], last=ids[-1][1:])
    text = count("{n} enemy appears: {names}.", "{n} enemies appear: {names}.", len(ids), names=names)
    stats = {"life": sheet.life, "combat": sheet.combat, "distance": sheet.distance}
    weapons = joined(", ", (weapon_name(weapon.name, scene) for weapon in sheet.weapons)) if sheet.weapons else None
    mood: Tone = "plain" if event.cause == "start" else "bad"
    mark: Mark | None = "house" if event.cause == "noise" else None
    return Told(text, working(scene.fields(stats), weapons), tone=mood, clause=_cited(event), mark=mark)


@tells(events.StarterDecided)
def starter_decided(event: events.StarterDecided, scene: Scene) -> Told:
    text = say("The party goes first.") if event.side == "party" else say("The enemies go first.")
    why = {"ambush": say("as the moderator set it up"), "acts_first": say("one of them acts first")}
    return Told(text, why.get(event.cause))


@tells(events.TurnBegan)
def turn_began(event: events.TurnBegan, scene: Scene) -> Told:
    party = event.side == "party"
    text = say("Round {n}: the party's turn") if party else say("Round {n}: the enemies' turn")
    low = say("all are low on life or endurance, so none can flee (D12)") if event.low and party else None
    return Told(text.given(n=event.round), low, tone="heading")


@tells(events.TurnAdvanced)
def turn_advanced(event: events.TurnAdvanced, scene: Scene) -> Told:
    if event.side == "enemies":
        return aside(say("The enemies act by themselves."))
    text = count("{names} does nothing this turn.", "{names} do nothing this turn.", len(event.skipped))
    return Told(text.given(names=scene.names(event.skipped)))


@tells(events.AdvancePaused)
def advance_paused(event: events.AdvancePaused, scene: Scene) -> Told:
    return Told(say("The turn pauses here, and goes on when the moderator says so."))


@tells(events.EnemyWaited)
def enemy_waited(event: events.EnemyWaited, scene: Scene) -> Told:
    text = say("{who} cannot get at anyone, and waits.") if event.cause == "reach" else say("{who} cannot come closer.")
    return Told(text.given(who=scene.name(event.who)))


@tells(events.Approached)
def approached(event: events.Approached, scene: Scene) -> Told:
    text = say("{who} comes closer.") if event.who == event.enemy else say("{who} closes in on {enemy}.")
    distance = moved(scene.term("distance"), event.before, event.after)
    return Told(text.given(who=scene.name(event.who), enemy=scene.name(event.enemy)), distance, mark="house")


@tells(events.Protected)
def protected(event: events.Protected, scene: Scene) -> Told:
    effect = say("damage is halved") if scene.board.settings.difficulty == "easy" else say("+ 3 to dodge")
    return Told(say("{who} takes up a guard.", who=scene.name(event.who)), effect)


@tells(events.ItemUsed)
def item_used(event: events.ItemUsed, scene: Scene) -> Told:
    text = say("{who} uses {item}.") if event.target == event.who else say("{who} uses {item} on {target}.")
    text = text.given(who=scene.name(event.who), item=used(event.item, scene), target=scene.name(event.target))
    return Told(text, say("+ {n} to that side's flights", n=2 * event.smoke) if event.smoke else None)


@tells(events.Improvised)
def improvised(event: events.Improvised, scene: Scene) -> Told:
    return Told(say("{who} improvises.", who=scene.name(event.who)), quote=event.text)


@tells(events.ImprovisationTested)
def improvisation_tested(event: events.ImprovisationTested, scene: Scene) -> Told:
    text = say("{who} pulls it off.") if event.passed else say("{who} does not manage it.")
    test = rolled_against(event.face, event.number, event.number)
    return Told(text.given(who=scene.name(event.who)), test, tone=tone(event.who, lucky=event.passed), mark="house")


@tells(events.NoiseRolled)
def noise_rolled(event: events.NoiseRolled, scene: Scene) -> Told:
    heard, sides = die(scene.board.settings.noise_die, event.face), scene.board.settings.shamblers_die
    test = count("{die} against {n} shot", "{die} against {n} shots", event.shots, die=heard)
    if not event.drawn:
        return Told(say("The noise draws nothing."), test, mark="house")
    text = count("The noise draws {n} shambler.", "The noise draws {n} shamblers.", event.drawn)
    return Told(text, working(test, die(sides, event.drawn) if sides > 1 else None), tone="bad", mark="house")


@tells(events.EnemyRuled)
def enemy_ruled(event: events.EnemyRuled, scene: Scene) -> Told:
    return aside(say("The ruling concerns {who}.", who=scene.name(event.who)))
