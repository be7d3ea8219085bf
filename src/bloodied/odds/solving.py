"""Answers a script's questions: exactly if the budget allows, and otherwise by sampling."""

import gc
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from bloodied import limits
from bloodied.errors import ExpectationFailed, Invalid
from bloodied.kit import Value
from bloodied.language.line import Line
from bloodied.language.script import QUESTIONS, Statement
from bloodied.odds.exact.nodes import Tally
from bloodied.odds.exact.rows import Retie
from bloodied.odds.exact.solver import Exact
from bloodied.odds.results import Answer, Chance, Odds, Skipped
from bloodied.odds.sampled.workers import Progress, sample
from bloodied.odds.shared.budget import STATES, Budget, OverBudget
from bloodied.odds.shared.slicing import Slice, Survey, walk
from bloodied.table.table import Table

SAMPLES = 40_000
"""Enough for a 95% interval within ±0.5 points."""
Spreads = dict[int, dict[Value, Chance]]


class Effort(NamedTuple):
    budget: int = STATES
    samples: int = SAMPLES
    seed: int = 0
    progress: Progress | None = None


@contextmanager
def no_collecting() -> Iterator[None]:
    """The solver makes many objects and frees none, so the collector's passes would be pure waste."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _exactly(
    statements: list[Statement], table: Table, survey: Survey, states: int
) -> tuple[Spreads, dict[Tally, Chance]]:
    needed, spare = ([], []) if survey.shifting else survey.slices()
    spreads: dict[int, dict[Value, Fraction]] = {}
    tallies: dict[Tally, Fraction] = {}

    def solve(solver: Exact) -> None:
        for (kind, number), times in solver.solve(statements, table).items():
            if solver.followed is None or survey.closure(survey.seeds.get(number, frozenset())) <= solver.followed:
                tallies[kind, number] = times
        spreads.update(solver.spreads)

    budget = Budget(states)
    spare_budget = Budget(states // 10)
    slices: list[Slice | None] = [*needed] or [None]
    for followed in slices:
        solve(Exact(survey, followed, budget))
    for followed in spare:
        with suppress(OverBudget, Retie):
            solve(Exact(survey, followed, spare_budget))
    chances = {
        number: {value: Chance.exact(each) for value, each in spread.items()} for number, spread in spreads.items()
    }
    return chances, {tally: Chance.exact(times) for tally, times in tallies.items()}


def _raise_failures(statements: list[Statement], tallies: Mapping[Tally, Chance]) -> None:
    """For the first line that is an endless loop or a failed expectation."""
    lines = {statement.number: statement for statement in walk(statements)}
    top = {statement.number for statement in statements}
    for (kind, number), chance in sorted(tallies.items(), key=lambda item: item[0][1]):
        shown = f"{chance} ({chance.ratio})" if 0 < len(chance.ratio) <= 40 else str(chance)
        if kind == "endless" and chance.fraction is None:
            raise Invalid(
                f"Line {number}: this loop may never end. In sampled runs, the probability that it outlasts "
                f"{limits.LOOP_PASSES:,} passes is {shown}."
            )
        if kind == "endless":
            raise Invalid(f"Line {number}: this loop may never end. The probability of that is {shown}.")
        if kind == "failed":
            statement = lines[number]
            wanted = f"a refusal of {statement.line}" if statement.kind == "refused" else statement.line.after(1)
            if number in top:
                often = f"with probability {shown}"
            else:
                often = f"{chance.probability:.4g} times a run, on average"
            raise ExpectationFailed(f"Line {number}: Expected {wanted} in every outcome, but it fails {often}.")


def _answer(question: Statement, spread: dict[Value, Chance]) -> Answer:
    asked = str(question.line.after(1))
    if question.kind == "chance-of":
        return Answer(asked, spread[True])
    return Answer(asked, spread=dict(sorted(spread.items())))


def _report(
    statements: list[Statement], spreads: Spreads, tallies: Mapping[Tally, Chance]
) -> tuple[tuple[Answer, ...], tuple[Skipped, ...]]:
    _raise_failures(statements, tallies)
    lines = {statement.number: statement.line for statement in walk(statements)}
    answers = [_answer(each, spreads[each.number]) for each in statements if each.kind in QUESTIONS]
    skipped = [Skipped(number, str(lines[number]), times.probability) for (_, number), times in sorted(tallies.items())]
    return tuple(answers), tuple(skipped)


def solve(statements: list[Statement], table: Table, effort: Effort) -> Odds:
    if table.scene.pending or any(creature.queue for creature in table.creatures.values()):
        statements = [Statement(0, "settle", Line(()), []), *statements]
        table = replace(table, scene=replace(table.scene, pending=None))
    survey = Survey(statements, table)
    start = time.process_time()
    with suppress(OverBudget), no_collecting():
        try:
            exact = _exactly(statements, table, survey, effort.budget)
        except Retie:
            survey.tie_loose()
            exact = _exactly(statements, table, survey, effort.budget)
        report = _report(statements, *exact)
        return Odds("exact", time.process_time() - start, *report)
    return _by_sampling(statements, table, effort, time.process_time() - start)


def _by_sampling(statements: list[Statement], table: Table, effort: Effort, seconds: float) -> Odds:
    """`seconds` have gone already, on trying for an exact answer."""
    counts, runs, sampling = sample(statements, table, effort.seed, effort.samples, effort.progress)
    spreads: Spreads = {
        each.number: {True: Chance.sampled(0, runs)} if each.kind == "chance-of" else {} for each in statements
    }
    tallies = {}
    for (kind, number, value), count in counts.items():
        if kind == "answer":
            spreads[number][value] = Chance.sampled(count, runs)
        elif count <= runs:
            tallies[kind, number] = Chance.sampled(count, runs)
        else:
            tallies[kind, number] = Chance(count / runs, 0, count / runs)
    return Odds("sampled", seconds + sampling, *_report(statements, spreads, tallies), runs, effort.seed)
