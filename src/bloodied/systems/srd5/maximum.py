"""Drain and exhaustion, which wear a creature down without a hit (S5-13, S5-17)."""

from bloodied.kit import replace
from bloodied.systems.srd5.commands import Drain, Exhaust, Restore
from bloodied.systems.srd5.consequences import with_new_maximum
from bloodied.systems.srd5.creature import MOST_EXHAUSTION, State
from bloodied.systems.srd5.sheet import Ctx


def with_drained(ctx: Ctx, you: State, drained: int) -> State:
    """S5-13."""
    if drained == you.drained:
        return you
    why = f"drained by {drained - you.drained}" if drained else "no longer drained"
    return with_new_maximum(ctx, you, replace(you, drained=drained), why)


def with_exhaustion(ctx: Ctx, you: State, level: int) -> State:
    """S5-17."""
    level = max(0, min(MOST_EXHAUSTION, level))
    if level == you.exhaustion:
        return you
    dead = level == MOST_EXHAUSTION
    ctx.note("S5-17", "Exhaustion {} → {}.", you.exhaustion, level)
    if dead:
        ctx.note("S5-17", "Dead, of exhaustion.")
    return with_new_maximum(ctx, you, replace(you, exhaustion=level, dead=dead))


def drain(ctx: Ctx, you: State, command: Drain) -> State:
    return with_drained(ctx, you, you.drained + command.amount.total)


def exhaust(ctx: Ctx, you: State, command: Exhaust) -> State:
    return with_exhaustion(ctx, you, you.exhaustion + command.levels)


def restore(ctx: Ctx, you: State, command: Restore) -> State:
    return with_drained(ctx, you, 0) if command.what == "drain" else with_exhaustion(ctx, you, you.exhaustion - 1)
