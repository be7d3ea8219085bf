"""A routine's day, laid out in time."""

from functools import lru_cache
from typing import Any, NamedTuple

from bloodied.errors import Invalid
from bloodied.kit import DAY, Command, Duration, Routine, time_in_words


class DailyCommand(NamedTuple):
    """`at` is seconds into the day."""

    at: int
    seconds: int
    command: Command


@lru_cache(maxsize=256)
def daily_commands(routine: Routine, options: Any, round_seconds: int) -> list[DailyCommand]:
    """A rest that the options make longer than a day is tried at each day's start, and its rule must carry it on."""
    day, rests, typed = [], [], 0
    for command in routine.day():
        if duration := command.takes_under(options):
            rests.append((duration.total(round_seconds), command))
            typed += (command.takes() or Duration()).total(round_seconds)
        else:
            day.append(DailyCommand(0, 0, command))
    if typed > DAY:
        raise Invalid(f"That routine takes {time_in_words(typed)}, which is more than a day.")
    at = max(0, DAY - sum(seconds for seconds, _ in rests))
    for seconds, command in rests:
        day.append(DailyCommand(at, seconds, command))
        at += seconds
    return day
