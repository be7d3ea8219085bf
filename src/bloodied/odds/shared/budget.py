"""How much the exact solver may use before it gives way to sampling."""

STATES = 300_000
EFFORT_FOR_A_STATE = 500
# Effort is counted in additions of small numbers, so that the same script always gets the same method.
RULE = 40
TABLE = 2_000
CREATURE = 400
"""What each creature adds to the cost of playing a whole table."""


class OverBudget(Exception):
    pass


class Budget:
    def __init__(self, states: int) -> None:
        self.states = states
        self.effort = states * EFFORT_FOR_A_STATE

    def spend(self, effort: int, states: int = 0) -> None:
        """`states` is how many are held now."""
        self.effort -= effort
        if self.effort < 0 or states > self.states:
            raise OverBudget
