"""`add`, `set` and `remove` with `in=`, which reach those prepared for an encounter and not the table (E-1)."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.creature import added_by
from bloodied.engine.registry import system_named
from bloodied.errors import Refused, listed, nearest
from bloodied.kit import changed_fields
from bloodied.kit.fields import fields_of, given_in_words
from bloodied.table.commands import SETTINGS, STATS, BoundCommand, PlannedCommand, SheetsMeant
from bloodied.table.names import check_name, highest_number
from bloodied.table.operations import Edit, Plan
from bloodied.table.play import Play
from bloodied.table.table import Prepared
from bloodied.table.tactics import some_of
from bloodied.table.verbs.bestiary import trial
from bloodied.table.verbs.roster import Add
from bloodied.table.verbs.setting import Changes


def as_add(each: Prepared) -> Add:
    add = Add(each.name, system=each.system_id, now=each.now, settings=each.settings, stats=each.stats)
    return add.with_sheet(dict(each.fields))


def in_brief(creatures: Sequence[Prepared]) -> str:
    """Those that were numbered together are counted: `4 × Orc and Troll`."""
    kinds: dict[tuple[str, str], list[str]] = {}
    for each in creatures:
        kinds.setdefault((each.stem, "" if each.stem else each.name), []).append(each.name)
    return listed(f"{len(names)} × {stem}" if len(names) > 1 else names[0] for (stem, _), names in kinds.items())


def in_full(creatures: Sequence[Prepared]) -> Iterator[str]:
    """A line for all that are alike, and one for each of their actions and counters."""
    alike: dict[Prepared, list[Prepared]] = {}
    for each in creatures:
        alike.setdefault(replace(each, name=each.stem or each.name, id=""), []).append(each)
    for kind, members in alike.items():
        given = dict(kind.fields) | changed_fields(kind.stats) | changed_fields(kind.settings)
        fields = SETTINGS | STATS | fields_of(system_named(kind.system_id).sheet)
        said = (given_in_words(fields[name], text) for name, text in given.items() if name in fields)
        yield f"{some_of([each.name for each in members])}: {', '.join(said)}."
        yield from (f"- {each.label}: {each.in_words()}." for each in kind.stats.actions)
        yield from (f"- {each.label}: {each.most}." for each in kind.stats.counters)


def _numbered(model: Prepared, stem: str, first: int | None, count: int, others: Sequence[Prepared]) -> list[Prepared]:
    first = first or highest_number((each.name.casefold() for each in others), stem) + 1
    return [replace(model, name=f"{stem}{number}", stem=stem, id="") for number in range(first, first + count)]


def _store(play: Play, encounter: str, creatures: Sequence[Prepared]) -> None:
    if len(creatures) > limits.COUNT:
        raise Refused(f"An encounter is prepared with at most {limits.COUNT:,} creatures.")
    if encounter.casefold() not in play.prepared and len(play.prepared) >= limits.ENCOUNTERS:
        raise Refused(f"A campaign holds at most {limits.ENCOUNTERS:,} prepared encounters.")
    taken: set[str] = set()
    for each in creatures:
        check_name(each.name, taken)
        taken.add(each.name.casefold())
    numbers = itertools.count(added_by(play.entry, (each.id for each in creatures)) + 1)
    play.prepare(encounter, (it if it.id else replace(it, id=f"{play.entry}.{next(numbers)}") for it in creatures))
    play.say(f"{play.prepared[encounter.casefold()].name} is prepared with {in_brief(creatures)}.")


class Prepare(PlannedCommand, frozen=True):
    add: Add
    encounter: str

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        yield Edit(self._prepare)

    def _prepare(self, play: Play) -> None:
        add, known = self.add, play.prepared.get(self.encounter.casefold())
        others = known.creatures if known else ()
        trial(play, add)
        model = Prepared(add.name, add.system, add.fields, add.stats, add.settings, add.now)
        new = _numbered(model, add.name, add.from_, add.count, others) if add.count else [model]
        like = "" if known else nearest(self.encounter, (each.name for each in play.prepared.values()), 0.75)
        _store(play, self.encounter, [*others, *new])
        add.tell_source(play)
        if like:
            play.say(f"That is a new encounter. If you meant {like}, undo.")


class SetPrepared(PlannedCommand, frozen=True):
    by_system: Mapping[str, Changes]
    name: str | None = None
    count: int | None = None

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        assert bound.sheets
        yield Edit(partial(self._set, bound.sheets))

    def _changed(self, each: Prepared, play: Play) -> Prepared:
        changes = self.by_system[each.system_id]
        each = replace(
            each,
            fields=tuple((dict(each.fields) | dict(changes.own)).items()),
            settings=replace(each.settings, **dict(changes.settings)),
            stats=replace(each.stats, **dict(changes.stats)),
        )
        trial(play, add := as_add(each))
        each = replace(each, fields=add.fields)
        return replace(each, name=self.name, stem="") if self.name else each

    def _set(self, meant: SheetsMeant, play: Play) -> None:
        before = play.prepared[meant.encounter.casefold()].creatures
        places = [at for at, each in enumerate(before) if each.name.casefold() in meant.names]
        creatures = [self._changed(each, play) if each.name.casefold() in meant.names else each for each in before]
        if self.count is not None:
            creatures = recounted(creatures, places, self.count)
        _store(play, meant.encounter, creatures)


def recounted(creatures: list[Prepared], places: list[int], count: int) -> list[Prepared]:
    """Those at the places come to that many. The last go, or more come that are like the last."""
    if len({creatures[at].stem or creatures[at].name for at in places}) > 1:
        raise Refused("A count is for one kind of creature.", advice="For example: set Orc count=6 in=Crypt.")
    if count <= len(places):
        gone = set(places[count:])
        return [each for at, each in enumerate(creatures) if at not in gone]
    at, last = places[-1], creatures[places[-1]]
    if last.stem:
        new = [last, *_numbered(last, last.stem, None, count - len(places), creatures)]
    else:
        new = _numbered(last, last.name, None, count, creatures)
        new[0] = replace(new[0], id=last.id)
    return [*creatures[:at], *new, *creatures[at + 1 :]]


class RemovePrepared(PlannedCommand, frozen=True):
    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        assert bound.sheets
        yield Edit(partial(self._remove, bound.sheets))

    def _remove(self, meant: SheetsMeant, play: Play) -> None:
        before = play.prepared[meant.encounter.casefold()].creatures
        _store(play, meant.encounter, [each for each in before if each.name.casefold() not in meant.names])
