"""How much the exact solver may use before it gives way to sampling.

Effort is counted in additions of small numbers, not in seconds, so that the same script always gets the same method.
"""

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
