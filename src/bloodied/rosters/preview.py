"""What a GM should know of a roster before saying yes to it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from bloodied.errors import harmless, listed
from bloodied.kit import counted
from bloodied.language.line import Line
from bloodied.rosters.columns import squashed

MOST_PROBLEMS = 20


def _some(items: list[str], most: int = 8) -> str:
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return listed(items)


def told_problems(rows_by_problem: Mapping[str, list[str]]) -> list[str]:
    """A line for each problem, with the rows that have it."""
    lines = [f"{_some(rows, 4)}: {problem}" for problem, rows in rows_by_problem.items()]
    told = [line[0].upper() + line[1:] for line in lines[:MOST_PROBLEMS]]
    if len(lines) > MOST_PROBLEMS:
        told.append(f"…and {len(lines) - MOST_PROBLEMS:,} other problems.")
    return told


@dataclass
class Roster:
    """What was read. `str(roster)` is the preview, and nothing is imported while there are `problems`."""

    format: str
    templates: bool
    columns: dict[str, str]
    """Each heading, and the field that it fills. One with none is left out."""
    encoding: str = ""
    """What its text was read as, unless that was Unicode."""
    has_players: bool = False
    new: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    """Those of the `new` templates that take the place of others."""
    already: list[str] = field(default_factory=list)
    unexpressed: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)

    @property
    def what(self) -> str:
        return counted(len(self.new), "template" if self.templates else "creature")

    def summary(self) -> Iterator[str]:
        read = (
            heading if squashed(heading) == squashed(name) else f"{heading} as {name}"
            for heading, name in self.columns.items()
            if name
        )
        yield f"Read ({self.format}): {harmless(listed(read))}."
        if self.encoding:
            yield f"It is not UTF-8, and was read as {self.encoding}. If its letters look wrong, name its encoding."
        if left_out := [heading for heading, name in self.columns.items() if not name]:
            yield f"Left out: {harmless(listed(left_out))}."
        yield from (f"Could not be expressed, so left out: {harmless(each)}" for each in self.unexpressed)
        if self.already:
            yield f"Already here, and left as they are: {_some(self.already)}."
        if self.replaced:
            yield f"These replace templates of the same name: {_some(self.replaced)}."
        if self.problems:
            return
        yield f"{self.what}: {_some(self.new)}." if self.new else "Nothing is new."
        if self.new and not self.templates and not self.has_players:
            yield "They all join as foes. If they are the party, give player=yes for all rows."

    def __str__(self) -> str:
        return "\n".join([*self.summary(), *self.problems])
