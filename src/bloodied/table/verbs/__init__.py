"""The table's own verbs. Each is one class, with its fields, its help and its plan."""

from bloodied.table.commands import TableCommand
from bloodied.table.verbs import answers, bestiary, conditions, options, roster, time, turns

TABLE_VERBS: dict[str, type[TableCommand]] = {
    command.verb(): command
    for module in (options, roster, bestiary, turns, conditions, time, answers)
    for command in TableCommand.__subclasses__()
    if command.__module__ == module.__name__
}
