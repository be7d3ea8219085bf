"""A fight or an evening summed up, and the party's state, as Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise

from bloodied.campaign.cards import Card, TableView, clock_face
from bloodied.campaign.entries import Entry
from bloodied.engine.reports import Report
from bloodied.errors import Invalid
from bloodied.kit import DAY, HOUR, listed, spell_time
from bloodied.language.reference import paragraphs, table

EVENING_GAP = 6 * HOUR
"""A pause in real time this long ends an evening."""
SPANS = {"fight": "The fight", "evening": "The evening", "days": "The days", "all": "The campaign"}


def as_text(words: object) -> str:
    return re.sub(r"([\\`*_\[\]<>&#~!])", r"\\\1", str(words))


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
        self.hp += [(report.clock, before.hp)] * (not self.hp) + [(report.clock, after.hp)] * (after.hp != before.hp)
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

    def _summary(self) -> str:
        entries = f"Entry {self.first}" if self.first == self.last else f"Entries {self.first} to {self.last}"
        length = f", for {spell_time(self.ended - self.began)}" * (self.ended > self.began)
        return f"{entries}, from {clock_face(self.began)}{length}." if self.last else ""

    def markdown(self) -> str:
        rows = (
            [
                as_text(each.name),
                str(each.damage),
                str(each.healed),
                str(each.falls),
                standing(each.now) if each.now else f"{each.status}, and gone",
            ]
            for each in self.creatures
        )
        fell = [as_text(each.name) + " (dead)" * (each.status == "dead") for each in self.creatures if each.falls]
        hurt = (each.now for each in self.creatures if each.now and each.now.view.lasting and not each.now["dead"])
        lasting = "\n".join(f"- **{as_text(card.name)}**: {as_text('; '.join(card.view.lasting))}" for card in hurt)
        return (
            paragraphs(
                f"# {self.title}",
                self._summary(),
                table(("Creature", "Damage taken", "Healed", "Times down", "Now"), rows)
                or "Nobody was hurt or healed.",
                f"**Fell:** {listed(fell)}." if fell else "Nobody fell.",
                "## Lasting injuries" * bool(lasting),
                lasting,
            )
            + "\n"
        )


def standing(card: Card) -> str:
    return as_text(f"{card['hp']}/{card['max-hp']} HP, {card['status']}")


def _opens(entry: Entry, earlier: Entry | None, span: str | int) -> bool:
    if earlier is None or isinstance(span, int):
        return earlier is None or entry.number <= int(span)
    if span == "evening":
        return entry.when - earlier.when > EVENING_GAP
    return not entry.undone and entry.text.lower().startswith(
        {"fight": "encounter start", "days": "days "}.get(span, "\n")
    )


def _stretch(latest_first: Iterator[Entry], span: str | int) -> list[Entry]:
    entries: list[Entry] = []
    for entry, earlier in pairwise(chain(latest_first, [None])):
        assert entry
        entries.append(entry)
        if _opens(entry, earlier, span):
            break
    return entries[::-1]


def _as_corrected(entries: list[Entry]) -> dict[int, list[Report]]:
    told = {entry.number: [] if entry.revision else list(entry.reports) for entry in entries if not entry.undone}
    for entry in entries:
        if (revision := entry.revision) and not entry.undone:
            for number in told:
                if revision.start <= number <= entry.number:
                    others = [report for report in told[number] if report.who not in revision.reached]
                    told[number] = [*others, *revision.retold.get(number, ())]
    return told


def recap(latest_first: Iterator[Entry], view: TableView, span: str | int) -> Recap:
    """`span` is a word of `SPANS`, or the number of the first entry."""
    if not isinstance(span, int) and span not in SPANS:
        raise Invalid(f"A recap is of {listed(SPANS, 'or')}, or starts at an entry's number.")
    entries = _stretch(latest_first, span)
    ends = [
        entry for entry in entries if span == "fight" and not entry.undone and entry.text.lower() == "encounter end"
    ]
    last, ended = (ends[0].number, ends[0].clock) if ends else (entries[-1].number if entries else 0, view.clock)
    inserted = {entry.number: entry.revision.target - 0.5 for entry in entries if entry.revision}
    told = [(inserted.get(number, number), reports) for number, reports in _as_corrected(entries).items()]
    first = entries[0].number if entries else 0
    tallies: dict[str, Tally] = {}
    in_order = sorted((each for each in told if first <= each[0] <= last), key=lambda each: each[0])
    steps = [report for _, reports in in_order for report in reports if report.after]
    for report in steps:
        tallies.setdefault(report.who, Tally(report.name)).add(report)
    for card in view.creatures:
        if card.id in tallies:
            tallies[card.id].now, tallies[card.id].name = card, card.name
    touched = sorted(
        (each for each in tallies.values() if len(each.hp) > 1 or each.falls),
        key=lambda each: not (each.now and each.now.player),
    )
    began = min(ended, entries[0].clock) if entries else ended
    return Recap(SPANS.get(str(span), f"Since entry {span}"), first, last, began, ended, touched, steps)


def _state(card: Card) -> Iterator[str]:
    view = card.view
    yield from (f"{mark.at} {mark.label}" for mark in (view.meters[0].extra, view.meters[0].shaded) if mark)
    yield from (f"{meter.label} {meter.value}/{meter.most}" for meter in view.meters[1:])
    yield from (f"{counter.label} {counter.value} of {counter.most}" for counter in view.counters)
    yield from (f"{part.name} {part.value}/{part.most}" for part in view.regions if part.value < part.most)
    yield from (tag.text for tag in view.tags if tag.text not in view.lasting)


def party_sheet(view: TableView) -> str:
    rows = (
        [
            f"**{as_text(card.name)}**",
            standing(card),
            as_text(", ".join(_state(card))),
            as_text("; ".join(card.view.lasting)),
        ]
        for card in view.creatures
        if card.player
    )
    party = table(("Character", "Stands at", "State", "Lasting injuries"), rows)
    return (
        paragraphs("# The party", f"{clock_face(view.clock).capitalize()}.", party or "No creature is a player's.")
        + "\n"
    )
