"""All of a campaign's characters. The dead and retired are kept compressed, so that they cost a command nothing."""

from __future__ import annotations

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from tracker.fairness.canonical import canonical
from tracker.rules.lazy import lazy

Json = dict[str, Any]


class Listed(Protocol):
    @property
    def out_of_play(self) -> bool: ...


C = TypeVar("C", bound=Listed)


class PackedGroup(Generic[C]):
    """Up to a hundred of the dead and retired. It never changes, so it is packed once, and unpacked only if asked."""

    def __init__(self, unpack: Callable[[], dict[str, C]], packed: str | None = None) -> None:
        self._unpack, self._packed = unpack, packed

    @lazy
    def characters(self) -> dict[str, C]:
        return self._unpack()

    def packed(self, dump: Callable[[C], Json]) -> str:
        if self._packed is None:
            self._packed = b64encode(zlib.compress(canonical(list(map(dump, self.characters.values()))))).decode()
        return self._packed


def _holding(characters: dict[str, C]) -> PackedGroup[C]:
    return PackedGroup(partial(dict, characters))


def _unpacked(packed: str, revive: Callable[[Json], C]) -> dict[str, C]:
    return {one["id"]: revive(one) for one in json.loads(zlib.decompress(b64decode(packed)))}


def _group_key(who: str) -> str:
    """The same for c100 to c199."""
    return who[:-2]


class Roster(Mapping[str, C]):
    """Characters by id. Going through all of them unpacks every group: prefer `in_play`."""

    def __init__(self) -> None:
        self._in_play: dict[str, C] = {}
        self._packed_groups: dict[str, PackedGroup[C]] = {}
        self._count = 0

    def in_play(self) -> Iterable[C]:
        """In no set order: all but the dead and retired, and those too while their fight is open."""
        return self._in_play.values()

    def __getitem__(self, who: str) -> C:
        return self._in_play.get(who) or self._packed_with(who)[who]

    def get(self, who: str) -> C | None:  # type: ignore[override]
        """`Mapping`'s own is several times slower."""
        return self._in_play.get(who) or self._packed_with(who).get(who)

    def __contains__(self, who: object) -> bool:
        return who in self._in_play or (isinstance(who, str) and who in self._packed_with(who))

    def __setitem__(self, who: str, character: C) -> None:
        if who not in self._in_play:
            packed = self._packed_with(who)
            if who in packed:
                self._packed_groups[_group_key(who)] = _holding(
                    {other: one for other, one in packed.items() if other != who}
                )
            else:
                self._count += 1
        if character.out_of_play:
            self._in_play.pop(who, None)
            self._packed_groups[_group_key(who)] = _holding({**self._packed_with(who), who: character})
        else:
            self._in_play[who] = character

    def __iter__(self) -> Iterator[str]:
        return iter(
            in_order([*self._in_play, *(who for group in self._packed_groups.values() for who in group.characters)])
        )

    def __len__(self) -> int:
        return self._count

    def _packed_with(self, who: str) -> dict[str, C]:
        # An enemy's id, or none, has the key of c1 to c9, and would unpack them for nothing.
        group = self._packed_groups.get(_group_key(who)) if who[:1] == "c" else None
        return group.characters if group else {}

    def copy(self) -> Roster[C]:
        copied: Roster[C] = Roster()
        copied._in_play, copied._packed_groups, copied._count = (
            dict(self._in_play),
            dict(self._packed_groups),
            self._count,
        )
        return copied

    def changed_since(self, copy: Roster[C]) -> set[str]:
        """Characters are frozen, so the very same one is unchanged."""
        changed = {who for who, one in self._in_play.items() if copy._in_play.get(who) is not one}
        for key, group in self._packed_groups.items():
            if copy._packed_groups.get(key) is not group:
                changed.update(who for who, one in group.characters.items() if copy.get(who) is not one)
        return changed

    def dump(self, dump: Callable[[C], Json]) -> Json:
        groups = {key: group.packed(dump) for key, group in self._packed_groups.items()}
        return {"count": self._count, "in_play": list(map(dump, self.in_play())), "graves": groups}

    @classmethod
    def revive(cls, dumped: Json, revive: Callable[[Json], C]) -> Roster[C]:
        roster = cls()
        roster._count, roster._in_play = dumped["count"], {one["id"]: revive(one) for one in dumped["in_play"]}
        roster._packed_groups = {
            key: PackedGroup(partial(_unpacked, text, revive), text) for key, text in dumped["graves"].items()
        }
        return roster


def in_order(ids: Iterable[str]) -> list[str]:
    """`c2` before `c10`, whatever order a snapshot has left them in."""
    return sorted(ids, key=lambda one: (len(one), one))
