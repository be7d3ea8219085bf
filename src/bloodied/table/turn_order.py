"""The order of turns, and who has had theirs. Each creature gets one in a round, however the order changes."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from msgspec.structs import replace

from bloodied.errors import Refused
from bloodied.table.table import Scene


class Ranked(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def initiative(self) -> int | None: ...


R = TypeVar("R", bound=Ranked)


def in_turn_order(creatures: Iterable[R]) -> list[R]:
    """Those with no initiative come last, and ties keep the order added."""
    return sorted(creatures, key=lambda each: (each.initiative is None, -(each.initiative or 0)))


def ids_in_turn_order(creatures: Iterable[Ranked]) -> list[str]:
    return [creature.id for creature in in_turn_order(creatures)]


def _down_to_the_turn(scene: Scene, order: list[str]) -> set[str]:
    if not scene.round:
        return set()
    return set(order[: order.index(scene.turn) + scene.turn_begun] if scene.turn else order)


def had_turn(scene: Scene, order: list[str]) -> set[str]:
    """Those who get no further turn in this round."""
    return _down_to_the_turn(scene, order) ^ set(scene.out_of_order)


def with_had_turn(scene: Scene, order: list[str], had: set[str]) -> Scene:
    """The scene in which exactly these have had their turn. Call it whenever the order or the turn has changed."""
    exceptions = _down_to_the_turn(scene, order) ^ had
    return replace(scene, out_of_order=tuple(id for id in order if id in exceptions))


def still_to_act(scene: Scene, order: list[str]) -> list[str]:
    had = had_turn(scene, order)
    return [id for id in order if id not in had]


def following(scene: Scene, order: list[str]) -> tuple[Scene, bool]:
    """The scene at the start of the next turn, and whether a round has gone by on the way."""
    if not order:
        raise Refused("There is nobody at the table.")
    to_act = still_to_act(scene, order)
    wraps = not to_act
    turn, *later = to_act or order
    scene = replace(scene, round=max(1, scene.round + wraps), turn=turn, turn_begun=True, vacated=None)
    return with_had_turn(scene, order, set(order) - set(later)), wraps


def restarted(scene: Scene) -> Scene:
    """The scene with no round under way."""
    return replace(scene, round=0, turn="", turn_begun=True, out_of_order=(), vacated=None, last_visible_turn="")
