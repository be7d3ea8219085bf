"""Rests and recovery over time (MW-22 to MW-27), and the list of all the system's timers."""

from collections.abc import Iterator
from functools import partial

from bloodied.kit import DAY, HOUR, MINUTE, Refused, Timer, replace, rest_timer, time_in_words
from bloodied.systems.mortal_wounds import effects
from bloodied.systems.mortal_wounds.attributes import change_traits, loss_of
from bloodied.systems.mortal_wounds.commands import Rest
from bloodied.systems.mortal_wounds.creature import Resting, State
from bloodied.systems.mortal_wounds.dying import (
    SAVES_FADE,
    STUPOR,
    come_round,
    forget_saves,
    lose_one_hp,
    recovery_check,
    tend,
)
from bloodied.systems.mortal_wounds.healing import heal_nonlethal, regain
from bloodied.systems.mortal_wounds.sheet import Ctx

NEXT_LONG_REST = "next-long-rest"


def try_to_wake(ctx: Ctx, you: State) -> State:
    """MW-22."""
    if ctx.check("MW-22", "Check to wake", recovery_check(ctx, you, natural_20=True)):
        ctx.note("MW-22", "No longer knocked out.")
        return replace(you, knocked_out=False)
    return you if you.tended else lose_one_hp(ctx, you, "MW-22")


def try_to_recover(ctx: Ctx, you: State) -> State:
    """MW-23: the check is the player's choice, so a hopeless one is not made."""
    check = recovery_check(ctx, you, natural_20=False)
    if not you.sheet.tries_to_recover or not check.grade(20):
        return you
    if ctx.check("MW-23", "Check to begin recovering", check):
        ctx.note("MW-23", "Recovering.")
        return replace(you, recovering=True)
    return lose_one_hp(ctx, you, "MW-23")


def recovery_rate(ctx: Ctx, you: State) -> int:
    """MW-23."""
    return max(ctx.options.least_rest_healing, you.traits.con_modifier + you.traits.spirit_modifier)


def recover(ctx: Ctx, you: State) -> State:
    """MW-23."""
    con, spirit = you.traits.con_modifier, you.traits.spirit_modifier
    ctx.note("MW-23", "Eight hours of recovering: {} Con {:+} Spirit.", con, spirit)
    return regain(ctx, you, recovery_rate(ctx, you), "MW-23")


def care_multiplier(resting: Resting | None) -> int:
    """MW-27: care doubles the healing of any rest but an extended one."""
    return 2 if resting and resting.cared_for and resting.kind != "extended" else 1


def heal_nonlethal_hourly(ctx: Ctx, you: State) -> State:
    """MW-24."""
    return heal_nonlethal(ctx, you, 2 * you.quarter * care_multiplier(you.resting), "MW-24")


def rest(ctx: Ctx, you: State, command: Rest) -> State:
    """The start of a rest."""
    if command.kind == "short" and you.had_short_rest and not command.force:
        raise Refused("Has had a short rest since the last encounter. The GM may force another.", advice="Add 'force'.")
    if command.attribute:
        loss_of(you.traits, command.attribute)
    seconds = command.takes().total(ctx.round_seconds)
    rule = {"hour": "MW-24", "short": "MW-25"}.get(command.kind, "MW-26")
    ctx.note(rule, "Begins a rest of {}.", time_in_words(seconds))
    if command.kind == "long":
        if you.had_long_rest:
            ctx.note("MW-26", "A second Long Rest within 24 hours is the GM's call.")
        ctx.restart(NEXT_LONG_REST)
        you = replace(you, had_long_rest=True)
    cared_for = command.care is not None and command.care >= 15
    if command.care is not None:
        result = "succeeds, and may help against disease or poison" if cared_for else "fails"
        ctx.note("MW-27", "Care: {} against 15 {}.", command.care, result)
    if cared_for and you.hp < 0:
        you = tend(ctx, you, "MW-27")
    return replace(you, resting=Resting(command.kind, seconds, cared_for, command.attribute))


def rest_heals(ctx: Ctx, you: State, resting: Resting, amount: int, rule: str) -> State:
    if you.hp < 0 and not you.tended:
        ctx.note("MW-23", "Not tended, so gets no HP from rest and stays at {}.", you.hp)
        return you
    if care_multiplier(resting) > 1:
        ctx.note("MW-27", "Care doubles {} HP.", amount)
    return regain(ctx, you, amount * care_multiplier(resting), rule)


def refill(ctx: Ctx, you: State, mana: int, stamina: int, rule: str) -> State:
    mana = min(you.sheet.mana, you.mana + mana)
    stamina = min(you.sheet.stamina, you.stamina + stamina)
    if (mana, stamina) != (you.mana, you.stamina):
        ctx.note(rule, "Mana {} → {}, Stamina {} → {}.", you.mana, mana, you.stamina, stamina)
    return replace(you, mana=mana, stamina=stamina)


def finish_short_rest(ctx: Ctx, you: State, resting: Resting) -> State:
    """MW-25."""
    con, spirit = max(0, you.traits.con_modifier), max(0, you.traits.spirit_modifier)
    ctx.note("MW-25", "A Short Rest refreshes abilities that say so, and gives the Con modifier in HP: {}.", con)
    return refill(ctx, rest_heals(ctx, you, resting, con, "MW-25"), spirit, con // 2, "MW-25")


def finish_long_rest(ctx: Ctx, you: State, resting: Resting) -> State:
    """MW-26, MW-28: one attribute heals before the rest's HP are worked out."""
    times = 3 if resting.kind == "extended" else 1
    traits = you.traits
    loss = traits.loss(resting.attribute or max(traits.scores, key=lambda name: traits.loss(name).damage))
    you = change_traits(
        ctx, you, traits.with_loss(replace(loss, damage=max(0, loss.damage - times * care_multiplier(resting))))
    )
    ctx.note("MW-26", "The rest refreshes most abilities, and gives {} × a quarter of {} HP.", times, you.max_hp)
    you = rest_heals(ctx, you, resting, times * you.quarter, "MW-26")
    return replace(refill(ctx, you, you.sheet.mana, you.sheet.stamina, "MW-26"), knockouts=0)


def finish_rest(ctx: Ctx, you: State, resting: Resting) -> State:
    if resting.kind == "short":
        you = finish_short_rest(ctx, you, resting)
    elif resting.kind != "hour":
        you = finish_long_rest(ctx, you, resting)
    return replace(you, had_short_rest=resting.kind == "short")


def forget_long_rest(ctx: Ctx, you: State) -> State:
    return replace(you, had_long_rest=False)


def encounter(ctx: Ctx, you: State) -> State:
    """MW-14, MW-25. The dead keep their counters."""
    return replace(you if you.dead else forget_saves(ctx, you), had_short_rest=False)


def timers(you: State) -> Iterator[Timer]:
    if you.stupor:
        yield Timer("the hours unconscious end", you.stupor.hours * HOUR, come_round, id=STUPOR)
    if not you.dead:
        if you.saves:
            yield Timer("Body Saves return to 0", 10 * MINUTE, forget_saves, id=SAVES_FADE)
        if you.stable and you.knocked_out:
            yield Timer("a check to wake", HOUR, try_to_wake, id="wake-check")
        if you.recovering and not you.tended:
            yield Timer("recovery", 8 * HOUR, recover, id="recovery")
        elif you.stable and not you.knocked_out and not you.tended:
            yield Timer("a check to begin recovering", 8 * HOUR, try_to_recover, every=HOUR, id="recovery-check")
        if you.nonlethal and (you.resting or not you.conscious):
            yield Timer("nonlethal damage heals", HOUR, heal_nonlethal_hourly, id="nonlethal")
    if you.had_long_rest:
        yield Timer("another Long Rest is allowed", DAY, forget_long_rest, id=NEXT_LONG_REST)
    for effect in you.traits.effects:
        if effect.seconds:
            end = partial(effects.end, label=effect.label)
            yield Timer(f"{effect.label} ends", effect.seconds, end, id=effects.timer_id(effect.label))
    if you.resting:
        yield rest_timer(you.resting.seconds, finish_rest)
