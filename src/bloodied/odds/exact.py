"""Follows every outcome at once, with whole numbers for weights, and merges equal outcomes after each step.

A group is a `Row`. Its keys are integers that hold each followed creature's state number in a field of `BITS` bits.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import gcd, lcm, prod
from typing import Any, NamedTuple

from bloodied.dice.distribution import effort, totals
from bloodied.engine.actions import Elapse
from bloodied.kit import Amount, Value
from bloodied.odds.budget import BITS_FOR_AN_ADDITION, RULE, Budget
from bloodied.odds.dependencies import Dependencies, Slice
from bloodied.odds.exact_time import Refusal, after_waiting
from bloodied.odds.interpreter import Groups, Interpreter
from bloodied.odds.layouts import Layout
from bloodied.odds.markov import absorbed
from bloodied.odds.memo import Memo
from bloodied.odds.program import Branch, Do, Loop, Program, Repeat
from bloodied.odds.states import States
from bloodied.odds.steps import Applying, Test
from bloodied.odds.table_steps import Editing
from bloodied.odds.transitions import Acting, Rules
from bloodied.odds.weights import BITS, MASK, Mass, Row, merged, pushed, pushed_in_slot, scaled
from bloodied.table.table import Table

Falls = list[tuple[Sequence[int], int]]
"""Each way that a command's own dice can fall: the totals of its amounts, and in how many ways they come up."""
NODE = 10
"""The effort for each outcome of each pass of a loop."""
GROWING = 6
"""For how many more passes the number of outcomes is expected to grow as it has in the last one."""
STRETCH = 4
"""A long script's cost is judged from this many lines at a time. Half of what is left is taken to be like them."""


class Progress(NamedTuple):
    additions: int
    outcomes: int
    bits: int


def _joined(first: Row | None, second: Row | None) -> Row | None:
    return merged(first, second) if first and second else first or second


def _or_none(over: int, weights: dict[int, int]) -> Row | None:
    return (over, weights) if weights else None


class Exact(Interpreter[Row]):
    def __init__(self, dependencies: Dependencies, followed: Slice, budget: Budget) -> None:
        super().__init__(dependencies, followed, budget)
        self.counts: Mass[Hashable] = Mass()
        self._transitions = Memo(self._transitions_of)
        self._waits = Memo.of(self._rows_of_waiting)
        self._nodes: list[tuple[Any, Any]] = []
        """In a loop, each outcome has a number: its place here. A count is stored as an outcome with no layout."""
        self._node_numbers = Memo(self._new_node)
        self._passes = Memo.of(self._one_pass)

    def solve(self, program: Program, table: Table) -> dict[Hashable, Fraction]:
        """How often each key is counted in one run, on average."""
        layout, numbers = self.starting_numbers(table)
        groups = {layout: (1, {sum(number << BITS * slot for slot, number in numbers.items()): 1})}
        before, lines = self._progress(groups), 0
        lines_left = sum(isinstance(each, Do | Branch) for each in program)
        for instruction, after in zip(program, self.run(program, groups), strict=True):
            if isinstance(instruction, Do | Branch):
                lines, lines_left = lines + 1, lines_left - 1
            if lines == STRETCH or isinstance(instruction, Repeat | Loop):
                before, lines = (
                    self._look_ahead(before, after, lines_left // (2 * STRETCH) if lines == STRETCH else 0),
                    0,
                )
        return {key: Fraction(*count) for key, count in self.counts.items()}

    def join(self, first: Row, second: Row) -> Row:
        self.budget.spend(len(first[1]) + len(second[1]))
        return merged(first, second)

    def by_chance(self, group: Row, percent: int) -> tuple[Row | None, Row | None]:
        shared = gcd(percent, 100)
        hits, tries = percent // shared, 100 // shared
        return scaled(group, hits, tries) if hits else None, scaled(group, tries - hits, tries)

    def by_test(self, group: Row, test: Test) -> tuple[Row | None, Row | None]:
        (over, weights), shift, holds = group, BITS * test.slot, test.holds
        self.budget.spend(3 * len(weights))
        passed = {key: weight for key, weight in weights.items() if holds[key >> shift & MASK]}
        if not passed or len(passed) == len(weights):
            return (group, None) if passed else (None, group)
        return (over, passed), (over, {key: weight for key, weight in weights.items() if key not in passed})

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
            return _or_none(*pushed(group, rows, states.states, self.budget))
        return _or_none(*pushed_in_slot(group, slot, rows, self.budget))

    def _falls(self, amounts: Sequence[Amount]) -> Falls:
        self.budget.spend(sum(effort(amount.dice) for amount in amounts if amount.dice))
        each = [totals(amount.dice) if amount.dice else ((amount.total, 1),) for amount in amounts]
        self.budget.spend(5 * RULE * prod(map(len, each)), prod(map(len, each)))
        return [([total for total, _ in fall], prod(ways for _, ways in fall)) for fall in product(*each)]

    def _transitions_of(self, applying: Applying) -> list[tuple[int, list[Acting]]]:
        """Each target's transition for each fall of the dice. A lone target has one for all of them."""
        falls = self._falls(applying.amounts)
        if len(applying.targets) == 1:
            return [(1, [applying.targets[0].transition(falls)])]
        self.budget.spend(5 * RULE * len(falls) * len(applying.targets))
        return [(ways, [each.transition([(fall, 1)]) for each in applying.targets]) for fall, ways in falls]

    def apply(self, group: Row, applying: Applying) -> tuple[Row | None, Row | None]:
        falls = self._transitions[applying]
        if len(falls) == 1:
            return self._apply_one_fall(group, applying, falls[0][1])
        done = refused = None
        over = sum([ways for ways, _ in falls])
        for ways, transitions in falls:
            more_done, more_refused = self._apply_one_fall(scaled(group, ways, over), applying, transitions)
            done, refused = _joined(done, more_done), _joined(refused, more_refused)
            self.budget.spend(len(done[1]) if done else 0, len(done[1]) if done else 0)
        return done, refused

    def _apply_one_fall(
        self, group: Row, applying: Applying, transitions: list[Acting]
    ) -> tuple[Row | None, Row | None]:
        """First the targets that must accept, and then those that may be passed over."""
        if len(transitions) == 1 and not applying.may_miss_all:
            slot, transition = applying.targets[0].slot, transitions[0]
            return self._pushed(group, slot, transition.states, transition), self._refusing(group, slot, transition)
        steps = list(zip(applying.targets, transitions, strict=True))
        required = [(each.slot, transition) for each, transition in steps if not each.target.optional]
        done, untouched = (group, None) if required or applying.may_miss_all else (None, group)
        refused, not_refused = None, _or_none(*group)
        for slot, transition in required:
            done = self._pushed(done, slot, transition.states, transition)
            if transition.refusals:
                refused = _joined(refused, self._refusing(not_refused, slot, transition))
                not_refused = self._pushed(not_refused, slot, transition.states, transition.staying_if_accepted)
        for slot, transition in ((each.slot, transition) for each, transition in steps if each.target.optional):
            accepted = self._pushed(_joined(done, untouched), slot, transition.states, transition)
            done = _joined(accepted, self._refusing(done, slot, transition))
            untouched = self._refusing(untouched, slot, transition)
        return done, refused or untouched

    def _refusing(self, group: Row | None, slot: int, transition: Acting) -> Row | None:
        return (
            self._pushed(group, slot, transition.states, transition.staying_if_refused) if transition.refusals else None
        )

    def _rows_of_waiting(self, rules: Rules, elapse: Elapse, clock: int, timed: bool) -> Memo[int, Row]:
        return Memo(lambda start: after_waiting((1, {start: 1}), rules, elapse, clock, timed))

    def wait(self, group: Row, slot: int, rules: Rules, elapse: Elapse, clock: int, timed: bool) -> Row | None:
        try:
            if len(self.layouts.slots) == 1 and elapse.seconds > rules.now.round_seconds:
                return after_waiting(group, rules, elapse, clock, timed)
            return self._pushed(group, slot, rules.states, self._waits[rules, elapse, clock, timed])
        except Refusal:
            return None

    def edit(self, group: Row, editing: Editing) -> tuple[Groups[Row], Row | None]:
        over, weights = group
        by_start: defaultdict[tuple[int, ...], dict[int, int]] = defaultdict(dict)
        if not editing.slots:
            by_start[()] = weights
        for key, weight in weights.items() if editing.slots else ():
            by_start[tuple([key >> BITS * slot & MASK for slot in editing.slots])][key] = weight
        common = lcm(*[editing[start][0] for start in by_start])
        size = sum([len(editing[start][1]) * len(keys) for start, keys in by_start.items()])
        self.budget.spend(size * (3 + len(self.layouts.slots) // 4), size // 4)
        edited: defaultdict[Layout, defaultdict[int, int]] = defaultdict(lambda: defaultdict(int))
        refused: dict[int, int] = {}
        for start, keys in by_start.items():
            under, row = editing[start]
            if ways := editing.refusals.get(start, 0) * (common // under):
                refused |= {key: weight * ways for key, weight in keys.items()}
            for result, ways in row.items():
                layout, numbers = editing.results[result]
                kept = ~sum([MASK << BITS * slot for slot, _ in numbers])
                written = sum([number << BITS * slot for slot, number in numbers])
                after, ways = edited[layout], ways * (common // under)
                for key, weight in keys.items():
                    after[key & kept | written] += weight * ways
        self.budget.spend(0, sum(map(len, edited.values())))
        return {layout: (over * common, after) for layout, after in edited.items()}, _or_none(over * common, refused)

    def _progress(self, groups: Groups[Row]) -> Progress:
        bits = max([over.bit_length() for over, _ in groups.values()], default=0)
        return Progress(self.budget.additions, sum([len(weights) for _, weights in groups.values()]), bits)

    def _look_ahead(self, before: Progress, groups: Groups[Row], times: int) -> Progress:
        """Gives up now, if doing that many more times what has been done since `before` would be over the budget."""
        now = self._progress(groups)
        if now.outcomes >= before.outcomes:
            additions, mean_bits = (
                (now.additions - before.additions) * times,
                now.bits + (now.bits - before.bits) * times // 2,
            )
            outcomes = now.outcomes + (now.outcomes - before.outcomes) * min(times, GROWING)
            self.budget.foresee(additions + additions * mean_bits // BITS_FOR_AN_ADDITION, outcomes)
        return now

    def repeat(self, repeat: Repeat, groups: Groups[Row]) -> Groups[Row]:
        before = self._progress(groups)
        for left in reversed(range(repeat.times)):
            groups = self.block(repeat.body, groups)
            before = self._look_ahead(before, groups, left)
        return groups

    def _new_node(self, node: tuple[Layout | None, Hashable]) -> int:
        self._nodes.append(node)
        return len(self._nodes) - 1

    def _as_nodes(self, groups: Groups[Row], counts: Mass[Hashable]) -> Row:
        numbers = self._node_numbers
        over = lcm(*[under for under, _ in groups.values()], *[under for _, under in counts.values()])
        weights = {numbers[None, key]: weight * (over // under) for key, (weight, under) in counts.items()}
        for layout, (under, keys) in groups.items():
            scale = over // under
            weights.update({numbers[layout, key]: weight * scale for key, weight in keys.items()})
        self.budget.spend(RULE + NODE * len(weights), len(self._nodes))
        return over, weights

    def _goes_on(self, loop: Loop, node: int) -> bool:
        layout, key = self._nodes[node]
        return bool(layout) and all(holds[key >> BITS * slot & MASK] for slot, holds in self.steps.tests[loop, layout])

    def _one_pass(self, loop: Loop, node: int) -> Row:
        layout, key = self._nodes[node]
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
        over, weights = absorbed(start, rows, self._node_numbers[None, loop], self.budget)
        after: defaultdict[Layout, dict[int, int]] = defaultdict(dict)
        for node, weight in weights.items():
            layout, key = self._nodes[node]
            if layout is None:
                self.counts.add(key, weight, over)
            else:
                after[layout][key] = weight
        return {layout: (over, keys) for layout, keys in after.items()}
