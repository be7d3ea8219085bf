"""What a system tells the solver about recovery: daily routines, remedies, and how near a creature is to death."""

from typing import Any, Literal, NamedTuple

from msgspec import Struct

from bloodied.kit.commands import Command
from bloodied.kit.context import Context

Plight = Literal["up", "stable", "dying", "dead"]


class Routine(Struct, frozen=True):
    """How a creature spends each day. A system's own subclass adds the fields."""

    def day(self) -> list[Command]:
        """The day's commands. Those that take no time come at its start, and the rests in order at its end."""
        return []


class Offer(NamedTuple):
    """The help that the GM says is available: a helper's bonus for first aid, and the dice that a potion heals."""

    bonus: int
    potion: str


class Remedy(NamedTuple):
    """Something that could be done for a creature now. Its commands are typed without their target."""

    label: str
    commands: tuple[str, ...]


def first_aid(offer: Offer) -> Remedy:
    return Remedy(f"First aid at {offer.bonus:+}, once", (f"aid bonus={offer.bonus}",))


def potion(offer: Offer) -> Remedy:
    return Remedy(f"A potion of {offer.potion}", (f"heal {offer.potion}",))


def note_regained(ctx: Context[Any], rule: str, amount: int, before: int, after: int, most: int) -> None:
    """Explains healing by `amount`, of which the maximum may have let only a part be regained."""
    if after - before == amount:
        ctx.note(rule, "Regains {}: {} → {} HP, out of {}.", amount, before, after, most)
    else:
        ctx.note(rule, "Regains {} of the {}: {} → {} HP, out of {}.", after - before, amount, before, after, most)


def plight(state: Any) -> Plight:
    """The default for `System.plight`. An unconscious creature counts as stable unless its status is `dying`."""
    if state.dead:
        return "dead"
    if state.conscious:
        return "up"
    return "dying" if state.status == "dying" else "stable"
