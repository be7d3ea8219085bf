"""Upgrades for creatures that older versions stored. Names are written out, so later renaming cannot change them."""

from bloodied.kit import StoredCreature


def to_version_2(stored: StoredCreature) -> None:
    """Version 1 stored each countdown under its timer's name, and version 2 stores it under an id."""
    effects = {name: f"effect:{name.removesuffix(' ends')}" for name in stored.timers if name.endswith(" ends")}
    stored.rename_timers(effects)
    stored.rename_timers(
        {
            "its hours unconscious end": "stupor",
            "Body Saves return to 0": "saves-fade",
            "a check to wake": "wake-check",
            "a check to begin recovering": "recovery-check",
            "nonlethal damage heals": "nonlethal",
            "another Long Rest is allowed": "next-long-rest",
            "the end of the rest": "rest",
        }
    )
