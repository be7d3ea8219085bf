"""Works out what happened in entries of format 1, which stored only the words that were typed.

The file also has every card and scene as each entry left it, and those show who was meant and where the turn went.
"""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from bloodied.campaign.corrections.targets import arrivals
from bloodied.campaign.entries import FIRST_IN_FORMAT_2, CommandRecord, Entry
from bloodied.campaign.format import decode
from bloodied.engine.initiative import TieBreak
from bloodied.errors import Refused
from bloodied.kit import Value
from bloodied.language.line import Arg, Line
from bloodied.language.targets import Finder
from bloodied.store import Slots, Store
from bloodied.table.table import Scene
from bloodied.table.turn_order import TurnOrder
from bloodied.table.verbs import TABLE_VERBS


class OldCard(Struct, frozen=True):
    """The part of a stored card that is needed here."""

    id: str
    name: str
    place: int
    player: bool
    initiative: int | None
    facts: dict[str, Value]
    question: object = None
    is_marker: ClassVar[bool] = False

    @property
    def dead(self) -> bool:
        return bool(self.facts.get("dead"))

    @property
    def tie_break(self) -> TieBreak:
        return TieBreak(0, self.place)


class OldTable(Struct, frozen=True):
    scene: Scene
    cards: dict[str, OldCard]

    def after(self, slots: Slots) -> "OldTable":
        cards = dict(self.cards)
        for slot, text in slots.items():
            kind, _, id = slot.partition(" ")
            if kind == "card" and text:
                cards[id] = decode(text, OldCard)
            elif kind == "card":
                cards.pop(id, None)
        return OldTable(decode(slots["scene"], Scene) if slots.get("scene") else self.scene, cards)


class PinnedFinder(Finder):
    """Format 1 kept the id for each word that named one creature, so no other word is anyone's name."""

    def one(self, word: str) -> str:
        if word.casefold() not in self.aliases:
            raise Refused("Nobody is named.")
        return self.aliases[word.casefold()]

    def ids_for(self, text: str) -> tuple[str, ...]:
        try:
            words = list(self.words(text))
            ids = [id for word, is_group in words for id in (self.group(word) if is_group else [self.one(word)])]
            return self.in_order(id for id in ids if id in self.creatures)
        except Refused:
            return ()


def _in_second_grammar(line: Line) -> Line:
    """In the first, `1d8 + 4` was two parts of a hit, and `half` was a type of damage."""
    args = list(line.args)
    for at, arg in enumerate(args[1:], 1):
        if arg.key:
            continue
        plus = " + " if at + 1 < len(args) and args[at + 1].text == "+" else ""
        text = re.sub(r"(?i)(d[0-9%]+(?:k[hl][0-9]+)?)(?= \+ )", r"\1+0", arg.text + plus).removesuffix(plus)
        args[at] = Arg(text, literal=arg.literal or text.lower() == "half")
    return Line(tuple(args))


def _with_ids(line: Line, finder: PinnedFinder) -> Line:
    if line.verb in TABLE_VERBS and not TABLE_VERBS[line.verb].targeted:
        return line
    args = list(line.args)
    for at, arg in enumerate(args):
        if arg.key in ("half", "until") or (at < 2 and not arg.key):
            args[at] = replace(arg, ids=finder.ids_for(arg.text.partition(":")[2] if arg.key == "until" else arg.text))
    return Line(tuple(args))


def _with_who_was_meant(record: CommandRecord, then: OldTable) -> CommandRecord:
    finder = PinnedFinder(then.cards, {word: id for word, (id, _) in record.pins.items()})
    lines = record.lines if record.version > 1 else map(_in_second_grammar, record.lines)
    return replace(record, lines=tuple(_with_ids(line, finder) for line in lines), pins={}, version=FIRST_IN_FORMAT_2)


def _as_played(record: CommandRecord, before: OldTable, after: OldTable) -> CommandRecord:
    turn, cards = None, before.cards
    if before.scene != after.scene and cards.keys() == after.cards.keys():
        order = TurnOrder(sorted(cards.values(), key=lambda card: card.place))
        turn = order.change_between(before.scene, after.scene, lambda id: cards[id].name, lambda id: cards[id].dead)
    record = _with_who_was_meant(record, before)
    asked = (id for id in record.ids if id in cards and cards[id].question)
    return replace(record, turn=turn, too_busy=tuple(asked))


def _upgraded(entry: Entry, tables: Mapping[int, OldTable]) -> Entry:
    before, after = tables[entry.number - 1], tables[entry.number]
    if entry.record and entry.record.version < FIRST_IN_FORMAT_2:
        return replace(entry, record=_as_played(entry.record, before, after))
    if (revision := entry.revision) and revision.record.version < FIRST_IN_FORMAT_2:
        record = _with_who_was_meant(revision.record, tables[revision.target - 1])
        return replace(entry, revision=replace(revision, record=record, arrived=arrivals(before.cards, after.cards)))
    return entry


def _without_moved_turns(entries: list[Entry], correction: Entry, tables: Mapping[int, OldTable]) -> list[Entry]:
    """A correction in format 1 could move the turns, and did not store where to. Those `next`s replay as typed."""
    if not (revision := correction.revision):
        return entries
    turns = {each.number for each in entries if each.record and each.record.turn}
    same_scene = tables[correction.number].scene == tables[correction.number - 1].scene
    if same_scene and turns.isdisjoint([revision.target, *revision.changed]):
        return entries
    return [
        replace(each, record=replace(each.record, turn=None))
        if each.record and revision.target <= each.number < correction.number
        else each
        for each in entries
    ]


def _is_old(entry: Entry) -> bool:
    record = entry.record or (entry.revision.record if entry.revision else None)
    return record is not None and record.version < FIRST_IN_FORMAT_2


def with_what_happened(store: Store, start: int, entries: Sequence[Entry]) -> Sequence[Entry]:
    """The same entries, from `start` on, as format 2 would have recorded them."""
    last_old = max((entry.number for entry in entries if _is_old(entry)), default=0)
    if not last_old:
        return entries
    with store.reading():
        slots = store.slots() | store.slots_at(start - 1, range(start, store.last_number() + 1))
    tables = {start - 1: OldTable(Scene(), {}).after(slots)}
    for number in range(start, last_old + 1):
        with store.reading():
            tables[number] = tables[number - 1].after(store.slots_at(number, range(number, number + 1)))
    upgraded = [_upgraded(entry, tables) if entry.number <= last_old else entry for entry in entries]
    for correction in filter(_is_old, entries):
        upgraded = _without_moved_turns(upgraded, correction, tables)
    return upgraded
