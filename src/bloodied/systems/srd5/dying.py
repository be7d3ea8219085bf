"""Death saves, first aid and waking (S5-4, S5-6)."""

from collections.abc import Iterator
from functools import cache

from bloodied.kit import HOUR, Aid, Check, Dice, Refused, Timer, Turn, at_least, counted, replace
from bloodied.systems.srd5.creature import Ctx, State
from bloodied.systems.srd5.healing import regain_hp


@cache
def death_save(advantage: bool, lucky: bool) -> Check[str]:
    """S5-4. A natural 1 or 20 depends only on the face of the die, whatever the bonus."""
    grades = ("failure", "success")
    naturals = ((1, "two failures"), (20, "1 HP"))
    dice = 2 if advantage else 1
    return Check((10,), grades, naturals=naturals, verdicts=grades, dice=dice, advantage=advantage, lucky=lucky)


def fail(ctx: Ctx, you: State, count: int, rule: str) -> State:
    failures = you.failures + count
    dead = failures >= 3
    ctx.note(rule, "Failures {} → {}.{}", you.failures, failures, " Dead." if dead else "")
    return replace(you, failures=failures, dead=dead)


def stabilise(ctx: Ctx, you: State, rule: str) -> State:
    ctx.note(rule, "Stable, and unconscious.")
    return replace(you, stable=True, successes=0, failures=0)


def turn(ctx: Ctx, you: State, _: Turn) -> State:
    """S5-4."""
    if not you.dying:
        return you
    grade = ctx.check("S5-4", "Death save", death_save(you.sheet.save_advantage, you.sheet.lucky))
    if grade == "1 HP":
        return regain_hp(ctx, you, 1, "S5-4")
    if grade != "success":
        return fail(ctx, you, 1 if grade == "failure" else 2, "S5-4")
    ctx.note("S5-4", "Success {} of 3.", you.successes + 1)
    return replace(you, successes=you.successes + 1) if you.successes < 2 else stabilise(ctx, you, "S5-4")


def aid(ctx: Ctx, you: State, command: Aid) -> State:
    """S5-6."""
    if not you.dying:
        raise Refused("First aid is only for the dying.")
    return stabilise(ctx, you, "S5-6") if command.attempt(ctx, "S5-6", at_least(10)) else you


def roll_to_wake(ctx: Ctx, you: State) -> State:
    """S5-6."""
    hours = ctx.roll("S5-6", "Hours until it wakes", Dice.of(1, 4))
    ctx.note("S5-6", "It will regain 1 HP after {} of being stable.", counted(hours, "hour"))
    return replace(you, hours_to_wake=hours)


def wake(ctx: Ctx, you: State) -> State:
    return regain_hp(ctx, you, 1, "S5-6")


def timers(you: State) -> Iterator[Timer]:
    """S5-6: the d4 is rolled only once a second has passed, so that second is taken off the wait to wake."""
    if you.status == "stable":
        if you.hours_to_wake:
            yield Timer("waking", you.hours_to_wake * HOUR - 1, wake, id="wake")
        else:
            yield Timer("the roll to wake", 1, roll_to_wake, id="wake-roll")
