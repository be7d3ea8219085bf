"""The sampler's tables, against plain dicts and exact counts."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from bloodied.dice import Dice
from bloodied.dice.distribution import totals
from bloodied.probability.arrays import ArrayMemo, ArrayTable, Cells, rolled
from bloodied.probability.budget import Budget, OverBudget, Trend
from bloodied.probability.forks import RandomFork
from bloodied.probability.transition import REFUSED, Transition


def assert_near(found, truth):
    """By Hoeffding's inequality, 40,000 draws miss a chance by over 0.015 less than one time in thirty million."""
    counts, whole = Counter(found.tolist()), sum(truth.values())
    assert len(found) >= 40_000
    assert counts.keys() <= truth.keys()
    assert {key: counts[key] / len(found) for key in truth} == pytest.approx(
        {key: ways / whole for key, ways in truth.items()}, abs=0.015
    )


@pytest.mark.parametrize("text", ["7", "3d4+1", "4d6kh3", "4d5kl2", "1d8-1d6-1", "5-2d4kh1+2d3kl1"])
def test_rolled_dice_fall_as_they_are_counted(text):
    dice = Dice.parse(text)
    assert_near(rolled(dice, 40_000, np.random.default_rng(1)), dict(totals(dice)))


def test_the_largest_dice_do_not_overflow():
    assert rolled(Dice.parse("200d1000"), 100, np.random.default_rng(1)).mean() == pytest.approx(100_100, rel=0.03)


def test_an_array_memo_is_its_function_and_calls_it_once_for_each_key():
    random, calls = np.random.default_rng(2), Counter()

    def work_out(key):
        calls[key] += 1
        return key % 1009 - 500

    memo = ArrayMemo(work_out)
    for size in (1, 5, 3000, 10, 20_000, 20_000):
        keys = random.integers(0, 90, size) << 32 | random.integers(0, 90, size)
        assert memo(keys).tolist() == [key % 1009 - 500 for key in keys.tolist()]
    assert set(calls.values()) == {1}


def test_an_array_table_is_its_function():
    random, test = np.random.default_rng(2), ArrayTable(lambda number: number % 3 == 0)
    for most in (1, 2, 3, 50, 7, 5000):
        numbers = random.integers(0, most, 200)
        assert test(numbers).tolist() == (numbers % 3 == 0).tolist()


class Coins(Transition):
    """From an odd start: refused one time in four, and otherwise the start plus a d3. An even start stays."""

    runs = 0

    def run(self, start, forks):
        self.runs += 1
        if start % 2 == 0:
            return start
        return start + forks.fork_total(Dice.of(1, 3)) if forks.fork(4, [(True, 3), (False, 1)]) else REFUSED


def draw(transition, starts):
    cells = Cells(lambda key: (transition, key), RandomFork(Random(3)))
    return cells.draw(starts, np.random.default_rng(3), lambda: None)


def test_a_cell_that_many_runs_reach_is_listed_once():
    coins, starts = Coins(Budget(0)), np.arange(120_000) % 3 + 1
    found = draw(coins, starts)
    assert_near(found[starts == 1], {2: 1, 3: 1, 4: 1, REFUSED: 1})
    assert_near(found[starts == 2], {2: 1})
    assert_near(found[starts == 3], {4: 1, 5: 1, 6: 1, REFUSED: 1})
    assert coins.runs == (1 + 4) + 1 + (1 + 4)  # One run first shows whether there is anything to list.


def test_a_cell_that_one_run_reaches_is_rolled_once():
    coins, starts = Coins(Budget(0)), np.arange(40_000) * 2 + 1
    found = draw(coins, starts)
    assert_near(np.where(found == REFUSED, 0, found - starts), {0: 1, 1: 1, 2: 1, 3: 1})
    assert coins.runs == len(starts)


@pytest.mark.parametrize(
    ("outcomes", "additions", "passes_left", "hopeless"),
    [(400, 10, 1, False), (400, 10, 2, True), (1, 50_000, 8, False), (1, 50_000, 10, True), (0, 50_000, 99, False)],
)
def test_a_trend_is_carried_forward_unless_the_outcomes_are_dwindling(outcomes, additions, passes_left, hopeless):
    budget = Budget(1_000)
    trend = Trend(budget, [(1, range(1))])
    budget.add_up(additions, 0)
    try:
        trend.look_ahead([(1, range(outcomes))], passes_left)
    except OverBudget:
        assert hopeless
    else:
        assert not hopeless
