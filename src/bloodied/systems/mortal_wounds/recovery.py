"""The remedies that the odds compare, and a creature's daily routine."""

from collections.abc import Iterator
from typing import Annotated

from bloodied.kit import Command, Duration, Lasting, Offer, OneOf, Plight, Remedy, Routine, Whole, first_aid
from bloodied.systems.mortal_wounds.commands import Rest
from bloodied.systems.mortal_wounds.creature import State

DAILY_REST = OneOf(
    "a Long Rest each night, all day in bed, or neither",
    "long",
    "extended",
    "none",
    label="Daily rest",
    names={"long": "a Long Rest each night", "extended": "all day in bed"},
)


class Day(Routine, frozen=True):
    rest: Annotated[str, DAILY_REST] = "long"
    watch: Annotated[Duration, Lasting("time on watch, added to a long rest", label="Time on watch")] = Duration()
    care: Annotated[
        int | None, Whole("the Heal check total of whoever gives care", likely=15, label="Carer's Heal check")
    ] = None

    def day(self) -> list[Command]:
        watch = self.watch if self.rest == "long" and self.watch != Duration() else None
        return [] if self.rest == "none" else [Rest(self.rest, watch, self.care)]


def remedies(you: State, offer: Offer) -> Iterator[Remedy]:
    if you.hp < 0 and not you.tended:
        yield first_aid(offer)
    yield Remedy(f"A potion of {offer.potion}", (f"heal {offer.potion} energy={you.sheet.healed_by}",))


def plight(you: State) -> Plight:
    if you.dead:
        return "dead"
    if you.dying:
        return "dying"
    return "up" if you.conscious and you.hp >= 0 else "stable"


def failing(you: State) -> bool:
    """Continuous damage can kill it, and so can the end of an effect that raises a score (MW-21, MW-29, MW-30)."""
    traits = you.traits
    raised = any(effect.change_to(attribute) > 0 for effect in traits.effects for attribute in traits.scores)
    return raised or bool(traits.continuous)


def mended(you: State) -> bool:
    hurt = you.hp < you.max_hp or you.nonlethal or any(loss.damage for loss in you.traits.losses)
    return not hurt and not you.traits.continuous
