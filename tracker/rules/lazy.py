"""`functools.cached_property`, as it is from Python 3.12 on.

Before that it holds one lock for all instances of a class, and every request's thread would queue on it.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):
    def __init__(self, make: Callable[[Any], T]) -> None:
        self._make = make
        self.__doc__ = make.__doc__

    def __get__(self, owner: object, _: type | None = None) -> T:
        if owner is None:
            return self  # type: ignore[return-value]
        made = vars(owner)[self._make.__name__] = self._make(owner)
        return made
