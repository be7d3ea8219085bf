"""Entries, row by row."""

import click

from bloodied import Entry
from bloodied.campaign.cards import clock_face
from bloodied.cli.output import styled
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
    if len(rows) == 1 and report.notes and not report.notes[0].rule:
        return [f"{name}: {styled(report.notes[0].text)}"]
    return [name + (styled(f" ({clock_face(report.clock)})", dim=True) if timed else ""), *rows]


def text_row(rules: str, text: str, colour: str | None = None) -> str:
    return f"  {styled(f'{rules:<6}', dim=True)} {styled(text, colour)}"


def print_entry(entry: Entry) -> None:
    heading = styled(f"{entry.number}. {entry.text}", "cyan", strikethrough=entry.undone or None)
    lines = [heading + " (undone)" * entry.undone]
    for report in entry.reports:
        lines += report_lines(report, timed=report.clock != entry.clock)
    click.echo("\n".join(lines))
