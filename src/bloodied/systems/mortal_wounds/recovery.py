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
    """Continuous damage can kill, as can the end of an effect that is all of a score or the HP (MW-21, 29 and 30)."""
    traits = you.traits
    raised = {name: sum(max(0, effect.change_to(name)) for effect in traits.effects) for name in traits.scores}
    borrowed_hp = raised.get("con", 0) * (traits.sheet.multiplier or 0)
    needs_a_score = any(0 < points >= traits.scores[name] for name, points in raised.items())
    return needs_a_score or 0 < borrowed_hp >= you.hp or bool(traits.continuous)


def mended(you: State) -> bool:
    hurt = you.hp < you.max_hp or you.nonlethal or any(loss.damage for loss in you.traits.losses)
    return not hurt and not you.traits.continuous
