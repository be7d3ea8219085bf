"""Follows every outcome of a fight.

For each turn order, the rows of `exact_turns` are multiplied out round by round, or with no limit on rounds solved as
a Markov chain.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import gcd
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from bloodied.errors import Invalid
from bloodied.kit import Dice
from bloodied.odds.fights.exact_turns import NEW_ROUND, ExactTurns
from bloodied.odds.fights.setting import Fight
from bloodied.odds.initiatives import open_slots, scores_and_turn, table_with, turn_state
from bloodied.odds.layouts import TurnState
from bloodied.odds.results import percent
from bloodied.odds.steps import for_planning
from bloodied.probability.budget import RULE, TABLE, OverBudget, Trend
from bloodied.probability.markov import absorbed
from bloodied.probability.memo import Memo, Numbers
from bloodied.probability.weights import Row, or_none, pushed, scaled
from bloodied.table.turn_order import in_turn_order

if TYPE_CHECKING:
    from bloodied.odds.exact import Exact

STEP = 500
"""The effort of a turn, however few its outcomes."""
SPARSE = range(1 << 62)
"""Tells `pushed` that its keys are too far apart for a list."""


class Stop(NamedTuple):
    """How many rounds had begun when the fight stopped, and whose turn it was, if anyone had had one."""

    rounds: int
    turn: str


class ExactFight:
    def __init__(self, solver: "Exact", fight: Fight) -> None:
        self.solver, self.fight, self.layout = solver, fight, fight.layout
        self.turns = ExactTurns(solver, fight)
        self.orders_left = 1
        self._solved = Memo.of(self._solve)

    def _step(self, step: str, group: Row, steps_ahead: int) -> tuple[Row | None, Row | None]:
        """The outcomes in which the fight goes on, and those in which it stops."""
        over, weights = pushed(group, self.turns.rows_for(step, group[1], steps_ahead), SPARSE, self.solver.budget)
        self.solver.budget.add_up(STEP + 10 * len(weights), over.bit_length())
        self.solver.budget.spend(0, len(weights))
        ended = {key: weights[key] for key in weights if step != NEW_ROUND and self.turns.is_over[key]}
        return or_none(over, {key: it for key, it in weights.items() if key not in ended}), or_none(over, ended)

    def _to_the_end(self, steps: Sequence[str], group: Row, rounds: int) -> Iterator[tuple[Stop, Row]]:
        """A node of the chain is the place of the next step and an outcome, or once it is over that of the last."""
        nodes: Numbers[tuple[int, int, bool]] = Numbers()
        start = group[0], {nodes[0, key, False]: weight for key, weight in group[1].items()}
        rows: dict[int, Row] = {}
        fresh, at = list(group[1]), 0
        while fresh:
            step, following, known = steps[at], (at + 1) % len(steps), len(nodes)
            if step == NEW_ROUND:
                self.turns.foresee_countdowns(fresh, len(steps))
            found = self.turns.rows_for(step, fresh, len(steps))
            for key in fresh:
                ends = (
                    (after, weight, step != NEW_ROUND and self.turns.is_over[after])
                    for after, weight in found[key][1].items()
                )
                row = {nodes[at if is_over else following, after, is_over]: weight for after, weight, is_over in ends}
                rows[nodes[at, key, False]] = found[key][0], row
                self.solver.budget.spend(RULE + 20 * len(row), len(nodes))
            fresh, at = [key for _, key, is_over in nodes.listed[known:] if not is_over], following
        over, weights = absorbed(start, rows, endless := nodes[-1, 0, True], self.solver.budget)
        if endless in weights:
            share = percent(weights[endless] / over * group[0] / sum(group[1].values()))
            raise Invalid(
                f"The fight may never end, with probability {share}. Give rounds=N, or a way to hurt each other."
            )
        by_turn: defaultdict[str, dict[int, int]] = defaultdict(dict)
        for node, weight in weights.items():
            at, key, _ = nodes.listed[node]
            by_turn[steps[at]][key] = weight
        return ((Stop(rounds + 1, id), (over, keys)) for id, keys in by_turn.items())

    def _solve(
        self, order: tuple[str, ...], had: frozenset[str], start: tuple[tuple[int, int], ...]
    ) -> list[tuple[Stop, Row]]:
        scene, most = self.layout.table.scene, self.fight.operation.rounds
        stops: list[tuple[Stop, Row]] = []
        group: Row | None = (1, dict(start))
        steps, rounds, turn = [id for id in order if id not in had] if scene.round else [], 0, ""
        trend = Trend(self.solver.budget, [])
        while True:
            for at, step in enumerate(steps, 1):
                if group:
                    group, ended = self._step(step, group, len(steps) - at if rounds == most else len(order))
                    stops += [(Stop(rounds, step), ended)] if ended else []
                    turn = step
            if not group or rounds == most:
                return [*stops, (Stop(rounds, turn), group)] if group else stops
            steps = [NEW_ROUND, *order] if rounds or scene.round else list(order)
            if most is None and steps[0] == NEW_ROUND and not self.solver.layouts.counts_on(scene, rounds):
                return [*stops, *self._to_the_end(steps, group, rounds)]
            if rounds == self.fight.most_rounds:
                raise OverBudget
            # Each order that is still to be solved is taken to cost as much as this one.
            trend.look_ahead([group], (self.fight.most_rounds - rounds) * self.orders_left * (rounds > 0))
            rounds += 1

    def _order(self, numbers: Sequence[int]) -> tuple[tuple[str, ...], TurnState]:
        """For the numbers in the layout's open slots."""
        (scores, turn), table = scores_and_turn(self.solver.layouts, self.layout, numbers), self.layout.table
        self.solver.budget.spend(TABLE // 10)
        if table.scene.round:
            first = {id: scores.pop(id) for id in self.fight.newly_ranked}
            play = for_planning(self.layout, table=table_with(table, scores, turn))
            play.reorder([replace(play.creatures[id], initiative=score) for id, score in first.items()])
            return tuple(play.order.ids), turn_state(play.table)
        order = in_turn_order(table_with(table, scores, None).creatures.values())
        return tuple([each.id for each in order]), TurnState()

    def play(self, group: Row) -> dict[int, Row]:
        solver, keeps, slots = self.solver, self.fight.keeps_order, open_slots(self.solver.layouts, self.layout)
        self.turns.start_from(group)
        starts: dict[tuple[tuple[str, ...], TurnState, tuple[int, ...]], Row] = {}
        for numbers, part in solver.by_numbers(group, slots):
            scores = numbers[: len(self.layout.open.scores)] if keeps else ()
            solver.gather(starts, [((*self._order(numbers), scores), solver.assign(part, slots, Dice()))])
        ends: defaultdict[int, list[Row]] = defaultdict(list)
        orders = {order for order, _, _ in starts}
        for (order, before, scores), (over, weights) in starts.items():
            orders.discard(order)
            self.orders_left = 1 + len(orders)
            shared = gcd(*weights.values())
            start = tuple(sorted((key, weight // shared) for key, weight in weights.items()))
            for (rounds, turn), row in self._solved[order, before.had, start]:
                row = scaled(row, shared, over)
                if keeps:
                    had = {*order[: order.index(turn) + 1], *(() if rounds else before.had)} if turn else set()
                    state = solver.layouts.turns[TurnState(turn, had=frozenset(had)) if turn else before]
                    for slot, number in [*zip(slots, scores, strict=False), (solver.layouts.turn_slot(), state)]:
                        row = solver.add(row, slot, number)
                ends[rounds].append(row)
        return {rounds: solver.joined(rows) for rounds, rows in ends.items()}
