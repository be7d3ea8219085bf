"""Conditions on facts: `Kara hp<0 dead=no or table round>3`. With several targets, it must hold for each."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from bloodied.engine.creature import Creature
from bloodied.engine.facts import facts_of
from bloodied.errors import Invalid, quoted, unknown
from bloodied.kit import DAY, Fact, Kind, Value, Whole
from bloodied.language.line import Arg, Line
from bloodied.language.targets import Finder
from bloodied.language.whole_names import with_whole_names
from bloodied.table.table import Table
from bloodied.table.tactics import members

OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_COMPARISON = re.compile(r"([^<>!=]+)(<=|>=|!=|=|<|>)(.+)")
TABLE = "table"


class CreatureFact(NamedTuple):
    who: str
    fact: Fact

    @property
    def name(self) -> str:
        return self.fact.name

    def ids(self, table: Table) -> list[str]:
        return [self.who]

    def read(self, table: Table) -> Value:
        return self.fact.read(table.creatures[self.who].state)


class Headcount(NamedTuple):
    """How many of one side are in that plight."""

    side: str
    plight: str

    @property
    def name(self) -> str:
        return f"{self.side}-{self.plight}"

    def ids(self, table: Table) -> list[str]:
        return [each.id for each in members(table.creatures, self.side)]

    def read(self, table: Table) -> Value:
        return sum(each.system.plight(each.state) == self.plight for each in members(table.creatures, self.side))


class SceneFact(NamedTuple):
    name: str

    def ids(self, table: Table) -> list[str]:
        return []

    def read(self, table: Table) -> Value:
        return table.scene.round if self.name == "round" else table.scene.clock // DAY


class Measured(NamedTuple):
    """Any value that follows from one creature's state. No script can ask this."""

    who: str
    measure: Callable[[Creature], Value]

    @property
    def name(self) -> str:
        return self.measure.__name__

    def ids(self, table: Table) -> list[str]:
        return [self.who]

    def read(self, table: Table) -> Value:
        return self.measure(table.creatures[self.who])


Subject = CreatureFact | Headcount | SceneFact | Measured
_TABLE_FACTS: list[Subject] = [
    *(Headcount(side, plight) for side in ("party", "foes") for plight in ("up", "dead")),
    SceneFact("round"),
    SceneFact("days"),
]
TABLE_FACTS = {each.name: each for each in _TABLE_FACTS}


class Comparison(NamedTuple):
    """One that is `of_the_dead` came from the group `dead`, and holds of a foe that is alive."""

    subject: Subject
    operator: Callable[[Any, Any], bool]
    value: Value
    of_the_dead: bool = False

    def holds(self, table: Table) -> bool:
        if self.of_the_dead and not any(table.creatures[id].state.dead for id in self.subject.ids(table)):
            return True
        return self.operator(self.subject.read(table), self.value)


Condition = list[list[Comparison]]
"""It holds if all the comparisons of any one of its lists do."""


def fact_named(creature: Creature, name: str) -> CreatureFact:
    facts = facts_of(creature.system, creature.state)
    if name.lower() not in facts:
        raise unknown("fact", name, facts)
    return CreatureFact(creature.id, facts[name.lower()])


def _table_fact(name: str) -> Subject:
    if name.lower() not in TABLE_FACTS:
        raise unknown("fact of the table", name, TABLE_FACTS)
    return TABLE_FACTS[name.lower()]


def _value(subject: Subject, sign: str, text: str) -> Value:
    kind: Kind[Any] = subject.fact.kind if isinstance(subject, CreatureFact) else Whole()
    if isinstance(kind, Whole):
        if not re.fullmatch(r"[+-]?[0-9]{1,30}(\.[0-9]{1,9})?", text):
            raise Invalid(f"{subject.name} is a number, and {quoted(text)} is not.")
        return float(text) if "." in text else int(text)
    if sign not in ("=", "!="):
        raise Invalid(f"{subject.name} is not a number, so compare it with = or !=.")
    value: Value = kind.parse(text)
    return value


def _subjects(table: Table, target: str, fact: str) -> Iterator[tuple[Subject, bool]]:
    """Each with whether it counts only if it is dead."""
    finder = Finder(table.creatures)
    if target.casefold() == TABLE and not finder.is_name(target):
        yield _table_fact(fact), False
        return
    words = [word for word, _ in finder.words(target)]
    others = ",".join(word for word in words if not finder.means_the_dead(word))
    named = finder.find(target if len(words) == 1 and others else others).ids if others else ()
    yield from ((fact_named(table.creatures[id], fact), False) for id in named)
    if any(map(finder.means_the_dead, words)):
        yield from ((fact_named(each, fact), True) for each in members(table.creatures, "foes"))


def _comparisons(table: Table, verb: str, args: Sequence[Arg]) -> Iterator[Comparison]:
    if len(args) < 2 or args[0].key:
        raise Invalid(f"{verb} takes a name and comparisons, as in: {verb} Kara hp<0 dead=no.")
    for arg in args[1:]:
        found = _COMPARISON.fullmatch(f"{arg.key}={arg.text}" if arg.key else arg.text)
        if not found:
            raise Invalid(f"{quoted(str(arg))} is not a comparison, such as hp<0 or dead=no.")
        for subject, of_the_dead in _subjects(table, args[0].text, found[1]):
            yield Comparison(subject, OPERATORS[found[2]], _value(subject, found[2], found[3]), of_the_dead)


def bind_condition(table: Table, line: Line) -> Condition:
    """`line` is the whole of a script's line: its first word, and then each target with its comparisons."""
    alternatives: list[list[Arg]] = [[]]
    for arg in with_whole_names(line, table.creatures.values()).args[1:]:
        if alternatives[-1] and not arg.key and arg.text.lower() == "or":  # As the first word it is a name.
            alternatives.append([])
        else:
            alternatives[-1].append(arg)
    return [list(_comparisons(table, line.verb, args)) for args in alternatives]


def bind_spread(table: Table, line: Line) -> Subject:
    line = with_whole_names(line, table.creatures.values()) if line.args[3:] else line
    is_whole = len(line.args) == 3 and not line.args[2].key
    found = list(_subjects(table, line.args[1].text, line.args[2].text)) if is_whole else []
    if len(found) != 1 or found[0][1]:
        raise Invalid("spread-of takes one creature, or table, and one fact, as in: spread-of Kara hp.")
    return found[0][0]


def failing(table: Table, condition: Condition) -> list[Comparison]:
    """The comparisons that keep it from holding. There are none if it holds."""
    wrong = [[each for each in comparisons if not each.holds(table)] for comparisons in condition]
    return [each for comparisons in wrong for each in comparisons] if all(wrong) else []
