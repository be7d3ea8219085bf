"""Entries, row by row."""

from itertools import groupby

from bloodied import Entry
from bloodied.campaign.cards import clock_face
from bloodied.cli.output import styled
from bloodied.cli.wrapping import print_lines
from bloodied.engine.reports import Question, Report, sentences
from bloodied.language.line import Arg


def how_to_answer(name: str, question: Question) -> str:
    target = Arg(name)
    if question.kind == "total":
        return f"roll {target} FACE, or roll {target} total=N"
    if question.sides:
        return f"roll {target} {','.join(['FACE'] * len(question.sides))}"
    return f"choose {target} {'|'.join(question.answers) or 'N'}"


def report_rows(report: Report) -> list[str]:
    rows = [text_row(rules, text) for rules, text in sentences(report.notes)]
    if question := report.question:
        rows.append(text_row(question.rule, str(question), "yellow"))
        rows.append(text_row("", f"Answer with: {how_to_answer(report.name, question)}", "yellow"))
    return rows


def report_lines(reports: list[Report], timed: bool) -> list[str]:
    """The reports are about one creature at one time, and share a heading."""
    first = reports[0]
    if not first.name:
        return [styled(text) for report in reports for _, text in sentences(report.notes)]
    name, rows = styled(first.name, bold=True), [row for report in reports for row in report_rows(report)]
    if timed and any(map(_cites_a_rule, reports)):
        return [name + styled(f" ({clock_face(first.clock)})", dim=True), *rows]
    if first.notes and not _cites_a_rule(first):
        return [f"{name}: {styled(first.notes[0].text)}", *rows[1:]]
    return [name, *rows]


def _cites_a_rule(report: Report) -> bool:
    return bool(report.question) or any(note.rule for note in report.notes)


def text_row(rules: str, text: str, colour: str | None = None) -> str:
    return f"  {styled(f'{rules:<6}', dim=True)} {styled(text, colour)}"


def print_entry(entry: Entry, steps: bool = False) -> None:
    """A long stretch of time is told day by day, unless every step is wanted."""
    heading = styled(f"{entry.number}. {entry.text}", "cyan", strikethrough=entry.undone or None)
    lines, accounts = [heading + " (undone)" * entry.undone], {} if steps else entry.accounts
    for name, days in accounts.items():
        lines += [styled(name, bold=True), *(styled(f"  {day}") for day in days)]
    reports = entry.beside_accounts if accounts else entry.reports
    for (_, _, clock), run in groupby(reports, lambda report: (report.who, report.name, report.clock)):
        lines += report_lines(list(run), timed=clock != entry.clock)
    print_lines([*lines, *(styled(f"  ↳ {remark}", "magenta") for remark in entry.remarks)], indent=9)
