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
    """Gives a named condition, in place of any with that name. One that the rules do not read is only a reminder."""

    targeted = True

    label: Annotated[str, Text("the condition's name", positional=True, label="Condition")]
    for_: Annotated[Duration | None, Lasting("each round is a whole turn of the bearer's", label="Lasts")] = None
    shown: Annotated[bool, YesNo("players see this", label="Shown to players")] = False
    off: Annotated[bool, YesNo("takes the condition off instead", label="Take off", typed_only=True)] = False

    def __post_init__(self) -> None:
        if self.for_ == Duration():
            raise Invalid("A condition must last some time.", advice="Leave out for= to keep it until it is taken off.")

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        if self.off:
            return [Apply(bound.each(RemoveCondition(self.label)))]
        adding = Apply(bound.each(AddCondition(self.label, bound.until, self.for_, bound.by, self.shown)))
        return if_concentrating(play, bound.by, [adding])
