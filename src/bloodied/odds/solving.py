"""Answers a program's questions: exactly if the budget allows, and otherwise by sampling."""

import gc
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeVar

from bloodied import limits
from bloodied.errors import ExpectationFailed, Invalid
from bloodied.kit import Value
from bloodied.odds.assumptions import Assumptions, StartAgain
from bloodied.odds.budget import STATES, Budget, OverBudget
from bloodied.odds.dependencies import Dependencies, Slice
from bloodied.odds.exact import Exact
from bloodied.odds.open_questions import with_questions_settled
from bloodied.odds.program import ChanceOf, Do, Expect, ExpectRefusal, Instruction, Loop, Program, SpreadOf, walk
from bloodied.odds.results import Answer, Chance, Odds, Skipped
from bloodied.odds.survey import Survey
from bloodied.table.table import Table

T = TypeVar("T")
SAMPLES = 40_000
"""Enough for a 95% interval within ±0.5 points."""
Progress = Callable[[int, int], None]
"""Is told how many runs are done, and of how many."""


class Effort(NamedTuple):
    budget: int = STATES
    samples: int = SAMPLES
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
        results = []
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


def _raise_failures(program: Program, counts: Mapping[Instruction, Chance]) -> None:
    """For the first line that is an endless loop or a failed expectation."""
    for instruction, chance in counts.items():
        line, shown = instruction.line, f"{chance} ({chance.ratio})" if 0 < len(chance.ratio) <= 40 else str(chance)
        if isinstance(instruction, Loop) and chance.fraction is None:
            raise Invalid(
                f"Line {line}: this loop may never end. In sampled runs, the probability that it outlasts "
                f"{limits.LOOP_PASSES:,} passes is {shown}."
            )
        if isinstance(instruction, Loop):
            raise Invalid(f"Line {line}: this loop may never end. The probability of that is {shown}.")
        if isinstance(instruction, Expect | ExpectRefusal):
            wanted = instruction.words if isinstance(instruction, Expect) else f"a refusal of {instruction.words}"
            often = f"{chance.probability:.4g} times a run, on average"
            often = f"with probability {shown}" if instruction in program else often
            raise ExpectationFailed(f"Line {line}: Expected {wanted} in every outcome, but it fails {often}.")


def _report(
    program: Program, counts: Mapping[Hashable, Chance], never: Chance
) -> tuple[tuple[Answer, ...], tuple[Skipped, ...]]:
    by_instruction = {key: each for key, each in counts.items() if isinstance(key, Instruction)}
    by_instruction = dict(sorted(by_instruction.items(), key=lambda item: item[0].line))
    _raise_failures(program, by_instruction)
    spreads: defaultdict[int, dict[Value, Chance]] = defaultdict(dict)
    for key, chance in counts.items():
        if isinstance(key, tuple):
            spreads[key[0]][key[1]] = chance
    answers = []
    for place, question in enumerate(program):
        if isinstance(question, ChanceOf):
            answers.append(Answer(str(question.words), spreads[place].get(True, never)))
        elif isinstance(question, SpreadOf):
            answers.append(Answer(str(question.words), spread=dict(sorted(spreads[place].items()))))
    skipped = [Skipped(each.line, str(each.words), times.probability) for each, times in by_instruction.items()]
    return tuple(answers), tuple(skipped)


def _sampled(count: int, runs: int) -> Chance:
    """A line in a loop can be skipped more than once in a run."""
    return Chance.sampled(count, runs) if count <= runs else Chance(count / runs, 0, count / runs)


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
        report = _report(
            program, {key: Chance.exact(each) for key, each in fractions.items()}, Chance.exact(Fraction())
        )
        return Odds("exact", time.process_time() - start, *report)

    from bloodied.odds.batches import Sampling  # numpy takes longer to load than most exact answers take.

    gc.collect(0)
    sampling = Sampling(effort.seed, effort.samples, effort.progress)
    counts, runs = until_assumptions_hold(partial(sampling.counts, program, table))
    report = _report(program, {key: _sampled(count, runs) for key, count in counts.items()}, _sampled(0, runs))
    return Odds("sampled", time.process_time() - start, *report, runs, effort.seed)


def solve(program: Program, table: Table, effort: Effort) -> Odds:
    program, table = with_questions_settled(program, table)
    survey = Survey(program, table)
    with _no_collecting():
        return _solved(program, table, survey, effort)
