"""Corrects a past entry, by replaying history twice under today's rules: as it was, and as corrected.

The file is not locked meanwhile. Entries that other writers add are played on top before the correction is saved.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from bloodied.campaign.corrections.comparison import Comparison
from bloodied.campaign.corrections.preview import about_the_blows, about_the_departed, preview
from bloodied.campaign.corrections.reach import Reaches
from bloodied.campaign.corrections.replay import Replay, is_answer
from bloodied.campaign.corrections.targets import arrivals
from bloodied.campaign.corrections.timeline import Event, Timeline, timeline, without_answers
from bloodied.campaign.entries import RECORD_VERSION, CommandRecord, Entry, Revision
from bloodied.campaign.entry_wording import record_in_words
from bloodied.campaign.journal import Change, Journal, change_after
from bloodied.campaign.recording import dice_of, names_given, with_who_would_die
from bloodied.engine.creature import CommandJob, Creature
from bloodied.engine.dice_sources import CampaignDice
from bloodied.engine.dice_supply import Throw
from bloodied.engine.reports import Report
from bloodied.errors import Invalid, Refused
from bloodied.kit import Whole
from bloodied.language.help import HISTORY
from bloodied.language.line import Arg, Line
from bloodied.language.targets import Aliases
from bloodied.table.table import Table

Following = frozenset[str] | None

WIDENINGS = 4
"""How often a replay starts again with more creatures, before it simply follows everyone."""


def _read(line: Line, latest: int) -> tuple[int, tuple[Line, ...]]:
    if len(line.args) < 2 or (line.verb == "strike") != (len(line.args) == 2):
        cause = "A correction names one entry" + (", and gives a command." if line.verb != "strike" else ".")
        raise Invalid(cause, advice=f"Write it as: {line.verb} ENTRY{' COMMAND' * (line.verb != 'strike')}.")
    lines = () if line.verb == "strike" else (line.after(2),)
    if lines and lines[0].verb in HISTORY:
        raise Invalid(f"{lines[0].verb} cannot be put in the past.")
    if line.args[1].text.lower() == "last" and latest:
        return latest, lines
    return Whole(least=1, most=10**12).parse(line.args[1].text.lstrip("#")), lines


def _faces(record: CommandRecord) -> list[str]:
    return [str(arg) for line in record.lines for arg in line.args if arg.key in ("rolls", "choose")]


def _renamed(then: Table, now: Table) -> Aliases:
    """Lets a corrected command use the names that creatures have now, as well as those that they had then."""
    names = {creature.name.casefold() for creature in then.creatures.values()}
    known = (each for each in now.creatures.values() if each.id in then.creatures and each.name.casefold() not in names)
    return {each.name.casefold(): each.id for each in known}


def _compared(past: Timeline, old: Replay, new: Replay) -> Comparison:
    """Compares the two replays. Raises `Reaches` if a difference could matter to a creature that was not followed."""
    comparison, following = Comparison(old, new), new.play.following
    if following is None:
        return comparison
    if old.surroundings != new.surroundings:
        raise Reaches(None)
    judged_anew = {number for number, _ in old.refusals.items() ^ new.refusals.items()}
    meant = {id for event in past.events if event.number in judged_anew for id in event.record.ids}
    if not following >= (reached := comparison.changed | comparison.retold | meant):
        raise Reaches(reached)
    return comparison


def _narrowly(past: Timeline, ids: set[str], replay: Callable[[Following], tuple[Replay, Replay]]) -> Comparison:
    """Replays with the rules of as few creatures as possible, starting with these ids.

    Anyone who rests is always followed, since whether the rest takes place decides the clock for everyone.
    """
    resting = (event.record for event in past.events if event.record.elapsed or event.record.stopped)
    following = frozenset(ids).union(*(record.ids for record in resting))
    for _ in range(WIDENINGS):
        try:
            return _compared(past, *replay(following))
        except Reaches as reaches:
            if reaches.ids is None:
                break
            following = following.union(reaches.ids)
    return _compared(past, *replay(None))


def _replay_of(past: Timeline, stored: Table, dice: CampaignDice, throws: list[Throw], following: Following) -> Replay:
    source = CampaignDice(dice.secret, dict(dice.rolled))
    replay = Replay(past.opening, source, throws, following, past.arrived, past.names(stored))
    replay.expect(past.events)
    return replay


def _in_words(event: Event, table: Table) -> str:
    return record_in_words(event.text, event.record, table)


def _refusals(past: Timeline, old: Replay, new: Replay, stored: Table) -> Iterator[str]:
    for event in past.events:
        number = event.number
        if number in new.refusals and number not in old.refusals:
            yield f"Entry {number} ({_in_words(event, stored)}) is now refused. {new.refusals[number]}"
        elif number in old.refusals and number not in new.refusals and new.reports.get(number):
            yield f"Entry {number} ({_in_words(event, stored)}) now applies."


def _preview(
    heading: str, past: Timeline, found: Comparison, stored: Table, table: Table, void: list[Throw]
) -> list[Report]:
    missed = found.new.turns.missed - found.old.turns.missed
    remarks = [*about_the_departed(found.departed()), *_refusals(past, found.old, found.new, stored)]
    remarks += about_the_blows(found.old.reports, found.new.reports)
    return list(preview(heading, stored, table, void, found.newly_rolled(), missed, remarks))


def _dice_since(past: Timeline, replay: Replay) -> tuple[Throw, ...]:
    return tuple(throw for throw in (*replay.dice.used, *replay.dice.unused()) if throw.origin >= past.start)


class Correction:
    """An `amend`, `strike` or `insert`, worked out but not saved. `change` is its entry and what that would store."""

    def __init__(self, journal: Journal, line: Line, then: Sequence[Line] = ()) -> None:
        self.journal = journal
        self.line = line
        self.action: Any = line.verb
        self._read_the_table()
        self.target, self.lines = _read(line, self.last.top)
        if then:
            if self.action != "amend":
                raise Invalid("Only an amended entry can have several commands.")
            self.lines += tuple(then)
        self._work_out()

    def _read_the_table(self) -> None:
        with self.journal.store.reading():
            self.last, self.stored = self.journal.last(), self.journal.table()
            self.dice = dice_of(self.journal, self.stored)

    def _work_out(self) -> None:
        past = self.past = timeline(self.journal, self.last, self.stored, self.target, any(map(is_answer, self.lines)))
        self.original = past.events[past.place(self.target)]
        was, text = self.original.record, "; ".join(map(str, self.lines))
        if self.action == "strike" and not was.lines:
            raise Refused(f"Entry {self.target} is already struck.")
        throws = past.throws
        if self.action == "insert":
            self.event = Event(self.last.number + 1, text, CommandRecord(self.lines, version=RECORD_VERSION))
        else:
            # Time stops and goes on where it did, so that later entries still land at their moment.
            several = len(self.lines) > 1
            record = replace(was, lines=self.lines, in_order=several, turn=None, began=None, version=RECORD_VERSION)
            self.event = Event(self.target, text, record)
            throws = without_answers(throws, self.target, any(map(is_answer, was.lines)))
        self.taken_back = Counter(was for was, now in zip(past.throws, throws, strict=True) if was is not now)
        reached = {*(was.ids if self.action != "insert" else ()), *(throw.who for throw in self.taken_back)}
        self._conclude(_narrowly(past, reached, lambda following: self._replay(throws, following)))

    def _replay(self, throws: list[Throw], following: Following) -> tuple[Replay, Replay]:
        past, inserts = self.past, self.action == "insert"
        old, new = (_replay_of(past, self.stored, self.dice, each, following) for each in (past.throws, throws))
        at = past.place(self.target)
        for event in past.events[:at]:
            old.again(event)
            new.again(event)
        if not inserts:
            before = old.play.table
            old.again(self.original, is_the_correction=True)
            self._keep_names(new, names_given(before, old.play))
        same_faces = self.action == "amend" and _faces(self.original.record) == _faces(self.event.record)
        self.record = new.anew(self.event, _renamed(new.play.table, self.stored), spare_faces=same_faces)
        self.arrived = arrivals(old.play.creatures, new.play.creatures)
        if any(origin != self.event.number for origin in new.play.runner.too_late):
            new = self._answered_in_time(new, at)
        new.arrived.update(self.arrived)
        for event in past.events[at + (not inserts) :]:
            old.again(event)
            new.again(event)
            # One whose preparation was corrected comes to the table only now.
            self.arrived += (later := arrivals(old.newcomers, new.newcomers))
            new.arrived.update(later)
        return old, new

    def _keep_names(self, new: Replay, names: dict[str, str]) -> None:
        """Those that the entry added keep their numbers, unless it is `from=` that the correction takes away."""
        new.names |= names
        if any(arg.key == "from" for line in self.original.record.lines for arg in line.args):
            new.names = {id: name for id, name in new.names.items() if id not in names}

    def _answered_in_time(self, first: Replay, at: int) -> Replay:
        """The corrected entry settles a step that those before it leaned on, so they are played again with its dice."""
        held = {throw for each in self.past.opening.creatures.values() for throw in each.kept}
        throws = [throw for throw in (*first.dice.used, *first.dice.unused()) if throw not in held]
        new = _replay_of(self.past, self.stored, first.source, throws, first.play.following)
        new.dice.fresh, new.dice.displaced = first.dice.fresh, first.dice.displaced
        new.expect([corrected := self.event._replace(record=self.record)])
        for event in *self.past.events[:at], corrected:
            new.again(event)
        return new

    def _conclude(self, found: Comparison) -> None:
        past, text, stored = self.past, self.event.text, self.stored
        self.found = found
        table, void = with_who_would_die(found.applied_to(stored), found.new.source), found.newly_void(self.taken_back)
        words = record_in_words(text, self.record, table)
        revision = Revision(
            self.action,
            self.target,
            past.start,
            text,
            self.record,
            _dice_since(past, found.new),
            tuple(void),
            arrived=tuple(sorted(self.arrived)),
            in_words=words,
            **found.retelling(),
        )
        what = {"amend": f"is now: {words}", "strike": "is struck.", "insert": f"now comes after: {words}"}
        heading = f"Entry {self.target} ({_in_words(self.original, stored) or 'struck'}) {what[self.action]}"
        reports = tuple(_preview(heading, past, found, stored, table, void))
        verb, _, *rest = self.line.args
        typed = Line((verb, Arg(str(self.target)), *rest))  # `last` will not mean this entry for long.
        details = {"reports": reports, "revision": revision}
        self.change = change_after(
            self.last, "; ".join(map(str, (typed, *self.lines[1:]))), "amend", stored, table, **details
        )

    def catch_up(self) -> bool:
        """Takes in whatever other writers have added since it was worked out. Returns whether there was anything."""
        seen, counts, ids = self.last, self.dice.rolled, self.stored.creatures.keys()
        with self.journal.store.reading():
            if self.journal.last() == seen:
                return False
            self._read_the_table()
            added = [self.journal.entry(number) for number in range(seen.number, self.last.number + 1)]
        only_added = added[:1] == [seen] and all(_stands_alone(each, seen) for each in added[1:])
        # An inserted command goes by the number of its own entry, and which names are free goes by who comes later.
        same_creatures = ids == self.stored.creatures.keys() and not any(
            it.record and it.record.names for it in added[1:]
        )
        if only_added and same_creatures and self.action != "insert":
            with suppress(Reaches):
                self._play_on(added[1:], counts)
                return True
        self._work_out()
        return True

    def _play_on(self, entries: list[Entry], counts: dict[str, int]) -> None:
        replays = self.found.old, self.found.new
        for replay in replays:
            for id, count in self.dice.rolled.items():
                replay.source.rolled[id] = replay.source.rolled.get(id, 0) + count - counts.get(id, 0)
            replay.dice.keep(throw for entry in entries for throw in entry.throws)
            replay.upcoming = {entry.number for entry in entries}
        for entry in entries:
            self.past.take(entry)
            for replay in replays:
                replay.again(self.past.events[-1])
        self._conclude(_compared(self.past, *replays))


def _stands_alone(entry: Entry, seen: Entry) -> bool:
    """Whether it is an ordinary command whose dice are all for entries after `seen`."""
    return bool(entry.record) and not entry.revision and all(throw.origin > seen.number for throw in entry.throws)


def _outcome(table: Table) -> object:
    def of(each: Creature) -> object:
        waiting = [job for job in each.queue if isinstance(job, CommandJob)]
        return each.state, each.timers, each.effects, each.used, each.initiative, not each.tie, waiting

    return table.scene.clock, {id: of(each) for id, each in table.creatures.items()}


def as_if_answered_in_time(journal: Journal, answer: Change, answered: Table, origin: int) -> Change:
    """An answer has settled something that others depend on, such as concentration or whether a rest took place.

    `answered` is the table after it. If that is not how it would stand had the answer come at once, in the `origin`
    entry, then the answer also corrects all that was entered since.
    """
    entry, _ = answer
    last, stored = journal.last(), journal.table()
    dice = dice_of(journal, stored)
    past = timeline(journal, last, stored, origin, answering=True)
    events, throws = list(past.events), list(past.throws)
    past.take(entry)

    def replay(following: Following) -> tuple[Replay, Replay]:
        old, new = (_replay_of(past, stored, dice, each, following) for each in (throws, past.throws))
        for event in events:
            old.again(event)
        for event in past.events:
            new.again(event)
        return old, new

    found = _narrowly(past, {throw.who for throw in entry.throws}, replay)
    table, void = with_who_would_die(found.applied_to(stored), found.new.source), found.newly_void(())
    if _outcome(table) == _outcome(answered):
        return answer
    record = CommandRecord((), version=RECORD_VERSION)
    revision = Revision(
        "answer",
        origin,
        past.start,
        "",
        record,
        _dice_since(past, found.new),
        tuple(void),
        **found.retelling(),
    )
    heading = f"That settles entry {origin}, so all that came after is played again."
    reports = (*entry.reports, *_preview(heading, past, found, answered, table, void))
    details = {"reports": reports, "throws": entry.throws, "record": entry.record, "revision": revision}
    return change_after(last, entry.text, entry.kind, stored, table, **details)
