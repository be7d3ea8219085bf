"""An entry that gave an action, fixed with the same row of controls that the creature page has."""

from contextlib import suppress

from bloodied.engine.registry import AnySystem, system_named
from bloodied.engine.stat_blocks import CombatAction
from bloodied.errors import Invalid, Refused
from bloodied.language.combat import bind_action
from bloodied.language.help import IN
from bloodied.language.line import Arg, Line
from bloodied.language.targets import naming
from bloodied.table.table import Table
from bloodied.web.forms.controls import offered_in
from bloodied.web.forms.verb_forms import targets_of
from bloodied.web.pages.creature.drafts import Row
from bloodied.web.pages.creature.rows import ActionRow, action_of, action_row, words_for
from bloodied.web.pages.history.past_commands import Past


def _systems(table: Table) -> list[AnySystem]:
    return sorted(table.systems, key=lambda system: system.id != table.scene.system_id)


def _action_in(table: Table, line: Line) -> CombatAction | None:
    if line.verb == "action":
        with suppress(Refused):
            return bind_action([arg for arg in line.args[2:] if arg.key != IN.name], _systems(table)).action
    return None


def row_for(table: Table, line: Line) -> ActionRow | None:
    """None if the line gave no action that can still be read."""
    action, systems = _action_in(table, line), _systems(table)
    return action_row(action, systems, {each.id: offered_in(table, each) for each in systems}) if action else None


def line_with(table: Table, was: Line, past: Past, ids: list[str], row: Row) -> Line:
    if not (past.sheets or ids):
        raise Invalid("Choose a creature first.")
    action = action_of(row.own, row.hit, system_named(row.system) if row.system else None, _action_in(table, was))
    where = (arg for arg in past.kept if arg.key == IN.name)
    return Line((Arg("action"), past.sheets or naming(targets_of(table, ids)), *words_for(action), *where))
