"""The rows of the log. Each is drawn once, and again only when its entry is undone, redone or corrected."""

from collections.abc import Iterable, Iterator
from weakref import WeakKeyDictionary

from bloodied.campaign.log_reader import Logged
from bloodied.web.entry_words import line_of
from bloodied.web.live import Moment
from bloodied.web.outcome_words import Words
from bloodied.web.rendering import macro

_drawn = WeakKeyDictionary[Logged, str]()


def words_of(moment: Moment, logged: Logged) -> Words:
    entry = logged.entry
    target = moment.campaign.log_reader.at(entry.target) if entry.target else None
    return line_of(logged, moment.table.systems if moment.table else (), target)


def rows(moment: Moment, entries: Iterable[Logged]) -> Iterator[tuple[str, str]]:
    """For `Parts.add_list`."""
    for logged in entries:
        if logged not in _drawn:
            _drawn[logged] = macro("entries", "line", logged, words_of(moment, logged))
        yield f"entry-{logged.entry.number}", _drawn[logged]
