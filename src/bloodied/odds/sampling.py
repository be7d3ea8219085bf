"""Plays a script many times with random dice. A step that rolled nothing is remembered, and not run again."""

import time
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from itertools import accumulate, product
from math import prod
from random import Random
from typing import Any

from bloodied import limits
from bloodied.engine.sources import Seeded
from bloodied.engine.steps import rule_for
from bloodied.engine.timers import TURN
from bloodied.errors import Invalid
from bloodied.kit import Amount, Command, Value
from bloodied.language.conditions import bind_condition, bind_spread
from bloodied.language.script import Statement, at_line
from bloodied.odds.bodies import Rules
from bloodied.odds.budget import Budget, OverBudget
from bloodied.odds.contexts import Forks, Roller, thrown
from bloodied.odds.frames import Frame, Frames
from bloodied.odds.nodes import Memo, fanned
from bloodied.odds.plans import Fan, Playing, Roster, attempt, plan_for, recast, recastings
from bloodied.odds.slicing import Survey
from bloodied.odds.waiting import Waiting
from bloodied.table.acting import dealt
from bloodied.table.table import Table

Step = Callable[[Frame, list[int]], Frame]
"""Changes the bodies in place, and returns the new frame."""
Counts = Counter[tuple[str, int, Value]]
"""How often each (kind, line, value) came up: a question's answer, or a tally."""

REMEMBERED = 150_000
"""States held before the sampler forgets them all, which is what bounds its memory."""
LISTED = 5_000
"""The budget for listing every outcome of a roster order. Past it, the order is played afresh in each run."""


class TooLong(Invalid):
    """Time or memory ran out in the middle of a run."""


class _NeverEnds(Exception):
    pass


def remembering(ctx: Roller, step: Callable[[int], int]) -> Callable[[int], int]:
    certain: dict[int, int] = {}

    def move(body: int) -> int:
        if body in certain:
            return certain[body]
        ctx.rolled = False
        after = step(body)
        if not ctx.rolled:
            certain[body] = after
        return after

    return move


class Sampler:
    def __init__(self, statements: list[Statement], table: Table, deadline: float) -> None:
        self.deadline = deadline
        self.statements, self.table, self.survey = statements, table, Survey(statements, table)
        self.source = Seeded(0)
        self.random: Random = self.source.random
        self.counts: Counts = Counter()
        self.passes = 0
        self._forget()

    def _forget(self) -> None:
        self.frames, self.forks = Frames(None, self.survey.cycle, self.survey.shifting), Forks(Budget(0))
        self.move = cache(self._move)
        self.waiting, self.waits = cache(self._waiting), Memo(self._waits)
        self.script, self.start = self._block(self.statements), self.frames.split(self.table)

    def run(self, seed: str, runs: int) -> Counts:
        self.random.seed(seed)
        self.counts.clear()
        for _ in range(runs):
            self._mind_limits()
            if len(self.frames.bodies.states) > REMEMBERED:
                self._forget()
            self.passes = 0
            try:
                self.script(self.start[0], list(self.start[1]))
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
                return self._command(statement, frame)
            if statement.kind == "spread-of":
                return self._spread(statement, frame)
            if statement.kind == "while":
                return self._while(statement, body)
            holds, counts, number = self._holds(statement, frame), self.counts, statement.number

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

    def _move(self, rules: Rules, command: Command) -> Callable[[int], int]:
        ctx, rule, step = (
            Roller(*rules[1:], self.random),
            rule_for(rules.system, command.verb()),
            self.frames.bodies.step,
        )
        return remembering(ctx, lambda body: step(rules.system, ctx, body, rule, command))

    def _command(self, statement: Statement, frame: Frame) -> Step:
        plan, number = plan_for(self.frames, frame, statement), statement.number
        if isinstance(plan, Fan):
            step = self._fan(frame, plan, number)
        elif isinstance(plan, Roster):
            step = self._roster(plan.steps, number)
        else:
            step = self._whole(plan.playing, number, statement.kind == "refused")

        def command(frame: Frame, bodies: list[int]) -> Frame:
            try:
                frame = step(frame, bodies)
                return self._wait(frame, bodies) if frame.pending else frame
            except Invalid:
                with at_line(number):
                    raise

        return command

    def _fall(self, amounts: list[Amount]) -> Callable[[], tuple[int, ...]]:
        random = self.random.random
        if prod(sides for amount in amounts if amount.dice for sides in amount.dice.sides) > 2000:
            return lambda: tuple(thrown(each.dice, random) if each.dice else each.total for each in amounts)
        each = (
            [amount.dice.total(faces) for faces in product(*(range(1, n + 1) for n in amount.dice.sides))]
            if amount.dice
            else [amount.total]
            for amount in amounts
        )
        falls = list(product(*each))
        return (lambda: falls[int(random() * len(falls))]) if len(falls) > 1 else lambda: falls[0]

    def _fan(self, frame: Frame, plan: Fan, number: int) -> Step:
        random, fall, chance = self.random.random, self._fall(plan.amounts), plan.chance / 100
        moves: Memo[tuple[int, ...], list[Any]] = Memo(
            lambda totals: [
                (each.slot, self.move(frame.rules[each.slot], dealt(each.command, totals, each.half)))
                for each in plan.targets
            ]
        )

        def fan(frame: Frame, bodies: list[int]) -> Frame:
            if chance < 1 and random() >= chance:
                return frame
            each = moves[fall()]
            try:
                outcomes = [move(bodies[slot]) for slot, move in each]
            except Invalid:
                if not plan.plainly:
                    raise
                return self._whole(plan.plainly, number, must_refuse=False)(frame, bodies)
            if len(each) == 1 and outcomes[0] >= 0:
                bodies[each[0][0]] = outcomes[0]
            elif (after := fanned(plan, bodies, outcomes)) is not None:
                bodies[:] = after
            else:
                self.counts["skipped", number, True] += 1
                return frame
            return plan.after

        return fan

    def _roster(self, steps: list[Playing], number: int) -> Step:
        def outcomes(key: tuple[Frame, Playing]) -> tuple[list[Any], list[float]] | None:
            self._mind_limits()
            try:
                over, ways = recastings(self.frames, Forks(Budget(LISTED)), *key)
            except OverBudget:
                return None
            return list(ways), [each / over for each in accumulate(ways.values())]

        known = Memo(outcomes)

        def roster(frame: Frame, bodies: list[int]) -> Frame:
            for playing in steps:
                if not (listed := known[frame, playing]):
                    frame = self._whole(playing, number, must_refuse=False)(frame, bodies)
                    continue
                casts, up_to = listed
                cast = self.random.choices(casts, cum_weights=up_to)[0] if len(casts) > 1 else casts[0]
                if cast is None:
                    self.counts["skipped", number, True] += 1
                else:
                    frame, bodies[:] = cast[0], recast(cast[1], bodies)
            return frame

        return roster

    def _whole(self, playing: Playing, number: int, must_refuse: bool) -> Step:
        certain: dict[tuple[int, ...], tuple[Frame, tuple[int, ...]] | None] = {}

        def whole(frame: Frame, bodies: list[int]) -> Frame:
            key, rolled = tuple(bodies), self.source.rolled
            if key in certain:
                after = certain[key]
            else:
                table = attempt(playing, self.frames.join(frame, bodies), self.source, must_refuse)
                after = self.frames.split(table) if table else None
                if rolled == self.source.rolled and len(certain) < REMEMBERED // 10:
                    certain[key] = after
            if (after is None) != must_refuse:
                self.counts["failed" if must_refuse else "skipped", number, True] += 1
            if after and not must_refuse:
                frame, bodies[:] = after
            return frame

        return whole

    def _wait(self, frame: Frame, bodies: list[int]) -> Frame:
        waits, after = self.waits[frame]
        for slot, wait in waits:
            bodies[slot] = wait(bodies[slot])
        return after

    def _waits(self, frame: Frame) -> tuple[list[tuple[int, Callable[[int], int]]], Frame]:
        assert frame.pending
        seconds, turns, turn_of = frame.pending
        clock, waits = frame.table.scene.clock, []
        for id, slot in frame.slots.items():
            if seconds or turns:
                waits.append((slot, self.waiting(frame.rules[slot], turns, clock, seconds)))
            if id == turn_of:
                waits.append((slot, self.move(frame.rules[slot], TURN)))
        return waits, self.frames.after_waiting(frame)

    def _waiting(self, rules: Rules, turns: bool, clock: int, seconds: int) -> Callable[[int], int]:
        waiting, ctx = Waiting(self.frames.bodies, self.forks, rules, turns), Roller(*rules[1:], self.random)

        def wait(body: int) -> int:
            self._mind_limits()
            return waiting.followed(ctx, body, clock, seconds)

        return remembering(ctx, wait)
