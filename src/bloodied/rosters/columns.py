"""What a column's heading means, and what people put in its cells."""

import re
from typing import NamedTuple

from bloodied import limits
from bloodied.errors import Invalid, quoted

SCORES = {
    "strength": "str",
    "dexterity": "dex",
    "constitution": "con",
    "intelligence": "int",
    "wisdom": "wis",
    "charisma": "cha",
}
NAMES = (
    "name",
    "charactername",
    "character",
    "creature",
    "monster",
    "combatant",
    "npc",
    "pc",
    "names",
    "characters",
    "players",
    "player",
)
"""The headings of a column of names, the surest first."""
_SPELLINGS = {
    "hp": "hp health hitpoints",
    "max-hp": "maxhp hpmax maxhealth maximumhp maxhitpoints hitpointmaximum totalhp",
    "current-hp": "currenthp hpcurrent currenthealth currenthitpoints curhp",
    "current-temp": "temp temphp temporaryhp temporaryhealth temporaryhitpoints",
    "con-mod": "conmodifier constitutionmodifier constitutionmod",
    "note": "notes",
    "armor": "armour",
    "ac": "armorclass armourclass",
    "initiative-bonus": "initbonus initmod initiativemod",
    "5e-resist": "damageresistances",
    "5e-immune": "damageimmunities",
    "5e-vulnerable": "damagevulnerabilities",
}
SYNONYMS = SCORES | {spelling: meaning for meaning, spellings in _SPELLINGS.items() for spelling in spellings.split()}
YES_NO = {"y": "yes", "x": "yes", "1": "yes", "✓": "yes", "n": "no", "0": "no"}


class Row(NamedTuple):
    """One row of a roster. `where` is its place in the file, for messages. `cells` are by heading, without blanks."""

    where: str
    cells: dict[str, str]
    problem: str = ""
    left_out: tuple[str, ...] = ()
    """What its file has that bears on hit points, and that no cell holds."""


class Sheet(NamedTuple):
    """A roster as its file has it."""

    format: str
    headings: list[str]
    rows: list[Row]
    encoding: str = ""
    """Named only if it is not Unicode, since then it may be the wrong one."""


def check_size(rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    if rows > limits.CREATURES:
        raise Invalid(f"The roster is too long: the limit is {limits.CREATURES:,} rows.")
    if columns > limits.COLUMNS:
        raise Invalid(f"A roster has at most {limits.COLUMNS} columns.")
    if cells > limits.CELLS:
        raise Invalid(f"The roster is too large: the limit is {limits.CELLS:,} values.")


def squashed(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def hit_points(text: str) -> tuple[str, str]:
    """The maximum and the current HP of `20`, `12/20` or `45 (6d8+18)`."""
    text = re.sub(r"(?<=\d)\s*(hp\s*)?\([^()]*\)$|\s*hp$", "", text, flags=re.IGNORECASE)
    if re.fullmatch(r"\d+-[^\W\d]{3,}\.?|[^\W\d]{3,}-\d+|\d+([-/.])\d+\1\d+( .*)?", text):
        raise Invalid(
            f"hp: {quoted(text)} is a date. A spreadsheet turns 12/20 into one, so format that column as text."
        )
    if pair := re.fullmatch(r"([+-]?[\d.,]+) ?/ ?(\d.*)", text):
        return whole(pair[2]), whole(pair[1])
    return whole(re.sub(r" ?([+-]) ?", r"\1", text)), ""


def armor_class(text: str) -> str:
    """`15 (natural armor)` is 15."""
    return whole(re.sub(r"(?<=\d)\s*\([^()]*\)$", "", text))


def whole(text: str) -> str:
    """`12.0` is 12. `1,200` and `1.200` are left to be refused, as each could be either."""
    return re.sub(r"^([+-]?\d+)[.,]00?(%?)$", r"\1\2", text)
