"""How a creature recovers: its daily routine, the remedies that the odds compare, and why it may not heal."""

from collections.abc import Iterator
from typing import Annotated

from bloodied.kit import Command, Offer, OneOf, Plight, Remedy, Routine, first_aid, potion
from bloodied.systems.srd5.commands import Rest
from bloodied.systems.srd5.creature import State
from bloodied.systems.srd5.dying import has_death_save_advantage, needs_aid
from bloodied.systems.srd5.sheet import Ctx
from bloodied.systems.srd5.turns import will_regenerate


class Day(Routine, frozen=True):
    rest: Annotated[
        str, OneOf("the rest that ends each day", "long", "none", label="Nightly rest", names={"long": "a long rest"})
    ] = "long"

    def day(self) -> list[Command]:
        return [Rest("long")] if self.rest == "long" else []


def remedies(you: State, offer: Offer) -> Iterator[Remedy]:
    if needs_aid(you):
        yield first_aid(offer)
    if you.dying and not has_death_save_advantage(you):
        yield Remedy("Advantage on death saves", ("set save-advantage=yes",))
    if not you.sheet.swarm:
        yield potion(offer)


def plight(you: State) -> Plight:
    if you.dead:
        return "dead"
    if you.conscious:
        return "up"
    return "dying" if you.dying or (you.status == "down" and not will_regenerate(you)) else "stable"


def mended(you: State) -> bool:
    return you.hp >= you.max_hp and not you.drained and not you.exhaustion


def failing(you: State) -> bool:
    """Ongoing damage can kill it, and so can the end of the effect that is all of its maximum HP."""
    return any(effect.ongoing for effect in you.effects) or you.drained >= you.sheet.hp


def why_not_healing(ctx: Ctx, you: State, routine: Day | None) -> None:
    """It is silent on the plain case, in which any long rest would do, unless the routine has none."""
    hurt = you.hp < you.max_hp and not you.dying
    if hurt and (bar := you.healing_barred_by):
        ctx.note(
            "S5-7", "Neither rest nor magic heals {}.", "a swarm" if you.sheet.swarm else f"anything until {bar} ends"
        )
    elif hurt and not you.regeneration and ctx.options.long_rest_hp == "none":
        needs = (
            "Needs to spend Hit Dice after a rest, or healing"
            if you.sheet.hit_dice
            else "Needs healing, having no Hit Dice"
        )
        ctx.note("S5-8", "Long rests give no HP under these rules. {}.", needs)
    elif routine and routine.rest == "none" and ((hurt and not you.regeneration) or you.drained or you.exhaustion):
        ctx.note("S5-8", "The daily routine has no long rest, and time alone restores nothing.")
