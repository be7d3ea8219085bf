"""Saving throws, and what exhaustion does to them (S5-10, S5-17)."""

from functools import lru_cache

from bloodied.kit import Check
from bloodied.systems.srd5.creature import State
from bloodied.systems.srd5.sheet import Ctx

Terms = tuple[tuple[str, int], ...]


def exhaustion_penalty(you: State) -> int:
    return -2 * you.exhaustion if you.revised else 0


def has_disadvantage(you: State) -> bool:
    return you.exhaustion >= 3 and not you.revised


@lru_cache(maxsize=1024)
def saving_throw(
    dc: int, terms: Terms, advantage: bool, disadvantage: bool, lucky: bool, naturals: tuple[tuple[int, str], ...] = ()
) -> Check[str]:
    """S5-10: advantage and disadvantage together cancel."""
    grades, dice = ("failure", "success"), 1 if advantage == disadvantage else 2
    return Check(
        (dc,), grades, terms, naturals, grades, dice=dice, advantage=advantage and not disadvantage, lucky=lucky
    )


def save_for(
    you: State, dc: int, terms: Terms = (), advantage: bool = False, naturals: tuple[tuple[int, str], ...] = ()
) -> Check[str]:
    terms = (*terms, ("exhaustion", exhaustion_penalty(you)))
    return saving_throw(dc, terms, advantage, has_disadvantage(you), you.sheet.lucky, naturals)


def passes_con_save(ctx: Ctx, you: State, rule: str, why: str, dc: int, advantage: bool = False) -> bool:
    return ctx.check(rule, why, save_for(you, dc, (("Con", you.sheet.con_save),), advantage)) == "success"
