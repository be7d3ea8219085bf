"""The order of a turn (MW-21)."""

from bloodied.kit import Turn, replace
from bloodied.systems.mortal_wounds.creature import State
from bloodied.systems.mortal_wounds.dying import body_save, stabilize
from bloodied.systems.mortal_wounds.effects import count_down
from bloodied.systems.mortal_wounds.healing import heal_by_itself, regenerate
from bloodied.systems.mortal_wounds.hits import damage, hit_of
from bloodied.systems.mortal_wounds.sheet import Ctx


def turn(ctx: Ctx, you: State, _: Turn) -> State:
    traits, paused = you.traits, you.healing_paused
    if paused:
        if you.regenerates or not you.dead:
            ctx.note("MW-20", "The weakness stops fast healing and regeneration this turn.")
        you = replace(you, healing_paused=False)
    elif traits.regeneration and you.regenerates:
        you = regenerate(ctx, you)
    if not you.dead:
        you = live_through_turn(ctx, you, 0 if paused else traits.fast_healing)
        if you.dead:
            return you
    return count_down(ctx, you) if traits.counts_rounds else you


def live_through_turn(ctx: Ctx, you: State, fast_healing: int) -> State:
    if fast_healing:
        you = heal_by_itself(ctx, you, fast_healing, "Fast healing")
    for label, continuous in you.traits.continuous:
        ctx.note("MW-21", "Continuous damage from {}.", label)
        amount = ctx.roll("MW-21", f"Continuous damage ({label})", continuous.dice)
        you = damage(ctx, you, hit_of(amount, continuous.type, continuous.dice.least), continuous=True)
        if you.dead:
            return you
    if you.dying:
        you = stabilize(ctx, you)
    if you.hp <= you.traits.mortal_line and not you.dead and not (you.tended and ctx.options.tended_stops_mortal_saves):
        you = body_save(ctx, you)
    return you
