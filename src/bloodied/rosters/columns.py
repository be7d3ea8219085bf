"""A roster as its file has it: rows of cells under headings."""

from typing import NamedTuple

from bloodied import limits
from bloodied.errors import Invalid

SCORES = {
    "strength": "str",
    "dexterity": "dex",
    "constitution": "con",
    "intelligence": "int",
    "wisdom": "wis",
    "charisma": "cha",
}
FIFTH = "5e-"
"""Before a field's name, it is a column that only a system with fifth edition's rules can take."""
CURRENT = "current-"
"""Before a stored fact's name, it is a column of how the creature stands now."""


class Row(NamedTuple):
    """One row of a roster. `where` is its place in the file, for messages. `cells` are by heading, without blanks."""

    where: str
    cells: dict[str, str]
    problem: str = ""
    left_out: tuple[str, ...] = ()
    """What its file has that bears on hit points, and that no cell holds."""
    derived: frozenset[str] = frozenset()
    """The headings of cells that only repeat what others hold, so that nothing is lost if they are not used."""
    hint: str = ""
    """What its format says of the cause, if it has no hit points."""


class Sheet(NamedTuple):
    """A roster as its file has it."""

    format: str
    headings: list[str]
    rows: list[Row]
    encoding: str = ""
    """Named only if it is not Unicode, since then it may be the wrong one."""
    typed_by_hand: bool = False
    """It follows no program's format, so what a column holds may have to be told from its cells."""


def check_size(rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    if rows > limits.CREATURES:
        raise Invalid(f"The roster is too long: the limit is {limits.CREATURES:,} rows.")
    if columns > limits.COLUMNS:
        raise Invalid(f"A roster has at most {limits.COLUMNS} columns.")
    if cells > limits.CELLS:
        raise Invalid(f"The roster is too large: the limit is {limits.CELLS:,} values.")


def modifier(score: int) -> int:
    return (score - 10) // 2
