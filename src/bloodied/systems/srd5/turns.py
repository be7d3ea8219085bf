"""The start of a turn: regeneration, ongoing damage, and then a death save (S5-15)."""

from bloodied.kit import Turn, listed, replace
from bloodied.systems.srd5.consequences import with_consequences
from bloodied.systems.srd5.creature import State
from bloodied.systems.srd5.dying import death_save
from bloodied.systems.srd5.healing import is_barred_from_healing, regain_hp
from bloodied.systems.srd5.hits import hit_with
from bloodied.systems.srd5.kinds import ALL
from bloodied.systems.srd5.sheet import Ctx


def can_regenerate(you: State) -> bool:
    return bool(you.regeneration and (you.hp or you.sheet.regenerates_at_zero))


def stoppers_in_words(you: State) -> str:
    kinds = you.sheet.regeneration_stopped_by
    return "damage" if ALL in kinds else f"{listed(kinds, 'or')} damage"


def will_regenerate(you: State) -> bool:
    return can_regenerate(you) and not you.regeneration_stopped and not you.healing_barred_by


def is_hurt(you: State) -> bool:
    """In a form, only the form's HP count."""
    form = you.form_effect
    return you.form != form.form if form else you.hp < you.max_hp


def regenerate(ctx: Ctx, you: State) -> State:
    if can_regenerate(you) and is_hurt(you):
        if you.regeneration_stopped:
            ctx.note("S5-15", "No regeneration, after {}.", stoppers_in_words(you))
        elif not is_barred_from_healing(ctx, you):
            ctx.note("S5-15", "Regenerates.")
            you = regain_hp(ctx, you, you.regeneration, "S5-15")
    if you.status == "down":
        ctx.note("S5-15", "Dead: starts the turn at 0 HP, and regenerates nothing.")
        return with_consequences(ctx, replace(you, dead=True))
    return you


def turn(ctx: Ctx, you: State, _: Turn) -> State:
    dying_throughout = you.dying
    if you.effects or you.sheet.regeneration or you.sheet.regenerates_at_zero:
        you = regenerate(ctx, you)
    if you.regeneration_stopped or you.may_spend:
        you = replace(you, regeneration_stopped=False, may_spend=False)
    for effect in you.effects:
        for ongoing in effect.ongoing:
            if not you.dead and effect in you.effects:
                ctx.note("S5-15", "Ongoing damage from {}.", effect.label)
                you = hit_with(ctx, you, ctx.roll("S5-15", f"Damage from {effect.label}", ongoing.dice), ongoing.type)
                dying_throughout &= you.dying
    return death_save(ctx, you) if dying_throughout else you
