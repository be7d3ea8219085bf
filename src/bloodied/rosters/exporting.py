"""A roster as rows that import again unchanged."""

from collections.abc import Iterable

from bloodied.engine.creature import Creature
from bloodied.engine.narrator import Narrator
from bloodied.engine.tray import Source, Tray
from bloodied.errors import Refused
from bloodied.kit import changed_fields
from bloodied.language.run import spell
from bloodied.rosters.meanings import CURRENT
from bloodied.table.table import Table


def _rows(records: Iterable[dict[str, str]]) -> list[list[str]]:
    records = list(records)
    headings = list(dict.fromkeys(["name", "system", *(key for record in records for key in record)]))
    return [headings, *([record.get(heading, "") for heading in headings] for record in records)]


def _standing(table: Table, creature: Creature) -> dict[str, str]:
    """The stored facts, in full if any differs from a new creature's: setting one can move another."""
    system, state = creature.system, creature.state
    now = {fact: fact.read(state) for fact in system.facts(state) if fact.stored}
    try:
        new = system.create(Narrator(table.options[system.id], 1, Tray(Source()), "", 0, False), state.sheet)
        unhurt = all(fact.read(new) == value for fact, value in now.items())
    except (Refused, LookupError):  # The options have changed under its sheet.
        unhurt = False
    return {} if unhurt else {CURRENT + fact.name: spell(value) for fact, value in now.items()}


def creature_rows(table: Table) -> list[list[str]]:
    return _rows(
        {"name": each.name, "system": each.system_id}
        | changed_fields(each.state.sheet)
        | changed_fields(each.presence)
        | _standing(table, each)
        for each in table.creatures.values()
    )


def template_rows(table: Table) -> list[list[str]]:
    return _rows(
        {"name": each.name, "system": each.system_id, **dict(each.fields)} for each in table.templates.values()
    )
