"""Losing HP, and what happens under 0 HP (MW-10 to MW-16)."""

from bloodied.kit import Aid, Check, Dice, Kill, Refused, at_least, kill, replace
from bloodied.systems.mortal_wounds.commands import Act, MortalWound, Wake
from bloodied.systems.mortal_wounds.creature import State, Stupor
from bloodied.systems.mortal_wounds.sheet import Ctx

SAVES_FADE = "saves-fade"
STUPOR = "stupor"


def scar_if_due(before: State, you: State) -> State:
    """MW-19."""
    if not you.scarred and (you.hp < 0 <= before.hp or you.wounds > before.wounds):
        return replace(you, scarred=True)
    return you


def die_if_certain(ctx: Ctx, you: State) -> State:
    """Applies the deaths that allow no roll: a minion at 0 HP, and MW-13 for one with no Mortal Wounds to spare."""
    traits = you.traits
    if you.hp <= 0 and traits.sheet.minion and not you.slain:
        ctx.note("", "Dead: a minion at 0 HP or lower.")
        return replace(you, dead=True, slain=True)
    if you.hp <= traits.mortal_line and not traits.mortal_limit and not you.dead:
        ctx.note("MW-13", "Dead: at {} or lower, with no Mortal Wounds to spare.", traits.mortal_line)
        return replace(you, dead=True)
    return you


def lose_one_hp(ctx: Ctx, you: State, rule: str) -> State:
    """A failed check costs 1 HP. This does not count as damage, so the rest of MW-9 does not follow."""
    ctx.note(rule, "Loses 1: {} → {} HP.", you.hp, you.hp - 1)
    return die_if_certain(ctx, replace(you, hp=you.hp - 1))


def take_damage(ctx: Ctx, you: State, amount: int, before: State, rule: str, rating: int | None = None) -> State:
    """MW-9: takes HP off, and applies any scar, death, knock-out or Body Save that follows.

    `before` is the state at the start of the hit or change that caused the loss.
    """
    hp = you.hp - amount
    ctx.note(rule, "{} → {} HP.", you.hp, hp)
    goes_below_zero = hp < 0 <= you.hp
    rating = you.critical_rating if rating is None else rating
    you = scar_if_due(before, replace(you, hp=hp, critical_rating=rating, stable=False, tended=False, recovering=False))
    if hp > 0:
        return you
    you = die_if_certain(ctx, you)
    if you.dead:
        return you
    you = knock_out(ctx, you, before)
    if goes_below_zero and ctx.options.knockouts_counted == "below-zero":
        you = count_knockout(ctx, you)
    return ctx.end_with(body_save, you) if hp <= you.traits.mortal_line else you


def knock_out(ctx: Ctx, you: State, before: State) -> State:
    """MW-11, MW-12."""
    if you.knocked_out or you.hp > you.traits.knock_out_line:
        return you
    ctx.note("MW-11", "Knocked out, at {} or lower.", you.traits.knock_out_line)
    you = replace(you, knocked_out=True)
    return count_knockout(ctx, you) if before.conscious and ctx.options.knockouts_counted == "unconscious" else you


def count_knockout(ctx: Ctx, you: State) -> State:
    """MW-12."""
    knockouts, free = you.knockouts + 1, you.traits.free_knockouts
    ctx.note("MW-12", "Knock-out {} since the last Long Rest, with {} free.", knockouts, free)
    if knockouts <= free:
        return replace(you, knockouts=knockouts)
    hours = ctx.countdown("MW-12", "Hours unconscious", Dice.of(knockouts - free, 4))
    ctx.note("MW-12", "Unconscious for {} {}, whatever the HP.", hours, "hour" if hours == 1 else "hours")
    if you.stupor:
        ctx.restart(STUPOR)
    return replace(you, knockouts=knockouts, stupor=Stupor(knockouts - free, hours))


def come_round(ctx: Ctx, you: State) -> State:
    ctx.note("MW-12", "The hours of unconsciousness are over.")
    return replace(you, stupor=None)


def wake(ctx: Ctx, you: State, spell: Wake) -> State:
    """MW-12."""
    if not you.stupor:
        raise Refused("Not unconscious from repeated knock-outs.")
    if spell.level < you.stupor.nth:
        raise Refused(f"Waking takes a spell of level {you.stupor.nth} or higher.")
    return come_round(ctx, you)


def body_save(ctx: Ctx, you: State) -> State:
    """MW-13, MW-14."""
    saves, target = you.saves, you.body_save_target
    ctx.note("MW-14", "10 + 2 × {} saves + Critical Rating {}: the save needs {}.", saves, you.critical_rating, target)
    ctx.restart(SAVES_FADE)
    if ctx.check("MW-14", "Body Save", at_least(target, bonus=you.traits.body_save)):
        return replace(you, saves=saves + 1)
    if ctx.options.saves_counted == "attempted":
        you = replace(you, saves=saves + 1)
    return take_mortal_wound(ctx, you)


def forget_saves(ctx: Ctx, you: State) -> State:
    """MW-14."""
    if not you.saves:
        return you
    ctx.note("MW-14", "The count of Body Saves returns to 0.")
    return replace(you, saves=0)


def take_mortal_wound(ctx: Ctx, you: State, _: MortalWound | None = None) -> State:
    """MW-13."""
    count = you.mortal_wounds + 1
    limit = you.traits.mortal_limit
    ctx.note("MW-13", "Mortal Wound {} of {}: {}.", count, limit or 1, "dead" if count >= limit else "1 Dire Reduction")
    return replace(you, mortal_wounds=count, dead=count >= limit)


def recovery_check(ctx: Ctx, you: State, natural_20: bool, spirit: int = 0) -> Check[bool]:
    """The check that MW-15, MW-22 and MW-23 share."""
    wounds = you.wounds if ctx.options.wounds_hinder_recovery else 0
    return at_least(10, natural_20, Con=you.traits.con_modifier, Spirit=spirit, HP=you.hp, Wounds=-wounds)


def stabilize(ctx: Ctx, you: State) -> State:
    """MW-15: a dying creature's check on its turn."""
    if you.traits.continuous:
        ctx.note("MW-15", "Cannot stabilise under continuous damage.")
    elif ctx.check("MW-15", "Check to stabilise", recovery_check(ctx, you, True, you.traits.spirit_modifier)):
        ctx.note("MW-15", "Stable.")
        return replace(you, stable=True, defiant=False)
    worse = lose_one_hp(ctx, you, "MW-15")
    return worse if worse.dead else knock_out(ctx, worse, you)


def tend(ctx: Ctx, you: State, rule: str) -> State:
    if you.tended:
        return you
    ctx.note(rule, "Stable and tended.")
    return replace(you, stable=True, tended=True, defiant=False)


def aid(ctx: Ctx, you: State, command: Aid) -> State:
    """MW-16."""
    if you.hp >= 0:
        raise Refused("First aid is only for those under 0 HP.")
    if you.traits.continuous:
        ctx.note("MW-16", "First aid fails under continuous damage.")
        return you
    return tend(ctx, you, "MW-16") if command.attempt(ctx, "MW-16", at_least(15)) else you


def act(ctx: Ctx, you: State, action: Act) -> State:
    """MW-10."""
    if not you.conscious:
        raise Refused("The unconscious cannot act.")
    if not you.dying:
        ctx.note("MW-10", "Acting costs nothing.")
        return you
    ctx.note("MW-10", "Acting while dying costs 1 point.{}", " Not defeated." if action.offensive else "")
    return take_damage(ctx, replace(you, defiant=you.defiant or action.offensive), 1, you, "MW-10")


def slay(ctx: Ctx, you: State, command: Kill) -> State:
    if you.dead_for_good:
        raise Refused("Already dead.")
    return replace(kill(ctx, you, command), slain=True)
