"""Conditions on facts: `Kara hp<0 dead=no`. With several targets, it must hold for each."""

import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from bloodied.engine.creature import Creature
from bloodied.engine.facts import facts_of
from bloodied.errors import Invalid, quoted, unknown
from bloodied.kit import Fact, Value, Whole
from bloodied.language.line import Line
from bloodied.language.targets import Finder
from bloodied.table.table import Table

OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_COMPARISON = re.compile(r"([^<>!=]+)(<=|>=|!=|=|<|>)(.+)")


class Comparison(NamedTuple):
    who: str
    fact: Fact
    operator: Callable[[Any, Any], bool]
    value: Value

    def holds(self, state: Any) -> bool:
        return self.operator(self.fact.read(state), self.value)


def fact_named(creature: Creature, name: str) -> Fact:
    facts = facts_of(creature.system, creature.state)
    if name.lower() not in facts:
        raise unknown("fact", name, facts)
    return facts[name.lower()]


def _value(fact: Fact, sign: str, text: str) -> Value:
    if isinstance(fact.kind, Whole):
        if not re.fullmatch(r"[+-]?[0-9]{1,30}(\.[0-9]{1,9})?", text):
            raise Invalid(f"{fact.name} is a number, and {quoted(text)} is not.")
        return float(text) if "." in text else int(text)
    if sign not in ("=", "!="):
        raise Invalid(f"{fact.name} is not a number, so compare it with = or !=.")
    value: Value = fact.kind.parse(text)
    return value


def bind_condition(table: Table, line: Line) -> list[Comparison]:
    """`line` is the whole of a script's line: its first word, the target, and the comparisons."""
    if len(line.args) < 3 or line.args[1].key:
        raise Invalid(f"{line.verb} takes a name and comparisons, as in: {line.verb} Kara hp<0 dead=no.")
    comparisons = []
    for id in Finder(table.creatures).find(line.args[1].text).ids:
        for arg in line.args[2:]:
            found = _COMPARISON.fullmatch(f"{arg.key}={arg.text}" if arg.key else arg.text)
            if not found:
                raise Invalid(f"{quoted(str(arg))} is not a comparison, such as hp<0 or dead=no.")
            fact = fact_named(table.creatures[id], found[1])
            comparisons.append(Comparison(id, fact, OPERATORS[found[2]], _value(fact, found[2], found[3])))
    return comparisons


def bind_spread(table: Table, line: Line) -> tuple[str, Fact]:
    ids = Finder(table.creatures).find(line.args[1].text).ids if len(line.args) == 3 else ()
    if len(ids) != 1 or line.args[2].key:
        raise Invalid("spread-of takes one creature and one fact, as in: spread-of Kara hp.")
    return ids[0], fact_named(table.creatures[ids[0]], line.args[2].text)


def failing(table: Table, comparisons: list[Comparison]) -> list[Comparison]:
    return [each for each in comparisons if not each.holds(table.creatures[each.who].state)]
