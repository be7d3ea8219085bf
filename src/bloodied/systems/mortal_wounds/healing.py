"""Regaining HP, and regeneration (MW-17, MW-20)."""

from bloodied.kit import Refused, note_regained, replace
from bloodied.systems.mortal_wounds.commands import Behead, Rejoin
from bloodied.systems.mortal_wounds.creature import State
from bloodied.systems.mortal_wounds.dying import tend
from bloodied.systems.mortal_wounds.sheet import Ctx


def with_hp(you: State, hp: int) -> State:
    """MW-17: sets the HP. At 0 or more, a creature stops being knocked out, stable, tended or recovering."""
    if hp < 0:
        return replace(you, hp=hp)
    return replace(you, hp=hp, knocked_out=False, stable=False, tended=False, recovering=False, defiant=False)


def regain(ctx: Ctx, you: State, amount: int, rule: str, over_max: bool = False) -> State:
    max_hp = you.traits.max_hp
    hp = you.hp + amount
    if hp > max_hp and not over_max:
        hp = max(you.hp, max_hp)
    if hp > max_hp and over_max:
        ctx.note(rule, "Regains {}: {} → {} HP, past the maximum of {}.", hp - you.hp, you.hp, hp, max_hp)
    else:
        note_regained(ctx, rule, amount, you.hp, hp, max_hp)
    return with_hp(you, hp)


def heal_and_tend(ctx: Ctx, you: State, amount: int, rule: str, over_max: bool) -> State:
    """MW-17: restores HP. A creature that is still under 0 becomes stable and tended."""
    you = regain(ctx, you, amount, rule, over_max)
    return tend(ctx, you, "MW-17") if amount and you.hp < 0 and not you.dead else you


def heal_nonlethal(ctx: Ctx, you: State, amount: int, rule: str) -> State:
    nonlethal = max(0, you.nonlethal - amount)
    ctx.note(rule, "Nonlethal damage {} → {}.", you.nonlethal, nonlethal)
    return replace(you, nonlethal=nonlethal)


def heal_by_magic(ctx: Ctx, you: State, amount: int, rule: str, over_max: bool = False) -> State:
    """MW-17."""
    you = heal_and_tend(ctx, you, amount, rule, over_max)
    return heal_nonlethal(ctx, you, amount, rule) if you.nonlethal else you


def heal_by_itself(ctx: Ctx, you: State, amount: int, how: str) -> State:
    """MW-20: fast healing or regeneration."""
    if you.hp >= you.traits.max_hp and not you.nonlethal:
        return you
    ctx.note("MW-20", "{} {}.", how, amount)
    return heal_by_magic(ctx, you, amount, "MW-20")


def regenerate(ctx: Ctx, you: State) -> State:
    """MW-20: regeneration continues after death, and can bring the creature back to life."""
    you = heal_by_itself(ctx, you, you.traits.regeneration, "Regeneration")
    if not you.dead or you.hp <= you.traits.mortal_line:
        return you
    ctx.note("MW-20", "Above {}, and so alive again.", you.traits.mortal_line)
    you = replace(alive_again(you), knocked_out=you.hp < 0)
    return tend(ctx, you, "MW-17") if you.hp < 0 else you


def alive_again(you: State) -> State:
    """MW-20, MW-32."""
    mortal_wounds = min(you.mortal_wounds, max(0, you.traits.mortal_limit - 1))
    return replace(you, dead=False, slain=False, beheaded=False, mortal_wounds=mortal_wounds)


def behead(ctx: Ctx, you: State, _: Behead) -> State:
    if you.beheaded:
        raise Refused("Already beheaded.")
    ctx.note("MW-20", "Beheaded: dead, and does not regenerate.")
    return replace(you, dead=True, beheaded=True)


def rejoin(ctx: Ctx, you: State, _: Rejoin) -> State:
    if not you.beheaded:
        raise Refused("Not beheaded.")
    ctx.note("MW-20", "The head is rejoined.")
    return replace(you, beheaded=False)
