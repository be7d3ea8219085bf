"""Finds the outcomes of one command's rule with less work, by using what the rule declares as it runs.

Steps that `end_with` the same rule on the same state share that ending's outcomes. A step that touches `only_part` of
its state shares its outcomes with other states.

An outcome here is the number of the new state with no timing. In the bits above that, it has one for each timer that
the rule restarted.
"""

from collections.abc import Sequence
from functools import partial
from math import lcm
from typing import Any

from bloodied.engine.verbs import Rule
from bloodied.kit import Command
from bloodied.odds.contexts import Ending, PostponingContext, SolverContext
from bloodied.odds.parts import SharedParts
from bloodied.odds.states import States
from bloodied.probability.budget import RULE, Budget, OverBudget
from bloodied.probability.forks import EveryFork
from bloodied.probability.memo import Memo
from bloodied.probability.weights import BITS, Row


class EndingRows(dict[Any, Row]):
    """The outcomes of each rule and state that `end_with` has been given."""

    def __init__(self, states: States, ctx: SolverContext, budget: Budget) -> None:
        self.states = states
        self.ctx = ctx
        self.budget = budget
        self.timers: Memo[str, int] = Memo(lambda _: 1 << BITS + len(self.timers))
        """The bit for each timer."""
        self.bits: Memo[tuple[str, ...], int] = Memo(lambda keys: sum(self.timers[key] for key in keys if ctx.timed))

    def restarted(self, outcome: int) -> tuple[str, ...]:
        return tuple([key for key, bit in self.timers.items() if outcome & bit])

    def __missing__(self, ending: tuple[Any, Any]) -> Row:
        (rule, state), ctx = ending, self.ctx

        def run() -> int:
            ctx.restarted = ()
            return self.states.number(rule(ctx, state)) | self.bits[ctx.restarted]

        ctx.forks = forks = EveryFork(self.budget)
        row = self[ending] = forks.row(run, RULE)
        return row


class Shortcuts:
    """`commands` are the command for each way that its own dice can fall, with the number of ways."""

    def __init__(self, endings: EndingRows, rule: Rule, commands: Sequence[tuple[Command, int]]) -> None:
        self.endings = endings
        self.states, self.ctx, self.budget = endings.states, endings.ctx, endings.budget
        self.rule = rule
        self.commands = commands
        self.over = sum([ways for _, ways in commands])
        self.postponing = PostponingContext(
            self.ctx.options, self.ctx.round_seconds, self.ctx.timed, self.ctx.takes_offers
        )
        self.parts: SharedParts | None = None

    def row(self, state: Any) -> Row | None:
        """None if the rule refuses, fails, or uses the result of `end_with`. The caller then runs it the plain way."""
        self.budget.spend(RULE * len(self.commands), len(self.states.states))
        try:
            if self.parts is not None:
                return self.parts.row(state) or self._learn_parts(state, self.parts)
            row = self._by_endings(state)
        except OverBudget:
            raise
        except Exception:
            return None
        if self.postponing.part:
            self.parts = SharedParts(self.states, self.postponing.part[0])
        return row

    def _learn_parts(self, state: Any, parts: SharedParts) -> Row | None:
        ctx = self.ctx
        ctx.forks = forks = EveryFork(self.budget)
        outcomes: list[tuple[int, Any, int, int]] = []
        for command, ways in self.commands:
            ctx.part, ctx.restarted = None, ()
            for after, weight, over in forks.outcomes(partial(self.rule, ctx, state, command), 3 * RULE):
                if not ctx.part or ctx.part[0] != parts.field or ctx.restarted:
                    return None
                outcomes.append((ctx.part[1], after, ways * weight, self.over * over))
                ctx.part = None
        parts.learn(state, outcomes)
        return parts.row(state)

    def _by_endings(self, state: Any) -> Row:
        rule, ctx, number, bits = self.rule, self.postponing, self.states.number, self.endings.bits
        ctx.forks = forks = EveryFork(self.budget)
        weights: dict[int, int] = {}
        uncertain: list[tuple[int, int, int, Row]] = []
        for command, ways in self.commands:
            while True:
                ctx.restarted = ()
                after = rule(ctx, state, command)
                if type(after) is Ending:
                    uncertain.append((ways * forks.weight, forks.over, bits[ctx.restarted], self.endings[after.key]))
                elif forks.depth:
                    uncertain.append((ways * forks.weight, forks.over, bits[ctx.restarted], (1, {number(after): 1})))
                else:
                    outcome = number(after) | bits[ctx.restarted]
                    weights[outcome] = weights.get(outcome, 0) + ways
                if not forks.depth or not forks.advance():
                    break
                self.budget.spend(RULE)
        if not uncertain:
            return self.over, weights
        common = lcm(*{over * row[0] for _, over, _, row in uncertain})
        weights = {outcome: ways * common for outcome, ways in weights.items()}
        for weight, over, restarted, (under, outcomes) in uncertain:
            weight *= common // (over * under)
            for outcome, ways in outcomes.items():
                outcome |= restarted
                weights[outcome] = weights.get(outcome, 0) + weight * ways
        return self.over * common, weights
