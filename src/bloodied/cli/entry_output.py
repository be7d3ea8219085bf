"""Entries, row by row."""

from bloodied import Entry
from bloodied.campaign.cards import clock_face
from bloodied.cli.output import styled
from bloodied.cli.wrapping import print_lines
from bloodied.engine.reports import Question, Report, sentences
from bloodied.language.line import Arg


def how_to_answer(name: str, question: Question) -> str:
    target = Arg(name)
    if question.sides:
        return f"roll {target} {','.join(['FACE'] * len(question.sides))}"
    return f"choose {target} {'|'.join(question.answers) or 'N'}"


def report_lines(report: Report, timed: bool) -> list[str]:
    rows = [text_row(rules, text) for rules, text in sentences(report.notes)]
    if question := report.question:
        rows.append(text_row(question.rule, str(question), "yellow"))
        rows.append(text_row("", f"Answer with: {how_to_answer(report.name, question)}", "yellow"))
    if not report.name:
        return [styled(text) for _, text in sentences(report.notes)]
    name = styled(report.name, bold=True)
    if report.notes and not question and not any(note.rule for note in report.notes):
        return [f"{name}: {styled(report.notes[0].text)}", *rows[1:]]
    return [name + (styled(f" ({clock_face(report.clock)})", dim=True) if timed else ""), *rows]


def text_row(rules: str, text: str, colour: str | None = None) -> str:
    return f"  {styled(f'{rules:<6}', dim=True)} {styled(text, colour)}"


def print_entry(entry: Entry, steps: bool = False) -> None:
    """A long stretch of time is told day by day, unless every step is wanted."""
    heading = styled(f"{entry.number}. {entry.text}", "cyan", strikethrough=entry.undone or None)
    lines, accounts = [heading + " (undone)" * entry.undone], {} if steps else entry.accounts
    for name, days in accounts.items():
        lines += [styled(name, bold=True), *(styled(f"  {day}") for day in days)]
    for report in entry.beside_accounts if accounts else entry.reports:
        lines += report_lines(report, timed=report.clock != entry.clock)
    print_lines([*lines, *(styled(f"  ↳ {remark}", "magenta") for remark in entry.remarks)], indent=9)
