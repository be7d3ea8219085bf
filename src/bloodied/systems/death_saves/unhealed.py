"""Why a creature does not heal, and what would help."""

from bloodied.kit import HOUR, counted
from bloodied.systems.death_saves.creature import Ctx, State
from bloodied.systems.death_saves.recovery import Day
from bloodied.systems.death_saves.resting import hourly_rate


def why_not_healing(ctx: Ctx, you: State, routine: Day | None) -> None:
    if you.dying:
        return
    sleeps = routine is not None and routine.sleep.total(ctx.round_seconds) >= HOUR
    rests = sleeps or (routine is not None and routine.rest.total(ctx.round_seconds) >= HOUR)
    if you.hp < you.max_hp and not hourly_rate(ctx, you):
        ctx.note(
            "DS-12",
            "With a Con modifier of {}, rest and sleep give no HP. "
            "Needs healing, or a house rule for the least HP from rest.",
            you.sheet.con_mod,
        )
    elif you.hp < you.max_hp and not (rests or you.resting or you.stable):
        ctx.note("DS-12", "Time alone gives no HP: that takes rest, sleep or healing.")
        if routine:
            ctx.note("DS-12", "The daily routine has no full hour of rest or sleep.")
    if you.wounds and not you.sheet.wounds_per_night:
        ctx.note("DS-13", "The sheet says that sleep heals no Wound: only the GM can remove one.")
    elif you.wounds and not (sleeps or you.asleep):
        ctx.note(
            "DS-13", "Only sleep heals Wounds: the next needs {} more asleep.", counted(8 - you.hours_slept, "hour")
        )
        if routine:
            ctx.note("DS-13", "The daily routine has no full hour of sleep.")
