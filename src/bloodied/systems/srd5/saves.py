"""Saving throws, and what exhaustion does to them (S5-10, S5-17)."""

from functools import lru_cache
from typing import TypeVar

from bloodied.kit import Check, at_least, replace
from bloodied.systems.srd5.creature import State
from bloodied.systems.srd5.sheet import Ctx

G = TypeVar("G")


def exhaustion_penalty(you: State) -> int:
    return -2 * you.exhaustion if you.revised else 0


def has_disadvantage(you: State) -> bool:
    return you.exhaustion >= 3 and not you.revised


@lru_cache(maxsize=1024)
def d20_test(check: Check[G], penalty: int, advantage: bool, disadvantage: bool, lucky: bool) -> Check[G]:
    """S5-10: advantage and disadvantage together cancel."""
    terms, dice = (*check.terms, ("exhaustion", penalty)), 1 if advantage == disadvantage else 2
    return replace(check, terms=terms, dice=dice, advantage=advantage, lucky=lucky)


def as_save(you: State, check: Check[G], advantage: bool) -> Check[G]:
    """The check as this creature makes it."""
    return d20_test(check, exhaustion_penalty(you), advantage, has_disadvantage(you), you.sheet.lucky)


def passes_con_save(ctx: Ctx, you: State, rule: str, why: str, dc: int, advantage: bool = False) -> bool:
    return ctx.check(rule, why, as_save(you, at_least(dc, Con=you.sheet.con_save), advantage))
