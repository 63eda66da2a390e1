"""A snapshot's topic, which holds a hash of its state and of its place. Release 1.0.0 wrote only "snapshot"."""

from hashlib import sha256


def topic_of(campaign: str, n: int, packed: bytes) -> str:
    return "snapshot " + sha256(f"{campaign} {n} ".encode() + packed).hexdigest()[:32]


def is_sound(campaign: str, n: int, topic: object, packed: object) -> bool:
    return isinstance(packed, bytes) and topic == topic_of(campaign, n, packed)
