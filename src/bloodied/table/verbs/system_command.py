"""Any verb of the creatures' own systems, such as a hit or a rest."""

from bloodied.engine.actions import ChangeTurn, RunCommand
from bloodied.kit import Amount, Command, Turn
from bloodied.table.commands import BoundCommand, PlannedCommand
from bloodied.table.operations import Apply, ForEach, PassTime, Plan, Target
from bloodied.table.play import Play
from bloodied.table.verbs.time import refuse_if_time_is_stopped


def _amounts_of(command: Command) -> tuple[Amount, ...]:
    amounts: list[Amount] = []

    def collect(amount: Amount) -> Amount:
        amounts.append(amount)
        return amount

    command.with_amounts(collect)
    return tuple(amounts)


class SystemCommand(PlannedCommand, frozen=True):
    """At a table of several systems, each target has the command as its own system reads it."""

    targets: tuple[Target, ...]

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        command = next(each.action.command for each in self.targets if isinstance(each.action, RunCommand))
        if isinstance(command, Turn):
            for target in self.targets:
                yield ForEach(ChangeTurn(target.id))
                yield Apply((target,), may_miss_all=len(self.targets) > 1)
            return
        if duration := command.takes():
            refuse_if_time_is_stopped(play)
        yield Apply(self.targets, _amounts_of(command), is_rest=bool(duration))
        if duration:
            yield PassTime(duration.total(play.round_seconds))
