"""Chooses the commands that a recap covers. Each function takes them and returns them with the latest first."""

from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from bloodied.campaign.reports.history import Played
from bloodied.kit import HOUR, MINUTE

EVENING_GAP = 6 * HOUR
"""A pause in real time this long ends an evening."""
FIGHT_GAP = 10 * MINUTE
"""This much time on the table's clock, passing at once, ends a fight."""


def _says(played: Played, *words: str) -> bool:
    """Says whether the command begins with the first word, and has the others."""
    return any(
        line.verb == words[0] and {*words} <= {arg.text.lower() for arg in line.args} for line in played.record.lines
    )


def has_turns(stretch: Iterable[Played]) -> bool:
    return any(_says(played, "next") for played in stretch)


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


def _with_pauses(latest_first: Iterable[Played]) -> Iterator[tuple[Played, bool]]:
    """Says of each command whether it is part of a long pause. A rest that stopped for rolls takes several entries."""
    pause = False
    for played in latest_first:
        pause = _takes_long(played) or (pause and played.record.stopped and not _says(played, "next"))
        yield played, pause


def without(latest_first: Iterable[Played], is_hidden: Callable[[str], bool]) -> Iterator[Played]:
    """The commands as if the hidden creatures had never been there, so that these cannot move a span's ends.

    A hidden creature's turn stays, with no reports, since players see it as the start of the next visible one.
    """
    for played in latest_first:
        reports = [each for each in played.reports if each.who and not is_hidden(each.who)]
        passes_time = _says(played, "days") or _says(played, "next") or played.record.elapsed
        if reports or passes_time or _says(played, "encounter", "start") or _says(played, "encounter", "end"):
            yield played._replace(reports=reports)


def _is_a_fight(stretch: list[Played], harm_is_enough: bool) -> bool:
    return has_turns(stretch) or (harm_is_enough and any(map(_hurts, stretch)))


def fight(latest_first: Iterable[Played]) -> list[Played]:
    """Finds the last stretch with an encounter, turns or harm in it. Long pauses and `encounter end` divide stretches.

    A stretch with harm alone, such as a trap, does not take the place of an earlier encounter that was ended.
    """
    stretch: list[Played] = []
    ending: list[Played] = []  # This holds the `encounter end` after the stretch, and any rolls that it was owed.
    harm_alone: list[Played] = []
    met_an_end = False
    for played, pause in _with_pauses(latest_first):
        starts, ends = _says(played, "encounter", "start"), _says(played, "encounter", "end")
        if harm_alone and not met_an_end and (starts or _says(played, "next")):
            return _from_the_first_blow(harm_alone)
        if starts:
            return [*ending, *stretch, played]
        if not (pause or ends):
            stretch.append(played)
            continue
        if _is_a_fight(stretch, harm_is_enough=met_an_end):
            break
        if not harm_alone and any(map(_hurts, stretch)):
            harm_alone = [*ending, *stretch]
        ending = [*_answers_to([*ending, *stretch], played), played] if ends else []
        stretch, met_an_end = [], met_an_end or ends
    if harm_alone and not _is_a_fight(stretch, harm_is_enough=met_an_end):
        return _from_the_first_blow(harm_alone)
    return _from_the_first_blow([*ending, *stretch])


def days(latest_first: Iterable[Played]) -> list[Played]:
    """Finds the last `days`, up to the entry in which they finished passing."""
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
