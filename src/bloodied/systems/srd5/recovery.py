"""The remedies that the odds compare, and a creature's daily routine."""

from collections.abc import Iterator
from typing import Annotated

from bloodied.kit import Command, Offer, OneOf, Remedy, Routine, first_aid, potion
from bloodied.systems.srd5.commands import Rest
from bloodied.systems.srd5.creature import State


class Day(Routine, frozen=True):
    rest: Annotated[str, OneOf("the rest that ends each day", "long", "none")] = "long"

    def day(self) -> list[Command]:
        return [Rest("long")] if self.rest == "long" else []


def remedies(you: State, offer: Offer) -> Iterator[Remedy]:
    if you.dying:
        yield first_aid(offer)
        if not you.sheet.save_advantage:
            yield Remedy("Advantage on its death saves", ("set save-advantage=yes",))
    yield potion(offer)
