"""Finds the outcomes of one command's rule with less work, by using what the rule declares as it runs.

Steps that `end_with` the same rule on the same state share that ending's outcomes. A step that touches `only_part` of
its state shares its outcomes with other states.
"""

from collections.abc import Sequence
from functools import partial
from math import gcd
from typing import Any

from bloodied.engine.verbs import Rule
from bloodied.errors import Refused
from bloodied.kit import Command
from bloodied.odds.budget import RULE, Budget
from bloodied.odds.contexts import Ending, PostponingContext, SolverContext
from bloodied.odds.forks import EveryFork
from bloodied.odds.parts import SharedParts
from bloodied.odds.states import States
from bloodied.odds.weights import Row


class Shortcuts:
    """`commands` are the command for each way that its own dice can fall, with the number of ways."""

    def __init__(
        self, states: States, ctx: SolverContext, rule: Rule, commands: Sequence[tuple[Command, int]], budget: Budget
    ) -> None:
        self.states = states
        self.ctx = ctx
        self.rule = rule
        self.commands = commands
        self.over = sum([ways for _, ways in commands])
        self.budget = budget
        self.postponing = PostponingContext(ctx.options, ctx.round_seconds, ctx.timed)
        self.endings: dict[Any, Row] = {}
        self.parts: SharedParts | None = None

    def row(self, state: Any) -> Row | None:
        """None if the rule refuses, or uses the result of `end_with`. The caller then runs it the plain way."""
        self.budget.spend(RULE * len(self.commands))
        try:
            if self.parts is not None:
                return self.parts.row(state) or self._learn_parts(state, self.parts)
            row = self._by_endings(state)
        except (Refused, AttributeError, TypeError):
            return None
        if self.postponing.part:
            self.parts = SharedParts(self.states, self.postponing.part[0])
        return row

    def _learn_parts(self, state: Any, parts: SharedParts) -> Row | None:
        ctx = self.ctx
        ctx.forks = forks = EveryFork(self.budget)
        outcomes: list[tuple[int, Any, int, int]] = []
        for command, ways in self.commands:
            ctx.part = None
            for after, weight, over in forks.outcomes(partial(self.rule, ctx, state, command), 3 * RULE):
                if not ctx.part or ctx.part[0] != parts.field:
                    return None
                outcomes.append((ctx.part[1], after, ways * weight, self.over * over))
                ctx.part = None
        parts.learn(state, outcomes)
        return parts.row(state)

    def _by_endings(self, state: Any) -> Row:
        rule, ctx, number = self.rule, self.postponing, self.states.number
        ctx.forks = forks = EveryFork(self.budget)
        common = 1
        weights: dict[int, int] = {}
        uncertain: list[tuple[int, int, Row]] = []
        for command, ways in self.commands:
            while True:
                after = rule(ctx, state, command)
                if type(after) is Ending:
                    row = self.endings.get(after.key) or self._ending(after)
                    uncertain.append((ways * forks.weight, forks.over, row))
                elif forks.depth:
                    uncertain.append((ways * forks.weight, forks.over, (1, {number(after): 1})))
                else:
                    reached = number(after)
                    weights[reached] = weights.get(reached, 0) + ways
                if not forks.depth or not forks.advance():
                    break
                self.budget.spend(RULE)
        for weight, over, (under, outcomes) in uncertain:
            if common % (over := over * under):
                scale = over // gcd(common, over)
                common, weights = common * scale, {reached: ways * scale for reached, ways in weights.items()}
            weight *= common // over
            for reached, ways in outcomes.items():
                weights[reached] = weights.get(reached, 0) + weight * ways
        return self.over * common, weights

    def _ending(self, ending: Ending) -> Row:
        rule, state = ending.key
        self.ctx.forks = forks = EveryFork(self.budget)
        row = self.endings[ending.key] = forks.row(lambda: self.states.number(rule(self.ctx, state)), RULE)
        return row
