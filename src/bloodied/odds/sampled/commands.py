"""A script's commands as steps that roll. A step that rolled nothing is remembered, and not run again."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import accumulate, product
from math import prod
from random import Random
from typing import Any

from bloodied.engine.dice_sources import SeededDice
from bloodied.engine.timers import TURN
from bloodied.engine.verbs import rule_for
from bloodied.errors import Invalid
from bloodied.kit import Amount, Command, Value
from bloodied.language.script import Statement, at_line
from bloodied.odds.shared.bodies import Rules
from bloodied.odds.shared.budget import Budget, OverBudget
from bloodied.odds.shared.contexts import Forks, Roller, thrown
from bloodied.odds.shared.frames import Frame, Frames
from bloodied.odds.shared.memo import Memo
from bloodied.odds.shared.plans import Fan, Roster, fanned, plan_for
from bloodied.odds.shared.playing import Playing, attempt
from bloodied.odds.shared.recasting import Recast, recastings
from bloodied.odds.shared.waiting import Waiting
from bloodied.table.acting import dealt

Step = Callable[[Frame, list[int]], Frame]
"""Changes the bodies in place, and returns the new frame."""
Counts = Counter[tuple[str, int, Value]]
"""How often each (kind, line, value) came up: a question's answer, or a tally."""

REMEMBERED = 150_000
"""States held before the sampler forgets them all, which is what bounds its memory."""
LISTED = 5_000
"""The budget for listing every outcome of a roster order. Past it, the order is played afresh in each run."""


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


def _every_total(amount: Amount) -> list[int]:
    """One for each way that its dice can fall."""
    if not amount.dice:
        return [amount.total]
    each_die = (range(1, sides + 1) for sides in amount.dice.sides)
    return [amount.dice.total(faces) for faces in product(*each_die)]


class Commands:
    """Holds all that is remembered, so the sampler forgets by making a new one."""

    def __init__(self, frames: Frames, source: SeededDice, counts: Counts, mind_limits: Callable[[], None]) -> None:
        self.frames = frames
        self.source = source
        self.random: Random = source.random
        self.counts = counts
        self._mind_limits = mind_limits
        self.forks = Forks(Budget(0))
        self.move = cache(self._move)
        self.waiting = cache(self._waiting)
        self.waits = Memo(self._waits)

    def _move(self, rules: Rules, command: Command) -> Callable[[int], int]:
        ctx = Roller(rules.options, rules.round_seconds, self.random)
        rule = rule_for(rules.system, command.verb())
        step = self.frames.bodies.step
        return remembering(ctx, lambda body: step(rules.system, ctx, body, rule, command))

    def step(self, statement: Statement, frame: Frame) -> Step:
        plan = plan_for(self.frames, frame, statement)
        number = statement.number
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
        falls = list(product(*map(_every_total, amounts)))
        if len(falls) == 1:
            return lambda: falls[0]
        return lambda: falls[int(random() * len(falls))]

    def _fan(self, frame: Frame, plan: Fan, number: int) -> Step:
        random = self.random.random
        fall = self._fall(plan.amounts)
        chance = plan.chance / 100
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
        def outcomes(key: tuple[Frame, Playing]) -> tuple[list[Recast | None], list[float]] | None:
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
                    frame = cast.frame
                    bodies[:] = cast.bodies(bodies)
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
        clock = frame.table.scene.clock
        waits = []
        for id, slot in frame.slots.items():
            if seconds or turns:
                waits.append((slot, self.waiting(frame.rules[slot], turns, clock, seconds)))
            if id == turn_of:
                waits.append((slot, self.move(frame.rules[slot], TURN)))
        return waits, self.frames.after_waiting(frame)

    def _waiting(self, rules: Rules, turns: bool, clock: int, seconds: int) -> Callable[[int], int]:
        waiting = Waiting(self.frames.bodies, self.forks, rules, turns)
        ctx = Roller(rules.options, rules.round_seconds, self.random)

        def wait(body: int) -> int:
            self._mind_limits()
            return waiting.followed(ctx, body, clock, seconds)

        return remembering(ctx, wait)
