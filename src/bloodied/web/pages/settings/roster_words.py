"""The preview of a roster, with each field called by its label and each value in words."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from bloodied.errors import Refused
from bloodied.kit.fields import Field, fields_of, typed_in_words, value_in_words
from bloodied.kit.kinds import as_label, for_forms, mid_sentence
from bloodied.language.action_lists import ACTIONS, COUNTERS, read_lists
from bloodied.language.wording import plain_message
from bloodied.rosters.columns import CURRENT, FIFTH, SCORES
from bloodied.rosters.preview import Roster, Section
from bloodied.rosters.values import HEADINGS, described
from bloodied.table.commands import SETTINGS, STATS
from bloodied.table.table import Table
from bloodied.web.forms.controls import Control, field_control

STANDING = {"hp": "HP now", "temp": "Temporary HP now", "successes": "Saves passed", "failures": "Saves failed"}
_FIELD_NAME = re.compile(r"(?<!['\w-])[a-z]+(-[a-z]+)+|(?<= to )[a-z]+(?=\.$)")
"""One with hyphens, or the last word of some advice on mapping a column. What is in quotes is the user's own."""


class Preview(NamedTuple):
    problems: list[str]
    sections: list[Section]
    headings: list[str]
    rows: dict[str, dict[str, str]]
    columns: list[tuple[str, str, str]]
    """Each heading, what it is called, and what it was read as."""
    meanings: dict[str, str]
    """The fields that a column can fill, and their labels."""
    controls: list[Control]
    """For the fields that no column fills."""


def _fields(table: Table) -> dict[str, Field]:
    sheets = {name: field for each in reversed(table.systems) for name, field in fields_of(each.sheet).items()}
    return SETTINGS | STATS | sheets


def _meanings(table: Table) -> dict[str, str]:
    system, meanings = table.systems[0], {"name": "Name", "count": "How many"}
    meanings |= {CURRENT + fact: label for fact, label in STANDING.items()}
    for score in SCORES.values() if system.readings else ["con"]:
        meanings |= {score: f"{score.capitalize()} score", f"{score}-mod": f"{score.capitalize()} modifier"}
    own = STATS | {"alias": SETTINGS["alias"]} | fields_of(system.sheet)
    meanings |= {"initiative": "Initiative"} | {name: field.label for name, field in own.items()}
    return dict(sorted(meanings.items(), key=lambda each: each[1].casefold()))


def _cells(table: Table, fields: Mapping[str, Field], values: Mapping[str, str]) -> dict[str, str]:
    """What `described` would give as it is typed is put into words first."""

    def worded() -> Iterator[tuple[str, str]]:
        for name, text in values.items():
            if (field := fields.get(name)) and (for_forms(field.kind).each or field.kind.choices) and name not in STATS:
                with suppress(Refused):
                    text = value_in_words(field, field.parse(text))
            yield name, text

    texts = dict(worded())
    with suppress(Refused):
        stats = read_lists(values, table.systems)
        texts[ACTIONS] = "; ".join(f"{each.label} ({each.in_words()})" for each in stats.actions)
        texts[COUNTERS] = "; ".join(f"{each.label} ({each.most})" for each in stats.counters)
    return described(texts, {name: mid_sentence(field.label) for name, field in fields.items()})


def preview_of(table: Table, roster: Roster, for_all: Mapping[str, str], everything: bool) -> Preview:
    fields, meanings = _fields(table), _meanings(table)

    def label(name: str) -> str:
        name = name.removeprefix(FIFTH)
        return meanings.get(name) or (as_label(name) if name else "")

    def called(heading: str) -> str:
        """An export's headings are the fields' own names."""
        name = heading.removeprefix(FIFTH)
        return label(name) if name in meanings or re.fullmatch(r"[a-z]+(-[a-z]+)+", name) else name

    def plain(text: str) -> str:
        for advice in roster.advice:
            text = text.replace(f" {advice}", "")
        said = typed_in_words(plain_message(Refused(text), fields.values()))
        return _FIELD_NAME.sub(lambda found: meanings.get(found[0], found[0]), said)

    read = (
        label(name) if label(heading).casefold() == label(name).casefold() else f"{called(heading)} as {label(name)}"
        for heading, name in roster.columns.items()
        if name
    )
    _, *sections = roster.sections(None) if everything else roster.sections()
    rows = {name: _cells(table, fields, values) for name, values in roster.shown(everything).items()}
    filled = {"player", *roster.columns.values()}
    unfilled = (it for name, it in fields_of(table.systems[0].sheet).items() if name not in filled)
    return Preview(
        list(map(plain, roster.problems)),
        [
            Section(f"Read ({roster.format}): {', '.join(dict.fromkeys(read)) or 'nothing'}."),
            *(Section(plain(text), list(map(plain, items))) for text, items in sections),
        ],
        [heading for heading in HEADINGS if any(heading in row for row in rows.values())],
        rows,
        [(heading, called(heading), label(name)) for heading, name in roster.columns.items()],
        meanings,
        [
            field_control(it._replace(default=None), for_all.get(it.name, ""))._replace(name=f"all.{it.name}")
            for it in unfilled
        ],
    )
