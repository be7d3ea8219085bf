"""A fight or an evening summed up, as it left everyone."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field
from functools import cache
from itertools import chain, islice

from msgspec.structs import replace

from bloodied.campaign.audience import clock_for_players
from bloodied.campaign.cards import Card, TableView
from bloodied.campaign.format import decode
from bloodied.campaign.journal import Journal
from bloodied.campaign.json_output import Json
from bloodied.campaign.reports import spans
from bloodied.campaign.reports.history import Played, in_force
from bloodied.campaign.reports.markdown import recap_markdown
from bloodied.engine.reports import Appearance, Report, Standing
from bloodied.errors import Invalid
from bloodied.kit import DAY, counted, listed, time_in_words

SPANS = {"fight": "The fight", "evening": "The evening", "days": "The days", "all": "The campaign"}
_CHOOSE: dict[str, Callable[[Iterable[Played]], Iterable[Played]]] = {
    "fight": spans.fight,
    "evening": spans.evening,
    "days": spans.days,
    "all": list,
}
UNKNOWN = Appearance("", hidden=True)


@dataclass
class Tally:
    name: str
    end: Standing
    damage: int = 0
    healed: int = 0
    falls: int = 0
    died: bool = False
    stopped: Counter[str] = field(default_factory=Counter)
    """The damage that each of its defences took off."""
    hp: list[tuple[int, int]] = field(default_factory=list)
    """The clock and its HP, at each change."""
    steps: list[Report] = field(default_factory=list)
    shown: Appearance = UNKNOWN
    """How it looked at the end, and what players may now be shown of it."""

    def add(self, report: Report) -> None:
        before, after = report.before or report.after, report.after
        assert before and after
        change, rows = after.hp - before.hp, sum(note.amount or 0 for note in report.notes)
        if not rows:  # HP that only moved with the maximum are neither damage nor healing.
            change -= sorted((0, change, after.max_hp - before.max_hp))[1]
        # One turn may both hurt and heal, and then only the rows of the hit tell how much was which.
        damage = max(0, -change, rows)
        self.damage, self.healed = self.damage + damage, self.healed + damage + change
        self.falls += before.conscious and not after.conscious
        self.died = self.died or before.status != after.status == "dead"
        for note in report.notes:
            if note.defence and note.amount:
                self.stopped[note.defence] -= note.amount
        if not self.hp:
            self.hp.append((report.clock, before.hp))
        if after.hp != before.hp:
            self.hp.append((report.clock, after.hp))
        self.end = after
        self.steps.append(replace(report, name=self.name))

    @property
    def touched(self) -> bool:
        return len(self.hp) > 1 or self.died or any(step.hurts for step in self.steps)

    @property
    def unhealed(self) -> bool:
        return any(step.unhealed_since is not None for step in self.steps)


@dataclass(frozen=True)
class SeenFoe:
    """A foe, as the players' recap has it."""

    name: str
    looks: str
    fell: bool


@dataclass
class Recap:
    """`entries` are the numbers of the first and the last. Only the GM's version has them."""

    title: str
    entries: tuple[int, int] | None
    began: int
    ended: int
    creatures: list[Tally]
    others: list[SeenFoe] = field(default_factory=list)
    rounds: int = 0
    """How many a fight reached, if turns were taken in it."""
    untouched: list[str] = field(default_factory=list)
    """The living characters who were there, and were neither hurt nor healed."""

    @property
    def length(self) -> str:
        """It is empty if no time passed."""
        if self.rounds:
            return counted(self.rounds, "round")
        return time_in_words(self.ended - self.began, 2) if self.ended > self.began else ""

    @property
    def is_long(self) -> bool:
        return self.ended - self.began >= DAY

    def markdown(self) -> str:
        return recap_markdown(self)


def _tally_json(tally: Tally) -> Json:
    figures = {name: getattr(tally, name) for name in ("name", "damage", "healed", "falls", "died")}
    end = {"hp": tally.end.hp, "max-hp": tally.end.max_hp, "status": tally.end.status}
    return figures | end | {"stopped": dict(tally.stopped)}


def recap_json(recap: Recap) -> Json:
    """It holds the figures that the Markdown does, and no others."""
    return {
        "title": recap.title,
        "creatures": list(map(_tally_json, recap.creatures)),
        "others": list(map(asdict, recap.others)),
    }


def _appearance(journal: Journal, number: int, report: Report) -> Appearance:
    """How a creature looked just after an entry. After a correction the report says, as the stored card is stale."""
    if report.appearance:
        return report.appearance
    with journal.store.reading():
        card = journal.store.last_version(f"card {report.who}", number)
    return decode(card, Card).appearance if card else UNKNOWN


def _tallies(
    journal: Journal, stretch: list[Played], name_now: Callable[[str], str], appearance_now: Callable[[str], Appearance]
) -> dict[str, Tally]:
    """By id, a tally for each creature that was hurt, healed or left unhealed, the party first."""
    tallies: dict[str, Tally] = {}
    last: dict[str, tuple[int, Report]] = {}
    for played in stretch:
        for report in played.reports:
            who = report.who
            last[who] = played.number, report
            if report.after:
                tallies.setdefault(who, Tally(name_now(who), report.after)).add(report)
    told = {who: tally for who, tally in tallies.items() if tally.touched or tally.unhealed}
    for who, tally in told.items():
        then, now = _appearance(journal, *last[who]), appearance_now(who)
        tally.shown = replace(now, looks=then.looks or now.looks, lasting=then.lasting)
    return dict(sorted(told.items(), key=lambda each: not each[1].shown.player))


def _untouched(journal: Journal, characters: Iterable[Card], number: int, for_the_gm: bool) -> Iterator[str]:
    """The names of those who were at the table, and alive, just after that entry."""
    for card in characters:
        with journal.store.reading():
            then = journal.store.last_version(f"card {card.id}", number)
        if then and not decode(then, Card).dead and (for_the_gm or not card.settings.hidden):
            yield card.name if for_the_gm else card.settings.alias or card.name


def recap(journal: Journal, view: TableView, span: str | int, *, with_hidden: bool) -> Recap:
    """It has every creature's figures. `span` is a word of `SPANS`, or the number of the first entry."""
    if not isinstance(span, int) and span not in SPANS:
        raise Invalid(f"A recap is of {listed(SPANS, 'or')}, or starts at an entry's number.")
    latest: dict[str, tuple[int, Report]] = {}
    clock_after: dict[int, int] = {}
    cards = {card.id: card for card in view.cards}

    def latest_first() -> Iterator[Played]:
        """Yields the commands. As it goes, it notes each creature's last report and the clock at each command's end."""
        clock = view.clock
        for played in in_force(journal.backwards()):
            for report in reversed(played.reports):
                latest.setdefault(report.who, (played.number, report))
            clock_after[played.number], clock = clock, played.entry.clock
            yield played

    @cache
    def now(who: str) -> Appearance:
        return cards[who].appearance if who in cards else _appearance(journal, *latest[who])

    commands = latest_first() if with_hidden else spans.without(latest_first(), lambda who: now(who).hidden)
    newest = list(islice(commands, 1))
    commands = chain(newest, commands)
    chosen = spans.since(commands, span) if isinstance(span, int) else _CHOOSE[span](commands)
    title, stretch = SPANS.get(str(span), f"Since entry {span}"), list(chosen)[::-1]
    if not stretch:
        return Recap(title, None, view.clock, view.clock, [])
    first, last, ended = stretch[0].entry, stretch[-1].entry, clock_after[stretch[-1].number]
    if view.round and not with_hidden and last.number == newest[0].number:
        ended = clock_for_players(view)  # During a hidden turn, theirs may be a round ahead.
    tallies = _tallies(journal, stretch, lambda who: cards[who].name if who in cards else latest[who][1].name, now)
    began, is_in_rounds = min(ended, first.clock), span == "fight" and spans.has_turns(stretch)
    rounds = (ended - began) // view.scene.rulings.round_seconds + 1 if is_in_rounds else 0
    others = (card for card in view.creatures if card.player and card.id not in tallies)
    untouched = list(_untouched(journal, others, last.number, with_hidden))
    return Recap(title, (first.number, last.number), began, ended, list(tallies.values()), [], rounds, untouched)
