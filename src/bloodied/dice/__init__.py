"""Dice notation, and the distribution of a roll."""

from bloodied.dice.notation import Dice, Term

__all__ = ["Dice", "Term"]
