"""CSV, TSV, pasted rows and workbooks, as rows under headings."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, zip_longest

from bloodied import limits
from bloodied.errors import Invalid
from bloodied.files import from_text_cell
from bloodied.language.line import plain
from bloodied.rosters.columns import Row, Sheet, check_size
from bloodied.rosters.spellings import means_hit_points

Lines = Iterable[tuple[int, list[str]]]
Known = Callable[[str], bool]
"""Whether a heading means anything."""
TOP = 40
"""How many filled lines down the headings may be."""
_RULE = re.compile(r"[-:]*")
"""A line with nothing on it, or the one under a Markdown table's headings."""


def _filled(lines: Lines) -> Iterator[tuple[int, list[str]]]:
    for number, cells in lines:
        if any(cells) and not _RULE.fullmatch("".join(cleaned := [cell and plain(cell) for cell in cells])):
            yield number, cleaned


def _within_limits(lines: Lines) -> Lines:
    """Counts before any cell is cleaned, which is the slow part."""
    kept = []
    count = 0
    for number, cells in lines:
        if any(map(str.strip, filter(None, cells))):
            kept.append((number, cells))
            count += len(cells)
            check_size(rows=len(kept) - TOP, cells=count)
    return kept


def _likeness(cells: list[str], known: Known) -> tuple[int, int]:
    """How much a line looks like the headings."""
    return sum(map(known, set(cells))), sum(map(bool, cells))


def _best(lines: Lines, known: Known) -> tuple[int, int]:
    return max((_likeness(cells, known) for _, cells in islice(_filled(lines), TOP)), default=(0, 0))


def _row(where: str, headings: list[str], cells: list[str]) -> Row:
    if any(cells[len(headings) :]):
        return Row(where, {}, "It has more cells than there are headings. Put quotes round a cell that holds a comma.")
    return Row(where, {heading: from_text_cell(cell) for heading, cell in zip(headings, cells, strict=False) if cell})


def _headings(where: str, written: list[str], known: Known) -> list[str]:
    """A distinct heading for each column, even one that is blank or repeated."""
    check_size(columns=max(at for at, heading in enumerate(written, 1) if heading))
    headings = []
    for at, heading in enumerate(written[: limits.COLUMNS]):
        repeated = heading in written[:at]
        if repeated and known(heading):
            raise Invalid(f"{where.capitalize()} has two columns called {heading}. Rename one.")
        if not heading:
            headings.append(f"column {at + 1}")
        elif repeated:
            headings.append(f"{heading} ({at + 1})")
        else:
            headings.append(heading)
    return headings


def _is_sideways(filled: list[tuple[int, list[str]]], known: Known) -> bool:
    """Whether the headings run down the first column, as they do on many a party's sheet."""
    down = [cells[0] for _, cells in filled]
    could_be = len(down) <= limits.COLUMNS and any(map(means_hit_points, down))
    return could_be and _likeness(down, known)[0] > max(1, _best(filled, known)[0])


def _sheet(format: str, unit: str, lines: Lines, known: Known) -> Sheet:
    filled = list(_filled(_within_limits(lines)))
    if not filled:
        raise Invalid("The roster is empty.")
    if _is_sideways(filled, known):
        check_size(rows=max(len(cells) for _, cells in filled) - 1)
        turned = zip_longest(*(cells for _, cells in filled), fillvalue="")
        format, unit, filled = f"{format}, on its side", "column", list(_filled(enumerate(map(list, turned), 1)))
    top = max(range(min(TOP, len(filled))), key=lambda at: _likeness(filled[at][1], known))
    top_number, written = filled[top]
    headings = _headings(f"{unit} {top_number}", written, known)
    rows = [_row(f"{unit} {number}", headings, cells) for number, cells in filled[top + 1 :] if cells != written]
    used = {heading for row in rows for heading in row.cells}
    kept = [new for new, old in zip(headings, written, strict=False) if old or new in used]
    return Sheet(format, kept, rows, typed_by_hand=True)


def _split(text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    def measured() -> Iterator[str]:
        """The reader would hold all of a row before giving any, and one row can run over many lines."""
        width = 0
        for number, line in enumerate(io.StringIO(text, newline=None), 1):
            if number <= start:
                width = 0
            width += line.count(delimiter)
            if width >= limits.SHEET_WIDTH:
                raise Invalid(f"Line {start}: a roster has at most {limits.COLUMNS} columns, or a quote is not closed.")
            yield line

    start = 1
    reader = csv.reader(measured(), delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        if not strict:
            return
        if "field limit" in str(error):
            raise Invalid(f"Line {start}: a cell is too long, or a double quote is not closed.") from None
        raise Invalid(f"Line {start}: a double quote is not closed, or text follows one ({error}).") from None


def from_text(text: str, known: Known) -> Sheet:
    """The delimiter is the one that makes most sense of the headings."""
    if max(text.count("\n"), text.count("\r")) > limits.SHEET_LINES:
        raise Invalid(f"The roster is too long: the limit is {limits.SHEET_LINES:,} lines, blank ones included.")
    if stated := re.match(r'"?sep=(.)"?[^\r\n]*', text, re.IGNORECASE):
        delimiter = stated[1]
        text = text[stated.end() :]
    else:
        delimiter = max(",;\t|", key=lambda each: _best(_split(text, each, strict=False), known))
    if delimiter in '"\r\n ':
        raise Invalid("Line 1 names a separator that cannot be one.")
    return _sheet("spreadsheet", "line", _split(text, delimiter, strict=True), known)


def from_workbook(sheets: dict[str, list[list[str]]], wanted: str, known: Known) -> Sheet:
    likely = [name for name, rows in sheets.items() if _best(enumerate(rows), known)[0] > 1] or list(sheets)[:1]
    chosen = [name for name in sheets if name.casefold() == wanted.casefold()] if wanted else likely
    if len(chosen) != 1:
        raise Invalid(f"Say which sheet of the workbook to read: {plain(', '.join(likely if chosen else sheets))}.")
    return _sheet(f"workbook, sheet {chosen[0]}", "row", enumerate(sheets[chosen[0]], 1), known)
