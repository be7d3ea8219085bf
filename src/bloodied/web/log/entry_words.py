"""An entry of the log in one line: who did what, then what came of it, then the working."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from bloodied import Entry
from bloodied.campaign.entries import CommandRecord, Revision
from bloodied.campaign.log_reader import Logged
from bloodied.engine.dice_supply import Throw
from bloodied.engine.reports import Report
from bloodied.kit import MINUTE, counted
from bloodied.kit.fields import typed_in_words
from bloodied.web.log.lead_words import Systems, answer, command_words, lead, time_passing
from bloodied.web.log.outcome_words import MOST_NAMED, Words, is_a_death, joined, outcomes_of, results
from bloodied.web.log.stored_wording import readable
from bloodied.web.log.working_words import events_meanwhile, working

LONGEST_BRIEF = 160
Waiting = Collection[str]
"""The ids of the creatures whose part in an entry is not settled even now."""


def plain(words: Words) -> str:
    return "".join(text for text, _ in words)


def _sentence(start: Words, came: Words) -> Words:
    # An effect's note often only gives its label back.
    if len(came) == 1 and not came[0][1] and f": {came[0][0].partition(':')[0]}".lower() in plain(start).lower():
        came = []
    if not came or not (": " in plain(start) or ": " in came[0][0]):
        return [*joined([*filter(None, [start, came])], ": "), (".", "")]
    (first, style), *rest = came
    is_a_name = style == "strong" and rest[:1] in ([(" ", "")], [(" and ", "")])
    return [*start, (". ", ""), (first if is_a_name else first[:1].upper() + first[1:], style), *rest, (".", "")]


def _is_brief(record: CommandRecord) -> bool:
    """Over a long time, the line has room only for how everyone ends up."""
    return record.elapsed < MINUTE or bool(record.turn)


def _ending(record: CommandRecord, small_print: str) -> Words:
    stopped = " Time stopped there." * (record.stopped and bool(record.elapsed))
    return [(stopped, ""), (f" {small_print}" * bool(small_print), "muted")]


def _command(record: CommandRecord, reports: Sequence[Report], systems: Systems, waiting: Waiting) -> Words:
    found, in_detail = outcomes_of(reports, waiting), _is_brief(record)
    start, subjects = lead(record, reports, found, systems)
    small_print = working(reports, found) if in_detail else events_meanwhile(reports)
    return _sentence(start, results(found, subjects, in_detail)) + _ending(record, small_print)


def _from_the_roll(step: Report, throw: Throw) -> Report:
    """A step runs again from the top for each answer. What came before this roll was told when it was asked for."""
    at = max((at for at, it in enumerate(step.notes) if it.text.startswith(f"{throw.why}: ")), default=0)
    notes = () if step.question and step.question.faces and step.question.why == throw.why else step.notes[at:]
    return replace(step, notes=notes, question=step.question and replace(step.question, notes=notes))


def _what_it_did(step: Report, throw: Throw, waiting: Waiting) -> Words:
    grade = "".join(it.result for it in step.notes[:1] if it.why == throw.why)
    notes = step.notes[bool(grade) :]
    rest = replace(step, notes=notes, question=step.question and replace(step.question, notes=notes))
    came = outcomes_of([rest], waiting)[0].result(in_detail=True, is_alone=True)
    if not grade or throw.word:
        return came
    return joined([*filter(None, [[(grade, "strong")], came])], ". " if plain(came)[:1].isupper() else ", ")


def _what_went_on(logged: Logged, record: CommandRecord, later: Sequence[Report], waiting: Waiting) -> Iterator[Words]:
    """The commands that were held behind the roll, and then the time."""
    held = [it for it in later if not record.elapsed or (it.clock <= logged.entry.clock and not it.question)]
    found = outcomes_of(held, waiting)
    if len(found) == 1 and (came := results(found, found, in_detail=True)):
        yield [(" Then, for ", ""), (found[0].name, "strong"), (": ", ""), *came, (".", "")]
    elif came := results(found, (), in_detail=True):
        yield [(" Then ", ""), *came, (".", "")]
    if record.elapsed:
        meanwhile = outcomes_of([it for it in later if it.clock > logged.entry.clock or it.question], waiting)
        yield _sentence(
            [(" Then " + "".join(time_passing(record.elapsed)), "")], results(meanwhile, (), _is_brief(record))
        )


def _answer(logged: Logged, record: CommandRecord, given: Sequence[Throw], waiting: Waiting) -> Words:
    """What the roll did, and then all that had waited for it."""
    who, later, steps = given[0].who, list(logged.reports), list[Report]()
    name = next((it.name for it in (*later, *logged.entry.reports) if it.who == who), record.lines[0].args[1].text)
    start = answer(name, given)
    if counts_in := logged.where_it_counts(given[0]):
        said = [*start, (f": see entry {counts_in}.", "")]
    elif counts_in is None:
        said = [*start, (", which is no longer needed.", "")]
    elif step := next((it for it in later if it.who == who and not it.gm_only), None):
        later.remove(step)
        steps = [_from_the_roll(step, given[0])]
        said = _sentence(start, _what_it_did(steps[0], given[0], waiting))
    else:
        said = _sentence(start, [])
    told = [*steps, *later] if _is_brief(record) else steps
    small_print = f"{working(told, outcomes_of(told))} {'' if _is_brief(record) else events_meanwhile(later)}"
    return [*said, *chain(*_what_went_on(logged, record, later, waiting)), *_ending(record, small_print.strip())]


def _correction(entry: Entry, revision: Revision, systems: Systems) -> Iterator[tuple[str, str]]:
    did = {"amend": "Corrected", "strike": "Struck out", "insert": "Added before"}[revision.action]
    yield f"{did} entry {revision.target}", "strong"
    if revision.record.lines:
        yield f" ({revision.in_words or command_words(revision.record, systems, entry.reports)})", ""
    changed = [each for each in entry.reports if each.who and each.notes and not each.question]
    changed.sort(key=lambda each: not is_a_death(each))
    for at, each in enumerate(changed[:MOST_NAMED]):
        change = readable(each.notes[0].text).removesuffix(".")
        yield f"{'; ' if at else ': '}{each.name} ", ""
        yield change[:1].lower() + change[1:], "death" if is_a_death(each) else "strong"
    more = len(changed) - MOST_NAMED
    yield f"; and {counted(more, 'other')}." if more > 0 else "." if changed else ". Nobody changes.", ""


def _as_it_stands(logged: Logged, systems: Systems, waiting: Waiting) -> Words:
    entry = logged.entry
    if entry.revision and not entry.record:
        return list(_correction(entry, entry.revision, systems))
    if logged.is_struck or logged.refusal:
        logged = Logged(entry)
    record, reports = logged.record, logged.reports
    if not (record and record.lines):  # The file has been altered, and the rest of the log is still worth showing.
        return [(typed_in_words(entry.text), "")]
    given = [it for it in logged.throws if it.given and not it.blank]
    line, *others = record.lines
    if line.verb in ("roll", "choose") and not others and len(line.args) > 1 and len({it.who for it in given}) == 1:
        return _answer(logged, record, given, waiting)
    if logged.rewrites:  # The table's own words, such as the dice of an amount, were about the command as it was.
        reports = [each for each in reports if each.who]
    if logged.corrections:  # Those whom a correction retold keep their places in the line.
        places = {who: at for at, who in enumerate(dict.fromkeys(each.who for each in entry.reports))}
        reports = sorted(reports, key=lambda each: places.get(each.who, len(places)))
    return _command(record, reports, systems, waiting)


def _without_working(words: Words) -> str:
    return plain([each for each in words if each[1] != "muted"])


def _undoing(entry: Entry, target: Logged | None, systems: Systems) -> Words:
    did = "Undid" if entry.kind == "undo" else "Redid"
    if not target:
        return [(readable(" ".join(note.text for each in entry.reports for note in each.notes)), "")]
    what = _without_working(line_of(Logged(target.entry), systems))
    return [(did, "strong"), (f" entry {entry.target}: ", ""), (what, "muted")]


def line_of(logged: Logged, systems: Systems, target: Logged | None = None, waiting: Waiting = ()) -> Words:
    """`target` is the entry that it undid or redid."""
    entry = logged.entry
    if entry.kind in ("undo", "redo"):
        return _undoing(entry, target, systems)
    if entry.text.startswith("import ") and not logged.rewrites:
        summary = " ".join(note.text for each in entry.reports[:MOST_NAMED] for note in each.notes)
        return [("Imported", "strong"), (f" {entry.text.partition(' ')[2]}. ", ""), (readable(summary), "muted")]
    return [each for each in _as_it_stands(logged, systems, waiting) if each[0]]


def in_brief(entry: Entry, systems: Systems = ()) -> str:
    """An entry that has just been made, as plain text. With the `systems`, their verbs are told in their own terms."""
    words = line_of(Logged(entry), systems, waiting={each.who for each in entry.reports})
    return plain(words) if len(plain(words)) <= LONGEST_BRIEF else _without_working(words)
