"""A creature's actions and its counters, each kind in one cell, as they would be typed after its name."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.registry import AnySystem
from bloodied.engine.stat_blocks import CombatAction, NamedCounter, StatBlock
from bloodied.engine.uses import Used
from bloodied.errors import Invalid, Refused, quoted
from bloodied.language.arguments import read
from bloodied.language.combat import bind_action
from bloodied.language.line import Arg, Line
from bloodied.table.verbs.stat_blocks import Counter

ACTIONS, COUNTERS = "action-list", "counter-list"
"""Many rosters have a plain `Actions` column, and that is prose."""
L = TypeVar("L", CombatAction, NamedCounter)
_ITEM = re.compile(r'(?:"[^"]*"?|[^";])+')


def _label(text: str) -> str:
    return text if text.isalpha() and text.lower() != "off" else '"' + text.replace('"', "'") + '"'


def list_cells(stats: StatBlock) -> dict[str, str]:
    actions = (f"{_label(each.label)} {each}" for each in stats.actions)
    counters = (f"{_label(it.label)} {it.most}" + f" refill={it.refill}" * bool(it.refill) for it in stats.counters)
    cells = {ACTIONS: "; ".join(actions), COUNTERS: "; ".join(counters)}
    return {heading: text for heading, text in cells.items() if text}


def _counter(args: Sequence[Arg]) -> NamedCounter | None:
    given = read(Counter, args)
    return NamedCounter(given.label, given.most, given.refill) if given.most else None  # type: ignore[arg-type]


def _items(cells: Mapping[str, str], heading: str, one: Callable[[Sequence[Arg]], L | None]) -> tuple[L, ...]:
    items: dict[str, L] = {}
    for text in filter(None, map(str.strip, _ITEM.findall(cells.get(heading, "")))):
        try:
            item = one(Line.parse(text).args)
        except Refused as error:
            raise Invalid(f"{heading}, at {quoted(text)}: {error}") from None
        if item is None:
            raise Invalid(f"{heading}: off means nothing here. Delete {quoted(text)}.")
        if items.setdefault(item.label.casefold(), item) is not item:
            raise Invalid(f"{heading} has {quoted(item.label)} twice.")
        if len(items) > limits.LIST:
            raise Invalid(f"{heading} holds at most {limits.LIST} items.")
    return tuple(items.values())


def read_lists(cells: Mapping[str, str], systems: Sequence[AnySystem]) -> StatBlock:
    """`systems` are those of its likely victims, the likeliest first."""
    actions = _items(cells, ACTIONS, lambda args: bind_action(args, systems).action)
    return StatBlock(actions=actions, counters=_items(cells, COUNTERS, _counter))


def still_used(used: Sequence[Used], stats: StatBlock) -> tuple[Used, ...]:
    """One whose label, limit or way of refilling has been edited starts full."""
    limited = {replace(Used.of(each), seconds=0) for each in stats.actions_and_counters}
    return tuple(each for each in used if replace(each, count=1, seconds=0) in limited)
