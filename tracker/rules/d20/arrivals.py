"""Bringing combatants onto the board, and freezing the campaign's own entries that they use."""

from collections.abc import Iterable, Sequence

from tracker.language.phrases import say
from tracker.rules.d20.bestiary import BESTIARY, MAX_ENEMIES, Group, Kind
from tracker.rules.d20.board import Field
from tracker.rules.d20.gear import ITEMS, WEAPONS
from tracker.rules.d20.library import Additions, additions
from tracker.rules.d20.sheets import Block
from tracker.rules.d20.turn_events import Arrival, EnemiesJoined, LibraryFrozen, PartyJoined
from tracker.rules.play import Play
from tracker.rules.refusal import Malformed, Refusal

_CLAUSES = {"start": "D1", "reinforce": "D20", "noise": "D17"}


def in_force(play: Play[Field]) -> Additions:
    """What the fight has frozen goes before what the campaign has made of it since."""
    return additions(play.library).only(stock=False) | play.board.frozen


def freeze_stock(play: Play[Field]) -> None:
    """As a fight starts. A later change to one of the rules' own entries then never reaches it, used or not."""
    stock = additions(play.library).only(stock=True)
    if stock.weapons or stock.items or stock.enemies:
        play.emit(LibraryFrozen(entries=stock))
        freeze(play, list(stock.enemies.values()))


def freeze(play: Play[Field], sheets: Sequence[Block | Kind], kinds: Iterable[str] = ()) -> None:
    library, frozen = additions(play.library), play.board.frozen
    weapons = {carried.name for sheet in sheets for carried in sheet.weapons}.difference(WEAPONS, frozen.weapons)
    items = {name for sheet in sheets for name in sheet.items}.difference(ITEMS, frozen.items)
    entries = Additions(
        weapons={name: library.weapons[name] for name in sorted(weapons)},
        items={name: library.items[name] for name in sorted(items) if name in library.items},
        enemies={name: library.enemies[name] for name in sorted(set(kinds).difference(BESTIARY, frozen.enemies))},
    )
    if entries.weapons or entries.items or entries.enemies:
        play.emit(LibraryFrozen(entries=entries))


def bring_in(play: Play[Field], party: tuple[str, ...], groups: Sequence[Group], cause: Arrival) -> None:
    board, library, clause = play.board, in_force(play), _CLAUSES[cause]
    if len(board.enemies) + sum(group.count for group in groups) > MAX_ENEMIES:
        raise Malformed(
            say("At most {most:,} enemies can take part in a fight, the dead included.", most=MAX_ENEMIES), "enemies"
        )
    characters, enemies = [board.sheets[who] for who in party], []
    for sheet in characters:
        library.admit(sheet, any_item=play.version > 1)
    for index, group in enumerate(groups):
        try:
            enemies.append(group.sheet(library.kind(group.kind)))
            library.admit(enemies[-1])
        except Refusal as refusal:
            raise refusal.within(index).within("enemies") from None
    freeze(play, [*characters, *enemies], (group.kind for group in groups))
    if party:
        play.emit(PartyJoined(ids=party, cause=cause, clause=clause))
    for group, enemy in zip(groups, enemies, strict=True):
        ids = tuple(f"e{len(board.enemies) + n}" for n in range(1, group.count + 1))
        play.emit(EnemiesJoined(ids=ids, sheet=enemy, cause=cause, clause=clause))
