"""Plays a script many times with random dice."""

import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random

from bloodied import limits
from bloodied.engine.dice_sources import SeededDice
from bloodied.errors import Invalid
from bloodied.language.comparisons import bind_condition, bind_spread
from bloodied.language.script import Statement, at_line
from bloodied.odds.sampled.commands import REMEMBERED, Commands, Counts, Step
from bloodied.odds.shared.frames import Frame, Frames
from bloodied.odds.shared.memo import Memo
from bloodied.odds.shared.slicing import Survey
from bloodied.table.table import Table


class TooLong(Invalid):
    """Time or memory ran out in the middle of a run."""


class _NeverEnds(Exception):
    pass


class Sampler:
    def __init__(self, statements: list[Statement], table: Table, deadline: float) -> None:
        self.deadline = deadline
        self.statements = statements
        self.table = table
        self.survey = Survey(statements, table)
        self.source = SeededDice(0)
        self.random: Random = self.source.random
        self.counts: Counts = Counter()
        self.passes = 0
        self._forget()

    def _forget(self) -> None:
        self.frames = Frames(None, self.survey.cycle, self.survey.shifting)
        self.commands = Commands(self.frames, self.source, self.counts, self._mind_limits)
        self.script = self._block(self.statements)
        self.first_frame, self.first_bodies = self.frames.split(self.table)

    def run(self, seed: str, runs: int) -> Counts:
        self.random.seed(seed)
        self.counts.clear()
        for _ in range(runs):
            self._mind_limits()
            if len(self.frames.bodies.states) > REMEMBERED:
                self._forget()
            self.passes = 0
            try:
                self.script(self.first_frame, list(self.first_bodies))
            except _NeverEnds as loop:
                self.counts["endless", loop.args[0], True] += 1
        return self.counts.copy()

    def _mind_limits(self) -> None:
        if time.time() > self.deadline or len(self.frames.bodies.states) > 3 * REMEMBERED:
            raise TooLong("One run of this script is too long to sample. Use fewer creatures, repeats or days.")

    def _block(self, statements: list[Statement]) -> Step:
        steps = [Memo(partial(self._bound, each, self._block(each.body))) for each in statements]

        def block(frame: Frame, bodies: list[int]) -> Frame:
            for step in steps:
                frame = step[frame](frame, bodies)
            return frame

        return block

    def _bound(self, statement: Statement, body: Step, frame: Frame) -> Step:
        self._mind_limits()
        with at_line(statement.number):
            if statement.kind == "repeat":
                return self._repeat(statement.times, body)
            if statement.kind in ("command", "refused", "settle"):
                return self.commands.step(statement, frame)
            if statement.kind == "spread-of":
                return self._spread(statement, frame)
            if statement.kind == "while":
                return self._while(statement, body)
            holds = self._holds(statement, frame)
            counts = self.counts
            number = statement.number

        def branch(frame: Frame, bodies: list[int]) -> Frame:
            return body(frame, bodies) if holds(bodies) else frame

        def count(frame: Frame, bodies: list[int]) -> Frame:
            if holds(bodies) != (statement.kind == "expect"):
                counts["failed" if statement.kind == "expect" else "answer", number, True] += 1
            return frame

        return branch if statement.kind == "if" else count

    def _holds(self, statement: Statement, frame: Frame) -> Callable[[list[int]], bool]:
        with at_line(statement.number):
            tests = [(frame.slots[each.who], each.holds) for each in bind_condition(frame.table, statement.line)]
        states = self.frames.bodies.states
        if len(tests) == 1:
            ((slot, test),) = tests
            return lambda bodies: test(states[bodies[slot]])
        return lambda bodies: all(test(states[bodies[slot]]) for slot, test in tests)

    def _spread(self, statement: Statement, frame: Frame) -> Step:
        who, fact = bind_spread(frame.table, statement.line)

        def count(frame: Frame, bodies: list[int]) -> Frame:
            self.counts["answer", statement.number, fact.read(self.frames.bodies.states[bodies[frame.slots[who]]])] += 1
            return frame

        return count

    def _repeat(self, times: int, body: Step) -> Step:
        def repeat(frame: Frame, bodies: list[int]) -> Frame:
            for _ in range(times):
                self._mind_limits()
                frame = body(frame, bodies)
            return frame

        return repeat

    def _while(self, statement: Statement, body: Step) -> Step:
        holds = Memo(partial(self._holds, statement))

        def loop(frame: Frame, bodies: list[int]) -> Frame:
            while holds[frame](bodies):
                self._mind_limits()
                frame = body(frame, bodies)
                self.passes += 1
                if self.passes > limits.LOOP_PASSES:
                    raise _NeverEnds(statement.number)
            return frame

        return loop
