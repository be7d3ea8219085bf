"""A hit, from the defences to the loss of HP (MW-5, MW-7 to MW-9, MW-18)."""

from bloodied.kit import Amount, Part, replace
from bloodied.systems.mortal_wounds.commands import Damage
from bloodied.systems.mortal_wounds.creature import State
from bloodied.systems.mortal_wounds.defences import defend
from bloodied.systems.mortal_wounds.dying import take_damage
from bloodied.systems.mortal_wounds.healing import heal_by_magic
from bloodied.systems.mortal_wounds.sheet import PHYSICAL, Ctx
from bloodied.systems.mortal_wounds.traits import GM_TEMP, ActiveEffect


def minimum(ctx: Ctx, hit: Damage) -> int:
    """MW-5."""
    if hit.min is not None:
        return hit.min
    physical = [part.amount for part in hit.amount if part.type in PHYSICAL]
    if any(amount.dice for amount in physical):
        return sum(amount.least for amount in physical)
    return ctx.ask_gm("MW-5", "DR stops it all. What is the attack's minimum damage?", 1, "min", "Minimum damage")


def use_temp_hp(you: State, amount: int) -> State:
    """MW-7: takes damage off temporary HP, starting with the oldest effect's."""
    effects = []
    for effect in you.traits.effects:
        taken = min(effect.temp, amount)
        amount -= taken
        effects.append(replace(effect, temp=effect.temp - taken))
    return replace(
        you, traits=you.traits.with_effects(tuple(each for each in effects if each != ActiveEffect(GM_TEMP)))
    )


def take_nonlethal(ctx: Ctx, you: State, amount: int) -> tuple[State, int]:
    """MW-7, MW-8: returns the new state, and the damage beyond maximum HP, which becomes lethal."""
    if from_temp := min(amount, you.traits.temp):
        ctx.note("MW-7", "Temporary HP take {} nonlethal.", from_temp)
        you = use_temp_hp(you, from_temp)
    kept = min(amount - from_temp, max(0, you.max_hp - you.nonlethal))
    ctx.note("MW-8", "Nonlethal damage {} → {}.", you.nonlethal, you.nonlethal + kept)
    if overflow := amount - from_temp - kept:
        ctx.row("MW-8", overflow, "nonlethal past maximum HP, and so lethal")
    return replace(you, nonlethal=you.nonlethal + kept), overflow


def damage(ctx: Ctx, you: State, hit: Damage, continuous: bool = False) -> State:
    rows, lethal, absorbed, stopped, weakness = defend(you.traits, hit, ctx.options, continuous)
    if you.dead_for_good:
        return you
    before = you
    nonlethal = 0
    for rule, amount, what, defence in rows:
        ctx.row(rule, amount, "{}", what, defence=defence)
    if hit.nonlethal:
        ctx.row("MW-8", -lethal, "nonlethal")
        lethal, nonlethal = 0, lethal
    if stopped:
        least = minimum(ctx, hit)
        ctx.note("MW-5", "DR stops all the physical damage, so the minimum of {} is nonlethal.", least)
        nonlethal += least
    if lethal and you.traits.temp:
        from_temp = min(lethal, you.traits.temp)
        ctx.row(
            "MW-7",
            -from_temp,
            "temporary HP, {} → {}",
            you.traits.temp,
            you.traits.temp - from_temp,
            defence="temporary HP",
        )
        you = use_temp_hp(you, from_temp)
        lethal -= from_temp
    if nonlethal:
        you, overflow = take_nonlethal(ctx, you, nonlethal)
        lethal += overflow
    if you.had_short_rest or weakness:
        you = replace(you, had_short_rest=False, healing_paused=you.healing_paused or weakness)
    if absorbed:
        ctx.row("MW-9", -absorbed, "healed by Absorption")
    if lethal > absorbed:
        you = take_damage(ctx, you, lethal - absorbed, before, "MW-9", None if continuous else hit.crit)
    elif absorbed > lethal:
        you = absorb(ctx, you, absorbed - lethal)
    return strike_weakness(ctx, you) if weakness else you


def absorb(ctx: Ctx, you: State, gain: int) -> State:
    """MW-9: if Absorption took off more than the rest of the hit deals, the difference heals a living creature."""
    usable = 0 if you.dead else max(0, you.max_hp - you.hp)
    if gain > usable:
        ctx.row("MW-9", gain - usable, "healing that cannot be used")
    return you if you.dead else heal_by_magic(ctx, you, gain, "MW-9")


def strike_weakness(ctx: Ctx, you: State) -> State:
    """MW-20."""
    if you.dead:
        ctx.note("MW-20", "The weakness ends regeneration for good.")
        return replace(you, slain=True)
    ctx.note("MW-20", "The weakness pauses fast healing and regeneration for the next turn.")
    return you


def hit_of(amount: int, kind: str, least: int | None = None) -> Damage:
    return Damage((Part(Amount.of(amount), kind),), min=least)
