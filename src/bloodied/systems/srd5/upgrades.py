"""Upgrades for creatures that older versions stored. Names are written out, so later renaming cannot change them."""

from bloodied.kit import StoredCreature


def to_version_2(stored: StoredCreature) -> None:
    """Version 1 stored each countdown under its timer's name, and version 2 stores it under an id."""
    stored.rename_timers(
        {
            "waking": "wake",
            "the roll to wake": "wake-roll",
            "another long rest is allowed": "next-long-rest",
            "the end of the rest": "rest",
        }
    )
