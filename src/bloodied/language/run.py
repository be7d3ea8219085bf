"""Plays a script once, in memory."""

from collections.abc import Callable, Sequence

from bloodied import limits
from bloodied.engine.dice_supply import DiceSource, DiceSupply
from bloodied.engine.reports import Report
from bloodied.errors import Broken, ExpectationFailed, Invalid, Refused
from bloodied.kit.system import spell
from bloodied.language.binding import Binder
from bloodied.language.comparisons import TABLE, CreatureFact, Subject, bind_condition, bind_spread, failing
from bloodied.language.line import Line
from bloodied.language.script import Statement, at_line
from bloodied.table.execution import carry_out
from bloodied.table.play import Play
from bloodied.table.table import Table

Listener = Callable[[int, Line, int, list[Report]], None]
GLANCE = 0.25
"""The steps that a line takes if it is not a command."""
HAPPENINGS_IN_A_STEP = 3


def play_line(table: Table, line: Line, source: DiceSource, entry: int) -> Play:
    play = Play(table, DiceSupply(source), entry)
    carry_out(play, Binder(table).bind(line))
    return play


class Run:
    def __init__(self, source: DiceSource, table: Table, listener: Listener | None = None) -> None:
        self.source = source
        self.table = table
        self.listener = listener
        self.entries = 0
        self.steps = 0.0
        self.loops: list[Statement] = []
        """The `while` loops that are running, the innermost last."""

    def spend(self, steps: float) -> None:
        if self.loops:
            self.steps += steps
            if self.steps > limits.LOOP_PASSES:
                raise Invalid(
                    f"Line {self.loops[-1].number}: the loop has not ended after {limits.LOOP_PASSES:,} steps."
                )

    def block(self, statements: Sequence[Statement]) -> None:
        for statement in statements:
            self.spend(1 if statement.kind in ("command", "refused") else GLANCE)
            if statement.kind == "repeat":
                for _ in range(statement.times):
                    self.spend(0 if statement.body else GLANCE)
                    self.block(statement.body)
            elif statement.kind == "if":
                self.block(statement.body if self.holds(statement) else statement.otherwise)
            elif statement.kind == "while":
                self.loop(statement)
            else:
                with at_line(statement.number):
                    happenings = self.simple(statement)
                self.spend(happenings // HAPPENINGS_IN_A_STEP)

    def holds(self, statement: Statement) -> bool:
        with at_line(statement.number):
            return not failing(self.table, bind_condition(self.table, statement.line))

    def loop(self, statement: Statement) -> None:
        self.loops.append(statement)
        while self.holds(statement):
            steps = self.steps
            self.block(statement.body)
            self.spend(max(0, steps + 1 - self.steps))
        self.loops.pop()

    def command(self, statement: Statement) -> int:
        play = play_line(self.table, statement.line, self.source, self.entries + 1)
        if self.listener:
            self.listener(statement.number, statement.line, self.table.scene.clock, play.runner.reports)
        self.table = play.table
        self.entries += 1
        return play.runner.steps_taken

    def _as_it_is(self, subject: Subject) -> str:
        name = self.table.creatures[subject.who].name if isinstance(subject, CreatureFact) else TABLE
        return f"{name} {subject.name}={spell(subject.read(self.table))}"

    def simple(self, statement: Statement) -> int:
        """Runs a statement that is not a block. Returns how many rules it ran."""
        if statement.kind == "command":
            return self.command(statement)
        if statement.kind == "refused":
            try:
                play_line(self.table, statement.line, self.source, self.entries + 1)
            except Broken:
                raise
            except Refused:
                return 0
            raise ExpectationFailed(f"Expected a refusal, but the rules allow: {statement.line}")
        if statement.kind == "spread-of":
            bind_spread(self.table, statement.line)
        elif (wrong := failing(self.table, bind_condition(self.table, statement.line))) and statement.kind == "expect":
            found = dict.fromkeys(self._as_it_is(each.subject) for each in wrong)
            raise ExpectationFailed(f"Expected {statement.line.after(1)}, but found {', '.join(found)}.")
        return 0
