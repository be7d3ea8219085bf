"""A routine's day, laid out in time."""

from typing import NamedTuple

from bloodied.engine.registry import AnySystem
from bloodied.engine.steps import typed_verbs
from bloodied.errors import Invalid
from bloodied.kit import DAY, Command, Routine, spell_time
from bloodied.language.arguments import read
from bloodied.language.line import Line


class Chore(NamedTuple):
    """`at` is seconds into the day."""

    at: int
    seconds: int
    text: str
    command: Command


def chores(system: AnySystem, routine: Routine, round_seconds: int) -> list[Chore]:
    timed = []
    for text in routine.day():
        line = Line.parse(text)
        command = read(typed_verbs(system)[line.verb], line.args[1:])
        duration = command.takes()
        timed.append(Chore(0, duration.total(round_seconds) if duration else 0, text, command))
    at = DAY - sum(chore.seconds for chore in timed)
    if at < 0:
        raise Invalid(f"That routine takes {spell_time(DAY - at)}, which is more than a day.")
    day = [chore for chore in timed if not chore.seconds]
    for chore in timed:
        if chore.seconds:
            day.append(chore._replace(at=at))
            at += chore.seconds
    return day
