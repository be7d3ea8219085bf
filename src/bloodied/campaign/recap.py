"""A fight or an evening summed up."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bloodied.campaign.cards import Card, TableView
from bloodied.campaign.entries import Entry
from bloodied.campaign.write_ups import recap_markdown
from bloodied.engine.reports import Report
from bloodied.errors import Invalid
from bloodied.kit import DAY, HOUR, listed

EVENING_GAP = 6 * HOUR
"""A pause in real time this long ends an evening."""
SPANS = {"fight": "The fight", "evening": "The evening", "days": "The days", "all": "The campaign"}
OPENING_WORDS = {"fight": "encounter start", "days": "days "}


@dataclass
class Tally:
    name: str
    damage: int = 0
    healed: int = 0
    falls: int = 0
    hp: list[tuple[int, int]] = field(default_factory=list)
    """The clock and its HP, at each change."""
    now: Card | None = None
    status: str = ""

    def add(self, report: Report) -> None:
        before, after = report.before or report.after, report.after
        assert before and after
        change = after.hp - before.hp if after.max_hp == before.max_hp else 0
        self.damage, self.healed = self.damage + max(0, -change), self.healed + max(0, change)
        self.falls += before.conscious and not after.conscious
        if not self.hp:
            self.hp.append((report.clock, before.hp))
        if after.hp != before.hp:
            self.hp.append((report.clock, after.hp))
        self.name, self.status = report.name, after.status


@dataclass
class Recap:
    title: str
    first: int
    last: int
    began: int
    ended: int
    creatures: list[Tally]
    steps: list[Report]

    @property
    def is_long(self) -> bool:
        return self.ended - self.began >= DAY

    def markdown(self) -> str:
        return recap_markdown(self)


def _is(entry: Entry, words: str) -> bool:
    return not entry.undone and entry.text.lower().startswith(words)


def _ends_a_fight(entry: Entry) -> bool:
    return _is(entry, "encounter end") or _is(entry, "days ")


def _opens(entry: Entry, earlier: Entry, span: str | int) -> bool:
    if isinstance(span, int):
        return entry.number <= span
    if span == "evening":
        return entry.when - earlier.when > EVENING_GAP
    return span in OPENING_WORDS and _is(entry, OPENING_WORDS[span])


def _stretch(latest_first: Iterator[Entry], span: str | int) -> list[Entry]:
    """From the entry that opens the span to the latest."""
    entries: list[Entry] = []
    for entry in latest_first:
        if entries and _opens(entries[-1], entry, span):
            break
        entries.append(entry)
    return entries[::-1]


def _steps(entries: list[Entry], first: int, last: int) -> list[Report]:
    """What happened to creatures in those entries, as any corrections have left it."""
    told = {entry.number: [] if entry.revision else list(entry.reports) for entry in entries if not entry.undone}
    place: dict[int, float] = {number: number for number in told}
    for entry in entries:
        if entry.undone or not (revision := entry.revision):
            continue
        place[entry.number] = revision.target - 0.5  # Where an inserted command belongs.
        for number in told.keys() & range(revision.start, entry.number + 1):
            others = [report for report in told[number] if report.who not in revision.reached]
            told[number] = [*others, *revision.retold.get(number, ())]
    numbers = sorted((number for number in told if first <= place[number] <= last), key=place.__getitem__)
    return [report for number in numbers for report in told[number] if report.after]


def _tallies(steps: list[Report], view: TableView) -> list[Tally]:
    """For those who were hurt or healed, the party first."""
    tallies: dict[str, Tally] = {}
    for report in steps:
        tallies.setdefault(report.who, Tally(report.name)).add(report)
    for card in view.creatures:
        if tally := tallies.get(card.id):
            tally.now, tally.name = card, card.name
    touched = (each for each in tallies.values() if len(each.hp) > 1 or each.falls)
    return sorted(touched, key=lambda each: not (each.now and each.now.player))


def recap(latest_first: Iterator[Entry], view: TableView, span: str | int) -> Recap:
    """`span` is a word of `SPANS`, or the number of the first entry."""
    if not isinstance(span, int) and span not in SPANS:
        raise Invalid(f"A recap is of {listed(SPANS, 'or')}, or starts at an entry's number.")
    title, entries = SPANS.get(str(span), f"Since entry {span}"), _stretch(latest_first, span)
    if not entries:
        return Recap(title, 0, 0, view.clock, view.clock, [], [])
    first = entries[0]
    end = next((entry for entry in entries if span == "fight" and _ends_a_fight(entry)), None)
    last, ended = (end.number - _is(end, "days "), end.clock) if end else (entries[-1].number, view.clock)
    steps = _steps(entries, first.number, last)
    return Recap(title, first.number, last, min(ended, first.clock), ended, _tallies(steps, view), steps)
