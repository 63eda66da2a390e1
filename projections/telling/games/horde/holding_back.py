"""H19 with `hold_kills`: a post tells no kill, and no sum that shows one, until that many zombies are released."""

from collections.abc import Callable
from typing import cast

from projections.telling.narration import Scene, Told
from projections.telling.phrases import count, say, then
from tracker.rules.campaign.fight_events import FightEnded
from tracker.rules.events import Event
from tracker.rules.horde.arming import WeaponUsed
from tracker.rules.horde.board import HordeBoard
from tracker.rules.horde.chance_events import ChanceOpened
from tracker.rules.horde.round_events import OrderDecided, PressureCounted, ZombiesKilled
from tracker.rules.horde.story import EnemiesReleased
from tracker.rules.state import Fight

_COUNT_THE_ZOMBIES = (OrderDecided, PressureCounted, WeaponUsed)


def _released(board: HordeBoard) -> int:
    return board.tales["party"].slain + board.tales["party"].doomed


def held(scene: Scene, latest: Callable[[], Fight]) -> int:
    """How many of the kills up to this scene are still not released."""
    board = scene.board
    if not (board.settings.hold_kills and board.killed):
        return 0
    return max(int(board.killed) - _released(cast(HordeBoard, latest().board)), 0)


def in_a_post(told: Told, event: Event, scene: Scene, latest: Callable[[], Fight]) -> Told:
    if isinstance(event, EnemiesReleased):
        return _with_what_is_left(told, event, scene)
    if not held(scene, latest):
        return told
    if isinstance(event, ZombiesKilled):
        return Told(say("The party strikes. Who falls is told as enemies are released."), clause="H19", mark="house")
    if isinstance(event, FightEnded) and event.outcome == "won":
        return Told(say("The round is computed, and now it is told."), clause="H19", mark="house")
    if isinstance(event, _COUNT_THE_ZOMBIES) or (isinstance(event, ChanceOpened) and event.attacker_face):
        return told._replace(sum=None)
    return told


def _with_what_is_left(told: Told, event: EnemiesReleased, scene: Scene) -> Told:
    """A chat cannot go back to an earlier message, so the release says what that held back."""
    board = scene.board
    if not (board.settings.hold_kills and board.foes == "zombies" and event.kill):
        return told
    if left := board.tales["party"].met - _released(board):
        return told._replace(text=then(told.text, count("{n} zombie is left.", "{n} zombies are left.", left)))
    return told._replace(text=then(told.text, say("No zombie is left."), say("The party has won.")), tone="good")
