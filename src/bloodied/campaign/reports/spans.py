"""Which commands a recap is of. Each function reads them from the latest back, and returns its own in that order."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from bloodied.campaign.reports.history import Played
from bloodied.kit import HOUR, MINUTE

EVENING_GAP = 6 * HOUR
"""A pause in real time this long ends an evening."""
FIGHT_GAP = 10 * MINUTE
"""This much time on the table's clock, passing at once, ends a fight."""


def _says(played: Played, *words: str) -> bool:
    """Whether the command begins with the first word, and has the others."""
    return any(
        line.verb == words[0] and {*words} <= {arg.text.lower() for arg in line.args} for line in played.record.lines
    )


def _hurts(played: Played) -> bool:
    return any(report.hurts for report in played.reports)


def _takes_long(played: Played) -> bool:
    record = played.record
    so_far = 0 if record.began is None else played.entry.clock - record.began
    return _says(played, "days") or so_far + record.elapsed >= FIGHT_GAP


def _from_the_first_blow(stretch: list[Played]) -> list[Played]:
    """What comes before anyone is hurt or takes a turn, such as healing after the last fight, is no part of this."""
    fighting = [at for at, played in enumerate(stretch, 1) if _hurts(played) or _says(played, "next")]
    return stretch[: max(fighting, default=0)]


def _answers_to(stretch: list[Played], end: Played) -> list[Played]:
    """A blow of the fight may have waited for a roll that was entered after its end."""
    return [each for each in stretch if any(throw.origin < end.entry.number for throw in each.entry.throws)]


def fight(latest_first: Iterable[Played]) -> list[Played]:
    """The last stretch with an encounter, turns or harm in it. Harm alone does not displace an encounter that ended."""
    stretch: list[Played] = []
    unmarked: list[Played] = []
    marked = hurt = closed = resting = False
    for played in latest_first:
        starts, turn, ends = (
            _says(played, *words) for words in (("encounter", "start"), ("next",), ("encounter", "end"))
        )
        if unmarked and not closed and (starts or turn):
            return _from_the_first_blow(unmarked)
        if starts:
            return [*stretch, played]
        # A rest that stopped for rolls is spread over several entries.
        resting = _takes_long(played) or (resting and played.record.stopped and not turn)
        if resting or ends:
            if marked:
                break
            unmarked = unmarked or (stretch if hurt else [])
            stretch, hurt, closed = [*_answers_to(stretch, played), played] if ends else [], False, closed or ends
        else:
            stretch.append(played)
            hurt = hurt or _hurts(played)
            marked = marked or turn or (closed and hurt)
    return _from_the_first_blow(stretch if marked else unmarked or stretch)


def days(latest_first: Iterable[Played]) -> list[Played]:
    """The last `days`, up to the entry in which they finished passing."""
    stretch: list[Played] = []
    for played in latest_first:
        if not played.record.stopped:
            stretch.clear()
        stretch.append(played)
        if _says(played, "days"):
            return stretch
    return []


def evening(latest_first: Iterable[Played]) -> Iterator[Played]:
    later = None
    for played in latest_first:
        if later and later.entry.when - played.entry.when > EVENING_GAP:
            return
        yield (later := played)


def since(latest_first: Iterable[Played], number: int) -> Iterator[Played]:
    return takewhile(lambda played: played.entry.number >= number, latest_first)
