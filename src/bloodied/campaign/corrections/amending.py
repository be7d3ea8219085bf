"""Corrects a past entry.

History is replayed twice under today's rules: as it was, and as corrected. Only what differs between the two is
changed, so a creature that the correction does not reach stays as it is stored, even if a rule has been fixed since.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from bloodied.campaign.corrections.preview import preview
from bloodied.campaign.corrections.replay import ANSWERS, Replay
from bloodied.campaign.corrections.timeline import Event, Timeline, as_before, timeline, without_answers
from bloodied.campaign.entries import CommandRecord, Revision
from bloodied.campaign.format import with_slots
from bloodied.campaign.journal import Change, Journal
from bloodied.campaign.recording import dice_of
from bloodied.engine.creature import Creature
from bloodied.engine.dice_supply import Throw
from bloodied.engine.reports import Report
from bloodied.errors import Invalid, Refused
from bloodied.kit import Whole
from bloodied.language.help import HISTORY
from bloodied.language.line import Arg, Line
from bloodied.language.old_grammar import GRAMMAR
from bloodied.language.targets import Pins
from bloodied.table.table import Table


def _substance(creature: Creature | None) -> Creature | None:
    """Without what a replay may renumber."""
    return creature and replace(creature, place=0, rolled=0)


def _differing(
    old: Mapping[str, Any], new: Mapping[str, Any], by: Callable[[Any], Any] = lambda each: each
) -> set[str]:
    return {key for key in {*old, *new} if by(old.get(key)) != by(new.get(key))}


def _merged(stored: Mapping[str, Any], new: Mapping[str, Any], reached: set[str]) -> dict[str, Any]:
    sources = {key: new if key in reached else stored for key in {**new, **stored}}
    return {key: source[key] for key, source in sources.items() if key in source}


def _corrected(stored: Table, old: Table, new: Table) -> Table:
    creatures = _merged(stored.creatures, new.creatures, _differing(old.creatures, new.creatures, _substance))
    if creatures.keys() - stored.creatures.keys():
        creatures = {id: replace(each, place=place) for place, (id, each) in enumerate(creatures.items(), 1)}
    else:
        creatures = {
            id: replace(creatures[id], place=each.place) for id, each in stored.creatures.items() if id in creatures
        }
    options = new.options | _merged(stored.options, new.options, _differing(old.options, new.options))
    scene = stored.scene if old.scene == new.scene else new.scene
    if scene.pending and not any(each.question for each in creatures.values()):
        scene = replace(scene, pending=replace(scene.pending, held=True))
    templates = _merged(stored.templates, new.templates, _differing(old.templates, new.templates))
    return Table(scene, options, creatures, templates)


def _read(line: Line, latest: int) -> tuple[int, tuple[Line, ...]]:
    if len(line.args) < 2 or (line.verb == "strike") != (len(line.args) == 2):
        raise Invalid(f"Write it as: {line.verb} ENTRY{' COMMAND' * (line.verb != 'strike')}.")
    lines = () if line.verb == "strike" else (line.after(2),)
    if lines and lines[0].verb in HISTORY:
        raise Invalid(f"{lines[0].verb} cannot be put in the past.")
    if line.args[1].text.lower() == "last" and latest:
        return latest, lines
    return Whole(least=1, most=10**12).parse(line.args[1].text.lstrip("#")), lines


def _faces(record: CommandRecord) -> list[str]:
    return [str(arg) for line in record.lines for arg in line.args if arg.key in ("rolls", "choose")]


def _by_creature(reports: Mapping[int, list[Report]]) -> dict[str, list[tuple[int, Report]]]:
    found: dict[str, list[tuple[int, Report]]] = {}
    for number, each in reports.items():
        for report in each:
            found.setdefault(report.who, []).append((number, report))
    return found


def _renamed(then: Table, now: Table) -> Pins:
    """The GM knows creatures by the names that they have now."""
    names = {creature.name.casefold() for creature in then.creatures.values()}
    known = (each for each in now.creatures.values() if each.id in then.creatures and each.name.casefold() not in names)
    return {each.name.casefold(): (each.id, each.name) for each in known}


def _newly_void(old: Replay, new: Replay, taken_back: Iterable[Throw]) -> list[Throw]:
    """A face that the correction merely gives again is not void."""
    void = Counter([*taken_back, *new.close()]) - Counter(old.close())
    again = {(throw.key, str(throw)) for throw in new.dice.fresh}
    return [throw for throw in void.elements() if not throw.blank and (throw.key, str(throw)) not in again]


def _refusals(past: Timeline, old: Replay, new: Replay) -> Iterator[str]:
    for number, text, _ in past.events:
        if number in new.refusals and number not in old.refusals:
            yield f"Entry {number} ({text}) is now refused. {new.refusals[number]}"
        elif number in old.refusals and new.reports.get(number):
            yield f"Entry {number} ({text}) now applies."


def _retold(reports: list[Report], involved: dict[str, Creature], reached: set[str]) -> tuple[Report, ...]:
    """Each creature's last report also says how the entry left it, which a recap would otherwise read from its card."""
    last = {each.who: each for each in reports if each.who in reached}
    return tuple(
        replace(each, appearance=involved[each.who].appearance) if each is last[each.who] else each
        for each in reports
        if each.who in reached
    )


def _retelling(old: Replay, new: Replay) -> dict[str, Any]:
    reached = _differing(_by_creature(old.reports), _by_creature(new.reports)) - {""}
    for number, involved in new.involved.items():  # What players may see of a creature is in none of its reports.
        reached |= _differing(old.involved.get(number, {}), involved, lambda each: each and each.presence)
    retold = {number: _retold(reports, new.involved[number], reached) for number, reports in new.reports.items()}
    return {
        "reached": tuple(sorted(reached)),
        "retold": {number: reports for number, reports in retold.items() if reports},
        "changed": tuple(number for number, reports in new.reports.items() if reports != old.reports.get(number)),
        "refused": {number: why for number, why in new.refusals.items() if number not in old.refusals},
    }


def _stretch(journal: Journal, target: int, answering: bool) -> tuple[Timeline, Table]:
    """What to replay, and the table just before it. It goes back to whatever could still call for dice then."""
    start, end = target, journal.store.last_number() + 1
    while True:
        past = timeline(journal, target, start)
        opening = with_slots(journal.table(), journal.store.slots_at(past.start - 1, range(past.start, end)))
        origins = [job.origin for each in opening.creatures.values() for job in each.queue if answering]
        start = min([past.start, *origins, *([opening.scene.pending.origin] if opening.scene.pending else [])])
        if start == past.start:
            return past, opening


def amend(journal: Journal, line: Line) -> Change:
    action: Any = line.verb
    stored, last = journal.table(), journal.store.last_number()
    target, lines = _read(line, journal.last().top)
    past, opening = _stretch(journal, target, any(each.verb in ANSWERS for each in lines))
    original, text, throws = past.events[past.place(target)], " ".join(map(str, lines)), past.throws
    if action == "strike" and not original.record.lines:
        raise Refused(f"Entry {target} is already struck.")
    if action == "insert":
        event = Event(last + 1, text, CommandRecord(lines, grammar=GRAMMAR))
    else:
        event = Event(target, text, as_before(original.record, CommandRecord(lines, grammar=GRAMMAR)))
        if any(each.verb in ANSWERS for each in original.record.lines):
            throws = without_answers(throws, target)

    old, new = (Replay(opening, dice_of(journal, stored), each) for each in (past.throws, throws))
    for each in past.events:
        old.again(each)
    for each in past.revised(action, target, event):
        if each is event:
            same_faces = action == "amend" and _faces(original.record) == _faces(event.record)
            pins = new.anew(event, _renamed(new.table, stored), spare_faces=same_faces)
        else:
            new.again(each)

    void = _newly_void(old, new, Counter(past.throws) - Counter(throws))
    rolled = [throw for throw in new.dice.fresh if throw.face and not throw.given and throw not in old.dice.fresh]
    table = _corrected(stored, old.table, new.table)
    kept = tuple(throw for throw in (*new.dice.used, *new.dice.unused()) if throw.origin >= past.start)
    record = replace(event.record, pins=pins)
    revision = Revision(action, target, past.start, text, record, kept, tuple(void), **_retelling(old, new))
    what = {"amend": f"is now: {text}", "strike": "is struck.", "insert": f"now comes after: {text}"}[action]
    heading = f"Entry {target} ({original.text or 'struck'}) {what}"
    reports = preview(heading, stored, table, void, rolled, list(_refusals(past, old, new)))
    typed = Line((line.args[0], Arg(str(target)), *line.args[2:]))  # `last` will not mean this entry for long.
    return journal.change(str(typed), "amend", stored, table, reports=tuple(reports), revision=revision)
