"""Runs a script on every outcome at once, merging equal states after each step."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction

from bloodied.kit import Value
from bloodied.language.comparisons import bind_condition, bind_spread
from bloodied.language.script import Statement, at_line
from bloodied.odds.exact.chains import absorbed
from bloodied.odds.exact.nodes import Nodes, Tally
from bloodied.odds.exact.passing import waited
from bloodied.odds.exact.rows import command_rows
from bloodied.odds.shared.budget import RULE, Budget, OverBudget
from bloodied.odds.shared.frames import Frame, Frames
from bloodied.odds.shared.memo import Memo
from bloodied.odds.shared.slicing import Slice, Survey
from bloodied.odds.shared.weights import Row, merged, pushed
from bloodied.table.table import Table

Step = Callable[[Row], Row]


class Exact:
    """Follows one slice of the creatures, or with None all of them."""

    def __init__(self, survey: Survey, followed: Slice | None, budget: Budget) -> None:
        self.survey = survey
        self.followed = followed
        self.budget = budget
        self.frames = Frames(followed, survey.cycle, survey.shifting)
        self.nodes = Nodes(self.frames, budget, survey.time_passes)
        self.spreads: dict[int, dict[Value, Fraction]] = {}
        """For each question's line, the chance of each value."""

    def solve(self, statements: list[Statement], table: Table) -> dict[Tally, Fraction]:
        """Returns how often each thing to report happens, on average."""
        over, weights = self._block(statements)((1, {self.nodes.numbers[self.frames.split(table)]: 1}))
        return {tally: Fraction(weights[node], over) for tally, node in self.nodes.tallies.items() if weights.get(node)}

    def _matters(self, statement: Statement) -> bool:
        concerned = self.survey.concerns.get(statement.number)
        if concerned is None or self.followed is None:
            return True
        return bool(concerned & self.followed) if statement.kind == "command" else concerned <= self.followed

    def _block(self, statements: list[Statement]) -> Step:
        steps = [self._statement(statement) for statement in statements if self._matters(statement)]

        def block(spread: Row) -> Row:
            for step in steps:
                spread = step(spread)
            return spread

        return steps[0] if len(steps) == 1 else block

    def _statement(self, statement: Statement) -> Step:
        if statement.kind == "repeat":
            return self._repeat(statement.times, self._block(statement.body))
        if statement.kind == "if":
            return self._if(self._holds(statement), self._block(statement.body))
        if statement.kind == "while":
            return self._while(self._holds(statement), self._block(statement.body), statement.number)
        if statement.kind == "expect":
            return self._expect(self._holds(statement), statement.number)
        if statement.kind in ("chance-of", "spread-of"):
            return self._question(statement)
        return self._command(statement)

    def _command(self, statement: Statement) -> Step:
        number = statement.number
        rows = command_rows(self.nodes, statement, loose=bool(self.survey.loose))
        may_wait = number not in self.survey.concerns
        keep_timers = number != self.survey.last_wait
        held = self.nodes.held

        def command(spread: Row) -> Row:
            try:
                spread = pushed(spread, rows, self.budget)
                if may_wait and any(held[node][0] and held[node][0].pending for node in spread[1]):
                    return waited(self.nodes, spread, keep_timers)
                return spread
            except Exception:
                with at_line(number):
                    raise

        return command

    def _holds(self, statement: Statement) -> Memo[int, bool]:
        def bind(frame: Frame) -> list[tuple[int, Callable[[object], bool]]]:
            with at_line(statement.number):
                return [(frame.slots[each.who], each.holds) for each in bind_condition(frame.table, statement.line)]

        tests = Memo(bind)
        held = self.nodes.held
        states = self.frames.bodies.states

        def holds(node: int) -> bool:
            frame, bodies = held[node]
            if not frame:
                return False
            for slot, test in tests[frame]:  # noqa: SIM110 (a generator here doubles the cost)
                if not test(states[bodies[slot]]):
                    return False
            return True

        return Memo(holds)

    def _repeat(self, times: int, body: Step) -> Step:
        def repeat(spread: Row) -> Row:
            for left in reversed(range(times)):
                effort = self.budget.effort
                spread = body(spread)
                # Once the first passes have found most rows, later ones seldom get cheaper.
                if times - left > 5 and (effort - self.budget.effort) * left > 2 * self.budget.effort:
                    raise OverBudget
            return spread

        return repeat

    def _if(self, holds: Memo[int, bool], body: Step) -> Step:
        def branch(spread: Row) -> Row:
            over, weights = spread
            inside = {node: weight for node, weight in weights.items() if holds[node]}
            self.budget.spend(3 * len(weights))
            if len(inside) == len(weights):
                return body(spread)
            outside = {node: weight for node, weight in weights.items() if node not in inside}
            return merged(body((over, inside)), (over, outside)) if inside else spread

        return branch

    def _while(self, holds: Memo[int, bool], body: Step, number: int) -> Step:
        once: Memo[int, Row] = Memo(lambda node: body((1, {node: 1})))

        def loop(spread: Row) -> Row:
            rows: dict[int, Row] = {}
            fresh = [node for node in spread[1] if holds[node]]
            while fresh:
                node = fresh.pop()
                if node not in rows:
                    rows[node] = row = once[node]
                    fresh += [each for each in row[1] if each not in rows and holds[each]]
                    self.budget.spend(RULE + 10 * len(row[1]))
            return absorbed(spread, rows, self.nodes.tallies["endless", number], self.budget) if rows else spread

        return loop

    def _expect(self, holds: Memo[int, bool], number: int) -> Step:
        def expect(spread: Row) -> Row:
            failed = sum(weight for node, weight in spread[1].items() if self.nodes.held[node][0] and not holds[node])
            return merged(spread, (spread[0], {self.nodes.tallies["failed", number]: failed} if failed else {}))

        return expect

    def _question(self, statement: Statement) -> Step:
        def reader(frame: Frame) -> tuple[int, Callable[[object], Value]]:
            with at_line(statement.number):
                who, fact = bind_spread(frame.table, statement.line)
            return frame.slots[who], fact.read

        def question(spread: Row) -> Row:
            over, weights = spread
            ways: defaultdict[Value, int] = defaultdict(int)
            if statement.kind == "chance-of":
                holds = self._holds(statement).work_out
                ways[True] = sum([weight for node, weight in weights.items() if holds(node)])
            else:
                readers = Memo(reader)
                held = self.nodes.held
                states = self.frames.bodies.states
                for node, weight in weights.items():
                    frame, bodies = held[node]
                    if frame:
                        slot, read = readers[frame]
                        ways[read(states[bodies[slot]])] += weight
            self.spreads[statement.number] = {value: Fraction(weight, over) for value, weight in ways.items()}
            return spread

        return question
