"""Works out a script's odds by playing every face of every die at a real table.

This is far too slow for real use, but it is plainly right, so the solver is tested against it. It shares no code with
the solver.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple, Self, TypeVar

from bloodied.engine.creature import Creature, entry_that_added
from bloodied.engine.dice_supply import DiceRequest, DiceSource
from bloodied.engine.facts import facts_of
from bloodied.errors import Broken, ExpectationFailed, Invalid, NoSuchCreature, Refused
from bloodied.kit import Value
from bloodied.language.comparisons import bind_condition, bind_spread, failing
from bloodied.language.line import Line
from bloodied.language.run import play_line
from bloodied.language.script import Statement, parse_script
from bloodied.table.table import Scene, Table

K = TypeVar("K")
LOOP_PASSES = 8


class TooManyOutcomes(Exception):
    """Playing every outcome would take more work than was allowed."""


class EveryFace(DiceSource):
    """Gives one sequence of faces after another, until a command has been played with all that it can meet."""

    def __init__(self) -> None:
        self.faces: list[int] = []
        self.sides: list[int] = []
        self.used = 0

    def face(self, request: DiceRequest) -> int:
        if self.used == len(self.faces):
            self.faces.append(1)
            self.sides.append(request.throw.sides)
        self.used += 1
        return self.faces[self.used - 1]

    def ways(self) -> int:
        """The chance of the present sequence is one in this many."""
        return prod(self.sides)

    def advance(self) -> bool:
        """Moves to the next sequence, and says whether there was one."""
        self.used = 0
        while self.faces and self.faces[-1] == self.sides[-1]:
            del self.faces[-1], self.sides[-1]
        if self.faces:
            self.faces[-1] += 1
        return bool(self.faces)


class HashableTable(NamedTuple):
    """A table in a form that can be a key, so that outcomes which are equal can be merged."""

    scene: Scene
    options: tuple[tuple[str, Any], ...]
    creatures: tuple[Creature, ...]
    templates: tuple[tuple[str, Any], ...]
    prepared: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, table: Table) -> Self:
        creatures = tuple(table.creatures.values())
        return cls(
            table.scene,
            tuple(table.options.items()),
            creatures,
            tuple(table.templates.items()),
            tuple(table.prepared.items()),
        )

    def table(self) -> Table:
        return Table(
            self.scene,
            dict(self.options),
            {each.id: each for each in self.creatures},
            dict(self.templates),
            dict(self.prepared),
        )


Tables = dict[HashableTable, Fraction]


def _summed(chances: Iterable[tuple[K, Fraction]]) -> dict[K, Fraction]:
    totals: defaultdict[K, Fraction] = defaultdict(Fraction)
    for key, chance in chances:
        totals[key] += chance
    return dict(totals)


def _split(condition: Line, tables: Tables) -> tuple[Tables, Tables]:
    """Returns the tables at which the condition holds, and then the others."""
    holding: Tables = {}
    others: Tables = {}
    for key, chance in tables.items():
        table = key.table()
        (others if failing(table, bind_condition(table, condition)) else holding)[key] = chance
    return holding, others


def _value_asked(question: Line, table: Table) -> Value:
    return bind_spread(table, question).read(table)


class BruteForce:
    """A script so far, with every table that it can lead to and the chance of each."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.tables: Tables = {HashableTable.of(Table()): Fraction(1)}
        self.answers: list[Fraction | dict[Value, Fraction]] = []
        """There is a chance for each `chance-of`, and a chance of each value for each `spread-of`."""
        self.skipped: dict[int, Fraction] = {}
        """This says how often in a run each line is refused, on average. The keys are line numbers."""
        self.most_runs: Counter[int] = Counter()
        """No run of the script reaches a command's line more often than this."""
        self._plays_left = 0

    @property
    def script(self) -> str:
        return "\n".join(self.lines)

    def then(self, lines: Sequence[str], plays: int = 10**6) -> Self:
        """Returns a copy with these lines added. It gives up once it has played `plays` commands."""
        after = copy(self)
        after.lines, after.answers = [*self.lines, *lines], [*self.answers]
        after.skipped, after.most_runs = self.skipped.copy(), self.most_runs.copy()
        after._plays_left = plays
        after.tables = after._block(parse_script("\n" * len(self.lines) + "\n".join(lines)), self.tables)
        return after

    def then_every_fact(self) -> Self:
        """Returns a copy that goes on to ask for each fact that a creature has in every outcome."""
        facts = [
            {f"{each.name} {fact}" for each in table.creatures for fact in facts_of(each.system, each.state)}
            for table in self.tables
        ]
        return self.then([f"spread-of {each}" for each in sorted(set.intersection(*facts))])

    def _block(self, statements: Sequence[Statement], tables: Tables) -> Tables:
        for statement in statements:
            tables = self._statement(statement, tables)
        return tables

    def _statement(self, statement: Statement, tables: Tables) -> Tables:
        line = statement.line
        match statement.kind:
            case "command":
                return self._command(statement, tables)
            case "while":
                return self._loop(statement, tables)
            case "if":
                holding, others = _split(line, tables)
                return _summed(
                    [*self._block(statement.otherwise, others).items(), *self._block(statement.body, holding).items()]
                )
            case "repeat":
                return self._block(statement.body * statement.times, tables)
            case "refused":
                if any(after for key in tables for after in self._outcomes(line, key, refusals=Invalid)):
                    raise ExpectationFailed(f"Line {statement.number} is not refused in every outcome.")
            case "expect":
                if _split(line, tables)[1]:
                    raise ExpectationFailed(f"Line {statement.number} does not hold in every outcome.")
            case "chance-of":
                self.answers.append(sum(_split(line, tables)[0].values(), Fraction(0)))
            case "spread-of":
                self.answers.append(_summed((_value_asked(line, key.table()), share) for key, share in tables.items()))
            case kind:
                raise NotImplementedError(kind)
        return tables

    def _loop(self, statement: Statement, tables: Tables) -> Tables:
        finished: list[tuple[HashableTable, Fraction]] = []
        for _ in range(LOOP_PASSES):
            tables, others = _split(statement.line, tables)
            finished += others.items()
            if not tables:
                return _summed(finished)
            tables = self._block(statement.body, tables)
        raise TooManyOutcomes

    def _command(self, statement: Statement, tables: Tables) -> Tables:
        """Where the command is refused, it is skipped and the table stays as it was."""
        number, reached = statement.number, []
        self.most_runs[number] += 1
        for key, share in tables.items():
            for after, chance in self._outcomes(statement.line, key, refusals=NoSuchCreature).items():
                reached.append((after or key, share * chance))
                if after is None:
                    self.skipped[number] = self.skipped.get(number, 0) + share * chance
        return _summed(reached)

    def _outcomes(
        self, line: Line, key: HashableTable, refusals: type[Invalid]
    ) -> dict[HashableTable | None, Fraction]:
        """Gives the chance of each table that the line leads to, with None for a refusal.

        Input that makes no sense is an error, unless it is of the type that `refusals` names.
        """
        table, dice = key.table(), EveryFace()
        # The entry's number only has to give a new creature an id that nobody at the table has.
        entry = 1 + max((int(entry_that_added(id)) for id in table.creatures), default=0)
        found: Counter[tuple[HashableTable | None, int]] = Counter()
        while True:
            after = None
            try:
                after = HashableTable.of(play_line(table, line, dice, entry).table)
            except Refused as error:
                if isinstance(error, Broken) or (isinstance(error, Invalid) and not isinstance(error, refusals)):
                    raise
            found[after, dice.ways()] += 1
            self._plays_left -= 1
            # One very unlikely sequence of faces is an early sign that there are too many to finish.
            if self._plays_left < 0 or dice.ways() > 50 * (self._plays_left + 100):
                raise TooManyOutcomes
            if not dice.advance():
                return _summed((after, Fraction(count, ways)) for (after, ways), count in found.items())
