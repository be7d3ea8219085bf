"""The small print of a line in the log: the dice and the arithmetic, as far as there is room for them."""

import re
from collections.abc import Iterable, Iterator, Sequence

from bloodied.engine.reports import Report, sentences
from bloodied.web.log.outcome_words import Outcome, as_they_end, outcomes_of, sets_a_target
from bloodied.web.log.stored_wording import readable

LONGEST_WORKING = 240


def _cut_short(texts: Iterable[str]) -> str:
    said = ""
    for text in texts:
        if len(said) > LONGEST_WORKING:
            return readable(said.strip()) + " …"
        said += f" {text}"
    return readable(said.strip())


def _workings(report: Report, dies: bool) -> Iterator[str]:
    rows = [note for note in report.notes if note.amount is not None]
    if any(note.defence or ":" in note.text for note in rows):
        yield from (text for _, text in sentences(rows))
    for note in report.notes:
        if note.rule == "A-2" and (roll := re.fullmatch(r"[^:]*: rolled (.*): [^:]*\.", note.text)):
            against_ac = re.sub(r" to hit(.*?)(?: = \S+)? against", r"\1 against AC", roll[1])
            yield f"Rolled {re.sub(r'(?<= [+−])(?=[0-9])', ' ', against_ac)}."
        elif (note.rule != "A-1" and note.kind in ("check", "figures")) or (
            note.kind == "event" and (dies or sets_a_target(note))
        ):
            yield note.text


def working(reports: Sequence[Report], found: Sequence[Outcome]) -> str:
    """Why a creature died is told only if no other did."""
    dead, joining = [each.id for each in found if each.dies], {each.id for each in found if each.joins}
    finished = [each for each in reports if not each.question and each.who not in joining]
    if len(found) == 1:  # A creature's attack rolls come together, before what the hits came to.
        finished.sort(key=lambda each: not each.gm_only)
    return _cut_short(
        f"{report.name}: " * bool(report.who and len(found) > 1) + text
        for report in finished
        if (text := " ".join(_workings(report, dead == [report.who])))
    )


def events_meanwhile(reports: Sequence[Report]) -> str:
    """Over a long time, what happened matters more than how it was worked out."""
    found = outcomes_of([each for each in reports if each.unhealed_since is None])
    events = ((each.name, as_they_end(it.text for it in each.notes if it.kind == "event")) for each in found)
    return _cut_short(f"{f'{name}: ' * (not at)}{text}." for name, told in events for at, text in enumerate(told))
