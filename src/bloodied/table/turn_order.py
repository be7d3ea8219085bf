"""The order of turns, and who has had theirs. Each creature gets one in a round, however the order changes."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import takewhile
from typing import Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from bloodied.engine.initiative import TieBreak
from bloodied.table.table import Scene


class Ranked(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def initiative(self) -> int | None: ...
    @property
    def tie_break(self) -> TieBreak: ...


R = TypeVar("R", bound=Ranked)


def in_turn_order(creatures: Iterable[R]) -> list[R]:
    """Those with no initiative come last, and with no number to tie on they keep the order added (T-1, T-2)."""

    def rank(each: Ranked) -> tuple[int, ...]:
        return (1, *each.tie_break[1:]) if each.initiative is None else (0, -each.initiative, *each.tie_break)

    return sorted(creatures, key=rank)


class TurnChange(Struct, frozen=True, omit_defaults=True):
    """Where one command moved the turn, and whom it went past on the way."""

    to: str
    name: str
    """What that creature was called, in case a correction puts another of that name in its place."""
    round: int
    new_round: bool = False
    skipped_in_last_round: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    died: tuple[str, ...] = ()
    """Those of the skipped who were alive until then."""


class TurnOrder:
    """Everyone down to the scene's `turn` has had a turn in this round, apart from its `out_of_order` exceptions."""

    def __init__(self, creatures: Iterable[Ranked]) -> None:
        self.ids = [creature.id for creature in in_turn_order(creatures)]
        self.places = {id: place for place, id in enumerate(self.ids)}

    def _reached(self, scene: Scene) -> int:
        """How many there are from the top of the order down to the turn."""
        if not scene.round:
            return 0
        return self.places[scene.turn] + scene.turn_begun if scene.turn else len(self.ids)

    def had_turn(self, scene: Scene) -> set[str]:
        """Those who get no further turn in this round."""
        return set(self.ids[: self._reached(scene)]) ^ set(scene.out_of_order)

    def has_had_turn(self, scene: Scene, id: str) -> bool:
        return (self.places[id] < self._reached(scene)) != (id in scene.out_of_order)

    def still_to_act(self, scene: Scene) -> Iterator[str]:
        reached, exceptions = self._reached(scene), set(scene.out_of_order)
        yield from (id for id in scene.out_of_order if self.places[id] < reached)
        yield from (self.ids[at] for at in range(reached, len(self.ids)) if self.ids[at] not in exceptions)

    def _with_exceptions(self, scene: Scene, exceptions: Iterable[str]) -> Scene:
        return replace(scene, out_of_order=tuple(sorted(exceptions, key=self.places.__getitem__)))

    def with_had_turn(self, scene: Scene, had: set[str]) -> Scene:
        """The scene in which exactly these have had their turn. Call it whenever the order has changed."""
        return self._with_exceptions(scene, set(self.ids[: self._reached(scene)]) ^ had)

    def ahead_of_the_turn(self, scene: Scene, scores: Mapping[str, int | None]) -> list[str]:
        """Those who wait for the next round, if these are their first initiatives."""
        if scene.turn_begun:
            return [id for id in scores if self.places[id] < self.places[scene.turn]]
        return [id for id, it in scores.items() if it is not None and (scene.vacated is None or it > scene.vacated)]

    def with_new_round(self, scene: Scene) -> Scene:
        """The scene in which nobody has had a turn yet."""
        first = next(iter(self.ids), "")
        return replace(scene, round=scene.round + 1, turn=first, turn_begun=False, out_of_order=(), vacated=None)

    def with_turn(self, scene: Scene, id: str, skipped: Collection[str] = ()) -> Scene:
        """The scene in which that creature's turn has begun, and the skipped have lost theirs."""
        low, high = sorted((self._reached(scene), self.places[id] + 1))
        done = set() if self.has_had_turn(scene, id) else {id}
        if skipped:
            done |= (self.places.keys() & skipped) - self.had_turn(scene)
        exceptions = set(scene.out_of_order) ^ set(self.ids[low:high]) ^ done
        return self._with_exceptions(replace(scene, turn=id, turn_begun=True, vacated=None), exceptions)

    def change_between(
        self, before: Scene, after: Scene, name_of: Callable[[str], str], was_dead: Callable[[str], object]
    ) -> TurnChange | None:
        """What a command did to the turn, if it started a new one. The command must have left the order as it was."""
        same = (before.turn, before.round, before.turn_begun) == (after.turn, after.round, True)
        if same or not after.round or not after.turn_begun:
            return None
        new_round = 0 < before.round < after.round
        left_behind = tuple(self.still_to_act(before)) if new_round else ()
        skipped = tuple(takewhile(lambda id: id != after.turn, self.ids if new_round else self.still_to_act(before)))
        died = tuple(id for id in (*left_behind, *skipped) if not was_dead(id))
        return TurnChange(after.turn, name_of(after.turn), after.round, new_round, left_behind, skipped, died)


def restarted(scene: Scene) -> Scene:
    """The scene with no round under way."""
    return replace(scene, round=0, turn="", turn_begun=True, out_of_order=(), vacated=None)
