"""Death saves, first aid and waking (S5-4, S5-6)."""

from collections.abc import Iterator

from bloodied.kit import HOUR, Check, Dice, Refused, Timer, at_least, counted, replace
from bloodied.systems.srd5.commands import Aid
from bloodied.systems.srd5.creature import State
from bloodied.systems.srd5.healing import failures_kept, regain_hp
from bloodied.systems.srd5.saves import as_save
from bloodied.systems.srd5.sheet import Ctx

GRADES = ("failure", "success")
KNOCKED_OUT = "knocked-out"


def fail(ctx: Ctx, you: State, count: int, rule: str) -> State:
    failures = you.failures + count
    dead = failures >= 3
    ctx.note(rule, "Failed death saves {} → {}.{}", you.failures, failures, " Dead." if dead else "")
    return replace(you, failures=failures, dead=dead)


def stabilise(ctx: Ctx, you: State, rule: str) -> State:
    ctx.note(rule, "Stable, and unconscious.")
    return replace(you, stable=True, successes=0, failures=failures_kept(ctx, you))


def has_death_save_advantage(you: State) -> bool:
    return you.sheet.save_advantage or any(effect.save_advantage for effect in you.effects)


def death_save(ctx: Ctx, you: State) -> State:
    """S5-4. A natural 1 or 20 depends only on the face of the die, whatever the bonus."""
    naturals = (1, "two failures"), (20, "success" if you.healing_barred_by else "1 HP")
    check = Check((ctx.options.death_save_dc,), GRADES, naturals=naturals, verdicts=GRADES)
    grade = ctx.check("S5-4", "Death save", as_save(you, check, has_death_save_advantage(you)))
    if grade == "1 HP":
        return regain_hp(ctx, you, 1, "S5-4")
    if grade != "success":
        return fail(ctx, you, 1 if grade == "failure" else 2, "S5-4")
    ctx.note("S5-4", "Success {} of 3.", you.successes + 1)
    return replace(you, successes=you.successes + 1) if you.successes < 2 else stabilise(ctx, you, "S5-4")


def needs_aid(you: State) -> bool:
    return you.dying or you.knocked_out


def aid(ctx: Ctx, you: State, command: Aid) -> State:
    """S5-6, S5-3."""
    if not needs_aid(you):
        raise Refused("First aid is only for the dying, or in 2024 the knocked out. The spell Aid is an effect.")
    if not command.kit and not command.attempt(ctx, "S5-6", at_least(10)):
        return you
    return wake_from_knock_out(ctx, you) if you.knocked_out else stabilise(ctx, you, "S5-6")


def wake_from_knock_out(ctx: Ctx, you: State) -> State:
    ctx.note("S5-3", "No longer knocked out.")
    return replace(you, knocked_out=False)


def roll_to_wake(ctx: Ctx, you: State) -> State:
    """S5-6."""
    hours = ctx.roll("S5-6", "Hours until waking", Dice.of(1, 4), id="Hours until it wakes")
    ctx.note("S5-6", "Will regain 1 HP after {} of being stable.", counted(hours, "hour"))
    return replace(you, hours_to_wake=hours)


def stable_hour(ctx: Ctx, you: State) -> State:
    """S5-6: the d4 can wait no longer than this. One that cannot regain HP when its time comes tries each hour."""
    if not you.hours_to_wake:
        you = roll_to_wake(ctx, you)
    if you.hours_to_wake > 1:
        return replace(you, hours_to_wake=you.hours_to_wake - 1)
    return regain_hp(ctx, you, 1, "S5-6")


def timers(you: State) -> Iterator[Timer]:
    if you.knocked_out:
        yield Timer("waking", HOUR, wake_from_knock_out, id=KNOCKED_OUT)
    if you.stable and you.status == "stable":
        if not you.hours_to_wake:  # It is due again a second before its result could first matter.
            yield Timer("time waits for the roll to wake", 1, roll_to_wake, HOUR - 2, "wake-roll", can_wait=True)
        later = f"this hour ends, and waking comes {counted(you.hours_to_wake - 1, 'hour')} later"
        name = {0: "the first hour of being stable ends", 1: "waking"}.get(you.hours_to_wake, later)
        yield Timer(name, HOUR, stable_hour, id="wake")
