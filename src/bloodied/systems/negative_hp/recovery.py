"""The remedies that the odds compare, and what counts as an injury."""

from bloodied.kit import Offer, Remedy, potion
from bloodied.systems.negative_hp.creature import State


def remedies(you: State, offer: Offer) -> list[Remedy]:
    return [potion(offer)]


def injuries(you: State) -> int:
    """NH-2: each point under 0 HP weakens a creature, and so counts as an injury."""
    return max(0, -you.hp)
