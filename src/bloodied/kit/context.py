"""The context, through which a rule gets its dice, decisions and options, and explains what it does."""

from collections.abc import Callable
from typing import Generic, Self, TypeVar

from bloodied.dice import Dice
from bloodied.kit.checks import Check

Options = TypeVar("Options")
G = TypeVar("G")
S = TypeVar("S")


class Context(Generic[Options]):
    """In play, a context rolls dice and records the explanation. The solver's context tries every outcome instead.

    In each method, `rule` is a rule's id and `why` says what the die is for. After an `amend`, these two are how each
    stored die is matched to the roll that it was made for, so `why` must not hold a number that could be corrected.
    """

    def __init__(self, options: Options, round_seconds: int) -> None:
        self.options = options
        self.round_seconds = round_seconds
        self.restarted: tuple[str, ...] = ()

    def check(self, rule: str, why: str, check: Check[G]) -> G:
        """Makes a check and returns its grade. No die is rolled if every face would earn the same grade."""
        raise NotImplementedError

    def called(self, rule: str, why: str, check: Check[G], total: int) -> G:
        """Grades a total that was rolled and added up at the table."""
        return check.grade_total(total)

    def roll(self, rule: str, why: str, dice: Dice, id: str = "") -> int:
        """With an `id`, the dice are stored under that in place of `why`, which can then be reworded."""
        raise NotImplementedError

    def d20_total(self, rule: str, why: str, terms: tuple[tuple[str, int], ...]) -> int:
        """A d20 plus the named terms, where the total itself is wanted. It may be under 0."""
        return self.roll(rule, why, Dice.of(1, 20)) + sum(value for _, value in terms)

    def countdown(self, rule: str, why: str, dice: Dice) -> int:
        """Rolls dice that only decide how long a timer runs. The solver skips the roll if no time is to pass."""
        return self.roll(rule, why, dice)

    def record(self, rule: str, why: str, sides: int) -> int:
        """Rolls a die whose face is recorded but never affects the rules. The solver skips the roll."""
        raise NotImplementedError

    def choose(self, rule: str, why: str, answers: tuple[str, ...], default: str, title: str = "") -> str:
        """Asks whoever plays the creature to pick one of the `answers`. The solver takes the `default`.

        If `why` is too long for a heading, give a short `title`, and `why` is shown under that.
        """
        raise NotImplementedError

    def ask_gm(self, rule: str, why: str, offered: int, key: str, title: str = "") -> int:
        """Asks the GM for a number. A script cannot be asked, so it is refused and told to give the field `key`.

        `title` is as in `choose`.
        """
        raise NotImplementedError

    def note(self, rule: str, template: str, *values: object) -> None:
        """Adds a sentence to the explanation. The template is filled in, by `str.format`, only if it is read."""

    def row(self, rule: str, amount: int, template: str, *values: object, defence: str = "") -> None:
        """Adds a row to the explanation of a hit. The amounts of a hit's rows must add up to the HP lost.

        `defence` names the armor or the like that took this amount off, so that a recap can total it.
        """

    def end_with(self, rule: Callable[[Self, S], S], state: S) -> S:
        """Runs `rule(ctx, state)`. The caller must return the result untouched.

        The solver can then work that rule out once for each state, however many different steps end with it.
        """
        return rule(self, state)

    def only_part(self, field: str, at: int) -> None:
        """Promises that this whole step reads and changes only item `at` of the tuple in the state's `field`.

        The solver can then reuse the step's result for states that differ only in the tuple's other items.
        """

    def restart(self, timer: str) -> None:
        """Starts a running timer's countdown again from the beginning. Give its id, or its name if it has none."""
        self.restarted += (timer,)
