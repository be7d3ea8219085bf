"""Giving actions and counters to creatures, to templates, and to those prepared for an encounter."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, ClassVar, Literal, TypeVar

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.actions import RunTableStep
from bloodied.engine.stat_blocks import CombatAction, NamedCounter, StatBlock
from bloodied.engine.uses import Reset, Spend, Used
from bloodied.errors import Invalid, Refused, listed, quoted
from bloodied.kit import OneOf, Text, Whole, YesNo, find_effect
from bloodied.table.commands import BoundCommand, TableCommand
from bloodied.table.operations import Apply, Edit, ForEach, Plan, Say, Target
from bloodied.table.play import Play
from bloodied.table.table import SheetTemplate

L = TypeVar("L", bound=CombatAction | NamedCounter)
S = TypeVar("S", bound=SheetTemplate)
REFILLS = {"turn": "each turn", "day": "each day"}


def _with(items: tuple[L, ...], new: L, what: str) -> tuple[L, ...]:
    """One with the same label is replaced in its place."""
    if old := find_effect(items, new.label):
        return tuple(new if each is old else each for each in items)
    if len(items) >= limits.LIST:
        raise Refused(f"A creature has at most {limits.LIST} {what}s.")
    return (*items, new)


def missing(name: str, what: str, label: str, items: tuple[L, ...]) -> str:
    has = f", only {listed(each.label for each in items)}" if items else ""
    return f"{name} has no {what} called {quoted(label)}{has}."


def _change_each(bound: BoundCommand, change: Callable[[str, StatBlock], StatBlock], said: str, play: Play) -> None:
    """`change` is given each one's name and stat block. A member of a group that it refuses is passed over."""
    sheets, changed, refusals = bound.sheets, [], []

    def stats_of(name: str, old: StatBlock, optional: bool) -> StatBlock:
        try:
            new = change(name, old)
        except Refused as error:
            if not optional:
                raise
            refusals.append(error)
            return old
        changed.append(name)
        return new

    def sheet_of(each: S) -> S:
        assert sheets
        key = each.name.casefold()
        return (
            replace(each, stats=stats_of(each.name, each.stats, key in sheets.optional))
            if key in sheets.names
            else each
        )

    if not sheets:
        for id in bound.targets:
            creature = play.creatures[id]
            play.change(id, stats=stats_of(creature.name, creature.stats, id in bound.optional))
    elif sheets.encounter:
        play.prepare(sheets.encounter, map(sheet_of, play.prepared[sheets.encounter.casefold()].creatures))
    else:
        play.own_templates().update((key, sheet_of(play.templates[key])) for key in sheets.names)
    if not changed:
        raise refusals[0]
    whose = listed(changed) if len(changed) <= 12 else f"{len(changed):,} creatures"
    where = "" if not sheets else f", in {sheets.encounter}" if sheets.encounter else ", the template"
    play.say(f"{whose}{where}: {said}.")
    for error in refusals:
        play.say(f"Passed over. {error.cause}")
    if sheets and not sheets.encounter:
        play.say("Those that were already added or prepared from it are not changed.")


class _Giving(TableCommand, frozen=True):
    """The same label replaces the old one, which also forgets how much of that was used."""

    targeted = yields_to_systems = reaches_sheets = True
    what: ClassVar[Literal["action", "counter"]]
    label: Annotated[str, Text("one with the same name is replaced", positional=True, label="Name")]

    def _planned(self, play: Play, bound: BoundCommand, new: CombatAction | NamedCounter | None, said: str) -> Plan:
        field = f"{self.what}s"

        def change(name: str, stats: StatBlock) -> StatBlock:
            items = getattr(stats, field)
            if new:
                return replace(stats, **{field: _with(items, new, self.what)})
            if not (old := find_effect(items, self.label)):
                raise Refused(missing(name, self.what, self.label, items))
            return replace(stats, **{field: tuple(each for each in items if each is not old)})

        yield Edit(partial(_change_each, bound, change, f"{self.label}, {said}" if new else f"no more {self.label}"))
        holders = (play.creatures[id] for id in bound.targets)
        if ids := tuple(
            it.id for it in holders if it.stats.has_limits and find_effect(getattr(it.stats, field), self.label)
        ):
            yield ForEach(RunTableStep(Reset((self.label.casefold(), self.what == "action"))), ids)


class GiveAction(_Giving, frozen=True):
    """Gives a creature an attack, or a way to heal.

    Such as: `action Troll Claw 2d6+4 slashing to-hit=7 times=2`, or `action Dragon Breath 8d6 fire save=dex:17 half`.
    HIT is typed as for `damage`, or with `heals` as for `heal`.
    """

    title = "Give an action"
    what = "action"
    hit: Annotated[str, Text("the damage, or the healing", limits.TEXT, positional=True, label="Amount")] = ""
    off: Annotated[bool, YesNo("takes the action away instead", label="Take away", typed_only=True)] = False
    action: CombatAction | None = None

    @classmethod
    def verb(cls) -> str:
        return "action"

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        yield from self._planned(play, bound, action := self.action, action.in_words() if action else "")
        if action and action.always_hits:
            yield Say("That always hits, as there is no bonus to hit, no chance to hit and no save.")
        if action and action.times > 1 and (action.limit or action.heals):
            yield Say("An action that is limited, or heals, is made only once in a turn.")


class Counter(_Giving, frozen=True):
    """Gives a creature a named count to spend from, such as legendary actions.

    Spend from it with `use`.
    """

    title = "Give a counter"
    what = "counter"
    most: Annotated[int | None, Whole("when the counter is full", least=1, positional=True, label="How many")] = None
    refill: Annotated[
        str,
        OneOf(
            "as the creature's turn starts, or after 24 hours; if not given, never",
            *REFILLS,
            names=REFILLS,
            blank="Never",
            label="Refills",
        ),
    ] = ""
    off: Annotated[bool, YesNo("takes the counter away instead", label="Take away")] = False

    def __post_init__(self) -> None:
        if self.off == (self.most is not None):
            raise Invalid(
                "Either say how many the counter has, or take the counter away.",
                advice="Write it as in: counter Dragon Legendary 3 refill=turn. Or say off.",
            )

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        new = NamedCounter(self.label, self.most, self.refill) if self.most else None  # type: ignore[arg-type]
        return self._planned(play, bound, new, f"{self.most}{f', refilled each {self.refill}' * bool(self.refill)}")


class Use(TableCommand, frozen=True):
    """Spends from a counter."""

    targeted = yields_to_systems = True
    label: Annotated[str, Text("the counter's name", positional=True, label="Counter")]
    count: Annotated[int, Whole("how many to spend", least=1, positional=True, label="How many")] = 1

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        shares = []
        for id in bound.targets:
            counters, optional = play.creatures[id].stats.counters, id in bound.optional
            if counter := find_effect(counters, self.label):
                shares.append(Target(id, RunTableStep(Spend(Used.of(counter, self.count))), optional))
            elif optional:
                shares.append(Target(id, None, optional, objection=f"Has no counter called {quoted(self.label)}."))
            else:
                creature = play.creatures[id]
                hint = "For that action, use attack." * bool(find_effect(creature.stats.actions, self.label))
                raise Refused(missing(creature.name, "counter", self.label, counters), advice=hint)
        if not any(each.action for each in shares):
            raise Refused(f"None of them has a counter called {quoted(self.label)}.")
        yield Apply(tuple(shares))
