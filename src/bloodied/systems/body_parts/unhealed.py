"""Why a creature does not heal, and what would help."""

from bloodied.kit import listed
from bloodied.systems.body_parts.creature import TREATMENTS, Ctx, State
from bloodied.systems.body_parts.healing import daily_rate
from bloodied.systems.body_parts.recovery import Day


def why_not_healing(ctx: Ctx, you: State, routine: Day | None) -> None:
    daily_treatment = routine.treatment if routine else None
    treatment = daily_treatment or you.treatment
    rate = daily_rate(ctx, you, treatment)
    stays_down = you.down and treatment == "none"
    helpful = listed((each for each in TREATMENTS[1:] if daily_rate(ctx, you, each) > 0), "or")
    if rate < 0:
        ctx.note("BP-11", "Severe and untreated, so loses {}% a day: mending stops that, and {} heals.", -rate, helpful)
    elif not rate:
        ctx.note("BP-11", "Severe, so {} only stops the losses. Needs treatment by {}.", treatment, helpful)
    elif stays_down:
        ctx.note("BP-11", "A torso at 0 does not heal untreated. Needs treatment by {}.", helpful)
    if daily_treatment and (rate <= 0 or stays_down):
        ctx.note("BP-9", "The daily routine sets the treatment to {} each morning.", daily_treatment)
    for share, part in zip(you.anatomy.shares, you.parts, strict=True):
        if part.lost:
            ctx.note("BP-6", "The {} is lost, and never heals.", share)
