"""Finds the names of several words that were typed without their quotes, such as Hill Giant."""

import re
from collections.abc import Iterable
from itertools import accumulate

from bloodied import limits
from bloodied.engine.creature import Creature
from bloodied.language.line import Arg, Line
from bloodied.table.names import DEAD
from bloodied.table.table import SheetTemplate, Table

_NUMBERS = re.compile(r"[0-9]+(?:-[0-9]+)?$")


def at_or_off_the_table(table: Table) -> list[Creature | SheetTemplate]:
    prepared = (it for each in table.prepared.values() for it in each.creatures)
    return [*table.creatures.values(), *table.templates.values(), *prepared]


def with_whole_names(line: Line, named: Iterable[Creature | SheetTemplate]) -> Line:
    """Joins the words that are the name of one of those or of its counter, or the start or the plural of that."""
    names = {name for each in named for name in (each.name, *(it.label for it in each.stats.counters))}
    # Only an altered file holds a name of more words than that, and its starts would take minutes to list.
    several = (name.casefold().split()[: limits.NAME] for name in names if " " in name)
    starts = {it for words in several for start in accumulate(words, "{} {}".format) for it in (start, _stem(start))}
    if not starts:
        return line
    args: list[Arg] = []
    for arg in line.args:
        # What such a line means depends on who is dead, which its callers have told from its words as typed.
        if DEAD in arg.text.casefold().split(","):
            return line
        are_typed = args and not (arg.key or any(each.literal or each.ids for each in (args[-1], arg)))
        if are_typed and _goes_on(args[-1].text, arg.text, starts):
            args[-1] = Arg(f"{args[-1].text} {arg.text}", args[-1].key)
        else:
            args.append(arg)
    return Line(tuple(args))


def _stem(name: str) -> str:
    return _NUMBERS.sub("", name)


def _goes_on(before: str, word: str, starts: set[str]) -> bool:
    """A name may come in a list, or after `end:`."""
    name = f"{re.split('[,:]', before)[-1]} {word.partition(',')[0]}".casefold()
    stem = _stem(name)
    return name in starts or (not stem.endswith(" ") and not starts.isdisjoint((stem, stem.removesuffix("s"))))
