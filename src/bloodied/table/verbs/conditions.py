"""Putting a condition on a creature, and taking it off."""

from typing import Annotated

from bloodied.engine.actions import AddCondition, RemoveCondition
from bloodied.errors import Invalid
from bloodied.kit import Duration, Lasting, Text, YesNo
from bloodied.table.commands import BoundCommand, TableCommand
from bloodied.table.concentration import if_concentrating
from bloodied.table.operations import Apply, Plan
from bloodied.table.play import Play


class Condition(TableCommand, frozen=True):
    """Puts a named condition on it. One with the same name is replaced. Unless its rules read it, it is a reminder."""

    targeted = True

    label: Annotated[str, Text("the condition's name", positional=True)]
    for_: Annotated[Duration | None, Lasting("how long; each round is a whole turn of the bearer's")] = None
    shown: Annotated[bool, YesNo("players see it")] = False
    off: Annotated[bool, YesNo("takes it off instead")] = False

    def __post_init__(self) -> None:
        if self.for_ == Duration():
            raise Invalid("A condition must last some time. Leave out for= to keep it until it is taken off.")

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        if self.off:
            return [Apply(bound.each(RemoveCondition(self.label)))]
        adding = Apply(bound.each(AddCondition(self.label, bound.until, self.for_, bound.by, self.shown)))
        return if_concentrating(play, bound.by, [adding])
