"""What changes a sheet, in a fight or between fights, and the campaign's own library."""

from projections.telling.games.d20.terms import entry_name, item_name, tells, tone, weapon_name
from projections.telling.narration import Scene, Told, aside
from projections.telling.phrases import Value, count, duration, listed, moved, say, then, working
from projections.telling.steps import Mark
from tracker.rules.d20 import between_fights, stocking
from tracker.rules.d20 import sheet_events as events
from tracker.rules.d20.board import side_of


def _mark(cause: events.Cause) -> Mark | None:
    """Of all these amounts, the chapter gives only a flight's. An effort's and a ruling's are the moderator's own."""
    return None if cause in ("flight", "effort", "ruling") else "house"


@tells(events.LifeChanged)
def life_changed(event: events.LifeChanged, scene: Scene) -> Told:
    who, by = scene.name(event.who), abs(event.after - event.before)
    sum = moved(scene.term("life"), event.before, event.after)
    if event.after > event.before:
        text = count("{who} regains {n} life point.", "{who} regains {n} life points.", by, who=who)
        up = say("{who} can stand again.", who=who) if not event.before else None
        return Told(then(text, up), sum, tone=tone(event.who, lucky=True), mark=_mark(event.cause))
    text = count("{who} loses {n} life point.", "{who} loses {n} life points.", by, who=who)
    told = Told(text, sum, tone=tone(event.who, lucky=False), mark=_mark(event.cause))
    if event.after:
        return told
    if side_of(event.who) == "enemies":
        return told._replace(text=say("{who} dies.", who=who))
    return told._replace(text=then(text, say("{who} goes down.", who=who)), tone="grave")


@tells(events.EnduranceChanged)
def endurance_changed(event: events.EnduranceChanged, scene: Scene) -> Told:
    by = abs(event.after - event.before)
    text = count("{who} loses {n} point of endurance.", "{who} loses {n} points of endurance.", by)
    if event.after > event.before:
        text = count("{who} regains {n} point of endurance.", "{who} regains {n} points of endurance.", by)
    sum = moved(scene.term("endurance"), event.before, event.after)
    return Told(text.given(who=scene.name(event.who)), sum, mark=_mark(event.cause))


@tells(events.AmmoSpent)
def ammo_spent(event: events.AmmoSpent, scene: Scene) -> Told:
    who, sum = scene.name(event.who), moved(weapon_name(event.weapon, scene), event.left + 1, event.left)
    if event.left:
        return aside(count("{who} has {n} shot left.", "{who} has {n} shots left.", event.left, who=who), sum)
    return Told(say("{who} spends the weapon's last shot.", who=who), sum)


@tells(events.ItemSpent)
def item_spent(event: events.ItemSpent, scene: Scene) -> Told:
    text = say("{who} has one item fewer.", who=scene.name(event.who))
    return aside(text, moved(item_name(event.item, scene), event.left + 1, event.left))


@tells(events.EnemyChanged)
def enemy_changed(event: events.EnemyChanged, scene: Scene) -> Told:
    return Told(say("The sheet changes for {who}.", who=scene.name(event.who)), scene.changes(event))


@tells(between_fights.EffortMade)
def effort_made(event: between_fights.EffortMade, scene: Scene) -> Told:
    return aside(say("{who} makes an effort that costs {n}.", who=scene.name(event.who), n=event.cost))


@tells(between_fights.Rested)
def rested(event: between_fights.Rested, scene: Scene) -> Told:
    resting = len(event.characters)
    if not resting:
        return Told(say("Nobody is able to rest."))
    text = count("{names} rests for {time}.", "{names} rest for {time}.", resting, time=duration(event.hours * 60))
    if event.night:
        text = count("{names} sleeps through the night.", "{names} sleep through the night.", resting)
    return Told(text.given(names=scene.names(event.characters)))


@tells(stocking.LibraryChanged)
def library_changed(event: stocking.LibraryChanged, scene: Scene) -> Told:
    names: list[Value] = []
    stats: list[Value] = []
    for shelf in scene.book.codec.dump(event.entries).values():
        for name, entry in shelf.items():
            names.append(entry_name(name, entry))
            stats.append(scene.fields({key: one for key, one in entry.items() if one and key not in ("name", "label")}))
    return Told(say("The campaign's library now holds {names}.", names=listed(names)), working(*stats))
