"""One script under several values of an option or a sheet field."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice, product
from math import prod
from typing import TYPE_CHECKING

from msgspec import Struct

from bloodied import limits
from bloodied.engine.registry import installed
from bloodied.errors import Invalid, Refused, quoted, unknown
from bloodied.kit import Value
from bloodied.kit.system import spell
from bloodied.language.line import Arg, Line
from bloodied.language.script import Statement, with_options
from bloodied.language.templates import BY_NAME, name_words
from bloodied.odds.program import Do, compiled, walk
from bloodied.odds.results import Odds
from bloodied.odds.solving import Effort, solve
from bloodied.table.table import Table

if TYPE_CHECKING:
    from bloodied.odds.questions.fight_results import FightOdds


class Case(Struct, frozen=True):
    values: tuple[str, ...]
    odds: "Odds | FightOdds"


class Sweep(Struct, frozen=True):
    """A case for each combination of the `keys`' values."""

    keys: tuple[str, ...]
    cases: tuple[Case, ...]

    @property
    def assumptions(self) -> tuple[str, ...]:
        """For fights, all that any case assumes."""
        return tuple(dict.fromkeys(each for case in self.cases for each in getattr(case.odds, "assumptions", ())))

    @property
    def rows(self) -> list[list[str]]:
        """A header, and a line for each case."""
        header = [*self.keys, *(each.question for each in self.cases[0].odds.answers), "method"]
        rows = [header, *([*case.values, *case.odds.summaries] for case in self.cases)]
        if any(ratings := [getattr(case.odds, "rating", None) for case in self.cases]):
            for row, cell in zip(rows, ["XP", *(each.in_brief if each else "" for each in ratings)], strict=True):
                row.insert(-1, cell)
        return rows


def parse_variation(text: str) -> tuple[str, Iterable[Value]]:
    """`Kara.con=10..18`, `Kara.hp=20..60..10`, `saves-counted=attempted,passed`, or with `|` between whole lists."""
    key, equals, values = text.partition("=")
    if not equals or not values:
        raise Invalid(f"{quoted(text)} does not say what to vary. Write KEY=A,B,C or NAME.FIELD=10..18.")
    if span := re.fullmatch(r"(-?[0-9]{1,9})\.\.(-?[0-9]{1,9})(?:\.\.([1-9][0-9]{0,8}))?", values):
        if int(span[1]) > int(span[2]):
            raise Invalid(f"{quoted(values)} is not a range from low to high.")
        return key, range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))
    return key, [value.strip() for value in values.split("|" if "|" in values else ",")]


def _with(line: Line, key: str, value: str) -> Line:
    others = [arg for arg in line.args[2:] if arg.key != key and (arg.key or arg.text.lower() != key)]
    # A monster that is given other HP must stay that monster.
    by_name = [BY_NAME] * (key == "hp" and not any(arg.key in ("hp", "like") for arg in line.args))
    return Line((*line.args[:2], *others, Arg(value, key), *by_name))


def _name_added(line: Line) -> str:
    return " ".join(name_words(line.args[1:], installed()[0])) if line.verb == "add" and line.args[1:] else ""


def _varied(statements: Sequence[Statement], name: str, key: str, value: str) -> list[Statement]:
    """With no `name` it is an option, which then holds throughout, whatever the script says."""

    def line(statement: Statement) -> Line:
        verb = statement.line.verb
        args = statement.line.args
        if not name and verb == "option":
            return Line(tuple(Arg(value, arg.key) if arg.key.rpartition(".")[2] == key else arg for arg in args))
        adds_it = name and _name_added(statement.line).casefold() == name.casefold()
        return _with(statement.line, key, value) if adds_it else statement.line

    return [
        each._replace(
            line=line(each),
            body=_varied(each.body, name, key, value),
            otherwise=_varied(each.otherwise, name, key, value),
        )
        for each in statements
    ]


def each_case(
    vary: Mapping[str, Iterable[Value]], solve_case: Callable[[Mapping[str, str]], "Odds | FightOdds"]
) -> Sweep:
    """`solve_case` is given one value for each key."""
    if not isinstance(vary, Mapping) or any(isinstance(values, Value) for values in vary.values()):
        raise Invalid('What to vary is a list of values for each key, as in: {"Goblin.count": [4, 6, 8]}.')
    choices = {key: [spell(value) for value in islice(values, limits.CASES + 1)] for key, values in vary.items()}
    if not 0 < prod(map(len, choices.values())) <= limits.CASES:
        raise Invalid(f"A comparison has 1 to {limits.CASES} cases.")
    cases = []
    for values in product(*choices.values()):
        case = dict(zip(choices, values, strict=True))
        try:
            cases.append(Case(values, solve_case(case)))
        except Refused as error:
            raise error.prefixed(f"With {', '.join(map('='.join, case.items()))}:") from None
    return Sweep(tuple(choices), tuple(cases))


def sweep(statements: list[Statement], table: Table, vary: Mapping[str, Iterable[Value]], effort: Effort) -> Sweep:
    lines = [each.words for each in walk(compiled(statements)) if type(each) is Do and each.words]
    added = list(filter(None, map(_name_added, lines)))
    for name, _, _ in (key.rpartition(".") for key in vary):
        if name and name.casefold() not in map(str.casefold, added):
            raise unknown("name on an add line", name, added)

    def solve_case(values: Mapping[str, str]) -> Odds:
        script, options = statements, []
        for key, value in values.items():
            name, _, field = key.rpartition(".")
            script = _varied(script, name, field.lower(), value)
            options += [] if name else [(field.lower(), value)]
        return solve(compiled(with_options(script, options)), table, effort)

    return each_case(vary, solve_case)
