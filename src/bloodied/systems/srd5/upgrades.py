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


def to_version_3(stored: StoredCreature) -> None:
    """Version 2 had one size of Hit Die, rests of fixed lengths, and one countdown for all the hours until waking."""
    state, timers, hour = stored.state, stored.timers, 3600
    hit_dice = state["sheet"].get("hit_dice")
    state["dice_left"] = [hit_dice["terms"][0]["sides"]] * state.pop("hit_dice") if hit_dice else []
    if resting := state.get("resting"):
        resting["seconds"] = 8 * hour if resting["long"] else hour
    if "next-long-rest" in timers:  # It counted a day from the start of the last long rest, not from its end.
        timers["next-long-rest"] += 8 * hour
    if "wake" in timers:
        whole_hours, seconds = divmod(max(0, timers["wake"] - 1), hour)
        state["hours_to_wake"], timers["wake"] = whole_hours + 1, min(timers["wake"], seconds + 1)
    if "wake-roll" in timers:
        timers["wake"] = hour - 1 + timers["wake-roll"]
