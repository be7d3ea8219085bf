"""The remedies that the odds compare, and a creature's daily routine."""

from collections.abc import Iterator
from typing import Annotated

from bloodied.kit import Command, Offer, OneOf, Remedy, Routine, potion
from bloodied.systems.body_parts.commands import Treat
from bloodied.systems.body_parts.creature import TREATMENT_NAMES, TREATMENTS, State


class Day(Routine, frozen=True):
    treatment: Annotated[str | None, OneOf("the treatment given each morning", *TREATMENTS, names=TREATMENT_NAMES)] = (
        None
    )

    def day(self) -> list[Command]:
        return [Treat(self.treatment)] if self.treatment else []


def remedies(you: State, offer: Offer) -> Iterator[Remedy]:
    for treatment in TREATMENTS[TREATMENTS.index(you.treatment) + 1 :]:
        yield Remedy(f"Treatment: {treatment}", (f"treat {treatment}",))
    yield potion(offer)


def injuries(you: State) -> int:
    """BP-5: the parts at 0."""
    return sum(not part.hp for part in you.parts)
