"""Follows every outcome at once, with whole numbers for weights, and merges equal outcomes after each step.

A group is a `Row`. Its keys are integers that hold each followed creature's state number in a field of `BITS` bits.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import gcd, lcm, prod
from typing import Any, TypeVar

from bloodied.dice.distribution import effort, totals
from bloodied.kit import Amount, Dice, Value
from bloodied.odds.dependencies import Dependencies, Slice
from bloodied.odds.edits import EditTransition
from bloodied.odds.exact_waits import Refusal, after_waiting
from bloodied.odds.fights.exact import ExactFight
from bloodied.odds.fights.exact_orders import with_any_order
from bloodied.odds.fights.setting import Fight
from bloodied.odds.groups import Groups
from bloodied.odds.interpreter import Interpreter
from bloodied.odds.layouts import Layout
from bloodied.odds.program import Branch, Do, Loop, Program, Repeat
from bloodied.odds.states import States
from bloodied.odds.steps import FollowedApply, Tally, Test
from bloodied.odds.transitions import ActionTransition, Wait
from bloodied.probability.budget import RULE, TABLE, Budget, Trend, room_for
from bloodied.probability.markov import absorbed
from bloodied.probability.memo import Memo, Numbers
from bloodied.probability.weights import (
    BITS,
    MASK,
    Mass,
    Row,
    joined,
    merged,
    or_none,
    pushed,
    pushed_in_slot,
    scaled,
    summed,
)
from bloodied.table.table import Table

K = TypeVar("K")
Falls = list[tuple[Sequence[int], int]]
"""Each way that a command's own dice can fall: the totals of its amounts, and in how many ways they come up."""
NODE = 10
"""The effort for each outcome of each pass of a loop."""
STRETCH = 4
"""A long script's cost is judged from this many lines at a time. Half of what is left is taken to be like them."""


def _how_many(tests: Sequence[Test], key: int) -> int:
    return sum([holds[key >> BITS * slot & MASK] for slot, holds in tests])


def _holds(test: Test | Tally, key: int) -> bool:
    return (
        test.holds[key >> BITS * test.slot & MASK] if isinstance(test, Test) else test.holds(_how_many(test.tests, key))
    )


class Exact(Interpreter[Row]):
    def __init__(self, dependencies: Dependencies, followed: Slice, budget: Budget) -> None:
        super().__init__(dependencies, followed, budget)
        self.counts: Mass[Hashable] = Mass()
        self._transitions = Memo(self._transitions_of)
        self._waits: Memo[Wait, Memo[int, Row]] = Memo(lambda wait: Memo(lambda at: after_waiting((1, {at: 1}), wait)))
        self._nodes: Numbers[tuple[Any, Any]] = Numbers()
        """For loops, each layout and key has a number. A count is numbered too, with None for its layout."""
        self._fights = Memo(partial(ExactFight, self))
        self._passes = Memo.of(self._one_pass)

    def solve(self, program: Program, table: Table) -> dict[Hashable, Fraction]:
        """How often each key is counted in one run, on average."""
        layout, numbers = self.starting_numbers(table)
        groups = {layout: (1, {sum(number << BITS * slot for slot, number in numbers.items()): 1})}
        trend, lines_left = Trend(self.budget, groups.values()), sum(isinstance(each, Do | Branch) for each in program)
        for instruction, after in zip(program, self.run(program, groups), strict=True):
            if isinstance(instruction, Repeat | Loop):
                trend = Trend(self.budget, after.values())
            elif isinstance(instruction, Do | Branch) and (lines_left := lines_left - 1) % STRETCH == 0:
                trend.look_ahead(after.values(), lines_left // (2 * STRETCH))
        return {key: Fraction(*count) for key, count in self.counts.items()}

    def join(self, first: Row, second: Row) -> Row:
        self.budget.spend(len(first[1]) + len(second[1]))
        return merged(first, second)

    def by_chance(self, group: Row, percent: int) -> tuple[Row | None, Row | None]:
        shared = gcd(percent, 100)
        hits, tries = percent // shared, 100 // shared
        return scaled(group, hits, tries) if hits else None, scaled(group, tries - hits, tries)

    def by_slot(self, group: Row, test: Test) -> tuple[Row | None, Row | None]:
        (over, weights), shift, holds = group, BITS * test.slot, test.holds
        self.budget.spend(3 * len(weights))
        passed = {key: weight for key, weight in weights.items() if holds[key >> shift & MASK]}
        if not passed or len(passed) == len(weights):
            return (group, None) if passed else (None, group)
        return (over, passed), (over, {key: weight for key, weight in weights.items() if key not in passed})

    def _parts(self, group: Row, part_of: Callable[[int], K], effort: int) -> Iterator[tuple[K, Row]]:
        self.budget.spend(effort * len(group[1]))
        parts: defaultdict[K, dict[int, int]] = defaultdict(dict)
        for key, weight in group[1].items():
            parts[part_of(key)][key] = weight
        return ((part, (group[0], weights)) for part, weights in parts.items())

    def by_count(self, group: Row, tests: Sequence[Test]) -> Iterator[tuple[int, Row]]:
        return self._parts(group, partial(_how_many, tests), 5 + 3 * len(tests))

    def by_numbers(self, group: Row, slots: Sequence[int]) -> Iterator[tuple[tuple[int, ...], Row]]:
        return self._parts(group, lambda key: tuple([key >> BITS * slot & MASK for slot in slots]), 5 + 3 * len(slots))

    def assign(self, group: Row, slots: Sequence[int], dice: Dice, more: int = 0) -> Row:
        self.budget.spend(effort(dice))
        falls, ones = totals(dice), sum([1 << BITS * slot for slot in slots])
        # What is rolled into slots is an initiative, and each combination of those will have to be put in order.
        self.budget.foresee(TABLE * len(falls) ** (1 + more), len(group[1]) * len(falls) ** (1 + more))
        self.budget.spend(5 * len(group[1]) * len(falls))
        after: defaultdict[int, int] = defaultdict(int)
        for key, weight in group[1].items():
            for total, ways in falls:
                after[key & ~(MASK * ones) | total * ones] += weight * ways
        return group[0] * sum([ways for _, ways in falls]), after

    def add(self, group: Row, slot: int, amount: int) -> Row:
        self.budget.spend(2 * len(group[1]))
        return group[0], {key + (amount << BITS * slot): weight for key, weight in group[1].items()}

    def joined(self, groups: Iterable[Row]) -> Row:
        rows = list(groups)
        self.budget.spend(sum([len(weights) for _, weights in rows]))
        return summed(rows)

    def roll_for_a_fight(self, ids: tuple[str, ...], layout: Layout, group: Row) -> tuple[Layout, Row]:
        if self.ordered_later or layout.table.scene.round or layout.open.scores:
            return super().roll_for_a_fight(ids, layout, group)
        return with_any_order(self, layout, group, len(ids))

    def fight(self, fight: Fight, group: Row) -> dict[int, Row]:
        return self._fights[fight].play(group)

    def numbers_in(self, group: Row, slot: int) -> set[int]:
        return {key >> BITS * slot & MASK for key in group[1]}

    def count(self, key: Hashable, group: Row) -> None:
        self.counts.add(key, sum(group[1].values()), group[0])

    def count_values(self, place: int, group: Row, slot: int, read: Callable[[int], Value]) -> None:
        by_value: defaultdict[Value, int] = defaultdict(int)
        shift, value_of = BITS * slot, read if len(self.layouts.slots) == 1 else Memo(read).__getitem__
        for key, weight in group[1].items():
            by_value[value_of(key >> shift & MASK)] += weight
        for value, weight in by_value.items():
            self.counts.add((place, value), weight, group[0])

    def _pushed(self, group: Row | None, slot: int, states: States, rows: dict[int, Row]) -> Row | None:
        if group is None:
            return None
        if len(self.layouts.slots) == 1:
            return or_none(*pushed(group, rows, states.states, self.budget))
        return or_none(*pushed_in_slot(group, slot, rows, self.budget))

    def _falls(self, amounts: Sequence[Amount]) -> Falls:
        self.budget.spend(sum(effort(amount.dice) for amount in amounts if amount.dice))
        each = [totals(amount.dice) if amount.dice else ((amount.total, 1),) for amount in amounts]
        self.budget.spend(5 * RULE * prod(map(len, each)), prod(map(len, each)))
        return [([total for total, _ in fall], prod(ways for _, ways in fall)) for fall in product(*each)]

    def _transitions_of(self, applying: FollowedApply) -> list[tuple[int, list[ActionTransition]]]:
        """Each target's transition for each fall of the dice. A lone target has one for all of them."""
        falls = self._falls(applying.amounts)
        if len(applying.targets) == 1:
            return [(1, [applying.targets[0].transition(falls)])]
        self.budget.spend(5 * RULE * len(falls) * len(applying.targets))
        return [(ways, [each.transition([(fall, 1)]) for each in applying.targets]) for fall, ways in falls]

    def apply(self, group: Row, applying: FollowedApply) -> tuple[Row | None, Row | None]:
        falls = self._transitions[applying]
        if len(falls) == 1:
            return self._apply_one_fall(group, applying, falls[0][1])
        done = refused = None
        over = sum([ways for ways, _ in falls])
        for ways, transitions in falls:
            more_done, more_refused = self._apply_one_fall(scaled(group, ways, over), applying, transitions)
            done, refused = joined(done, more_done), joined(refused, more_refused)
            held = len(done[1]) * room_for(len(self.layouts.slots) * BITS) if done else 0
            self.budget.spend(held, held)
        return done, refused

    def _apply_one_fall(
        self, group: Row, applying: FollowedApply, transitions: list[ActionTransition]
    ) -> tuple[Row | None, Row | None]:
        """First the targets that must accept, and then those that may be passed over."""
        if len(transitions) == 1 and not applying.may_miss_all:
            slot, transition = applying.targets[0].slot, transitions[0]
            return self._pushed(group, slot, transition.states, transition), self._refusing(group, slot, transition)
        steps = list(zip(applying.targets, transitions, strict=True))
        required = [(each.slot, transition) for each, transition in steps if not each.target.optional]
        done, untouched = (group, None) if required or applying.may_miss_all else (None, group)
        refused, not_refused = None, or_none(*group)
        for slot, transition in required:
            done = self._pushed(done, slot, transition.states, transition)
            if transition.refusals:
                refused = joined(refused, self._refusing(not_refused, slot, transition))
                not_refused = self._pushed(not_refused, slot, transition.states, transition.staying_if_accepted)
        for slot, transition in ((each.slot, transition) for each, transition in steps if each.target.optional):
            accepted = self._pushed(joined(done, untouched), slot, transition.states, transition)
            done = joined(accepted, self._refusing(done, slot, transition))
            untouched = self._refusing(untouched, slot, transition)
        return done, refused or untouched

    def _refusing(self, group: Row | None, slot: int, transition: ActionTransition) -> Row | None:
        return (
            self._pushed(group, slot, transition.states, transition.staying_if_refused) if transition.refusals else None
        )

    def wait(self, group: Row, slot: int, wait: Wait) -> Row | None:
        try:
            if len(self.layouts.slots) == 1 and wait.seconds > wait.round_seconds:
                return after_waiting(group, wait)
            return self._pushed(group, slot, wait.transitions.states, self._waits[wait])
        except Refusal:
            return None

    def edit(self, group: Row, editing: EditTransition, more: int) -> tuple[Groups[Row], Row | None]:
        over, weights = group
        by_start: defaultdict[tuple[int, ...], dict[int, int]] = defaultdict(dict)
        if not editing.slots:
            by_start[()] = weights
        for key, weight in weights.items() if editing.slots else ():
            by_start[tuple([key >> BITS * slot & MASK for slot in editing.slots])][key] = weight
        common = lcm(*[editing[start][0] for start in by_start])
        size = sum([len(editing[start][1]) * len(keys) for start, keys in by_start.items()])
        self.budget.spend(size * (3 + len(self.layouts.slots) // 4), size // 4)
        if self.followed is None:  # The rest of a batch of newcomers will multiply the outcomes as this one does.
            self.budget.foresee(0, size * (size // len(weights)) ** more // 4)
        edited: defaultdict[Layout, defaultdict[int, int]] = defaultdict(lambda: defaultdict(int))
        refused: dict[int, int] = {}
        for start, keys in by_start.items():
            under, row = editing[start]
            if ways := editing.refusals.get(start, 0) * (common // under):
                refused |= {key: weight * ways for key, weight in keys.items()}
            for result, ways in row.items():
                layout, numbers = editing.results.listed[result]
                kept = ~sum([MASK << BITS * slot for slot, _ in numbers])
                written = sum([number << BITS * slot for slot, number in numbers])
                after, ways = edited[layout], ways * (common // under)
                for key, weight in keys.items():
                    after[key & kept | written] += weight * ways
        self.budget.spend(0, sum(map(len, edited.values())))
        return {layout: (over * common, after) for layout, after in edited.items()}, or_none(over * common, refused)

    def repeat(self, repeat: Repeat, groups: Groups[Row]) -> Groups[Row]:
        trend = Trend(self.budget, groups.values())
        for left in reversed(range(repeat.times)):
            groups = self.block(repeat.body, groups)
            trend.look_ahead(groups.values(), left)
        return groups

    def _as_nodes(self, groups: Groups[Row], counts: Mass[Hashable]) -> Row:
        numbers = self._nodes
        over = lcm(*[under for under, _ in groups.values()], *[under for _, under in counts.values()])
        weights = {numbers[None, key]: weight * (over // under) for key, (weight, under) in counts.items()}
        for layout, (under, keys) in groups.items():
            scale = over // under
            weights.update({numbers[layout, key]: weight * scale for key, weight in keys.items()})
        self.budget.spend(RULE + NODE * len(weights), len(self._nodes))
        return over, weights

    def _goes_on(self, loop: Loop, node: int) -> bool:
        layout, key = self._nodes.listed[node]
        return bool(layout) and any(
            all(_holds(test, key) for test in tests) for tests in self.steps.tests[loop, layout]
        )

    def _one_pass(self, loop: Loop, node: int) -> Row:
        layout, key = self._nodes.listed[node]
        outer, self.counts = self.counts, Mass()
        row = self._as_nodes(self.block(loop.body, {layout: (1, {key: 1})}), self.counts)
        self.counts = outer
        return row

    def loop(self, loop: Loop, groups: Groups[Row]) -> Groups[Row]:
        start = self._as_nodes(groups, Mass())
        rows: dict[int, Row] = {}
        goes_on = partial(self._goes_on, loop)
        seen, fresh = set(start[1]), deque(filter(goes_on, start[1]))
        effort = self.budget.effort
        while fresh:
            node = fresh.popleft()
            rows[node] = row = self._passes[loop, node]
            if more := row[1].keys() - seen:
                seen |= more
                fresh += filter(goes_on, more)
            # The first passes cost more than the rest, and solving the chain costs more than finding it.
            spent = effort - self.budget.effort
            self.budget.foresee(spent * len(fresh) // (len(rows) + 10) + 3 * spent)
        over, weights = absorbed(start, rows, self._nodes[None, loop], self.budget)
        after: defaultdict[Layout, dict[int, int]] = defaultdict(dict)
        for node, weight in weights.items():
            layout, key = self._nodes.listed[node]
            if layout is None:
                self.counts.add(key, weight, over)
            else:
                after[layout][key] = weight
        return {layout: (over, keys) for layout, keys in after.items()}
