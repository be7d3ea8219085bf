"""Making a creature, and the GM's overrides."""

from collections.abc import Mapping
from typing import Any

from bloodied.kit import Whole, overwritten, replace
from bloodied.systems.srd5.creature import Ctx, Sheet, State
from bloodied.systems.srd5.healing import awake


def modifier(score: str) -> str:
    """An ability score's modifier, for a roster that gives the score."""
    return str((Whole(least=0).parse(score) - 10) // 2)


def create(ctx: Ctx, sheet: Sheet) -> State:
    return State(sheet, sheet.hp, sheet.most_hit_dice)


def override(ctx: Ctx, you: State, sheet: Sheet, facts: Mapping[str, Any]) -> State:
    you = overwritten(replace(you, sheet=sheet), facts, hp=sheet.hp, hit_dice=sheet.most_hit_dice)
    if you.dead:
        return you
    if you.hp:
        return awake(you, you.hp)
    # A creature that was knocked out is stable, even if it makes no death saves.
    if sheet.minion or you.failures >= 3 or (sheet.dies_at_zero and not you.stable):
        return replace(you, dead=True)
    if you.stable or you.successes >= 3:
        return replace(you, stable=True, successes=0, failures=0)
    return replace(you, hours_to_wake=0)
