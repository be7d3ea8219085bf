"""An entry of the log in one line: who did what, then what came of it, then the working."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from bloodied import Entry
from bloodied.campaign.entries import CommandRecord, Revision
from bloodied.campaign.log_reader import Logged
from bloodied.engine.dice_supply import Throw
from bloodied.engine.registry import AnySystem
from bloodied.engine.reports import Report
from bloodied.kit import MINUTE, Dice, counted, listed, time_in_words
from bloodied.kit.fields import typed_in_words
from bloodied.kit.kinds import as_label
from bloodied.language.line import Line
from bloodied.language.wording import lines_in_words
from bloodied.table.verbs import TABLE_VERBS
from bloodied.web.outcome_words import (
    MOST_NAMED,
    Outcome,
    Words,
    is_a_death,
    names,
    outcomes_of,
    readable,
    results,
    working,
)

Systems = Sequence[AnySystem]
_BLOW = re.compile(r"(?P<by>.+?) (?P<how>hits critically|hits|misses|uses|acts)(?:(?: with)? (?P<action>.+))?\.")
_UNMASKED = re.compile(r"That is (?P<by>.+?)'s (?P<action>.+)\.")


def plain(words: Words) -> str:
    return "".join(text for text, _ in words)


def command_words(record: CommandRecord, systems: Systems, reports: Sequence[Report] = ()) -> str:
    """A verb of a system that is not at hand is told by its own words."""
    known = {each.who: each.name for each in reports}
    if len(record.lines) == 1 and (line := record.lines[0]) and len(line.args) > 1:
        words = lines_in_words([line], systems, known)
        rest = typed_in_words(" ".join(map(str, line.args[2:])))
        typed = f"{as_label(line.args[0].text)} {line.args[1].text.replace(',', ', ')}" + f": {rest}" * bool(rest)
        return readable(typed) if words == str(line) else words
    return lines_in_words(record.lines, systems, known)


def _verb_and_amount(line: Line) -> tuple[str, str]:
    """The earliest releases stored `Dov 5` as it was typed."""
    texts = [*(arg.text for arg in line.args), "", ""]
    if line.verb not in TABLE_VERBS and texts[1] and not line.args[1].ids and Dice.fits(texts[1]):
        return "heal" if texts[1].startswith("+") else "damage", texts[1].lstrip("+")
    return line.verb, texts[2]


def _hit(found: Sequence[Outcome], typed: str) -> Words:
    """The amount that was `typed` is for a hit that is still waiting, or whose rules show no arithmetic."""
    amounts = {each.dealt for each in found if each.dealt}
    most = max(found, key=lambda each: each.dealt_in_all).dealt or f"{typed} damage" * Dice.fits(typed)
    return [*names(found), (f" take{'s' * (len(found) == 1)} {'up to ' * (len(amounts) > 1)}{most or 'a hit'}", "")]


def _attack(line: Line, reports: Sequence[Report], found: Sequence[Outcome]) -> Words:
    attacker, blows = line.args[1].text, list[list[str]]()
    for report in reports:
        for note in report.notes:
            if note.rule == "A-1" and (blow := _BLOW.fullmatch(note.text)):
                attacker = blow["by"]
                blows.append([blow["how"], blow["action"] or "an attack"])
            elif blows and report.gm_only and (unmasked := _UNMASKED.fullmatch(note.text)):
                attacker, blows[-1][1] = unmasked["by"], unmasked["action"]

    def actions(*hows: str) -> str:
        made = Counter(action + " (critical)" * (how == "hits critically") for how, action in blows if how in hows)
        each = [it + f" ×{times}" * (times > 1 and len(found) == 1) for it, times in made.items()]
        return listed(each) if each else ""

    hits, misses, used = actions("hits", "hits critically"), actions("misses"), actions("uses", "acts")
    dealt = f" for {found[0].dealt}" if len(found) == 1 and found[0].dealt else ""
    if used and not hits:
        before, after = f" uses {used} on ", dealt
    elif len(found) == 1 and (hits or misses):
        before = " hits " if hits else " misses "
        after = f" with {hits or misses}{dealt}" + f", and misses with {misses}" * bool(hits and misses)
    else:
        before, after = " attacks ", f" with {listed(dict.fromkeys(it for _, it in blows))}" * bool(blows)
    return [(attacker, "strong"), (before, ""), *names(found), (after, "")]


def _answer(name: str, throws: Sequence[Throw]) -> Words:
    first, *others = throws
    if not first.sides:
        return [(name, "strong"), (f" answers “{first.why.rstrip('.')}” with {first.word.replace('-', ' ')}", "")]
    faces = listed(str(it.face) for it in (first, *others) if it.face and it.purpose == first.purpose)
    return [(name, "strong"), (f" rolls {faces or first.result} for {first.why}", "")]


def _whose_turn(record: CommandRecord, reports: Sequence[Report]) -> str:
    """The earliest releases recorded it only in words."""
    told = (each.who for each in reports for note in each.notes if "turn, in round" in note.text)
    return record.turn.to if record.turn else next(told, "")


def _lead(
    record: CommandRecord, reports: Sequence[Report], throws: Sequence[Throw], found: list[Outcome], systems: Systems
) -> tuple[Words, list[Outcome]]:
    """Who did what, and those to whom it was done."""
    line = record.lines[-1]
    verb, amount = _verb_and_amount(line) if len(record.lines) == 1 else ("", "")
    ids = {id for arg in line.args[1 + (verb == "attack") :][:1] for id in arg.ids}
    targets = [each for each in found if each.id in ids] or found
    given = [it for it in throws if it.given and not it.blank and targets and it.who == targets[0].id]
    if verb == "damage" and targets:
        return _hit(targets, amount), targets
    if verb == "heal" and targets:
        healed = f" {'is' if len(targets) == 1 else 'are'} healed" + f" for {amount}" * Dice.fits(amount)
        return [*names(targets), (healed, "")], targets
    if verb == "attack" and targets and len(line.args) > 2:
        return _attack(line, reports, targets), targets
    if verb in ("roll", "choose") and len(ids) <= 1 and given:
        return _answer(targets[0].name, given), targets[:1]
    if verb == "next" and (own := [it for it in found if it.id == _whose_turn(record, reports)]):
        begins = f"Round {record.turn.round} begins. " if record.turn and record.turn.new_round else ""
        return [(begins, ""), (own[0].name, "strong"), ("’s turn", "")], own
    if line.verb in ("pass", "days", "resume") and record.elapsed:
        time = time_in_words(record.elapsed)
        return [(time.capitalize(), "strong"), (" passes" if re.fullmatch(r"1 \w+", time) else " pass", "")], []
    if line.verb == "add" and found and all(each.joins for each in found):
        return [*names(found), (f" join{'s' * (len(found) == 1)} the table", "")], found
    words, bold = command_words(record, systems, reports), {each.name for each in found[:12]}
    pattern = "|".join(map(re.escape, sorted(bold, key=len, reverse=True))) or "(?!)"
    pieces = re.split(rf"(?<!\w)({pattern})(?!\w)", words)
    return [(it, "strong" * (at % 2)) for at, it in enumerate(pieces)], targets if verb and ids else []


def _command(
    record: CommandRecord, reports: Sequence[Report], throws: Sequence[Throw], systems: Systems
) -> Iterator[tuple[str, str]]:
    found = outcomes_of(reports)
    lead, subjects = _lead(record, reports, throws, found, systems)
    # Over a long time only the end matters.
    in_detail = record.elapsed < MINUTE or bool(record.turn)
    came = results(found, subjects[0] if len(subjects) == 1 else None, in_detail)
    yield from lead
    # An effect's note often only gives its label back.
    if len(came) == 1 and not came[0][1] and f": {came[0][0].partition(':')[0]}".lower() in plain(lead).lower():
        came = []
    if came:
        (first, style), *rest = came
        has_details = any(": " in text for text, _ in lead)
        yield ". " if has_details else ": ", ""
        yield first[:1].upper() + first[1:] if has_details and len(subjects) == 1 else first, style
        yield from rest
    yield "." + " Time has stopped." * (record.stopped and bool(record.elapsed)), ""
    if in_detail and (how := working(reports, found)):
        yield f" {how}", "muted"


def _correction(entry: Entry, revision: Revision, systems: Systems) -> Iterator[tuple[str, str]]:
    did = {"amend": "Corrected", "strike": "Struck out", "insert": "Added before"}[revision.action]
    yield f"{did} entry {revision.target}", "strong"
    if revision.record.lines:
        yield f" ({revision.in_words or command_words(revision.record, systems, entry.reports)})", ""
    changed = [each for each in entry.reports if each.who and each.notes]
    changed.sort(key=lambda each: not is_a_death(each))
    for at, each in enumerate(changed[:MOST_NAMED]):
        change = readable(each.notes[0].text).removesuffix(".")
        yield f"{'; ' if at else ': '}{each.name} ", ""
        yield change[:1].lower() + change[1:], "death" if is_a_death(each) else "strong"
    more = len(changed) - MOST_NAMED
    yield f"; and {counted(more, 'other')}." if more > 0 else "." if changed else ". Nobody changes.", ""


def _as_it_stands(logged: Logged, systems: Systems) -> Iterator[tuple[str, str]]:
    entry, record, reports, throws = logged.entry, logged.record, logged.reports, logged.entry.throws
    if entry.revision and not entry.record:
        return _correction(entry, entry.revision, systems)
    if logged.is_struck or logged.refusal:
        record, reports = entry.record, entry.reports
    elif logged.rewrites:  # The table's own words, such as the dice of an amount, were about the command as it was.
        reports = [each for each in reports if each.who]
        throws = tuple(each for each in logged.rewrites[-1][1].throws if each.entry == entry.number)
    if not (record and record.lines):  # The file has been altered, and the rest of the log is still worth showing.
        return iter([(typed_in_words(entry.text), "")])
    return _command(record, reports, throws, systems)


def _undoing(entry: Entry, target: Logged | None, systems: Systems) -> Words:
    did = "Undid" if entry.kind == "undo" else "Redid"
    if not target:
        return [(readable(" ".join(note.text for each in entry.reports for note in each.notes)), "")]
    what = plain([each for each in line_of(Logged(target.entry), systems) if each[1] != "muted"])
    return [(did, "strong"), (f" entry {entry.target}: ", ""), (what, "muted")]


def line_of(logged: Logged, systems: Systems, target: Logged | None = None) -> Words:
    """`target` is the entry that it undid or redid."""
    entry = logged.entry
    if entry.kind in ("undo", "redo"):
        return _undoing(entry, target, systems)
    if entry.text.startswith("import ") and not logged.rewrites:
        summary = " ".join(note.text for each in entry.reports[:MOST_NAMED] for note in each.notes)
        return [("Imported", "strong"), (f" {entry.text.partition(' ')[2]}. ", ""), (readable(summary), "muted")]
    return [each for each in _as_it_stands(logged, systems) if each[0]]


def in_brief(entry: Entry, systems: Systems = ()) -> str:
    """As plain text. With the `systems`, their own verbs are told in their own terms."""
    return plain(line_of(Logged(entry), systems))
