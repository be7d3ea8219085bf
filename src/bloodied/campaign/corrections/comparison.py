"""The difference between history as it was and as corrected. Only that is applied to the stored table.

So a creature that the correction does not reach stays as it is stored, even if a rule has been fixed since.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from bloodied.campaign.corrections.replay import Replay
from bloodied.engine.creature import Creature
from bloodied.engine.dice_supply import Throw
from bloodied.engine.reports import Report
from bloodied.table.table import Table


def _same_at(old_table: Table, new_table: Table) -> Callable[[Creature, Creature], bool]:
    """Whether a creature is the same at both, apart from what a replay may renumber."""
    was, now = ({each.place: id for id, each in table.creatures.items()} for table in (old_table, new_table))

    def same(old: Creature, new: Creature) -> bool:
        if old.tie and new.tie:
            if was.get(old.tie.place) != now.get(new.tie.place):
                return False
            old = replace(old, tie=old.tie._replace(place=new.tie.place))
        return replace(old, place=new.place, rolled=new.rolled) == new

    return same


def _same_untold(old: Creature, new: Creature) -> bool:
    """What players may see of a creature, and what it fights with, are in none of its reports."""
    return old.settings == new.settings and old.stats == new.stats


def _differing(
    old: Mapping[str, Any], new: Mapping[str, Any], same: Callable[[Any, Any], bool] | None = None
) -> set[str]:
    changed = (key for key in old.keys() & new.keys() if old[key] is not new[key] and old[key] != new[key])
    return (old.keys() ^ new.keys()) | {key for key in changed if not (same and same(old[key], new[key]))}


def _merged(stored: Mapping[str, Any], new: Mapping[str, Any], reached: set[str]) -> dict[str, Any]:
    sources = {key: new if key in reached else stored for key in {**new, **stored}}
    return {key: source[key] for key, source in sources.items() if key in source}


def _at_place(creature: Creature, places: Mapping[str, int], source: Table) -> Creature:
    """The creature under the new `places`. One that it has borrowed is that of a creature at the table it came from."""
    if tie := creature.tie:
        earlier = (places[id] for id, each in source.creatures.items() if each.place <= tie.place and id in places)
        creature = replace(creature, tie=tie._replace(place=max(earlier, default=0)))
    return creature if creature.place == places[creature.id] else replace(creature, place=places[creature.id])


def _still_asking(stored: Creature, old: Creature, new: Creature) -> Creature:
    """A question that the correction leaves as it was keeps its id, even if its notes have been reworded since."""
    asked, again = stored.question, new.question
    if asked and asked.id and again and again == old.question and (asked.why, asked.sides) == (again.why, again.sides):
        return replace(new, question=replace(again, id=asked.id))
    return new


def _by_creature(reports: Mapping[int, list[Report]]) -> dict[str, list[tuple[int, Report]]]:
    found: dict[str, list[tuple[int, Report]]] = {}
    for number, each in reports.items():
        for report in each:
            found.setdefault(report.who, []).append((number, report))
    return found


class Comparison:
    def __init__(self, old: Replay, new: Replay) -> None:
        self.old, self.new = old, new
        (self.old_table, self.old_void), (self.new_table, self.new_void) = old.result(), new.result()
        was, now, same = self.old_table.creatures, self.new_table.creatures, _same_at(self.old_table, self.new_table)
        tied = (id for id, each in now.items() if each.tie and id in was)
        self.changed = _differing(was, now, same) | {id for id in tied if not same(was[id], now[id])}
        """The creatures that end up different."""
        self.retold = _differing(_by_creature(old.reports), _by_creature(new.reports)) - {""}
        """The creatures whose story is different, however it ends."""
        for number, involved in new.involved.items():
            self.retold |= _differing(old.involved.get(number, {}), involved, _same_untold)

    def applied_to(self, stored: Table) -> Table:
        old, new = self.old_table, self.new_table
        creatures = _merged(stored.creatures, new.creatures, self.changed)
        for id in self.changed & creatures.keys() & stored.creatures.keys() & old.creatures.keys():
            creatures[id] = _still_asking(stored.creatures[id], old.creatures[id], creatures[id])
        if creatures.keys() - stored.creatures.keys():
            places = {id: place for place, id in enumerate(creatures, 1)}
        else:
            places = {id: each.place for id, each in stored.creatures.items() if id in creatures}
        creatures = {id: _at_place(creatures[id], places, new if id in self.changed else stored) for id in places}
        options = new.options | _merged(stored.options, new.options, _differing(old.options, new.options))
        scene = stored.scene if old.scene == new.scene else new.scene
        if scene.pending and not any(each.stops_time for each in creatures.values()):
            scene = replace(scene, pending=replace(scene.pending, held=True))
        templates = _merged(stored.templates, new.templates, _differing(old.templates, new.templates))
        prepared = _merged(stored.prepared, new.prepared, _differing(old.prepared, new.prepared))
        return Table(scene, options, creatures, templates, prepared)

    def departed(self) -> Iterator[tuple[int, Creature, Creature]]:
        """Each one that is reached but has left the table either way: the entry, and how it left before and now."""
        was, now = (
            {id: (number, each) for number, involved in replay.involved.items() for id, each in involved.items()}
            for replay in (self.old, self.new)
        )
        present = self.old_table.creatures.keys() | self.new_table.creatures.keys()
        for id, (number, creature) in now.items():
            if id in self.retold and id in was and id not in present:
                yield number, was[id][1], creature

    def newly_void(self, taken_back: Iterable[Throw]) -> list[Throw]:
        """A face that the correction merely gives again is not void."""
        void = Counter([*taken_back, *self.new_void]) - Counter(self.old_void)
        again = {(throw.key, str(throw)) for throw in self.new.dice.fresh}
        return [throw for throw in void.elements() if not throw.blank and (throw.key, str(throw)) not in again]

    def newly_rolled(self) -> list[Throw]:
        before = set(self.old.dice.fresh)
        return [throw for throw in self.new.dice.fresh if throw.face and not throw.given and throw not in before]

    def retelling(self) -> dict[str, Any]:
        """The fields of a `Revision` that say how the log reads now."""
        old, new = self.old, self.new
        retold = {number: self._retold(reports, new.involved[number]) for number, reports in new.reports.items()}
        return {
            "reached": tuple(sorted(self.retold)),
            "retold": {number: reports for number, reports in retold.items() if reports},
            "changed": tuple(number for number, reports in new.reports.items() if reports != old.reports.get(number)),
            "refused": {number: why for number, why in new.refusals.items() if number not in old.refusals},
        }

    def _retold(self, reports: list[Report], involved: dict[str, Creature]) -> tuple[Report, ...]:
        """Each creature's last report also says how the entry left it, since its stored card is now out of date."""
        last = {each.who: each for each in reports if each.who in self.retold}
        return tuple(
            replace(each, appearance=involved[each.who].appearance) if each is last[each.who] else each
            for each in reports
            if each.who in self.retold
        )
