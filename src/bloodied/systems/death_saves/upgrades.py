"""Upgrades for creatures that older versions stored. Names are written out, so later renaming cannot change them."""

from bloodied.kit import StoredCreature


def to_version_2(stored: StoredCreature) -> None:
    """Version 1 stored each countdown under its timer's name, and version 2 stores it under an id."""
    stored.rename_timers(
        {"an hour's rest": "rest-hour", "an hour's sleep": "sleep-hour", "the end of the rest": "rest"}
    )
