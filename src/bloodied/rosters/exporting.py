"""A roster as rows that import again as the same creatures."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from bloodied.engine.creature import Creature, Settings
from bloodied.engine.narrator import Narrator
from bloodied.engine.registry import installed
from bloodied.engine.stat_blocks import StatBlock
from bloodied.engine.timers import reconcile
from bloodied.errors import Refused
from bloodied.kit import changed_fields
from bloodied.kit.system import spell
from bloodied.language.action_lists import list_cells
from bloodied.rosters.columns import CURRENT
from bloodied.rosters.meanings import Meanings
from bloodied.table.saved_state import COLUMN, detached, packed
from bloodied.table.table import Table


def _rows(records: Iterable[dict[str, str]]) -> list[list[str]]:
    records = list(records)
    headings = list(dict.fromkeys(["name", "system", *(key for record in records for key in record)]))
    headings.sort(key=lambda heading: heading == COLUMN)
    return [headings, *([record.get(heading, "") for heading in headings] for record in records)]


def is_as_new(creature: Creature) -> bool:
    """Whether its sheet alone would make it, in a campaign with no house rules."""
    system, state = creature.system, creature.state
    with suppress(Refused):
        new = system.create(Narrator.without_dice(system.options(), 1), state.sheet)
        return (state, creature.timers, creature.queue) == (new, reconcile(system, new, ()), ())
    return False


def standing_cells(creature: Creature) -> dict[str, str]:
    facts = creature.system.facts(creature.state)
    return {CURRENT + fact.name: spell(fact.read(creature.state)) for fact in facts if fact.stored}


def _stat_cells(stats: StatBlock) -> dict[str, str]:
    return changed_fields(stats) | list_cells(stats)


def _cells(creature: Creature, names: dict[str, str], places: Sequence[int], clock: int) -> dict[str, str]:
    cells = {"name": creature.name, "system": creature.system_id}
    cells |= changed_fields(creature.state.sheet) | changed_fields(creature.settings) | _stat_cells(creature.stats)
    as_new = is_as_new(creature)
    if not as_new:
        cells |= standing_cells(creature)
    has_more = creature.effects or creature.used or creature.tie
    if not as_new or has_more or creature.routine is not None or creature.initiative is not None:
        saved = detached(creature, names, places, clock)
        cells[COLUMN] = packed(replace(saved, settings=Settings(), stats=StatBlock()))
    return cells


def creature_rows(table: Table) -> list[list[str]]:
    names = {id: creature.name for id, creature in table.creatures.items()}
    creatures = [each for each in table.creatures.values() if not each.is_marker]
    places = [each.place for each in creatures]
    return _rows(_cells(creature, names, places, table.scene.clock) for creature in creatures)


def template_rows(table: Table) -> list[list[str]]:
    return _rows(
        {"name": each.name, "system": each.system_id, **dict(each.fields), **_stat_cells(each.stats)}
        for each in table.templates.values()
    )


def is_an_export(data: bytes) -> bool:
    """Whether a file is plainly one that `export` wrote. A spreadsheet program would save other line endings."""
    first = data.partition(b"\n")[0].decode(errors="replace")
    if not first.startswith("\ufeffname,system") or b"\r" in data:
        return False
    return all(map(Meanings(installed()[0], {}).known, first[1:].split(",")))
