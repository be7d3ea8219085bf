"""Rosters and house rules coming into a campaign, and the campaign going out."""

from collections.abc import Iterator
from itertools import chain

import msgspec
from msgspec.structs import replace

from bloodied.campaign.format import encode, stored_view
from bloodied.campaign.journal import Journal
from bloodied.campaign.json_output import entry_json, table_json
from bloodied.campaign.recording import play_lines
from bloodied.engine.reports import Note, Report
from bloodied.language.house_rules import Ruling
from bloodied.language.line import Arg, Line
from bloodied.rosters.preview import Roster
from bloodied.store.schema import FORMAT


def _record(journal: Journal, text: str, lines: list[Line], said: list[str], id: str | None = None) -> None:
    """One entry, which sums up its lines instead of explaining each."""
    (entry, slots), _ = play_lines(journal, text, lines)
    reports = tuple(Report("", "", entry.clock, (Note("", each),)) for each in said)
    journal.record((replace(entry, reports=reports), slots), id)


def record_roster(journal: Journal, roster: Roster, id: str | None) -> None:
    if roster.lines:
        _record(journal, f"import {roster.what}", roster.lines, list(roster.summary()), id)


def apply_rulings(journal: Journal, rulings: list[Ruling], dry_run: bool, in_words: bool) -> list[str]:
    """Returns each change, by its key or `in_words`. The log always has the words."""
    table = journal.table()
    changed = [ruling for ruling in rulings if ruling != ruling.in_force(table)]
    said = [f"{each.change_in_words(table)}." for each in changed]
    if changed and not dry_run:
        _record(journal, "house rules", [Line((Arg("option"), *(Arg(each.text, each.key) for each in changed)))], said)
    return said if in_words else [f"{each.key}: {each.in_force(table)} → {each}" for each in changed]


def json_pieces(journal: Journal) -> Iterator[str]:
    """Any damage is found before the first piece."""
    with journal.store.reading():
        slots, last = journal.store.slots(), journal.last()
    stored = {slot: msgspec.Raw(text) for slot, text in slots.items() if text and not slot.startswith("card ")}
    head = encode({"format": FORMAT, **table_json(stored_view(slots)), "stored": stored, "entries": []})
    entries = (
        "," * (entry.number > 1) + encode(entry_json(entry) | {"when": entry.when, "dice": entry.throws})
        for entry in journal.forwards(last=last)
    )
    return chain([head.removesuffix("]}")], entries, ["]}\n"])
