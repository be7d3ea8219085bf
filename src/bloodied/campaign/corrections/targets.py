"""Targets in a replay. A word means those whom it meant, unless a correction has changed who fits it."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress

from bloodied.engine.creature import Creature, added_with
from bloodied.errors import Refused, quoted
from bloodied.language.line import Arg
from bloodied.language.targets import Finder, Named, Targets
from bloodied.table.names import DEAD, GROUPS


def arrivals(before: Mapping[str, Named], after: Mapping[str, Named]) -> tuple[str, ...]:
    """Those that a correction has put at the table, or moved between the party and the foes."""
    return tuple(id for id, each in after.items() if id not in before or each.player != before[id].player)


class RecordedFinder(Finder):
    """`arrived` are the `arrivals` of every correction so far.

    Each target may be passed over, so that one who is now dead or gone does not take the command away from the others.
    """

    def __init__(self, creatures: Mapping[str, Creature], arrived: Collection[str]) -> None:
        super().__init__(creatures)
        self.arrived = Finder({id: creatures[id] for id in arrived if id in creatures})

    def targets(self, arg: Arg, text: str = "") -> Targets:
        ids = tuple(id for id in arg.ids if id in self.creatures)
        if self.arrived.creatures:
            words = list(self.arrived.words(text or arg.text))
            by_side = all(word.casefold() in GROUPS for word, _ in words)
            staying = [id for id in ids if not (by_side and id in self.arrived.creatures)]
            ids = self.in_order([*staying, *self._joining(words, arg.ids, someone_is_gone=len(ids) < len(arg.ids))])
        if not ids and arg.key != "half":
            raise Refused(f"{quoted(text or arg.text)} is not at the table.")
        return Targets(ids, frozenset(ids))

    def _joining(self, words: list[tuple[str, bool]], meant: Collection[str], someone_is_gone: bool) -> Iterator[str]:
        for word, is_group in words:
            if word.casefold() == DEAD and is_group:  # It was those who had died, and a newcomer had not.
                continue
            if is_group:
                yield from self.arrived.group(word)
            elif someone_is_gone:
                with suppress(Refused):
                    yield self.arrived.one(word)
        if len(words) == 1 and words[0][0].casefold() not in GROUPS and words[0][0].endswith("s") and len(meant) > 1:
            # `goblins` takes in one more from the same `add`, even if they have all turned out to be orcs.
            adds = set(map(added_with, meant))
            yield from (id for id in self.arrived.creatures if added_with(id) in adds)
