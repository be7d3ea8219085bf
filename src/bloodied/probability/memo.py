"""Caches that are read by indexing, which is quicker than a call."""

from collections.abc import Callable
from typing import Generic, TypeVar, TypeVarTuple

K = TypeVar("K")
V = TypeVar("V")
W = TypeVar("W")
Arguments = TypeVarTuple("Arguments")


class Memo(dict[K, V], Generic[K, V]):
    # Unlike a dict it is equal only to itself, so it can be a key.
    __eq__, __hash__ = object.__eq__, object.__hash__  # type: ignore[assignment]

    def __init__(self, work_out: Callable[[K], V]) -> None:
        self.work_out = work_out

    @staticmethod
    def of(function: Callable[[*Arguments], W]) -> "Memo[tuple[*Arguments], W]":
        """For a function of several arguments, which together are the key."""
        return Memo(lambda arguments: function(*arguments))

    def __missing__(self, key: K) -> V:
        value = self[key] = self.work_out(key)
        return value


class Numbers(Memo[K, int]):
    """Gives each key the next number when it is first looked up. `listed` leads back from a number to its key."""

    def __init__(self) -> None:
        self.listed: list[K] = []

    def __missing__(self, key: K) -> int:
        number = self[key] = len(self.listed)
        self.listed.append(key)
        return number
