"""The rows of the log. Each is drawn once, and again only when its entry is answered, undone, redone or corrected."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from bloodied.campaign.log_reader import Logged
from bloodied.engine.reports import Report
from bloodied.web.live import Moment
from bloodied.web.log.entry_words import line_of
from bloodied.web.log.outcome_words import Words, is_put_behind
from bloodied.web.rendering import macro


@dataclass
class _Row:
    unsettled: list[Report]
    """Those that asked a question, or were put behind one."""
    drawn: dict[frozenset[str], str] = field(default_factory=dict)
    """By who is still waiting."""


_rows = WeakKeyDictionary[Logged, _Row]()


def _row(logged: Logged) -> _Row:
    if logged not in _rows:
        _rows[logged] = _Row([each for each in logged.reports if each.question or is_put_behind(each)])
    return _rows[logged]


def _still_waits(moment: Moment, logged: Logged, report: Report) -> bool:
    creature = moment.table.creatures.get(report.who) if moment.table else None
    if not creature or not (now := creature.open_question):
        return False
    asked, is_its_own = report.question, logged.entry.number in creature.origins
    if asked and asked.id == now.id != "":
        return True
    # A correction may have kept a question's older id, and the earliest releases gave none.
    if asked:
        return is_its_own and asked.why == now.why and (bool(logged.corrections) or not asked.id)
    return is_its_own


def _waiting(moment: Moment, logged: Logged) -> frozenset[str]:
    return frozenset(it.who for it in _row(logged).unsettled if _still_waits(moment, logged, it))


def words_of(moment: Moment, logged: Logged) -> Words:
    entry = logged.entry
    target = moment.campaign.log_reader.at(entry.target) if entry.target else None
    return line_of(logged, moment.systems, target, _waiting(moment, logged))


def first_words(moment: Moment, logged: Logged) -> Words:
    """What it said before any correction, if that is not what it says now."""
    if not logged.corrections or not logged.entry.record:
        return []
    first = line_of(Logged(logged.entry), moment.systems)
    return first if first != line_of(logged, moment.systems) else []


def rows_of(moment: Moment, entries: Iterable[Logged]) -> Iterator[tuple[str, str]]:
    """For `Parts.add_list`."""
    for logged in entries:
        drawn, waiting = _row(logged).drawn, _waiting(moment, logged)
        if waiting not in drawn:
            drawn.clear()
            drawn[waiting] = macro("entries", "line", logged, words_of(moment, logged), first_words(moment, logged))
        yield f"entry-{logged.entry.number}", drawn[waiting]
