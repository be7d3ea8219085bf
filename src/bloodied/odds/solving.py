"""Answers a program's questions: exactly if the budget allows, and otherwise by sampling."""

import gc
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeVar

from bloodied.odds.assumptions import Assumptions, StartAgain
from bloodied.odds.dependencies import Dependencies, Slice
from bloodied.odds.exact import Exact
from bloodied.odds.open_questions import with_questions_settled
from bloodied.odds.program import Do, Program, walk
from bloodied.odds.report import exact_report, sampled_report
from bloodied.odds.results import Odds
from bloodied.odds.survey import Survey
from bloodied.probability.budget import STATES, Budget, OverBudget
from bloodied.table.table import Table

T = TypeVar("T")
Progress = Callable[[int, int], None]
"""Is told how many runs are done, and of how many."""


class Effort(NamedTuple):
    budget: int = STATES
    samples: int | None = None
    """Unless it is given, `Batches` decides."""
    seed: int = 0
    progress: Progress | None = None


@contextmanager
def _no_collecting() -> Iterator[None]:
    """The solver makes many objects and frees few, so the collector is run only when a solver is finished with."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _exactly(program: Program, table: Table, budget: Budget, dependencies: Dependencies) -> dict[Hashable, Fraction]:
    """Solves the slices that the answers need. Then, if that is cheap, it solves others to count their skips."""
    counts: dict[Hashable, Fraction] = {}
    solved: list[Slice] = []
    uncounted = [each for each in dict.fromkeys(walk(program)) if type(each) is Do]

    def solve_all(slices: list[Slice], budget: Budget) -> None:
        """Nothing is counted until all are solved, because each may check what another assumes."""
        results: list[tuple[Slice, dict[Hashable, Fraction], set[Do]]] = []
        for followed in slices:
            if followed is None or not any(followed <= (other or set()) for other in solved):
                if results or solved:
                    gc.collect(0)
                solver = Exact(dependencies, followed, budget)
                results.append((followed, solver.solve(program, table), solver.maybe_skipped))
                del solver
        for followed, found, unsure in results:
            counts.update(found)
            solved.append(followed)
            uncounted[:] = [do for do in uncounted if do in unsure or not dependencies.is_played_in(do, followed)]

    solve_all(dependencies.slices_for_answers(), budget)
    spare = Budget(budget.states // 10)
    while uncounted:
        with suppress(OverBudget):
            solve_all(dependencies.slices_for_skips(uncounted.pop(0)), spare)
    return counts


def _solved(program: Program, table: Table, survey: Survey, effort: Effort) -> Odds:
    start = time.process_time()
    assumptions, budget = Assumptions(table.scene.rulings.round_seconds), Budget(effort.budget)

    def until_assumptions_hold(attempt: Callable[[Dependencies], T]) -> T:
        while True:
            with suppress(StartAgain):
                return attempt(Dependencies(program, survey, assumptions))

    with suppress(OverBudget):
        budget.spend(1)
        fractions = until_assumptions_hold(partial(_exactly, program, table, budget))
        return Odds("exact", time.process_time() - start, *exact_report(program, fractions))

    spent = time.process_time() - start
    from bloodied.odds.batches import Batches  # numpy takes longer to load than most exact answers take.

    start = time.process_time() - spent  # Loading it is start-up, and not solving.

    gc.collect(0)
    sampling = Batches(effort.seed, effort.samples, effort.progress)
    counts, runs = until_assumptions_hold(partial(sampling.counts, program, table))
    return Odds("sampled", time.process_time() - start, *sampled_report(program, counts, runs), runs, effort.seed)


def solve(program: Program, table: Table, effort: Effort) -> Odds:
    program, table = with_questions_settled(program, table)
    survey = Survey(program, table)
    with _no_collecting():
        return _solved(program, table, survey, effort)
