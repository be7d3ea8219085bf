"""Columns whose numbers may be modifiers. People leave out the plus sign, and a spreadsheet takes it off."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from bloodied.rosters.cells import numbers
from bloodied.rosters.columns import SCORES, Sheet

USUAL_MODIFIER = 5
HIGHEST_MODIFIER = 10


class Doubt(NamedTuple):
    """A column that could be either of two fields."""

    heading: str
    field: str
    modifier: str

    def __str__(self) -> str:
        usual = "rolled initiatives" if self.field == "initiative" else "scores"
        return (
            f"The column {self.heading} looks more like modifiers than {usual}, but some have no sign. "
            f"Map it to {self.modifier} or to {self.field}."
        )


def _mostly_low(values: Collection[int]) -> bool:
    return 2 * sum(each <= USUAL_MODIFIER for each in values) > len(values)


class Column:
    def __init__(self, sheet: Sheet, heading: str) -> None:
        self.heading = heading
        cells = list(filter(None, (numbers(row.cells.get(heading, "")) for row in sheet.rows)))
        self.signed = [each.modifier or 0 for each in cells if each.modifier_leads]
        self.unsigned = [each.plain or 0 for each in cells if not each.modifier_leads]
        self.highest = max((each.plain or 0 for each in cells), default=0)
        self.has_pairs = any(None not in (each.plain, each.modifier) for each in cells)
        bare = [each.plain or 0 for each in cells if each.modifier is None]
        self.may_have_lost_a_sign = len(bare) < len(cells) and any(each <= USUAL_MODIFIER for each in bare)
        """Some cells give a modifier, and another is a bare number that is low enough to be one."""
        self.could_be_modifiers = (
            not self.has_pairs and self.highest <= HIGHEST_MODIFIER and _mostly_low(self.unsigned + self.signed)
        )


def _abilities(columns: Mapping[str, Column]) -> tuple[list[str], list[str]]:
    """The abilities whose columns hold modifiers, and those that may.

    A beast's Intelligence is as low as any modifier, but hardly any creature's Constitution is.
    """
    low = [ability for ability, column in columns.items() if column.could_be_modifiers]
    doubtful: list[str] = []
    if any(column.highest > HIGHEST_MODIFIER for column in columns.values()):
        sure = [ability for ability in low if columns[ability].signed]
    elif any(column.signed for column in columns.values()):
        sure = low
    else:
        sure, doubtful = [], low if "con" in low else [ability for ability in low if ability == "dex"]
    if "con" in columns.keys() - {*sure, *doubtful} and ("con" in low or columns["con"].may_have_lost_a_sign):
        doubtful = [*doubtful, "con"]
    return sure, doubtful


def _holds_bonuses(column: Column, templates: bool) -> bool:
    """A template has no initiative, so low numbers in a bestiary can only be bonuses."""
    if column.signed and not any(column.unsigned):
        return True
    lost_its_plus_signs = bool(column.signed) and max(column.signed) < 0
    return (templates or lost_its_plus_signs) and not column.has_pairs and _mostly_low(column.unsigned)


def settled(
    sheet: Sheet, meanings: Mapping[str, str], mapped: Collection[str], templates: bool
) -> tuple[dict[str, str], list[Doubt]]:
    """The meanings, with a column of modifiers read as one, and a doubtful column left out."""
    taken = set(meanings.values())
    modifier_of = {ability: f"{ability}-mod" for ability in SCORES.values()} | {"initiative": "initiative-bonus"}
    columns = {
        field: Column(sheet, heading)
        for heading, field in meanings.items()
        if field in modifier_of and heading not in mapped and modifier_of[field] not in taken
    }
    initiative = columns.get("initiative")
    # An export names each row's system, and its scores are scores however low they are.
    abilities = {} if "system" in taken else {field: it for field, it in columns.items() if it is not initiative}
    sure, doubtful = _abilities(abilities)
    if initiative and _holds_bonuses(initiative, templates):
        sure.append("initiative")
    elif initiative and not initiative.signed and len(initiative.unsigned) > 1 and initiative.could_be_modifiers:
        doubtful.append("initiative")
    changed = {columns[field].heading: modifier_of[field] if field in sure else "" for field in (*sure, *doubtful)}
    return {**meanings, **changed}, [Doubt(columns[field].heading, field, modifier_of[field]) for field in doubtful]
