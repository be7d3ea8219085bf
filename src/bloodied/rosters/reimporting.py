"""A row that `export` wrote. The creature comes back from its saved state, with any cell that was edited since."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from bloodied.engine.creature import Creature
from bloodied.engine.facts import Override, override, settable
from bloodied.engine.narrator import Narrator
from bloodied.engine.timers import reconcile
from bloodied.errors import Invalid
from bloodied.kit import changed_fields
from bloodied.language.line import plain
from bloodied.rosters.cells import whole
from bloodied.rosters.columns import CURRENT
from bloodied.rosters.exporting import standing_cells
from bloodied.table.play import Play
from bloodied.table.saved_state import COLUMN


def arrives_whole(saved: Creature, cells: Mapping[str, str]) -> bool:
    """Whether every cell about the creature's present state is blank. It is then made afresh from its sheet."""
    return not any(cells.get(heading) for heading in standing_cells(saved))


def afresh(saved: Creature, state: Any) -> Creature:
    conditions = tuple(each for each in saved.effects if not each.has_mechanics)
    timers = reconcile(saved.system, state, ())
    return replace(saved, state=state, timers=timers, effects=conditions, queue=(), postponed=None, kept=())


def _edits(saved: Creature, fields: Mapping[str, str], cells: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """The edited cells, as the keys and values of a `set`. A cleared cell of the sheet returns to its default."""
    written = changed_fields(saved.state.sheet)
    for key, field in settable(saved.system, saved.state)[1].items():
        if (cell := fields.get(field.name, "")) != plain(written.get(field.name, "")):
            yield key, cell or field.show(field.default)
    for heading, was in standing_cells(saved).items():
        if not (cell := whole(cells.get(heading, was))):  # An earlier release's export may lack the column.
            raise Invalid(f"{heading} is blank, but its {COLUMN} says {was}. Fill it in, or clear {COLUMN}.")
        if cell != was:
            yield heading.removeprefix(CURRENT), cell


def as_edited(play: Play, saved: Creature, fields: Mapping[str, str], cells: Mapping[str, str]) -> Creature:
    """`fields` are the row's cells of the sheet, as they would be typed."""
    if not (edits := tuple(_edits(saved, fields, cells))):
        return saved
    ctx = Narrator.without_dice(play.options_of(saved.system), play.round_seconds)
    state = override(saved.system, ctx, saved.state, Override(edits))
    return replace(saved, state=state, timers=reconcile(saved.system, state, saved.timers))
