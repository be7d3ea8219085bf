"""How much the exact solver may use before it gives way to sampling.

Effort is counted in additions of small numbers, not in seconds, so that the same script always gets the same method.
"""

from collections.abc import Collection, Sized

STATES = 300_000
EFFORT_FOR_A_STATE = 500
RULE = 40
"""The effort of running a rule once."""
TABLE = 2_000
"""The effort of playing a command at a real table."""
CREATURE = 100
"""What each creature at that table adds."""
BITS_FOR_AN_ADDITION = 1_000
"""Weights grow longer with each die, and every this many bits cost one more addition."""
GROWING = 6
"""For how many more passes the number of outcomes is expected to grow as it did in the last one."""


def room_for(bits: int) -> int:
    """How many states an outcome counts as, if its key is this long."""
    return 1 + bits // 1_000


class OverBudget(Exception):
    pass


class Budget:
    def __init__(self, states: int) -> None:
        self.states = states
        self.effort = states * EFFORT_FOR_A_STATE
        self.additions = 0
        """How many weights have been added up, whatever their length."""

    def spend(self, effort: int, states: int = 0) -> None:
        """`states` is how many are held now."""
        self.effort -= effort
        if self.effort < 0 or states > self.states:
            raise OverBudget

    def add_up(self, weights: int, bits: int) -> None:
        self.additions += weights
        self.spend(weights + weights * bits // BITS_FOR_AN_ADDITION)

    def foresee(self, effort: int, states: int = 0) -> None:
        """Gives up now if what is still to come cannot be afforded."""
        if effort > self.effort or states > self.states:
            raise OverBudget


class Trend:
    """Watches work that is done in similar passes, to see early that the rest of them cannot be afforded.

    It is shown the outcomes after each pass, as rows: each a denominator and its weights.
    """

    def __init__(self, budget: Budget, rows: Collection[tuple[int, Sized]]) -> None:
        self.budget = budget
        self._measure(rows)

    def _measure(self, rows: Collection[tuple[int, Sized]]) -> None:
        self.additions = self.budget.additions
        self.outcomes = sum([len(weights) for _, weights in rows])
        self.bits = max([over.bit_length() for over, _ in rows], default=0)

    def look_ahead(self, rows: Collection[tuple[int, Sized]], passes_left: int) -> None:
        additions, outcomes, bits = self.additions, self.outcomes, self.bits
        self._measure(rows)
        if self.outcomes >= outcomes:
            to_add = (self.additions - additions) * passes_left
            mean_bits = self.bits + (self.bits - bits) * passes_left // 2
            to_hold = self.outcomes + (self.outcomes - outcomes) * min(passes_left, GROWING)
            self.budget.foresee(to_add + to_add * mean_bits // BITS_FOR_AN_ADDITION, to_hold)
