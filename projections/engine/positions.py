"""How far each of a campaign's projections has come. A store keeps all of them as one text."""

from collections.abc import Mapping
from functools import lru_cache

from projections.engine.documents import Position

Positions = Mapping[str, Position]
"""By `name@version` of the projection."""


def as_text(positions: Positions) -> str:
    return " ".join(f"{name}:{size}:{root.hex()}:{rules}" for name, (size, root, rules) in sorted(positions.items()))


@lru_cache(256)
def parse(text: str | None) -> Positions:
    """Empty for any text that `as_text` did not write."""
    try:
        entries = (entry.split(":") for entry in (text or "").split())
        positions = {name: Position(int(size), bytes.fromhex(root), int(rules)) for name, size, root, rules in entries}
    except ValueError:
        return {}
    return positions if as_text(positions) == text and all(one.size > 0 for one in positions.values()) else {}
