"""Keeps a replay to the creatures that the correction reaches. The rules of all others are not run at all."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec.structs import replace

from bloodied.engine.creature import Creature, entry_that_added
from bloodied.table.names import Newcomer, free_names
from bloodied.table.play import Play


class Reaches(Exception):
    """The replay must start again, and follow these creatures too, or with None everyone."""

    def __init__(self, ids: Collection[str] | None) -> None:
        self.ids = ids


class NarrowPlay(Play):
    """A play that runs rules only for the creatures that it is `following`.

    The others keep their names and their places in the order, but their states go stale.
    """

    following: frozenset[str] | None = None
    is_the_correction = False
    """The entry being played is the one that is corrected, so whomever it touches is reached."""
    busy: Collection[str] = ()
    given_names: Mapping[str, str] = {}
    """By id, what each creature was called when it was added."""
    upcoming: Collection[int] = ()
    """The numbers of the entries that are still to be played."""
    late: Mapping[tuple[str, int], int] = {}
    """For a creature's id and an entry that had it roll initiative, the later entry that settled that roll."""
    held_back: Mapping[str, tuple[int, int | None]] = {}
    """By id, an initiative that is rolled but not in force yet, after the number of the entry that brings it in."""

    def rank(self, creatures: Collection[Creature]) -> None:
        """The order changes when it did at the table, since that decides who had to wait a round (T-1)."""
        held, ranked = dict(self.held_back), []
        for each in creatures:
            was = self.creatures[each.id]
            held.pop(each.id, None)
            if (until := self.late.get((each.id, self.entry), 0)) in self.upcoming and not each.queue:
                self.late_initiatives.append((each.id, self.entry))
                if (each.initiative, each.tie) != (was.initiative, was.tie):
                    held[each.id] = until, each.initiative
                each = replace(each, initiative=was.initiative, tie=was.tie)
            ranked.append(each)
        self.held_back = held
        self.reorder(ranked)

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
