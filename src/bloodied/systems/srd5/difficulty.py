"""How SRD 5.2.1 rates a fight: the foes' XP against a budget for each character, with no multiplier."""

from bloodied.kit import XpBudgets
from bloodied.systems.srd5.challenge import XP
from bloodied.systems.srd5.sheet import Sheet

RATINGS = ("low", "moderate", "high")
BY_LEVEL = {
    1: (50, 75, 100),
    2: (100, 150, 200),
    3: (150, 225, 400),
    4: (250, 375, 500),
    5: (500, 750, 1100),
    6: (600, 1000, 1400),
    7: (750, 1300, 1700),
    8: (1000, 1700, 2100),
    9: (1300, 2000, 2600),
    10: (1600, 2300, 3100),
    11: (1900, 2900, 4100),
    12: (2200, 3700, 4700),
    13: (2600, 4200, 5400),
    14: (2900, 4900, 6200),
    15: (3300, 5400, 7800),
    16: (3800, 6100, 9800),
    17: (4500, 7200, 11700),
    18: (5000, 8700, 14200),
    19: (5500, 10700, 17200),
    20: (6400, 13200, 22000),
}


def xp(sheet: Sheet) -> int | None:
    return XP.get(sheet.cr or "") if sheet.xp is None else sheet.xp


def budgets(sheet: Sheet) -> dict[str, int] | None:
    shares = BY_LEVEL.get(min(sheet.level_or_dice, max(BY_LEVEL)))
    return dict(zip(RATINGS, shares, strict=True)) if shares else None


XP_BUDGETS = XpBudgets("SRD 5.2.1 (2024)", xp, budgets, needs=("cr", "level"))
