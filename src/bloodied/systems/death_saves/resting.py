"""Rest and sleep (DS-12, DS-13)."""

from collections.abc import Iterator
from functools import partial

from bloodied.kit import HOUR, Refused, Timer, counted, replace, rest_timer, time_in_words
from bloodied.systems.death_saves.commands import Rest, Sleep
from bloodied.systems.death_saves.creature import Ctx, Resting, State
from bloodied.systems.death_saves.hit_points import regain_hp


def begin(ctx: Ctx, you: State, resting: Resting) -> State:
    ctx.note("DS-12", "{} for {}.", "Sleeps" if resting.asleep else "Rests", time_in_words(resting.seconds))
    return replace(you, resting=resting)


def rest(ctx: Ctx, you: State, command: Rest) -> State:
    return begin(ctx, you, Resting(command.duration.total(ctx.round_seconds), asleep=False))


def sleep(ctx: Ctx, you: State, command: Sleep) -> State:
    if command.wound and command.wound > len(you.wounds):
        raise Refused(f"There is no Wound {command.wound}: the creature has {counted(len(you.wounds), 'Wound')}.")
    return begin(ctx, you, Resting(command.duration.total(ctx.round_seconds), True, command.wound or 1))


def hourly_rate(ctx: Ctx, you: State) -> int:
    """DS-12."""
    return max(ctx.options.least_rest_healing, 1 + you.sheet.con_mod)


def rest_an_hour(ctx: Ctx, you: State) -> State:
    """DS-12."""
    rate = hourly_rate(ctx, you)
    if not rate or you.hp == you.max_hp:
        return you
    times = 2 if you.asleep else 1
    ctx.note("DS-12", "An hour's {}: {} × {} HP.", "sleep" if you.asleep else "rest", times, rate)
    return regain_hp(ctx, you, times * rate, "DS-12")


def sleep_an_hour(ctx: Ctx, you: State, resting: Resting) -> State:
    """DS-13."""
    if you.hours_slept < 7:
        return replace(you, hours_slept=you.hours_slept + 1)
    wounds = list(you.wounds)
    pick = resting.wound
    for _ in range(min(len(wounds), you.sheet.wounds_per_night)):
        ctx.note("DS-13", "Eight hours of sleep heal a Wound ({}).", wounds.pop(min(pick, len(wounds)) - 1))
        pick = 1
    return replace(you, wounds=tuple(wounds), hours_slept=0, resting=replace(resting, wound=1))


def timers(you: State) -> Iterator[Timer]:
    if not you.dead and not you.dying:
        if you.stable or you.resting:
            yield Timer("an hour's rest", HOUR, rest_an_hour, id="rest-hour")
        if you.resting and you.resting.asleep and you.wounds:
            yield Timer("an hour's sleep", HOUR, partial(sleep_an_hour, resting=you.resting), id="sleep-hour")
    if you.resting:
        yield rest_timer(you.resting.seconds)
