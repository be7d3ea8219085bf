"""The solver makes hopeful assumptions, and checks them as it goes. If one fails, it starts again without it."""

from bloodied.engine.timers import NEVER
from bloodied.kit import Value
from bloodied.odds.program import Do
from bloodied.table.commands import BoundCommand


class StartAgain(Exception):
    """An assumption has just been dropped."""


class Assumptions:
    def __init__(self, round_seconds: int) -> None:
        self.cycle = round_seconds
        """The clock matters only by its remainder on division by this."""
        self.counted = {"round": 1, "days": 0}
        """For each of these facts of the table, the number past which no line can tell one value from another."""
        self.roster_is_fixed = True
        """Who is at the table, and what a line means, does not depend on the dice."""
        self.refused: set[Do] = set()
        """Commands that a creature has refused in some outcome. Whoever they affect is solved together with it."""
        self.at_table: set[Do] = set()
        """Commands that must be played whole at a real table, such as one that was refused half-way through."""

    def count_up_to(self, fact: str, value: Value | None) -> bool:
        """A line compares the fact with that value, or with none wants it whole. Says whether that is news."""
        most = NEVER if value is None else int(value) + 1
        is_news = most > self.counted[fact]
        self.counted[fact] = max(most, self.counted[fact])
        return is_news

    def needs_the_table(self, do: Do, bound: BoundCommand) -> bool:
        """A face that is given goes to whoever needs one first, so that command too must be played as a whole."""
        return do in self.at_table or bool(bound.dice_options.rolls or bound.dice_options.choose)
