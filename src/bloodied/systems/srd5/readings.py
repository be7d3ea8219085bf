"""The roster columns that this system reads, and the ways in which a stat block prints its fields."""

import re

from bloodied.kit import Reading, Whole

_DECIMALS = {".5": "1/2", ".25": "1/4", ".125": "1/8", ".13": "1/8"}
"""A cell with two decimals shows an eighth as 0.13."""
_MONTHS = {"jan": 1, "ene": 1, "gen": 1, "feb": 2, "fév": 2, "fev": 2, "apr": 4, "avr": 4, "abr": 4}
_MONTHS |= {"aug": 8, "aoû": 8, "ago": 8}
_DATES = (
    r"[0-9]{4}[-/.](\w{1,2})[-/.](\w{1,2})(?:[ t][0-9:]+)?",
    r"(\w{1,9})\.?[-/. ] ?(\w{1,9})\.?(?:[-/. ,] ?[0-9]{2,4}(?: [0-9:]+)?)?",
)


def modifier(score: str) -> str:
    """An ability score's modifier, for a roster that gives the score."""
    return str((Whole(least=0).parse(score) - 10) // 2)


def hit_dice(text: str) -> str:
    """`(6d8 + 18)` is 6d8, since the 18 come from Constitution."""
    dice = re.sub(r"^[0-9]{0,9} ?\((.*)\)$", r"\1", text.lower()).replace(" ", "")
    return re.sub(r"[+-][0-9]{1,9}$", "", re.sub(r"[,;/]", "+", dice) if dice.count("d") > 1 else dice)


def hit_dice_left(text: str) -> str:
    """`3d8` and `3/5` are both 3."""
    return re.sub(r"^([0-9]{1,3})(?:d| ?/ ?)[0-9]{1,3}$", r"\1", text.lower())


def level(text: str) -> str:
    """`5th` is 5, and so is `Fighter 3 / Wizard 2`."""
    classes = [re.fullmatch(r"[^\W\d_][^\d]{0,60}? ([0-9]{1,2})\)?", each.strip()) for each in re.split("[/,]", text)]
    if all(classes):
        return str(sum(int(each[1]) for each in classes if each))
    return re.sub(r"^([0-9]{1,2})(?:st|nd|rd|th)$", r"\1", text)


def challenge(text: str) -> str:
    """`5 (1,800 XP)` is 5. A spreadsheet turns 1/4 into 4 January or 1 April, and neither could be another rating."""
    text = re.sub(r"^cr ?", "", text.lower()).partition("(")[0].strip().replace(" / ", "/")
    if decimal := re.fullmatch(r"([0-9]{0,2})[.,]([0-9]{1,4})", text):
        rating = f"{decimal[1]}.{decimal[2].rstrip('0')}".rstrip(".")
        return _DECIMALS.get(rating.removeprefix("0"), rating)
    for date in filter(None, (re.fullmatch(each, text) for each in _DATES)):
        low, high = sorted(int(part) if part.isdecimal() else _MONTHS.get(part[:3], 0) for part in date.groups())
        if low == 1 and high in (2, 4, 8):
            return f"1/{high}"
    return text


def experience(text: str) -> str:
    """XP are never a fraction, so `1,800` and `1.800` are both 1800."""
    return re.sub(r"(?<=[0-9])[,.' ](?=[0-9]{3}(?![0-9]))", "", text.lower().replace("xp", "").strip())


_AS_TYPED = """
    resist immune vulnerable absorb threshold save-bonus initiative-bonus regeneration regeneration-stopped-by
    regenerates-at-zero relentless relentless-rage undead-fortitude lucky save-advantage concentration-advantage
    evasion swarm not-run action-list counter-list
    current-successes current-failures current-stable current-exhaustion current-drained
"""
READINGS = {
    "con": Reading("con-mod", modifier),
    "5e-hit-dice": Reading("hit-dice", hit_dice),
    "5e-current-hit-dice": Reading("current-hit-dice", hit_dice_left),
    "5e-level": Reading("level", level),
    "5e-cr": Reading("cr", challenge),
    "5e-xp": Reading("xp", experience),
    **{f"5e-{field}": Reading(field) for field in _AS_TYPED.split()},
}
