"""What people write in a cell, beside the plain value that `add` takes."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from bloodied.errors import Invalid, quoted
from bloodied.kit import Kind, Whole, YesNo
from bloodied.rosters.columns import SCORES, Sheet
from bloodied.rosters.phrases import with_whole_words

YES_NO = {"y": "yes", "x": "yes", "1": "yes", "✓": "yes", "n": "no", "0": "no"}
_NOTHING = {"na", "n/a", "n.a.", "<na>", "none", "null", "nil", "nan", "-", "--", "---", "—"}
_DATE = re.compile(r"\d+-[^\W\d]{3,}\.?|[^\W\d]{3,}-\d+|\d+([-/.])\d+\1\d+( .*)?")
_NUMBER = r"(?:[+-] ?)?[0-9]{1,7}(?:[.,]00?)?"
# A number alone in brackets needs its sign, since an accountant's format shows -1 as (1).
_ONE_OR_TWO = re.compile(
    rf"({_NUMBER})(?:(?: ?[(\[/] ?| (?=[+-]))({_NUMBER}) ?[)\]]?)?|[(\[] ?(?=[+0-])({_NUMBER}) ?[)\]]"
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_ABILITY = "|".join([*SCORES, *SCORES.values()])
_SAVE = re.compile(
    rf"\b({_ABILITY})\b[ .:=(]{{0,3}}({_NUMBER})(?![\d.]?\d)\)?|(?<!\w)([+-][0-9]{{1,7}}) ({_ABILITY})\b", re.IGNORECASE
)


def is_empty(text: str) -> bool:
    """Whether it is one of the ways in which people and programs write that there is no value."""
    return not text or text.lower() in _NOTHING


def words_under(heading: str, sheet: Sheet) -> set[str]:
    return {cell.lower() for row in sheet.rows if not is_empty(cell := row.cells.get(heading, ""))}


def narrow(text: str) -> str:
    """An East Asian keyboard types wide forms of the digits and the Latin letters."""
    return text.translate(_FULL_WIDTH)


def whole(text: str) -> str:
    """`12.0` and `1.2E+01` are 12. `1,200` and `1.200` are left to be refused, as each could be either."""
    if re.fullmatch(r"[+-]?[0-9](?:\.[0-9]{1,15})?[eE]\+?0?[0-4]", text) and (number := Decimal(text)) == int(number):
        return "+" * text.startswith("+") + str(int(number))
    return re.sub(r"^([+-]?\d+)[.,]00?(%?)$", r"\1\2", text)


def as_typed(kind: Kind[Any], cell: str) -> str:
    if isinstance(kind, YesNo):
        return YES_NO.get(whole(cell).lower(), cell)
    return whole(cell) if isinstance(kind, Whole) else with_whole_words(kind, cell)


class HitPoints(NamedTuple):
    most: str
    current: str
    bracket: str


def hit_points(text: str) -> HitPoints:
    """Reads `20`, `12/20` or `45 (6d8+18)`."""
    bracket = ""
    if found := re.search(r"(?<=\d) ?(?:hp ?)?\(([^()]*)\)$| ?hp$", text, re.IGNORECASE):
        text, bracket = text[: found.start()], found[1] or ""
    if _DATE.fullmatch(text):
        raise Invalid(
            f"hp: {quoted(text)} is a date. A spreadsheet turns 12/20 into one, so format that column as text."
        )
    if pair := re.fullmatch(r"([+-]?[\d.,]+)(?: ?/ ?| of )(\d.*)", text):
        return HitPoints(whole(pair[2]), whole(pair[1]), bracket.strip())
    return HitPoints(whole(re.sub(r" ?([+-]) ?", r"\1", text)), "", bracket.strip())


def armor_class(text: str) -> tuple[str, str]:
    """The first number of `15 (natural armor)` or `12, 15 with mage armor`, and the note after it."""
    found = re.fullmatch(r"(?:AC ?)?(-?[0-9]{1,7})(?:[.,]00?)?((?: ?[(\[/;*]|, | (?![+-]|plus)).*)?", whole(text))
    if not found or re.fullmatch(r"\d+/\d+/\d{4}.*", text):  # That is a date.
        raise Invalid(f"ac: {quoted(text)} is not a whole number.")
    return found[1], (found[2] or "").strip(" ,;/")


class Numbers(NamedTuple):
    """A score or an initiative, which has no sign, and a modifier, which has."""

    plain: int | None
    modifier: int | None
    modifier_leads: bool = False


def _value(number: str) -> int:
    return int(whole(number.replace(" ", "")))


def numbers(text: str) -> Numbers | None:
    """Reads `14`, `+2`, `(+2)`, `14 (+2)` or `+2 (14)`."""
    found = _ONE_OR_TWO.fullmatch(whole(narrow(text)).replace("—", "-"))
    if not found:
        return None
    first, second = found[1] or found[3], found[2]
    if first[0] not in "+-":
        if second and second[0] not in "+-" and "/" in text:  # 14/16 is more likely a score that has been lowered.
            return None
        return Numbers(_value(first), _value(second) if second else None)
    if second and second[0] in "+-":
        return None
    return Numbers(_value(second) if second else None, _value(first), modifier_leads=True)


def bonus(field: str, text: str) -> str:
    """The number in a column that holds modifiers, where it needs no sign."""
    if not (found := numbers(text)):
        raise Invalid(f"{field}: {quoted(text)} is not a whole number.")
    return str(found.plain if found.modifier is None else found.modifier)


def pairs(bonuses: Mapping[str, int]) -> str:
    return ",".join(f"{ability}:{bonus}" for ability, bonus in bonuses.items())


def saving_throws(text: str) -> tuple[dict[str, int], str]:
    """The bonuses in `Dex +6, Constitution +13` or `dex:6,con:13`, and whatever else it says."""
    bonuses = {}
    for name, number, leading, named_last in _SAVE.findall(text):
        ability = (name or named_last).lower()
        bonuses[SCORES.get(ability, ability)] = _value(number or leading)
    rest = _SAVE.sub("", text).strip(" ,;./") if bonuses else text
    return bonuses, "" if rest == "and" else rest
