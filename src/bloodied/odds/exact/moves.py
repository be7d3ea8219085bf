"""Where one command takes each of a creature's bodies. No step is worked out twice."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import gcd
from typing import Any

from bloodied.engine.verbs import rule_for
from bloodied.kit import Command
from bloodied.odds.exact.pieces import Pieces, row_of_pieces
from bloodied.odds.shared.bodies import Bodies, Rules
from bloodied.odds.shared.budget import RULE, OverBudget
from bloodied.odds.shared.contexts import Ending, Explorer, Forks, Postponer
from bloodied.odds.shared.weights import Mass, Row


class Move(dict[int, Row]):
    """`variants` are the command for each way that its own dice can fall, with their weights.

    There are three ways to find a row. The first two use stand-ins to share work between bodies, and a rule that trips
    over a stand-in, or refuses, is simply run the plain way.
    """

    def __init__(self, bodies: Bodies, forks: Forks, rules: Rules, variants: Sequence[tuple[Command, int]]) -> None:
        self.bodies = bodies
        self.forks = forks
        self.system = rules.system
        self.variants = variants
        self.over = sum(weight for _, weight in variants)
        self.rule = rule_for(rules.system, variants[0][0].verb())
        self.ctx = Explorer(rules.options, rules.round_seconds, forks)
        self.postponer = Postponer(rules.options, rules.round_seconds, forks)
        self.endings: dict[Any, Row] = {}
        self.pieces: Pieces | None = None
        self.may_watch = True

    def __missing__(self, body: int) -> Row:
        if body in self.bodies.running:
            row = self._plainly(body)
        else:
            try:
                row = self._by_pieces(self.bodies.states[body]) or self._by_endings(self.bodies.states[body])
            except OverBudget:
                raise
            except Exception:
                self.may_watch = False
                self.forks.abandon()
                row = self._plainly(body)
        self.forks.budget.spend(RULE * len(self.variants), len(self.bodies.states))
        self[body] = row
        return row

    def _plainly(self, body: int) -> Row:
        mass: Mass[int] = Mass()
        for command, weight in self.variants:
            step = partial(self.bodies.step, self.system, self.ctx, body, self.rule, command)
            for after, share, over in self.forks.outcomes(step, RULE):
                mass.add(after, weight * share, self.over * over)
        return mass.row()

    def _outcomes(self, state: Any) -> Iterator[tuple[Any, int, int]]:
        for command, weight in self.variants:
            for after, share, over in self.forks.outcomes(partial(self.rule, self.ctx, state, command), 3 * RULE):
                yield after, weight * share, self.over * over

    def _by_pieces(self, state: Any) -> Row | None:
        if self.may_watch and self.pieces is None:
            field = row_of_pieces(state)
            self.pieces = Pieces(field, len(getattr(state, field)), self.bodies.number) if field else None
            self.may_watch = field is not None
        return self.pieces.row(state, self._outcomes) if self.may_watch and self.pieces is not None else None

    def _by_endings(self, state: Any) -> Row:
        """Steps that end in the same rule on the same state share the outcomes of that ending."""
        rule, ctx, forks, number = self.rule, self.postponer, self.forks, self.bodies.number
        common = 1
        weights: dict[int, int] = {}
        ends: list[tuple[int, int, int, Row]] = []
        for command, weight in self.variants:
            while True:
                after = rule(ctx, state, command)
                if type(after) is Ending:
                    ends.append((weight, forks.weight, forks.over, self.endings.get(after.key) or self._ending(after)))
                elif forks.depth:
                    ends.append((weight, forks.weight, forks.over, (1, {number(after): 1})))
                else:
                    body = number(after)
                    weights[body] = weights.get(body, 0) + weight
                if not forks.depth or not forks.advance():
                    break
                forks.budget.spend(RULE)
        for weight, share, over, (under, row) in ends:
            if common % (over := over * under):
                scale = over // gcd(common, over)
                common, weights = common * scale, {body: ways * scale for body, ways in weights.items()}
            weight *= share * (common // over)
            for body, ways in row.items():
                weights[body] = weights.get(body, 0) + weight * ways
        return self.over * common, weights

    def _ending(self, ending: Ending) -> Row:
        forks = Forks(self.forks.budget, self.forks.time_passes)
        rule, state = ending.key
        ctx = Explorer(self.ctx.options, self.ctx.round_seconds, forks)
        mass: Mass[int] = Mass()
        for after, weight, over in forks.outcomes(partial(rule, ctx, state), RULE):
            mass.add(self.bodies.number(after), weight, over)
        row = self.endings[ending.key] = mass.row()
        return row
