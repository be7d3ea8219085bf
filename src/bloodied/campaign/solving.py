"""The odds of a script, from the library."""

from collections.abc import Iterable, Mapping
from typing import TypedDict, Unpack

from bloodied import limits
from bloodied.errors import Invalid
from bloodied.kit import Value, Whole
from bloodied.language.script import QUESTIONS, Statement, parse_script
from bloodied.odds.answers import Odds
from bloodied.odds.solving import Effort, solve
from bloodied.odds.sweeps import Sweep, sweep
from bloodied.odds.workers import Progress
from bloodied.table.table import Table


class How(TypedDict, total=False):
    budget: int
    """The most states to solve exactly. Past it, the script is sampled."""
    samples: int
    seed: int
    progress: Progress | None


def _effort(how: How) -> Effort:
    effort = Effort(**how)
    Whole(least=0, most=limits.BUDGET).parse(str(effort.budget))
    Whole(least=1, most=limits.SAMPLES).parse(str(effort.samples))
    return effort


def _script(text: str) -> list[Statement]:
    statements = parse_script(text)
    if not statements:
        raise Invalid(f"The script is empty. It needs commands, and a {' or '.join(QUESTIONS)} line.")
    return statements


def solve_from(table: Table, text: str, how: How) -> Odds:
    return solve(_script(text), table, _effort(how))


def solve_script(text: str, **how: Unpack[How]) -> Odds:
    """Answers a script's `chance-of` and `spread-of` lines."""
    return solve_from(Table(), text, how)


def sweep_script(text: str, vary: Mapping[str, Iterable[Value]], **how: Unpack[How]) -> Sweep:
    """Solves it for each combination of values. A key is an option, or `NAME.FIELD` for a field on an `add` line."""
    return sweep(_script(text), Table(), vary, _effort(how))
