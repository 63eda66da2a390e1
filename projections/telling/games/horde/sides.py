"""Who meets whom, H18's comings and goings, and H19's story."""

from projections.telling.games.horde.terms import tells
from projections.telling.narration import Scene, Told
from projections.telling.phrases import Value, count, joined, listed, say, then, working
from tracker.rules.horde import sides, story
from tracker.rules.horde.board import STANDARD_ZOMBIE, Group


def _horde(groups: tuple[Group, ...]) -> Value:
    return count("{n} zombie", "{n} zombies", sum(group.count for group in groups))


def _groups(groups: tuple[Group, ...], scene: Scene) -> list[Value]:
    return [
        say("{what}: {value}", what=then(group.count, "×", group.name or say("zombie")), value=scene.fields(stats))
        for group in groups
        for stats in [{"attack": group.attack, "stamina": group.stamina}]
    ]


@tells(sides.SidesFormed)
def sides_formed(event: sides.SidesFormed, scene: Scene) -> Told:
    foes = _horde(event.zombies) if event.zombies else scene.names(event.opponents)
    text = count("{party} faces {foes}.", "{party} face {foes}.", len(event.party), party=scene.names(event.party))
    defence = say("zombie defence {n}", n=event.zombie_defence) if event.zombie_defence else None
    standard = event.zombies and all(group.attack == group.stamina == STANDARD_ZOMBIE for group in event.zombies)
    groups = working(*_groups(event.zombies, scene), defence)
    return Told(text.given(foes=foes), groups, mark="inferred" if standard and not defence else None)


@tells(sides.SidesReinforced)
def sides_reinforced(event: sides.SidesReinforced, scene: Scene) -> Told:
    party = count("{names} joins the party.", "{names} join the party.", len(event.party))
    opponents = count("{names} joins the opponents.", "{names} join the opponents.", len(event.opponents))
    zombies = sum(group.count for group in event.zombies)
    text = then(
        party.given(names=scene.names(event.party)) if event.party else None,
        opponents.given(names=scene.names(event.opponents)) if event.opponents else None,
        count("{n} more zombie arrives.", "{n} more zombies arrive.", zombies) if zombies else None,
    )
    return Told(text, working(*_groups(event.zombies, scene)))


@tells(sides.CharacterWithdrawn)
def character_withdrawn(event: sides.CharacterWithdrawn, scene: Scene) -> Told:
    return Told(say("For {who}, the fight is over.", who=scene.name(event.who)))


@tells(story.EnemiesReleased)
def enemies_released(event: story.EnemiesReleased, scene: Scene) -> Told:
    released = (
        count("{n} enemy to be attacked", "{n} enemies to be attacked", event.attack) if event.attack else None,
        count("{n} enemy to be killed", "{n} enemies to be killed", event.kill) if event.kill else None,
    )
    text = (
        say("Released to the party: {enemies}.")
        if event.to == "party"
        else say("Released to the opponents: {enemies}.")
    )
    return Told(text.given(enemies=listed(one for one in released if one)), quote=event.text)


@tells(story.Narrated)
def narrated(event: story.Narrated, scene: Scene) -> Told:
    early = None
    if event.result == "miss":
        early = count("{n} claim comes too early, and misses.", "{n} claims come too early, and miss.", event.early)
    elif event.result:
        early = count(
            "{n} claim comes too early, and is blocked.", "{n} claims come too early, and are blocked.", event.early
        )
    claims = (
        count("{n} hit", "{n} hits", event.hits) if event.hits else None,
        count("{n} kill", "{n} kills", event.kills) if event.kills else None,
    )
    text = say("{by} narrates.", by=scene.name(event.who) if event.who else scene.by)
    return Told(then(text, early), joined(", ", claims), quote=event.text)
