"""A roster as the commands that would add it, each one tried, with all that a GM should know before saying yes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from bloodied import limits
from bloodied.engine.registry import AnySystem, installed, system_named
from bloodied.engine.sources import Seeded
from bloodied.engine.tray import Tray
from bloodied.errors import Invalid, Refused, listed, quoted, unknown
from bloodied.files import as_text
from bloodied.kit import Whole, YesNo, counted
from bloodied.kit.fields import fields_of
from bloodied.language.binding import Binder
from bloodied.language.line import Arg, Line
from bloodied.rosters import other_tools, spreadsheets, workbooks
from bloodied.rosters.columns import YES_NO, Row, Sheet, check_size, hit_points, squashed, whole
from bloodied.rosters.defences import defences
from bloodied.rosters.meanings import CURRENT, Meanings
from bloodied.table.bestiary import trial
from bloodied.table.orders import PRESENCE, Add
from bloodied.table.play import Pace, Play
from bloodied.table.table import Table
from bloodied.table.verbs import carry_out


def _harmless(text: str) -> str:
    """A file's own words, without the control characters that a terminal would obey."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _some(items: list[str], most: int = 8) -> str:
    return listed(items if len(items) <= most else [*items[:most], f"{len(items) - most:,} more"])


@dataclass
class Roster:
    """What was read. `str(roster)` is the preview, and nothing is imported while there are `problems`."""

    format: str
    templates: bool
    columns: dict[str, str]
    """Each heading, and the field that it fills. One with none is left out."""
    new: list[str] = field(default_factory=list)
    already: list[str] = field(default_factory=list)
    unexpressed: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)

    @property
    def what(self) -> str:
        return counted(len(self.new), "template" if self.templates else "creature")

    @property
    def has_players(self) -> bool:
        return any(arg.key == "player" and YesNo().parse(arg.text) for line in self.lines for arg in line.args)

    def summary(self) -> Iterator[str]:
        read = (
            heading if squashed(heading) == squashed(name) else f"{heading} as {name}"
            for heading, name in self.columns.items()
            if name
        )
        yield f"Read ({self.format}): {_harmless(listed(read))}."
        if left_out := [heading for heading, name in self.columns.items() if not name]:
            yield f"Left out: {_harmless(listed(left_out))}."
        yield from (f"Could not be expressed, so left out: {_harmless(each)}" for each in self.unexpressed)
        if self.already:
            yield f"Already here, and left as they are: {_some(self.already)}."
        if not self.problems:
            yield f"{self.what}: {_some(self.new)}." if self.new else "Nothing is new."
        if self.new and not self.problems and not self.templates and not self.has_players:
            yield "They all join as foes. If they are the party, give player=yes for all rows."

    def __str__(self) -> str:
        return "\n".join([*self.summary(), *self.problems])


def _sheet(data: bytes | str, sheet: str, meanings: Meanings) -> Sheet:
    if len(data) > limits.UPLOAD_BYTES:
        raise Invalid(f"The roster is too large: the limit is {limits.UPLOAD_BYTES:,} bytes.")
    if isinstance(data, bytes) and data.startswith(workbooks.SIGNATURES):
        return spreadsheets.from_workbook(workbooks.sheets_of(data), sheet, meanings.known)
    text = (data if isinstance(data, str) else as_text(data, "The roster")).removeprefix("\ufeff")
    is_json = text.lstrip().startswith("{") or "".join(text[:200].split()).startswith(("[{", "[]", "[["))
    return other_tools.from_json(text) if is_json else spreadsheets.from_text(text, meanings.known)


def _split_hit_points(given: dict[str, str]) -> None:
    """Either column may hold `12/20`. Where both tell the same number, they must agree."""
    most, current = hit_points(given.get("hp", ""))
    last, first = hit_points(given.get("current-hp", ""))
    other = {"hp": last, "current-hp": first} if first else {"hp": "", "current-hp": last}
    for key, text in ("hp", most), ("current-hp", current):
        if text and other[key] and text != other[key]:
            raise Invalid(f"It gives {key} as both {quoted(text)} and {quoted(other[key])}.")
        if text or other[key]:
            given[key] = text or other[key]


class Importer:
    def __init__(self, table: Table, roster: Roster, values: Mapping[str, str]) -> None:
        self.table, self.roster, self.values = table, roster, values
        self.binder, self.play = Binder(table), Play(table, Tray(Seeded(0)), 0, Pace())
        self.here = {creature.name.casefold() for creature in table.creatures.values()}
        self.seen: dict[str, str] = {}
        self.used: set[str] = {"name", "system"}

    def _fields(self, system: AnySystem, name: str, given: Mapping[str, str]) -> dict[str, str]:
        known, fields = fields_of(system.sheet) | ({} if self.roster.templates else PRESENCE), {}
        for key, text in given.items():
            if key in known or (key == "count" and not self.roster.templates):
                kind = known[key].kind if key in known else Whole()
                fields[key] = (
                    YES_NO.get(text.lower(), text)
                    if isinstance(kind, YesNo)
                    else whole(text)
                    if isinstance(kind, Whole)
                    else text
                )
                self.used.add(key)
            elif (reading := system.readings.get(key)) and reading.field not in given:
                if key.startswith("5e-"):
                    entries, clauses = defences(text)
                    self.roster.unexpressed += [f"{name}, {reading.field}: {clause}" for clause in clauses]
                    text = ",".join(entries)
                fields[reading.field] = reading.convert(whole(text))
                self.used.add(key)
        return {key: text for key, text in fields.items() if text}

    def _standing(self, system: AnySystem, fields: dict[str, str], given: Mapping[str, str]) -> str:
        """How hurt it arrives. A template is always whole."""
        current = {
            key.removeprefix(CURRENT): whole(text) for key, text in given.items() if key.startswith(CURRENT) and text
        }
        if self.roster.templates or not current:
            return ""
        args = (Arg(text, key) for key, text in {**fields, "system": system.id, "like": "none"}.items())
        add = self.binder.bind(Line((Arg("add"), Arg("it"), *args))).command
        assert isinstance(add, Add)
        state = trial(self.play, add)
        facts = {fact.name: fact for fact in system.facts(state) if fact.stored and fact.name in current}
        for name in (name for name in facts if "," in current[name]):
            raise Invalid(f"{CURRENT}{name}: {quoted(current[name])} is not one value. Take out the comma.")
        self.used.update(CURRENT + name for name in facts)
        return ",".join(f"{name}:{current[name]}" for name in facts)

    def _line(self, name: str, given: dict[str, str]) -> Line:
        system = system_named(given.get("system") or self.table.scene.system_id)
        _split_hit_points(given)
        fields = self._fields(system, name, given)
        more = {
            "system": system.id,
            "now": self._standing(system, fields, given),
            "like": "" if self.roster.templates else "none",
        }
        keyed = (Arg(text, key) for key, text in (fields | more).items() if text)
        return Line((Arg("template" if self.roster.templates else "add"), Arg(name, literal=True), *keyed))

    def take(self, row: Row) -> None:
        columns = self.roster.columns
        given = {
            **self.values,
            **{columns[heading]: text for heading, text in row.cells.items() if columns.get(heading)},
        }
        name = given.pop("name", "").replace('"', "'")
        if row.problem or not name:
            raise Invalid(row.problem or "It has no name.")
        if squashed(name) in ("total", "totals", "grandtotal") and "system" not in given:
            raise Invalid("It looks like a row of totals. Delete it, or give the creature another name.")
        count = "" if self.roster.templates else whole(given.get("count", ""))
        key = f"{name}{'1' * bool(count)}".casefold()
        numbers = range(2, int(count) + 1) if re.fullmatch(r"[0-9]{1,4}", count) else ()
        here = key in self.here or any(f"{name}{number}".casefold() in self.here for number in numbers)
        if self.seen.setdefault(key, row.where) != row.where:
            raise Invalid(f"{self.seen[key].capitalize()} has the same name. Number them, or add a count column.")
        line = self._line(name, given)
        if self.roster.templates or not here:
            carry_out(self.play, self.binder.bind(line))
        unchanged = self.play.templates.get(key) == self.table.templates.get(key) if self.roster.templates else here
        (self.roster.already if unchanged else self.roster.new).append(name)
        self.roster.lines += [line] * (not unchanged)


def read_roster(
    table: Table,
    data: bytes | str,
    templates: bool,
    mapping: Mapping[str, str],
    values: Mapping[str, str],
    sheet_name: str,
) -> Roster:
    meanings = Meanings(installed()[0], mapping)
    for name in values:
        if name not in meanings.fields.values():
            raise unknown("field", name, meanings.fields.values())
    sheet = _sheet(data, sheet_name, meanings)
    if not sheet.rows:
        raise Invalid("The roster holds no creatures. It needs a row of headings, and a row under that for each.")
    check_size(rows=len(sheet.rows))
    roster = Roster(sheet.format, templates, meanings.of(sheet))
    if "name" not in roster.columns.values() and not any(row.problem for row in sheet.rows):
        roster.problems.append("No column holds the names. Map one to name.")
        return roster
    importer, problems = Importer(table, roster, values), defaultdict(list)
    names = next((heading for heading, name in roster.columns.items() if name == "name"), "")
    for row in sheet.rows:
        try:
            importer.take(row)
        except Refused as error:
            name = row.cells.get(names, "")
            problems[str(error)].append(f"{row.where} ({_harmless(name[: limits.NAME])})" if name else row.where)
    roster.columns = {heading: name if name in importer.used else "" for heading, name in roster.columns.items()}
    told = [f"{_some(rows, 4)}: {problem}" for problem, rows in problems.items()]
    roster.problems += [each[0].upper() + each[1:] for each in told[:20]] + [
        f"…and {len(told) - 20:,} other problems."
    ] * (len(told) > 20)
    roster.problems += [f"No row has a use for {name}." for name in values if name not in importer.used and not told]
    return roster
