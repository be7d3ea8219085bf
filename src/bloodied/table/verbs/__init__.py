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
    stat_blocks,
    time,
    turns,
)

TABLE_VERBS: dict[str, type[TableCommand]] = {
    command.verb(): command
    for module in (options, roster, bestiary, turns, encounters, stat_blocks, attacks, conditions, time, answers)
    for name, command in vars(module).items()
    if isinstance(command, type) and issubclass(command, TableCommand)
    if command.__module__ == module.__name__ and not name.startswith("_")
}
