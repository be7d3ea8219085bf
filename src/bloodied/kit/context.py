"""All that a rule may ask of the world."""

from collections.abc import Callable
from typing import Generic, Self, TypeVar

from bloodied.dice import Dice
from bloodied.kit.checks import Check

Options = TypeVar("Options")
G = TypeVar("G")
S = TypeVar("S")


class Context(Generic[Options]):
    """At the table it rolls dice and writes the explanation. In the solver it follows every outcome.

    `rule` is a rule id. `why` says what a die is for, and must not hold numbers that a correction could change:
    after an `amend`, each die is matched to its roll by these two.
    """

    def __init__(self, options: Options, round_seconds: int) -> None:
        self.options = options
        self.round_seconds = round_seconds
        self.restarted: tuple[str, ...] = ()

    def check(self, rule: str, why: str, check: Check[G]) -> G:
        """Makes a check and returns its grade. One that no face could change is not rolled."""
        raise NotImplementedError

    def called(self, rule: str, why: str, check: Check[G], total: int) -> G:
        """Grades a total that was rolled and added up at the table."""
        return check.grade_total(total)

    def roll(self, rule: str, why: str, dice: Dice) -> int:
        raise NotImplementedError

    def countdown(self, rule: str, why: str, dice: Dice) -> int:
        """Rolls for the length of a timer and nothing else, so the solver need not follow it if no time passes."""
        return self.roll(rule, why, dice)

    def record(self, rule: str, why: str, sides: int) -> int:
        """Rolls a die whose face is written down but never read by a rule, so the solver need not follow it."""
        raise NotImplementedError

    def choose(self, rule: str, why: str, answers: tuple[str, ...], default: str) -> str:
        """A decision of the creature's own."""
        raise NotImplementedError

    def ask_gm(self, rule: str, why: str, offered: int, key: str) -> int:
        """A number that only the GM knows. A script cannot ask, so it is told to give `key=`."""
        raise NotImplementedError

    def note(self, rule: str, template: str, *values: object) -> None:
        """Explains something. The template is filled in by `str.format` only if someone will read it."""

    def row(self, rule: str, amount: int, template: str, *values: object, defence: str = "") -> None:
        """One row of a hit's arithmetic. A hit's rows add up to the HP that it took.

        `defence` names the armor or the like that took this amount off, so that a recap can total it.
        """

    def end_with(self, rule: Callable[[Self, S], S], state: S) -> S:
        """The same as `rule(ctx, state)`. As a step's last act, it lets the solver share that rule's work."""
        return rule(self, state)

    def only_part(self, field: str, at: int) -> None:
        """Promises that of the tuple in the state's `field`, this whole step reads and changes only item `at`."""

    def restart(self, timer: str) -> None:
        """Starts a timer afresh, though its condition never stopped holding."""
        self.restarted += (timer,)
