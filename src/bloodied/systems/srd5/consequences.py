"""What follows from any change: HP are cut to the maximum, and effects and concentration that cannot go on end."""

from bloodied.kit import replace, signed, without_effect
from bloodied.systems.srd5.creature import ActiveEffect, State
from bloodied.systems.srd5.sheet import Ctx


def is_too_weak_for_effects(you: State) -> bool:
    """S5-12: whether an effect that lasts `while-conscious` cannot."""
    return you.incapacitated if you.revised else not you.conscious


def bar_to_concentration(you: State) -> str:
    """S5-12, S5-16: why it cannot concentrate, if it cannot."""
    if not you.conscious:
        return "dead" if you.dead else "not conscious"
    if you.incapacitated:
        return "incapacitated"
    return "in a Rage" if you.bears("Rage") else ""


def end_concentration(ctx: Ctx, you: State, why: str = "") -> State:
    ctx.note("S5-16", "Concentration on {} ends{}.", you.concentration, why and f": now {why}")
    return replace(you, concentration="")


def with_consequences(ctx: Ctx, you: State) -> State:
    """S5-12, S5-16. Every rule that can take a creature down, or give it a condition, ends with this."""
    if you.knocked_out and (you.dead or not you.hp):
        you = replace(you, knocked_out=False)
    if you.concentration and (bar := bar_to_concentration(you)):
        you = end_concentration(ctx, you, bar)
    for effect in you.effects:
        if effect.while_conscious and is_too_weak_for_effects(you):
            return end_effect(ctx, you, effect, "now incapacitated" if you.conscious else "now not conscious")
    return you


def maximum_in_words(you: State) -> str:
    terms = [f"{signed(each.max_hp)} from {each.label}" for each in you.effects if each.max_hp]
    terms += [f"−{you.drained} drained"] if you.drained else []
    terms += ["halved by exhaustion"] if you.maximum_is_halved else []
    return ", ".join([f"{you.sheet.hp} on the sheet", *terms]) if terms else ""


def with_new_maximum(ctx: Ctx, before: State, you: State, why: str = "") -> State:
    """S5-13: when the maximum falls, HP are cut to it and no further. With no maximum left it is dead."""
    most = you.max_hp
    if why or most != before.max_hp:
        working = why or maximum_in_words(you)
        ctx.note("S5-13", "Maximum HP {} → {}{}.", before.max_hp, most, working and f": {working}")
    if you.hp > most:
        ctx.note("S5-13", "Cut to the maximum: {} → {} HP.", you.hp, most)
        you = replace(you, hp=most)
    if not most and not you.dead:
        ctx.note("S5-13", "Dead, with no maximum HP left.")
        you = replace(you, dead=True)
    return with_consequences(ctx, you)


def end_effect(ctx: Ctx, you: State, effect: ActiveEffect, why: str = "") -> State:
    """S5-12: what is left of its ward, its form and its temporary HP goes with it."""
    ctx.note("S5-12", "{} ends{}.", effect.label, why and f": {why}")
    after = replace(
        you,
        effects=without_effect(you.effects, effect.label),
        ward=you.ward if effect.ward is None else 0,
        form=you.form if effect.form is None else 0,
    )
    if you.temp_from == effect.label:
        ctx.note("S5-12", "Temporary HP {} → 0.", you.temp)
        after = replace(after, temp=0, temp_from="")
    return with_new_maximum(ctx, you, after)
