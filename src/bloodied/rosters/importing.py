"""A roster's file as the commands that would add its creatures, and a preview of them."""

import re
from collections.abc import Mapping

from bloodied import limits
from bloodied.engine.registry import AnySystem, installed, system_named
from bloodied.errors import Invalid, unknown
from bloodied.files import decoded
from bloodied.kit import YesNo
from bloodied.kit.fields import fields_of
from bloodied.rosters import formats, signs, spreadsheets, workbooks
from bloodied.rosters.cells import words_under
from bloodied.rosters.columns import Sheet, check_size
from bloodied.rosters.converted import Context
from bloodied.rosters.meanings import Meanings
from bloodied.rosters.preview import Roster
from bloodied.rosters.trials import Trials
from bloodied.table.table import Table


def _sheet(data: bytes | str, sheet: str, encoding: str, meanings: Meanings) -> Sheet:
    if len(data) > limits.UPLOAD_BYTES:
        raise Invalid(f"The roster is too large: the limit is {limits.UPLOAD_BYTES:,} bytes.")
    if isinstance(data, bytes):
        formats.refuse_by_name(data)
        if data.startswith(workbooks.SIGNATURES):
            return spreadsheets.from_workbook(workbooks.sheets_of(data), sheet, meanings.known)
    text, encoding = (data, "") if isinstance(data, str) else decoded(data, "The roster", encoding)
    text = text.removeprefix("\ufeff")
    if fenced := re.fullmatch(r"(?s)```\w*(\r?\n.*)```", text.strip()):  # As it is copied from a chat or from notes.
        text = fenced[1]
    return (formats.read(text) or spreadsheets.from_text(text, meanings.known))._replace(encoding=encoding)


def _tallies(sheet: Sheet, columns: Mapping[str, str], system: AnySystem) -> list[str]:
    """A party's Death Saves column counts them. Taken for a yes or no, its 0 would have a character die at 0 HP."""
    field = fields_of(system.sheet).get("death-saves")
    if not field or not isinstance(field.kind, YesNo):
        return []
    headings = (heading for heading, key in columns.items() if key == field.name != heading)
    return [each for each in headings if words_under(each, sheet) - {"yes", "no", "y", "n", "true", "false"}]


def _with_columns(table: Table, sheet: Sheet, meanings: Meanings, templates: bool) -> Roster:
    """A doubtful column is left out, unless it is a Constitution that the system would read."""
    roster = Roster(sheet.format, templates, meanings.of(sheet), sheet.encoding)
    roster.derived = {heading for row in sheet.rows for heading in row.derived}
    roster.derived -= {heading for row in sheet.rows for heading in row.cells if heading not in row.derived}
    if sheet.typed_by_hand:
        mapped, own = meanings.mapped(sheet), system_named(table.scene.system_id)
        roster.columns, doubts = signs.settled(sheet, roster.columns, mapped, templates)
        reads_con = "con" in {*fields_of(own.sheet), *own.readings}
        for doubt in doubts:
            (roster.problems if doubt.field == "con" and reads_con else roster.doubts).append(str(doubt))
        for heading in _tallies(sheet, {it: key for it, key in roster.columns.items() if it not in mapped}, own):
            roster.columns[heading] = ""
            roster.doubts.append(
                f"The column {heading} seems to count saves, and not to say who makes them. "
                "Map it to current-successes, current-failures or death-saves."
            )
    if "name" not in roster.columns.values() and not any(row.problem for row in sheet.rows):
        roster.problems.append("No column holds the names. Map one to name.")
    return roster


def _context(table: Table, sheet: Sheet, roster: Roster, meanings: Meanings, values: Mapping[str, str]) -> Context:
    named = {
        text.lower() for row in sheet.rows for key, text in row.cells.items() if roster.columns.get(key) == "system"
    }
    systems = table.systems + [each for each in installed()[0] if each.id in named]
    optional = {"ac", "initiative", "initiative-bonus"}
    optional |= {key for heading, key in roster.columns.items() if key != "hp" and not meanings.known(heading)}
    return Context(roster.templates, values, systems, optional, sheet.typed_by_hand)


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
    """Bad rows are skipped if that is asked for, and always in a list of templates, provided that one row is good."""
    meanings = Meanings(installed()[0], mapping)
    for name in values:
        if name not in meanings.fields:
            raise unknown("field", name, meanings.fields)
    sheet = _sheet(data, sheet_name, encoding, meanings)
    if not sheet.rows:
        raise Invalid("The roster holds no creatures. It needs a row of headings, and a row under that for each.")
    check_size(rows=len(sheet.rows))
    roster = _with_columns(table, sheet, meanings, templates)
    if roster.problems:
        return roster
    trials = Trials(table, roster, _context(table, sheet, roster, meanings, values))
    for row in sheet.rows:
        trials.take(row)
    if trials.bad and not ((skip_bad or templates) and trials.seen):
        roster.refuse(trials.bad)  # A row that failed may have had a use for any column, so none is left out yet.
    else:
        roster.skipped = trials.bad
        trials.finish()
    return roster
