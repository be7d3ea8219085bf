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

    def foresee(self, effort: int) -> None:
        """Gives up now if this much effort, which is still to come, cannot be afforded."""
        if effort > self.effort:
            raise OverBudget
