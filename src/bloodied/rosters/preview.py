"""What a GM should know of a roster before saying yes to it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from bloodied import limits
from bloodied.errors import harmless, listed, squashed
from bloodied.kit import counted
from bloodied.language.line import Line
from bloodied.rosters.columns import FIFTH
from bloodied.rosters.values import in_lines

MOST_NAMES = 8
MOST_LINES = 50
"""In each list of a preview, unless everything is asked for."""
LOGGED_LINES = 3
LONGEST_THING = 300


class BadRow(NamedTuple):
    """`where` is its place in the file, such as "line 3"."""

    where: str
    name: str
    problem: str


def _some(items: list[str], most: int | None = MOST_NAMES) -> str:
    if most and len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return listed(items)


def _grouped(groups: Mapping[str, list[str]], between: str, most: int | None) -> list[str]:
    """A line for each thing that is said, with those that it is said of."""
    lines = [f"{_some(names, most and 4)}{between}{said}" for said, names in islice(groups.items(), most)]
    return lines + [f"…and {len(groups) - len(lines):,} more."] * (len(groups) > len(lines))


def _rarest_first(left_out: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """So that a hundred lines about one field do not crowd out the one about another."""
    fields = {thing: thing.partition(":")[0] if thing[:1].islower() else "" for thing in left_out}
    counts = Counter(fields.values())
    return {thing: left_out[thing] for thing in sorted(left_out, key=lambda it: (counts[fields[it]], fields[it]))}


def _told(rows: Iterable[BadRow], most: int | None) -> list[str]:
    by_problem = defaultdict(list)
    for where, name, problem in rows:
        by_problem[problem].append(f"{where} ({harmless(name[: limits.NAME])})" if name else where)
    return [line[0].upper() + line[1:] for line in _grouped(by_problem, ": ", most)]


class Section(NamedTuple):
    """A sentence of the preview, and the list that it leads to."""

    text: str
    items: Sequence[str] = ()


@dataclass
class Roster:
    """What was read. `str(roster)` is the preview, and nothing is imported while there are `problems`."""

    format: str
    templates: bool
    columns: dict[str, str]
    """Each heading, and the field that it fills. One with none is left out."""
    encoding: str = ""
    """What its text was read as, unless that was Unicode."""
    derived: set[str] = field(default_factory=set)
    """The headings that are not in the file, but follow from it."""
    has_players: bool = False
    values: dict[str, dict[str, str]] = field(default_factory=dict)
    """What was read for each new creature, by its name and then by field, as it would be typed."""
    replaced: list[str] = field(default_factory=list)
    """Those of the `new` templates that take the place of others."""
    already: list[str] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """Each thing that could not be expressed, and the creatures that have it."""
    doubts: list[str] = field(default_factory=list)
    """Why some columns are left out."""
    skipped: list[BadRow] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    can_skip: bool = False
    """The problems are only in some rows, and the others could be imported without them."""
    lines: list[Line] = field(default_factory=list)
    advice: set[str] = field(default_factory=set)
    """Those sentences of the rows' problems that say what to type, which a form leaves out."""

    @property
    def new(self) -> list[str]:
        return list(self.values)

    @property
    def unexpressed(self) -> list[str]:
        """The same as `left_out`, with an item for each creature and thing."""
        return [f"{name}, {thing}" for thing, names in self.left_out.items() for name in names]

    @property
    def what(self) -> str:
        return counted(len(self.values), "template" if self.templates else "creature")

    @property
    def is_cut_short(self) -> bool:
        """Whether the usual preview shows less than all."""
        lists = self.sections(MOST_LINES) != self.sections(None)
        return not self.problems and (lists or len(self.values) > MOST_NAMES)

    def add(self, name: str, line: Line, values: Mapping[str, str]) -> None:
        self.lines.append(line)
        self.values[name] = {key: text for key, text in values.items() if text}

    def leave_out(self, name: str, thing: str) -> None:
        names = self.left_out.setdefault(thing[:LONGEST_THING] + "…" * (len(thing) > LONGEST_THING), [])
        if name not in names[-1:]:
            names.append(name)

    def refuse(self, rows: list[BadRow]) -> None:
        self.problems += _told(rows, MOST_LINES)
        if self.values:
            self.can_skip = True
            self.problems.append(f"Skipping the bad rows would import {self.what}.")

    def _columns(self) -> Iterator[str]:
        def plain(name: str) -> str:
            return name.removeprefix(FIFTH)

        read = (
            plain(heading) if squashed(plain(heading)) == squashed(plain(name)) else f"{heading} as {plain(name)}"
            for heading, name in self.columns.items()
            if name
        )
        yield f"Read ({self.format}): {listed(dict.fromkeys(read))}."
        if self.encoding:
            yield f"It is not UTF-8, and was read as {self.encoding}. If its letters look wrong, name its encoding."
        if left_out := [plain(it) for it, name in self.columns.items() if not name and it not in self.derived]:
            yield f"Left out: {listed(left_out)}."
        yield from self.doubts

    def sections(self, most: int | None = MOST_LINES, advice: bool = False) -> list[Section]:
        """All but the problems and the values. Each list has at `most` so many lines, or with None all.

        The `advice` is on what to type.
        """
        names = most and MOST_NAMES
        sections = [Section(each) for each in self._columns()]
        if self.left_out:
            lines = _grouped(_rarest_first(self.left_out), ", ", most)
            sections.append(Section("Could not be expressed, so left out:", lines))
        if self.skipped:
            sections.append(Section(f"Skipped {counted(len(self.skipped), 'bad row')}:", _told(self.skipped, most)))
        if self.already:
            sections.append(Section(f"Already here, and left as they are: {_some(self.already, names)}."))
        if self.replaced:
            sections.append(Section(f"These replace templates of the same name: {_some(self.replaced, names)}."))
        if not self.problems:
            if self.values and not self.templates and not self.has_players:
                hint = " If they are the party, give player=yes for all rows." * advice
                sections.append(Section(f"They all join as foes.{hint}"))
            sections.append(Section(f"{self.what}: {_some(self.new)}." if self.values else "Nothing is new."))
        return [Section(harmless(text), list(map(harmless, items))) for text, items in sections]

    def shown(self, everything: bool) -> dict[str, dict[str, str]]:
        """The values that a preview shows."""
        return {} if self.problems else dict(islice(self.values.items(), None if everything else MOST_NAMES))

    def summary(self, most: int | None = LOGGED_LINES, advice: bool = False) -> Iterator[str]:
        """The preview in short, as the log has it."""
        for text, items in self.sections(most, advice):
            yield text
            yield from (f"  {each}" for each in items)

    def preview(self, everything: bool = False) -> Iterator[str]:
        """The summary, and the values of the first few creatures or of all."""
        yield from self.summary(None if everything else MOST_LINES, advice=True)
        for name, values in self.shown(everything).items():
            yield from map(harmless, in_lines(name, values))

    def __str__(self) -> str:
        return "\n".join([*self.preview(), *self.problems])
