"""The History page: the whole log, a page at a time, under headings for its days, fights and rounds."""

from collections.abc import Iterator, Sequence
from typing import Any

from bloodied.campaign.log_reader import Logged
from bloodied.campaign.reports.recap import SPANS
from bloodied.kit import DAY
from bloodied.web.links import Viewer
from bloodied.web.live import Moment, Page, Parts, Query
from bloodied.web.log.rows import rows_of
from bloodied.web.pages.history.entries import ENTRY_NUMBER
from bloodied.web.rendering import macro

PAGE_LENGTH = 60
MOST_DEAD_FOES = 50


def _day(logged: Logged) -> int:
    """The one on which it began. An undo may have put the clock back."""
    return min(logged.entry.clock, logged.scene.clock) // DAY + 1


def _stretch(logged: Logged) -> str:
    scene = logged.scene
    return f"Round {scene.round}" if scene.round else "Before the first turn" if scene.encounter else ""


def _rows(moment: Moment, entries: Sequence[Logged]) -> Iterator[tuple[str, str]]:
    day, stretch = 0, ""
    for logged, row in zip(entries, rows_of(moment, entries), strict=True):
        number, is_new_day = logged.entry.number, _day(logged) != day
        if is_new_day:
            yield f"day-{number}", macro("history_parts", "day", number, _day(logged))
        if _stretch(logged) != stretch or (is_new_day and stretch):
            yield f"round-{number}", macro("history_parts", "stretch", number, _stretch(logged))
        day, stretch = _day(logged), _stretch(logged)
        yield row


def draw(moment: Moment, viewer: Viewer, query: Query) -> Parts:
    parts = Parts()
    if "recap" in query:
        return parts
    who, before = query.get("who", ""), ENTRY_NUMBER.parse(query["before"]) if query.get("before") else 0
    entries = moment.campaign.log_reader.newest(PAGE_LENGTH + 1, before, who)
    shown = entries[:PAGE_LENGTH]
    parts.add_list("log", _rows(moment, shown) if shown else [("no-entries", macro("history_parts", "nothing", who))])
    older = shown[-1].entry.number if len(entries) > len(shown) else 0
    parts["pages"] = macro("history_parts", "pages", who, before, older)
    return parts


def _values(moment: Moment, viewer: Viewer, query: Query) -> dict[str, Any]:
    who, cards = query.get("who", ""), moment.view.creatures
    dead_foes = [card.id for card in cards if card.dead and not card.player and card.id != who]
    left_out = set(dead_foes[:-MOST_DEAD_FOES])
    names = {it.id: it.name for it in sorted(cards, key=lambda it: not it.player) if it.id not in left_out}
    if who and who not in names:
        names[who] = moment.campaign.log_reader.last_name(who) or "Someone who is not at the table"
    recap, for_gm = query.get("recap"), query.get("gm") == "yes"
    return {"who": who, "names": names, "spans": SPANS, "recap": "fight" if recap == "" else recap, "for_gm": for_gm}


PAGE = Page("history", draw, _values)
