"""Why a creature does not heal, and what would help."""

from bloodied.kit import listed
from bloodied.systems.mortal_wounds.creature import State
from bloodied.systems.mortal_wounds.dying import recovery_check
from bloodied.systems.mortal_wounds.recovery import Day
from bloodied.systems.mortal_wounds.resting import recovery_rate
from bloodied.systems.mortal_wounds.sheet import Ctx, score_name


def why_not_healing(ctx: Ctx, you: State, routine: Day | None) -> None:
    traits = you.traits
    healing_energy = any(each.type == you.sheet.healed_by for _, each in traits.continuous)
    heals_itself = bool(traits.fast_healing or traits.regeneration or healing_energy)
    untended = you.hp < 0 and not you.tended
    if untended and you.stable and not heals_itself:
        note_untended(ctx, you)
    needs_rest = {
        "HP": you.hp < you.max_hp and not untended and not heals_itself,
        "nonlethal damage": you.nonlethal and you.conscious and not heals_itself,
        "attribute damage": any(loss.damage for loss in traits.losses),
    }
    rests = you.resting or (routine and routine.rest != "none")
    if any(needs_rest.values()) and not rests and not you.dying:
        what = listed((name for name, holds in needs_rest.items() if holds), "or")
        ctx.note("MW-26", "Time alone heals no {}: that takes rest or magic.", what)
        if routine:
            ctx.note("MW-26", "The daily routine has no rest.")
    for effect in traits.effects if you.hp < you.max_hp and heals_itself else ():
        if any(each.type != you.sheet.healed_by for each in effect.continuous):
            ctx.note("MW-31", "{} does damage again each turn, until ended.", effect.label)
    if you.mortal_wounds:
        ctx.note("MW-13", "Neither rest nor healing removes a Mortal Wound: that takes Restore.")
    for loss in traits.losses:
        if loss.drain:
            ctx.note("MW-28", "Rest does not heal drained {}: that takes Restore.", score_name(loss.attribute))


def note_untended(ctx: Ctx, you: State) -> None:
    """MW-22, MW-23: a stable creature that nobody has tended gets no HP from rest."""
    rule = "MW-23"
    if you.recovering:
        if recovery_rate(ctx, you):
            return
        why = "the Con and Spirit modifiers are too low to regain HP alone"
    elif you.knocked_out:
        rule, why = "MW-22", "each failed check to wake costs 1 HP"
    elif not recovery_check(ctx, you, natural_20=False).grade(20):
        why = "no roll to begin recovering can succeed"
    elif not you.sheet.tries_to_recover:
        why = "the sheet says not to try to recover"
    else:
        why = "no HP come back until a check to begin recovering is passed"
    ctx.note(rule, "Stable at {} but untended, and {}. Needs healing, or first aid and then rest.", you.hp, why)
