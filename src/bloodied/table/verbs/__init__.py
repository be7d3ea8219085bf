"""The table's own verbs. Each is one class, with its fields, its help and its plan."""

from bloodied.table.commands import TableCommand
from bloodied.table.verbs import (
    answers,
    attacks,
    bestiary,
    conditions,
    encounters,
    options,
    roster,
    setting,
    stat_blocks,
    time,
    turns,
)

_MODULES = options, roster, setting, bestiary, turns, encounters, stat_blocks, attacks, conditions, time, answers
TABLE_VERBS: dict[str, type[TableCommand]] = {
    command.verb(): command
    for module in _MODULES
    for name, command in vars(module).items()
    if isinstance(command, type) and issubclass(command, TableCommand)
    if command.__module__ == module.__name__ and not name.startswith("_")
}
