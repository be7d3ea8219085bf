"""A roster as the commands that would add it, each one tried on a table that is then thrown away."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.registry import AnySystem, installed, system_named
from bloodied.engine.stat_blocks import StatBlock
from bloodied.errors import Invalid, Refused, harmless, quoted, unknown
from bloodied.files import decoded
from bloodied.kit import Whole, YesNo
from bloodied.kit.fields import fields_of
from bloodied.language.action_lists import ACTIONS, COUNTERS, read_lists, still_used
from bloodied.language.binding import Binder
from bloodied.language.line import Arg, Line
from bloodied.rosters import other_tools, spreadsheets, workbooks
from bloodied.rosters.columns import YES_NO, Row, Sheet, armor_class, check_size, hit_points, squashed, whole
from bloodied.rosters.defences import defences
from bloodied.rosters.exporting import is_as_new, standing_cells
from bloodied.rosters.meanings import CURRENT, Meanings
from bloodied.rosters.preview import Roster, told_problems
from bloodied.rosters.reimporting import afresh, arrives_whole, as_edited
from bloodied.table.commands import SETTINGS, STATS
from bloodied.table.execution import carry_out
from bloodied.table.play import Play
from bloodied.table.saved_state import COLUMN, LISTS, packed, unpacked, with_anchors, with_casters
from bloodied.table.table import Table
from bloodied.table.verbs.bestiary import trial
from bloodied.table.verbs.roster import Add


def _sheet(data: bytes | str, sheet: str, encoding: str, meanings: Meanings) -> Sheet:
    if len(data) > limits.UPLOAD_BYTES:
        raise Invalid(f"The roster is too large: the limit is {limits.UPLOAD_BYTES:,} bytes.")
    if isinstance(data, bytes) and data.startswith(workbooks.SIGNATURES):
        return spreadsheets.from_workbook(workbooks.sheets_of(data), sheet, meanings.known)
    text, encoding = (data, "") if isinstance(data, str) else decoded(data, "The roster", encoding)
    text = text.removeprefix("\ufeff")
    is_json = text.lstrip().startswith("{") or "".join(text[:200].split()).startswith(("[{", "[]", "[["))
    read = other_tools.from_json(text) if is_json else spreadsheets.from_text(text, meanings.known)
    return read._replace(encoding=encoding)


def _split_hit_points(given: dict[str, str]) -> None:
    """Either column may hold `12/20`. Where both tell the same number, they must agree."""
    most, current = hit_points(given.get("hp", ""))
    other_most, other_current = hit_points(given.get("current-hp", ""))
    if not other_current:  # In this column a lone number is the current HP.
        other_most, other_current = "", other_most
    for key, text, other in ("hp", most, other_most), ("current-hp", current, other_current):
        if text and other and text != other:
            raise Invalid(f"It gives {key} as both {quoted(text)} and {quoted(other)}.")
        if text or other:
            given[key] = text or other


def _as_typed(key: str, kind: object, cell: str) -> str:
    if isinstance(kind, YesNo):
        return YES_NO.get(cell.lower(), cell)
    if isinstance(kind, Whole):
        return armor_class(cell) if key == "ac" else whole(cell)
    return cell


def _keys(name: str, count: str) -> list[str]:
    """The folded names of the creatures that a row would add."""
    if not count:
        return [name.casefold()]
    last = int(count) if re.fullmatch(r"[0-9]{1,4}", count) else 1  # A bad count is refused when the row is tried.
    return [f"{name}{number}".casefold() for number in range(1, max(1, last) + 1)]


class Importer:
    """Fills in a roster row by row. `values` are the fields that the GM gave for all rows."""

    def __init__(self, table: Table, roster: Roster, values: Mapping[str, str]) -> None:
        self.table = table
        self.roster = roster
        self.values = values
        self.binder = Binder(table)
        self.play = Play.scratch(table)
        self.here = {creature.name.casefold() for creature in table.creatures.values()}
        self.seen: dict[str, str] = {}
        self.added: dict[str, str] = {}
        """Each new creature's place in the entry, by the name that it was exported under."""
        self.used: set[str] = {"name", "system"}
        self.systems = table.systems
        """Those at the table and in the roster. An action may be meant for a victim of any of them."""

    def _fifth_edition(self, system: AnySystem, name: str, given: dict[str, str]) -> None:
        for key in [key for key in given if key.startswith("5e-") and key in system.readings]:
            field, text = system.readings[key].field, given.pop(key)
            if field in ("resist", "immune", "vulnerable"):
                entries, clauses = defences(text)
                self.roster.unexpressed += [f"{name}, {field}: {clause}" for clause in clauses]
                text = ",".join(entries)
            given.setdefault(field, text)
            self.used.add(key)

    def _fields(self, system: AnySystem, name: str, given: Mapping[str, str]) -> dict[str, str]:
        known = (STATS if self.roster.templates else STATS | SETTINGS) | fields_of(system.sheet)
        fields = {}
        for key, text in given.items():
            if key in known:
                fields[key] = _as_typed(key, known[key].kind, text)
            elif key == "count" and not self.roster.templates:
                # Numbers that went on from those at the table would add them all again at each import.
                fields |= {key: whole(text), "from": "1"} if text else {}
            elif (reading := system.readings.get(key)) and reading.field not in given:
                fields[reading.field] = reading.convert(whole(text))
            else:
                continue
            self.used.add(key)
        return {key: text for key, text in fields.items() if text}

    def _lists(self, system: AnySystem, given: Mapping[str, str]) -> StatBlock:
        self.used.update((ACTIONS, COUNTERS))
        return read_lists(given, [system, *self.systems])

    def _bound(self, system: AnySystem, fields: Mapping[str, str]) -> Add:
        args = (Arg(text, key) for key, text in {**fields, "system": system.id, "like": "none"}.items())
        add = self.binder.bind(Line((Arg("add"), Arg("it"), *args))).command
        assert isinstance(add, Add)
        return add

    def _saved(self, name: str, given: Mapping[str, str]) -> Line:
        saved = unpacked(given[COLUMN])
        if given.get("system", saved.system_id).lower() != saved.system_id:
            raise Invalid(f"Its {COLUMN} is for {saved.system_id}. Clear that cell, or keep that system.")
        fields = self._fields(saved.system, name, given)
        self.used.update([COLUMN, *standing_cells(saved)])
        if not arrives_whole(saved, given):
            saved = as_edited(self.play, saved, fields, {**dict.fromkeys(self.roster.columns.values(), ""), **given})
        elif (add := self._bound(saved.system, fields)).hp_dice:
            raise Invalid(f"To roll its HP, clear its {COLUMN}.")
        else:
            if not is_as_new(saved):
                self.roster.unexpressed.append(f"{name}, its injuries and effects: its {CURRENT} cells are blank")
            saved = afresh(saved, trial(self.play, add))
        lists = self._lists(saved.system, given)
        saved = replace(saved, stats=lists, used=still_used(saved.used, lists))
        kept = (Arg(text, key) for key, text in fields.items() if key not in fields_of(saved.system.sheet))
        return Line((Arg("add"), Arg(name, literal=True), *kept, Arg(packed(saved), COLUMN)))

    def _point_anchors(self) -> None:
        """Gives ids to the endings that wait for a creature's turn or concentration.

        It comes last, as that creature may be in any row.
        """
        ids = {creature.name: id for id, creature in self.table.creatures.items()} | self.added

        def pointed(bearer: str, if_missing: str, who: str) -> str:
            if who and who not in ids:
                self.roster.unexpressed.append(f"{bearer}, an ending {if_missing.format(who)}")
            return ids.get(who, "")

        for at, line in enumerate(self.roster.lines):
            if line.args[-1].key == COLUMN:
                name, saved = line.args[1].text, unpacked(line.args[-1].text)
                saved = with_anchors(saved, partial(pointed, name, "on {}'s turn: it comes on its own instead"))
                saved = with_casters(saved, partial(pointed, name, "with {}'s concentration: it will not come"))
                self.roster.lines[at] = Line((*line.args[:-1], Arg(packed(saved), COLUMN)))

    def _standing(self, system: AnySystem, fields: dict[str, str], given: Mapping[str, str]) -> str:
        """The value for `now=`, from the columns that say how hurt the creature is. A template has none."""
        current = {
            key.removeprefix(CURRENT): whole(text) for key, text in given.items() if key.startswith(CURRENT) and text
        }
        if self.roster.templates or not current:
            return ""
        state = trial(self.play, self._bound(system, fields))
        facts = [fact.name for fact in system.facts(state) if fact.stored and fact.name in current]
        for name in facts:
            if "," in current[name]:
                raise Invalid(f"{CURRENT}{name}: {quoted(current[name])} is not one value. Take out the comma.")
        self.used.update(CURRENT + name for name in facts)
        return ",".join(f"{name}:{current[name]}" for name in facts)

    def _line(self, name: str, given: dict[str, str]) -> Line:
        system = system_named(given.get("system") or self.table.scene.system_id)
        _split_hit_points(given)
        self._fifth_edition(system, name, given)
        fields, lists = self._fields(system, name, given), self._lists(system, given)
        more = {
            LISTS: packed(lists) if lists.actions_and_counters else "",
            "system": system.id,
            "now": self._standing(system, fields, given),
            "like": "" if self.roster.templates else "none",
        }
        keyed = (Arg(text, key) for key, text in (fields | more).items() if text)
        return Line((Arg("template" if self.roster.templates else "add"), Arg(name, literal=True), *keyed))

    def _take(self, row: Row) -> None:
        columns = self.roster.columns
        cells = {columns[heading]: text for heading, text in row.cells.items() if columns.get(heading)}
        given = {**self.values, **cells}
        name = given.pop("name", "").replace('"', "'")
        if row.problem or not name:
            raise Invalid(row.problem or "It has no name.")
        if squashed(name) in ("total", "totals", "grandtotal") and "system" not in given:
            raise Invalid("It looks like a row of totals. Delete it, or give the creature another name.")
        count = "" if self.roster.templates else whole(given.get("count", ""))
        keys = _keys(name, count)
        key = keys[0]
        if self.seen.setdefault(key, row.where) != row.where:
            raise Invalid(f"{self.seen[key].capitalize()} has the same name. Number them, or add a count column.")
        exported = COLUMN in given and not self.roster.templates
        line = self._saved(name, given) if exported else self._line(name, given)
        if self.roster.templates:
            carry_out(self.play, self.binder.bind(line))
            is_new = self.play.templates.get(key) != self.table.templates.get(key)
            self.roster.replaced += [name] * (is_new and key in self.table.templates)
        else:
            is_new = self.here.isdisjoint(keys)
            if is_new:
                bound = self.binder.bind(line)
                carry_out(self.play, bound)
                assert isinstance(bound.command, Add)
                self.added[bound.command.saved.name if bound.command.saved else name] = f".{self.play.added}"
                self.roster.has_players |= next(reversed(self.play.creatures.values())).player
        if is_new:
            self.roster.unexpressed += [f"{name}, {each}" for each in row.left_out]
            self.roster.new.append(name)
            self.roster.lines.append(line)
        else:
            self.roster.already.append(name)

    def _label(self, row: Row) -> str:
        heading = next((heading for heading, field in self.roster.columns.items() if field == "name"), "")
        name = row.cells.get(heading, "")
        return f"{row.where} ({harmless(name[: limits.NAME])})" if name else row.where

    def take_all(self, rows: list[Row]) -> None:
        roster = self.roster
        named = {text.lower() for row in rows for key, text in row.cells.items() if roster.columns.get(key) == "system"}
        self.systems += [each for each in installed()[0] if each.id in named]
        problems = defaultdict(list)
        for row in rows:
            try:
                self._take(row)
            except Refused as error:
                problems[str(error)].append(self._label(row))
        if problems:  # A row that failed may have had a use for any column.
            roster.problems += told_problems(problems)
            return
        self._point_anchors()
        roster.columns = {heading: name if name in self.used else "" for heading, name in roster.columns.items()}
        roster.problems += [f"No row has a use for {name}." for name in self.values if name not in self.used]


def read_roster(
    table: Table,
    data: bytes | str,
    templates: bool,
    mapping: Mapping[str, str],
    values: Mapping[str, str],
    sheet_name: str,
    encoding: str,
    skip_bad: bool,
) -> Roster:
    meanings = Meanings(installed()[0], mapping)
    for name in values:
        if name not in meanings.fields.values():
            raise unknown("field", name, meanings.fields.values())
    sheet = _sheet(data, sheet_name, encoding, meanings)
    if not sheet.rows:
        raise Invalid("The roster holds no creatures. It needs a row of headings, and a row under that for each.")
    check_size(rows=len(sheet.rows))
    roster = Roster(sheet.format, templates, meanings.of(sheet), sheet.encoding)
    if "name" not in roster.columns.values() and not any(row.problem for row in sheet.rows):
        roster.problems.append("No column holds the names. Map one to name.")
    else:
        Importer(table, roster, values).take_all(sheet.rows)
    return roster
