"""Plays a line of a program with no real dice, to learn what it does to the roster and the sheets."""

from bloodied.engine.dice_supply import DiceRequest, DiceSource, DiceSupply
from bloodied.odds.program import FIRST_ENTRY, Do
from bloodied.table.play import Play
from bloodied.table.table import Table


class SameFace(DiceSource):
    """Every die shows its highest face, or its lowest."""

    def __init__(self, highest: bool) -> None:
        self.highest = highest
        self.rolled = False

    def face(self, request: DiceRequest) -> int:
        self.rolled = True
        return request.throw.sides if self.highest else 1


def dry_run(table: Table, do: Do, source: DiceSource | None = None) -> Play:
    return Play(table, DiceSupply(source or SameFace(highest=True)), FIRST_ENTRY + do.line)
