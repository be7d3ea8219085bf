"""What the solver is asked to do. A script is turned into instructions, and the other questions build their own.

Each instruction has a function that binds it to a table, because the creatures that its words mean can differ from one
outcome to another.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec import Struct

from bloodied.language.binding import Binder
from bloodied.language.comparisons import Condition, Subject, bind_condition, bind_spread
from bloodied.language.line import Line
from bloodied.language.script import Statement
from bloodied.table.commands import BoundCommand, PlannedCommand
from bloodied.table.execution import carry_out
from bloodied.table.operations import Edit, Plan
from bloodied.table.play import Play
from bloodied.table.table import Table

FIRST_ENTRY = 10**9
"""A new creature's id is made from this plus its line's number, so it cannot clash with one from a campaign."""


class Instruction(Struct, frozen=True, eq=False, kw_only=True):
    line: int = 0
    """Its line in the script, or 0 if the user did not write it."""
    words: Line | None = None
    """The command or the question as it was written, for the report."""
    body: Sequence["Instruction"] = ()
    otherwise: Sequence["Instruction"] = ()


class Do(Instruction, frozen=True, eq=False):
    """A command. It is skipped in the outcomes where it is refused."""

    bind: Callable[[Table], BoundCommand]


class ExpectRefusal(Do, frozen=True, eq=False):
    """A `refused` line."""


class Repeat(Instruction, frozen=True, eq=False):
    times: int


class Conditional(Instruction, frozen=True, eq=False):
    bind: Callable[[Table], Condition]


class Branch(Conditional, frozen=True, eq=False):
    """An `if` block."""


class Loop(Conditional, frozen=True, eq=False):
    """A `while` block."""


class Expect(Conditional, frozen=True, eq=False):
    pass


class ChanceOf(Conditional, frozen=True, eq=False):
    pass


class Dropped(NamedTuple):
    """Whether a creature was other than up after any turn of a fight that noted it. No script can ask this."""

    who: str

    def ids(self, table: Table) -> list[str]:
        return [self.who]


Asked = Subject | Dropped


class SpreadOf(Instruction, frozen=True, eq=False):
    bind: Callable[[Table], Asked]


Program = Sequence[Instruction]
_CONDITIONALS = {"if": Branch, "while": Loop, "expect": Expect, "chance-of": ChanceOf}


class _BoundAtTheTable(PlannedCommand, frozen=True):
    """A line whose meaning depends on who is dead, and so is bound afresh in each outcome."""

    line: Line

    def needs_turn_order(self, play: Play) -> bool:
        return True

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        yield Edit(lambda play: carry_out(play, Binder(play.table).bind(self.line)), reads=tuple(play.creatures))


def bind_line(table: Table, line: Line) -> BoundCommand:
    binder = Binder(table)
    return BoundCommand(_BoundAtTheTable(line)) if binder.finder.may_mean_the_dead(line) else binder.bind(line)


def _instruction(statement: Statement) -> Instruction:
    number, kind, line, body, times, otherwise = statement
    if kind in ("command", "refused"):
        return (Do if kind == "command" else ExpectRefusal)(partial(bind_line, line=line), line=number, words=line)
    if kind == "repeat":
        return Repeat(times, line=number, body=compiled(body))
    words = Line(line.args[1:])
    if kind == "spread-of":
        return SpreadOf(partial(bind_spread, line=line), line=number, words=words)
    return _CONDITIONALS[kind](
        partial(bind_condition, line=line), line=number, words=words, body=compiled(body), otherwise=compiled(otherwise)
    )


def compiled(statements: Sequence[Statement]) -> Program:
    return [_instruction(statement) for statement in statements]


def walk(program: Program) -> Iterator[Instruction]:
    for instruction in program:
        yield instruction
        yield from walk([*instruction.body, *instruction.otherwise])
