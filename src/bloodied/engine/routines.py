"""A routine's day, laid out in time."""

from functools import lru_cache
from typing import NamedTuple

from bloodied.errors import Invalid
from bloodied.kit import DAY, Command, Routine, spell_time


class DailyCommand(NamedTuple):
    """`at` is seconds into the day."""

    at: int
    seconds: int
    command: Command


@lru_cache(maxsize=256)
def daily_commands(routine: Routine, round_seconds: int) -> list[DailyCommand]:
    day, rests = [], []
    for command in routine.day():
        if duration := command.takes():
            rests.append((duration.total(round_seconds), command))
        else:
            day.append(DailyCommand(0, 0, command))
    at = DAY - sum(seconds for seconds, _ in rests)
    if at < 0:
        raise Invalid(f"That routine takes {spell_time(DAY - at)}, which is more than a day.")
    for seconds, command in rests:
        day.append(DailyCommand(at, seconds, command))
        at += seconds
    return day
