"""Follows every outcome of a fight.

What one creature's turn leads to does not depend on the turn order, so it is worked out once for each outcome. For each
order, those rows are then multiplied out round by round, or with no limit on rounds solved as a Markov chain.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from math import comb, gcd, prod
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from bloodied.engine.creature import Creature
from bloodied.engine.stat_blocks import CombatAction
from bloodied.engine.time_actions import ChangeTurn
from bloodied.errors import Invalid
from bloodied.kit import Dice, Modifier
from bloodied.odds.fights.setting import Fight, countdowns, drop_slot
from bloodied.odds.initiatives import open_slots, scores_and_turn, table_with, turn_slot, turn_state
from bloodied.odds.layouts import TurnState
from bloodied.odds.results import percent
from bloodied.odds.steps import for_planning
from bloodied.probability.budget import RULE, TABLE, OverBudget, Trend
from bloodied.probability.markov import absorbed
from bloodied.probability.memo import Memo, Numbers
from bloodied.probability.weights import BITS, MASK, Row, or_none, pushed, scaled
from bloodied.table import tactics
from bloodied.table.attacks import make_action, readiness
from bloodied.table.operations import ForEach, Operation
from bloodied.table.turn_order import in_turn_order
from bloodied.table.turns import turn_of

if TYPE_CHECKING:
    from bloodied.odds.exact import Exact

NEW_ROUND = ""
"""Stands among the ids of a turn order for the time between two rounds."""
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
        self.creatures = fight.layout.table.creatures
        self.shifts = {id: BITS * solver.layouts.slots[id] for id in self.creatures}
        self.sides = {side: [it.id for it in tactics.members(self.creatures, side)] for side in ("party", "foes")}
        self.is_up = {id: solver.steps.measures[tactics.is_up, fight.layout.states[id]] for id in self.creatures}
        noted = self.creatures if fight.operation.notes_drops else ()
        self.drop_bits = {id: 1 << BITS * drop_slot(solver.layouts, id) for id in noted}
        self.rows: defaultdict[str, dict[int, Row]] = defaultdict(dict)
        """For each creature's turn, and for `NEW_ROUND`, where it takes each outcome."""
        self.is_over: Memo[int, bool] = Memo(lambda key: not all(self._anyone_up(key, side) for side in self.sides))
        self._plans = Memo.of(self._plan)
        self._solved = Memo.of(self._solve)
        self.most_outcomes = self.orders_left = 1

    def _anyone_up(self, key: int, side: str) -> bool:
        return any(self.is_up[id][key >> self.shifts[id] & MASK] for id in self.sides[side])

    def _plan(self, id: str, action: CombatAction, modifier: Modifier, ids: tuple[str, ...]) -> list[Operation]:
        targets = [self.creatures[each] for each in ids]
        return list(make_action(self.creatures[id], action, modifier, targets, self.fight.operation.commands))

    def _aimed(self, group: Row, attacker: Creature, action: CombatAction) -> dict[tuple[str, ...], Row]:
        """The outcomes by whom the action is made on."""
        solver, aim, count = self.solver, tactics.aim_for(attacker, action), action.targets
        side = [
            (id, self.shifts[id], solver.steps.measures[aim.priority, self.layout.states[id]])
            for id in self.sides[aim.side]
        ]
        solver.budget.spend(RULE * len(group[1]))
        by_candidates: defaultdict[tuple[str, ...], dict[int, int]] = defaultdict(dict)
        for key, weight in group[1].items():
            priorities = {id: priority[key >> shift & MASK] for id, shift, priority in side}
            by_candidates[tuple(aim.candidates(priorities, count)) if self._anyone_up(key, aim.side) else ()][key] = (
                weight
            )
        aimed: dict[tuple[str, ...], Row] = {}
        for candidates, weights in by_candidates.items():
            ways = comb(len(candidates), picked := min(count, len(candidates)))
            solver.budget.spend(ways * (TABLE + len(weights)))
            solver.gather(
                aimed, ((ids, scaled((group[0], weights), 1, ways)) for ids in combinations(candidates, picked))
            )
        return aimed

    def _acted(self, id: str, group: Row) -> Iterator[Row]:
        solver, attacker = self.solver, self.creatures[id]
        for ready, part in solver.by_value(group, readiness, id, self.layout).items():
            going = [part]
            for action in tactics.intentions(attacker, ready):
                aimed, going = self._aimed(solver.joined(going), attacker, action) if going else {}, []
                for ids, some in aimed.items():
                    after = (
                        solver.perform(self._plans[id, action, ready.modifier, ids], self.layout, some) if ids else some
                    )
                    if ids and tactics.ends_turn(action):
                        yield after
                    else:
                        going.append(after)
            yield from going

    def _after(self, step: str, group: Row) -> Row:
        solver, layout = self.solver, self.layout
        group = solver.perform([ForEach(ChangeTurn())], layout, group)
        if step == NEW_ROUND:
            return solver.perform([ForEach(self.fight.between_rounds(self.fight.operation.rounds))], layout, group)
        group = solver.perform(turn_of(step, for_planning(layout)), layout, group)
        return solver.joined(self._acted(step, group))

    def _rows_for(self, step: str, keys: Collection[int], steps_ahead: int) -> dict[int, Row]:
        """Works out all the new outcomes in one go. Each carries its place among them in a slot, to be told apart."""
        rows, budget = self.rows[step], self.solver.budget
        if not (new := [key for key in keys if key not in rows]):
            return rows
        shift, additions = BITS * self.solver.layouts.slots["origin"], budget.additions
        over, weights = self._after(step, (1, {key | at << shift: 1 for at, key in enumerate(new)}))
        budget.additions = additions  # This is done only once, so it is no guide to the cost of later rounds.
        budget.spend(RULE * len(new) + 10 * len(weights), len(rows))
        found: list[defaultdict[int, int]] = [defaultdict(int) for _ in new]
        for key, weight in weights.items():
            at = key >> shift & MASK
            key ^= at << shift
            for id, bit in self.drop_bits.items() if step != NEW_ROUND else ():
                key |= 0 if self.is_up[id][key >> self.shifts[id] & MASK] else bit
            found[at][key] += weight
        for key, row in zip(new, found, strict=True):
            shared = gcd(over, *row.values())
            rows[key] = over // shared, {after: weight // shared for after, weight in row.items()}
        # If the next turns multiply the outcomes as this one has, it is better to give up now.
        reached = len(set().union(*found))
        growth = min(
            reached * (reached / len(new)) ** min(steps_ahead, len(self.creatures) - 1, 20), self.most_outcomes
        )
        budget.foresee(0, int(growth) * (len(self.creatures) if self.fight.operation.rounds is None else 1))
        return rows

    def _step(self, step: str, group: Row, steps_ahead: int) -> tuple[Row | None, Row | None]:
        """The outcomes in which the fight goes on, and those in which it stops."""
        over, weights = pushed(group, self._rows_for(step, group[1], steps_ahead), SPARSE, self.solver.budget)
        self.solver.budget.add_up(STEP + 10 * len(weights), over.bit_length())
        self.solver.budget.spend(0, len(weights))
        ended = {key: weights[key] for key in weights if step != NEW_ROUND and self.is_over[key]}
        return or_none(over, {key: it for key, it in weights.items() if key not in ended}), or_none(over, ended)

    def _foresee_countdowns(self, keys: Collection[int], steps: int) -> None:
        """An outcome with a countdown comes back as a new one in every round, until that runs out."""
        measures, seconds = self.solver.steps.measures, self.layout.table.scene.rulings.round_seconds
        left = [(measures[countdowns, self.layout.states[id]], shift) for id, shift in self.shifts.items()]
        longest = (max((it for each, shift in left for it in each[key >> shift & MASK]), default=0) for key in keys)
        nodes = sum(longest) // seconds * steps
        self.solver.budget.foresee(TABLE * nodes, nodes)

    def _to_the_end(self, steps: Sequence[str], group: Row, rounds: int) -> Iterator[tuple[Stop, Row]]:
        """A node of the chain is the place of the next step and an outcome, or once it is over that of the last."""
        nodes: Numbers[tuple[int, int, bool]] = Numbers()
        start = group[0], {nodes[0, key, False]: weight for key, weight in group[1].items()}
        rows: dict[int, Row] = {}
        fresh, at = list(group[1]), 0
        while fresh:
            step, following, known = steps[at], (at + 1) % len(steps), len(nodes)
            if step == NEW_ROUND:
                self._foresee_countdowns(fresh, len(steps))
            found = self._rows_for(step, fresh, len(steps))
            for key in fresh:
                ends = (
                    (after, weight, step != NEW_ROUND and self.is_over[after])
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
        hp = (solver.values_in(group, _hit_points, id, self.layout) for ids in self.sides.values() for id in ids)
        self.most_outcomes = len(group[1]) * prod(max(each) + 1 for each in hp)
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
                    for slot, number in [*zip(slots, scores, strict=False), (turn_slot(solver.layouts), state)]:
                        row = solver.add(row, slot, number)
                ends[rounds].append(row)
        return {rounds: solver.joined(rows) for rounds, rows in ends.items()}


def _hit_points(creature: Creature) -> int:
    """Roughly how many states hits could bring it to."""
    return 0 if creature.state.dead else abs(int(creature.state.max_hp)) + 3
