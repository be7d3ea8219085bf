"""What a system may bring for a GM's foes: ready-made monsters, and its book's way of rating a fight."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple


class Bestiary(NamedTuple):
    """A CSV file with a row for each monster. `name` tells it from the system's others, as an edition's year does.

    `add` finds its monsters by name while `applies(options)` holds. `full_credit` is a text file, for the Credits.
    """

    name: str
    file: Path
    credit: str = ""
    applies: Callable[[Any], bool] = lambda options: True
    full_credit: Path | None = None


class XpBudgets(NamedTuple):
    """A fight gets the first rating whose budget, added up over the party, covers the foes' XP.

    `xp(sheet)` is what a foe is worth. `budgets(sheet)` is a character's share of each rating's budget, the easiest
    first. Each gives None if the sheet lacks its field, which `needs` names: the foe's, and then the character's.
    """

    book: str
    xp: Callable[[Any], int | None]
    budgets: Callable[[Any], Mapping[str, int] | None]
    needs: tuple[str, str]
