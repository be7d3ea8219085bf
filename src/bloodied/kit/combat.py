"""What a system tells the table about attacks. The table rolls them, the same way in every system."""

from typing import Any, Literal

from msgspec.structs import replace

from bloodied.dice import Dice
from bloodied.kit.values import Amount, Frozen

RollKind = Literal["attack", "save", "initiative"]


class Modifier(Frozen, frozen=True, omit_defaults=True):
    """What a creature's state does to a d20 that it rolls. `terms` are named numbers, such as `("Wounds", -2)`."""

    terms: tuple[tuple[str, int], ...] = ()
    advantage: bool = False
    disadvantage: bool = False

    def with_edge(self, advantage: bool, disadvantage: bool) -> "Modifier":
        """With any advantage or disadvantage that the GM gives as well."""
        return Modifier(self.terms, self.advantage or advantage, self.disadvantage or disadvantage)


class Exposure(Frozen, frozen=True, omit_defaults=True):
    """How a creature stands as the target of an attack."""

    ac: int | None = None
    """Its armor class, if its own sheet has that field."""
    helpless: bool = False
    """Attack rolls against it have advantage, and any hit is critical."""
    save_bonus: tuple[tuple[str, int], ...] = ()
    """The bonuses that its own sheet gives, by ability."""
    fails: tuple[str, ...] = ()
    """The abilities whose saves it fails with no roll."""
    evades: tuple[str, ...] = ()
    """The abilities whose saves for half damage mean none on a success, and half on a failure."""


def exposure(state: Any) -> Exposure:
    """The default for `System.exposure`. A sheet's own `ac` counts if it is a whole number."""
    ac = getattr(state.sheet, "ac", None)
    return Exposure(ac if type(ac) is int else None)


def doubled(amount: Amount) -> Amount:
    """Twice the dice, and the same bonus: `1d8+3` becomes `2d8+3`."""
    if not amount.dice:
        return amount
    terms = []
    for term in amount.dice.terms:
        keeps_all = term.keep == term.count
        terms += [replace(term, count=2 * term.count, keep=2 * term.keep)] if keeps_all else [term, term]
    dice = Dice(tuple(terms), amount.dice.flat)
    return Amount(dice.least, dice.least, dice)
