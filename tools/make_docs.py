"""Writes the pages of the manual that come from the code. A test fails if they are out of date."""

from pathlib import Path

import click

from bloodied import Campaign
from bloodied.cli import main
from bloodied.engine.facts import facts_of
from bloodied.engine.registry import TABLE_RULES, installed
from bloodied.kit.fields import fields_of
from bloodied.language.help import system_usages, table_usages
from bloodied.language.reference import fields_table, paragraphs, system_text, table, usage_text
from bloodied.language.script import SCRIPT_LINES
from bloodied.table.commands import DICE_OPTIONS
from bloodied.table.table import TableOptions

DOCS = Path(__file__).resolve().parent.parent / "docs"
STAMP = "<!-- Made from the code by tools/make_docs.py. -->"


def call_text(name, call):
    if isinstance(call, click.Group):
        return paragraphs(*(call_text(f"{name} {word}", each) for word, each in call.commands.items()))
    context = click.Context(call, info_name=name)
    options = [each.get_help_record(context) for each in call.params if isinstance(each, click.Option)]
    return paragraphs(
        f"### bloodied {name}",
        f"`bloodied {name} {' '.join(call.collect_usage_pieces(context))}`",
        " ".join(call.help.split()),
        table(("Option", "Meaning"), ((f"`{flag}`", meaning) for flag, meaning in options)),
    )


def commands_page(systems):
    context = click.Context(main)
    return paragraphs(
        "# Command reference",
        "[The command language](language.md) explains targets, amounts and durations. Damage, healing and rests "
        "differ by system, and are on its page: "
        + ", ".join(f"[{s.id}](systems/{s.id}.md#verbs)" for s in systems)
        + ". [The table's own rules](table-rules.md) cover turns, encounters and attacks.",
        "## The program",
        "Exit status: 0 done, 1 an `expect` or `refused` line failed, 2 refused or bad input.",
        *(call_text(name, main.get_command(context, name)) for name in main.list_commands(context)),
        "## The table's verbs",
        *map(usage_text, table_usages()),
        "## On any command",
        fields_table(DICE_OPTIONS.values()),
        "## The table's options",
        fields_table(fields_of(TableOptions).values()),
        "## Lines for scripts",
        table(("Line", "Does"), ((f"`{line}`", does) for line, does in SCRIPT_LINES.items())),
    )


def system_page(system):
    campaign = Campaign(system.id, seed=0)
    campaign.add_sample()
    first = next(iter(campaign.table().creatures.values()))
    rows = (
        (
            f"`{name}`",
            fact.kind.help
            + (f": {', '.join(fact.kind.choices)}" * (fact.kind.hint != "yes|no" and bool(fact.kind.choices))),
            "yes" * fact.stored,
        )
        for name, fact in facts_of(system, first.state).items()
    )
    routine = fields_table(fields_of(system.routine).values())
    facts = table(("Fact", "Meaning", "Can be `set`"), rows)
    return paragraphs(
        system_text(system),
        "## Facts",
        facts,
        "## Routine" * bool(routine),
        routine,
        "## Verbs",
        *map(usage_text, system_usages(system)),
    )


def pages():
    systems = [system for system in installed()[0] if system.state.__module__.startswith("bloodied.")]
    texts = {"commands.md": commands_page(systems), "table-rules.md": system_text(TABLE_RULES)}
    texts |= {f"systems/{each.id}.md": system_page(each) for each in systems}
    return {DOCS / name: f"{STAMP}\n\n{text}\n" for name, text in texts.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
