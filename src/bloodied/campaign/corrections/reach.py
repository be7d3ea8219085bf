"""Keeps a replay to the creatures that the correction reaches. The rules of all others are not run at all."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Self

from msgspec.structs import replace

from bloodied.engine.creature import Creature, entry_that_added
from bloodied.engine.dice_supply import DiceSupply
from bloodied.table.names import Newcomer, free_names
from bloodied.table.play import Play
from bloodied.table.table import Table


class Reaches(Exception):
    """The replay must start again, and follow these creatures too, or with None everyone."""

    def __init__(self, ids: Collection[str] | None) -> None:
        self.ids = ids


class NarrowPlay(Play):
    """A play that runs rules only for the creatures that it is `following`.

    The others keep their names and their places in the order, but their states go stale.
    """

    is_the_correction = False
    """The entry being played is the one that is corrected, so whomever it touches is reached."""
    busy: Collection[str] = ()
    given_names: Mapping[str, str] = {}
    """By id, what each creature was called when it was added."""
    upcoming: Collection[int] = ()
    """The numbers of the entries that are still to be played."""
    late: Mapping[tuple[str, int], int] = {}
    """For a creature's id and an entry that had it roll initiative, the later entry that settled that roll."""

    def __init__(self, table: Table, dice: DiceSupply, following: frozenset[str] | None) -> None:
        super().__init__(table, dice, 0)
        self.following = following
        self.held_back: dict[str, tuple[int, int | None]] = {}
        """By id, an initiative that is rolled but not in force yet, after the number of the entry that brings it in."""

    def next_entry(self, entry: int) -> Self:
        following = super().next_entry(entry)
        following.held_back = dict(self.held_back)
        return following

    def rank(self, creatures: Collection[Creature]) -> None:
        """The order changes when it did at the table, since that decides who had to wait a round (T-1)."""
        self.reorder([self._as_yet(each) for each in creatures])

    def _as_yet(self, rolled: Creature) -> Creature:
        was, until = self.creatures[rolled.id], self.late.get((rolled.id, self.entry), 0)
        if until not in self.upcoming or rolled.queue:
            return rolled
        self.late_initiatives.append((rolled.id, self.entry))
        if (rolled.initiative, rolled.tie) != (was.initiative, was.tie):
            self.held_back[rolled.id] = until, rolled.initiative
        return replace(rolled, initiative=was.initiative, tie=was.tie)

    def supersede(self, id: str) -> None:
        self.held_back.pop(id, None)

    def bring_in_initiatives(self) -> None:
        due = {id: score for id, (until, score) in self.held_back.items() if until not in self.upcoming}
        self.held_back = {id: each for id, each in self.held_back.items() if id not in due}
        self.reorder([replace(self.creatures[id], initiative=due[id], tie=None) for id in due if id in self.creatures])

    def names_for(self, newcomers: Sequence[Newcomer]) -> list[str]:
        later = (name for id, name in self.given_names.items() if int(entry_that_added(id)) in self.upcoming)
        return free_names(newcomers, self.names, self.given_names, {name.casefold() for name in later})

    def followed(self, ids: Iterable[str] | None = None, needed: bool = False) -> list[str]:
        if self.following is None:
            return super().followed(ids)
        if ids is None:
            self._touch_everyone()
            return sorted(self.following & self.creatures.keys(), key=lambda id: self.creatures[id].place)
        ids = list(ids)
        if (needed or self.is_the_correction) and not self.following.issuperset(ids):
            raise Reaches(ids)
        return [id for id in ids if id in self.following]

    def follows_together(self, ids: Collection[str]) -> bool:
        """To follow any one of them, a correction must follow them all."""
        if self.following is None:
            return True
        return bool(self.followed(ids, needed=not self.following.isdisjoint(ids)))

    def active(self) -> list[str]:
        if self.following is not None:
            self._touch_everyone()
            self._maybe_active &= self.following
        return super().active()

    def timed(self) -> list[str]:
        if self.following is not None:
            self._touch_everyone()
            self._maybe_timed &= self.following
        return super().timed()

    def _touch_everyone(self) -> None:
        if self.is_the_correction:
            raise Reaches(None)

    def is_busy(self, id: str) -> bool:
        return id in self.busy
