"""The commands that this system adds to those in the kit."""

from typing import Annotated

from bloodied.kit import Command, Part, Parts, Whole, YesNo


class Damage(Command, frozen=True):
    """One hit."""

    amount: Annotated[tuple[Part, ...], Parts("the damage; a type is noted but changes nothing", default="damage")]


class Act(Command, frozen=True):
    """Says how many rounds an action takes with the action points that are left."""

    cost: Annotated[int, Whole("the action's cost in action points", least=1, label="Action points needed")]
    partial: Annotated[bool, YesNo("the GM lets a fraction of a point count", label="Count partial points")] = False
