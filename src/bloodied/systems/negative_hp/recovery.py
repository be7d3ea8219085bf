"""What can be done for a creature, and how it spends its days."""

from bloodied.kit import Offer, Remedy, potion
from bloodied.systems.negative_hp.creature import State


def remedies(you: State, offer: Offer) -> list[Remedy]:
    return [potion(offer)]


def injuries(you: State) -> int:
    """NH-2: each point under 0 weakens it."""
    return max(0, -you.hp)
