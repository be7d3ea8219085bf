"""The remedies that the odds compare, what counts as an injury, and why time heals nothing."""

from bloodied.kit import Offer, Remedy, Routine, potion
from bloodied.systems.negative_hp.creature import Ctx, State


def remedies(you: State, offer: Offer) -> list[Remedy]:
    return [potion(offer)]


def injuries(you: State) -> int:
    """NH-2: each point under 0 HP weakens a creature, and so counts as an injury."""
    return max(0, -you.hp)


def why_not_healing(ctx: Ctx, you: State, _: Routine | None) -> None:
    if you.hp < you.max_hp and not ctx.options.daily_healing:
        does = "heals nothing" if you.awake else "neither heals nor wakes"
        ctx.note("NH-9", "Time {} under these rules. Needs healing, or a house rule for daily healing.", does)
