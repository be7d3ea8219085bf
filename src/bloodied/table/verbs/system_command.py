"""Any verb of the creatures' own systems, such as a hit or a rest."""

from collections.abc import Iterator

from bloodied.engine.actions import RunCommand
from bloodied.engine.creature import Creature
from bloodied.engine.time_actions import ChangeTurn, EndEffectsBy
from bloodied.engine.verbs import role_of
from bloodied.kit import Command, Turn
from bloodied.table.commands import BoundCommand, PlannedCommand
from bloodied.table.concentration import if_concentrating
from bloodied.table.operations import Apply, ForEach, Plan, Target, amounts_of
from bloodied.table.play import Play
from bloodied.table.rests import time_of_rest
from bloodied.table.turns import refilling
from bloodied.table.verbs.time import refuse_if_time_is_stopped


class SystemCommand(PlannedCommand, frozen=True):
    """At a table of several systems, each target has the command as its own system reads it."""

    targets: tuple[Target, ...]

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        first, command = next(self._commands(play))
        if isinstance(command, Turn):
            for target in self.targets:
                yield ForEach(ChangeTurn(target.id))
                yield Apply((target,), may_miss_all=len(self.targets) > 1)
                yield from refilling(play.creatures[target.id])
            return
        if duration := command.takes_under(play.options_of(first.system)):
            refuse_if_time_is_stopped(play)
        applying = Apply(self.targets, amounts_of(command), is_rest=bool(duration))
        yield from if_concentrating(play, bound.by, [applying])
        if role_of(first.system, command.verb()) == "concentration":
            yield ForEach(EndEffectsBy(frozenset(bound.targets)))
        if duration:
            timers = {it.id: each.waits_for(play.options_of(it.system)) for it, each in self._commands(play)}
            yield from time_of_rest(duration.total(play.round_seconds), timers if bound.may_lengthen else {})

    def _commands(self, play: Play) -> Iterator[tuple[Creature, Command]]:
        for target in self.targets:
            if isinstance(target.action, RunCommand):
                yield play.creatures[target.id], target.action.command
