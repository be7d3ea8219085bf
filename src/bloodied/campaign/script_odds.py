"""The odds of a script, from the library."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TypedDict, Unpack

from bloodied import limits
from bloodied.campaign.scripts import script_under
from bloodied.errors import Invalid
from bloodied.kit import Value, Whole
from bloodied.kit.fields import Field
from bloodied.language.script import QUESTIONS, Statement
from bloodied.odds.program import compiled
from bloodied.odds.questions.fight_results import FightOdds
from bloodied.odds.questions.sweeps import Case, Sweep, sweep
from bloodied.odds.results import Odds
from bloodied.odds.solving import Effort, Progress, solve
from bloodied.probability.budget import STATES
from bloodied.table.table import Table


class How(TypedDict, total=False):
    budget: int
    """The most states to solve exactly. Past it, the script is sampled."""
    samples: int
    seed: int
    progress: Progress | None
    house_rules: str
    """The text of a house-rules file."""


def effort_of(how: How, budget: int = STATES) -> Effort:
    effort = Effort(budget)._replace(**{name: value for name, value in how.items() if name in Effort._fields})  # type: ignore[arg-type]
    for name, kind in ("budget", Whole(least=0, most=limits.BUDGET)), ("samples", Whole(least=1, most=limits.SAMPLES)):
        if (value := getattr(effort, name)) is not None:
            Field(name, name, kind, None).parse(str(value))
    return effort


def _script(text: str, table: Table, how: How) -> list[Statement]:
    statements = script_under(text, how.get("house_rules", ""), table)
    if not statements:
        raise Invalid(f"The script is empty. It needs commands, and a {' or '.join(QUESTIONS)} line.")
    return statements


def solve_from(table: Table, text: str, how: How) -> Odds:
    return solve(compiled(_script(text, table, how)), table, effort_of(how))


def sweep_from(table: Table, text: str, vary: Mapping[str, Iterable[Value]], how: How) -> Sweep:
    return sweep(_script(text, table, how), table, vary, effort_of(how))


def solve_script(text: str, **how: Unpack[How]) -> Odds:
    """Answers a script's `chance-of` and `spread-of` lines."""
    return solve_from(Table(), text, how)


def sweep_script(text: str, vary: Mapping[str, Iterable[Value]], **how: Unpack[How]) -> Sweep:
    """Solves it for each combination of values. A key is an option, or `NAME.FIELD` for a field on an `add` line."""
    return sweep_from(Table(), text, vary, how)


def without_and_with(solve_under: Callable[[How], Odds | FightOdds], how: How) -> Sweep:
    cases = {"without": How(**{**how, "house_rules": ""}), "with": how}
    return Sweep(("house rules",), tuple(Case((name,), solve_under(each)) for name, each in cases.items()))


def compare_house_rules(text: str, **how: Unpack[How]) -> Sweep:
    """Solves it without its `house_rules`, and with them."""
    return without_and_with(partial(solve_from, Table(), text), how)
