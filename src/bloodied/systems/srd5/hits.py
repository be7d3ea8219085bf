"""A hit from start to finish, dropping to 0 and falling (S5-11, S5-2, S5-3, S5-5, S5-9)."""

from bloodied.kit import Amount, Dice, Part, replace
from bloodied.systems.srd5.commands import Damage, Fall
from bloodied.systems.srd5.concentration import save_after_damage
from bloodied.systems.srd5.consequences import end_effect, with_consequences
from bloodied.systems.srd5.creature import State
from bloodied.systems.srd5.defences import what_gets_past
from bloodied.systems.srd5.dying import KNOCKED_OUT, fail
from bloodied.systems.srd5.healing import regain_hp
from bloodied.systems.srd5.kinds import ALL
from bloodied.systems.srd5.maximum import with_drained
from bloodied.systems.srd5.sheet import Ctx
from bloodied.systems.srd5.staying_up import Blow, left_at, stay_up

TEN_FEET = 3048
"""In millimetres, as heights are."""
MOST_FALLING_DICE = 20


def damage(ctx: Ctx, you: State, hit: Damage) -> State:
    """S5-11."""
    got_past, absorbed = what_gets_past(ctx, you, hit)
    if you.may_spend:
        you = replace(you, may_spend=False)
    you, taken = off_ward(ctx, you, sum(got_past.values()))
    you, left = off_temp(ctx, you, taken)
    you, left = off_form(ctx, you, left)
    you = off_hp(ctx, you, left, Blow(taken, max(0, left - you.hp), hit.critical, hit.knock_out, "radiant" in got_past))
    if you.sheet.regeneration_stopped_by and not you.dead:
        you = stop_regeneration(ctx, you, got_past)
    if hit.drain and not you.dead:
        you = accounted_for(ctx, "S5-13", "to the drain", you, with_drained(ctx, you, you.drained + taken))
    if absorbed and not you.dead:
        you = accounted_for(ctx, "S5-1", "healed by what was absorbed", you, regain_hp(ctx, you, absorbed, "S5-1"))
    return save_after_damage(ctx, you, taken) if you.concentration and taken else you


def accounted_for(ctx: Ctx, rule: str, cause: str, before: State, after: State) -> State:
    """A hit's rows add up to the HP lost, so whatever else moves HP during a hit gets a row too."""
    if before.hp != after.hp:
        ctx.row(rule, before.hp - after.hp, "{}", cause)
    return after


def stop_regeneration(ctx: Ctx, you: State, got_past: dict[str, int]) -> State:
    """S5-15."""
    stopped_by = you.sheet.regeneration_stopped_by
    if not (kinds := [kind for kind in got_past if kind in stopped_by or ALL in stopped_by]):
        return you
    if you.regeneration:
        ctx.note("S5-15", "After the {} damage, will not regenerate on the next turn.", kinds[0])
    return replace(you, regeneration_stopped=True)


def off_ward(ctx: Ctx, you: State, amount: int) -> tuple[State, int]:
    """S5-11, step 2. Like the two that follow, it also gives the damage that is left."""
    if not (lost := min(you.ward, amount)):
        return you, amount
    ctx.row("S5-11", -lost, "ward, {} → {}", you.ward, you.ward - lost, defence="ward")
    return replace(you, ward=you.ward - lost), amount - lost


def off_temp(ctx: Ctx, you: State, amount: int) -> tuple[State, int]:
    """S5-2."""
    if not (lost := min(you.temp, amount)):
        return you, amount
    ctx.row("S5-2", -lost, "temporary HP, {} → {}", you.temp, you.temp - lost, defence="temporary HP")
    return replace(you, temp=you.temp - lost, temp_from=you.temp_from if you.temp > lost else ""), amount - lost


def off_form(ctx: Ctx, you: State, amount: int) -> tuple[State, int]:
    """S5-12."""
    if not (lost := min(you.form, amount)):
        return you, amount
    effect = you.form_effect
    assert effect
    ctx.row("S5-12", -lost, "as {}, {} → {}", effect.label, you.form, you.form - lost, defence="form")
    you = replace(you, form=you.form - lost)
    if not you.form:
        you = accounted_for(ctx, "S5-13", "to the lower maximum", you, end_effect(ctx, you, effect))
    return you, amount - lost


def off_hp(ctx: Ctx, you: State, amount: int, blow: Blow) -> State:
    """S5-11, step 3."""
    if amount < you.hp or not amount:
        ctx.note("S5-3", "{} → {} HP.", you.hp, you.hp - amount)
        return replace(you, hp=you.hp - amount)
    if blow.left_over:
        ctx.row("S5-3", -blow.left_over, "left over" if you.hp else "as there are no HP to lose")
    if not you.hp:
        return you if you.dead else with_consequences(ctx, hit_at_zero(ctx, you, blow))
    you, stays_up = stay_up(ctx, you, blow)
    return you if stays_up else with_consequences(ctx, drop(ctx, you, blow))


def killed_outright(ctx: Ctx, you: State, rule: str, left_over: int) -> bool:
    if left_over >= you.max_hp:
        ctx.note(rule, "Dead: the {} left over is at least the maximum of {} HP.", left_over, you.max_hp)
        return True
    if you.sheet.dies_at_zero:
        ctx.note(rule, "Dead, with no death saves to make.")
    return you.sheet.dies_at_zero


def drop(ctx: Ctx, you: State, blow: Blow) -> State:
    """S5-3, S5-15."""
    spared = not you.sheet.minion
    if spared and blow.knock_out and you.revised:
        you = left_at(ctx, you, 1, "S5-3", "spared by the knock-out")
        ctx.note("S5-3", "Knocked out: unconscious for an hour, or until healed or given first aid.")
        ctx.restart(KNOCKED_OUT)
        return replace(you, knocked_out=True)
    ctx.note("S5-3", "{} → 0 HP.", you.hp)
    if spared and you.sheet.regenerates_at_zero:
        ctx.note("S5-15", "Down. Dies only on starting a turn unable to regenerate.")
        return replace(you, hp=0)
    if spared and blow.knock_out:
        ctx.note("S5-3", "Knocked out: stable, and unconscious.")
        return replace(you, hp=0, stable=True)
    if killed_outright(ctx, you, "S5-3", blow.left_over):
        return replace(you, hp=0, dead=True)
    ctx.note("S5-3", "Dying.")
    return replace(you, hp=0)


def hit_at_zero(ctx: Ctx, you: State, blow: Blow) -> State:
    """S5-5, S5-15."""
    if you.sheet.regenerates_at_zero:
        ctx.note("S5-15", "Still down: damage alone cannot kill.")
        return you
    if you.stable:
        ctx.note("S5-5", "No longer stable.")
    ctx.note(
        "S5-5",
        "A critical hit at 0 HP is two failed death saves."
        if blow.critical
        else "A hit at 0 HP is a failed death save.",
    )
    you = fail(ctx, replace(you, stable=False, hours_to_wake=0), 2 if blow.critical else 1, "S5-5")
    return replace(you, dead=you.dead or killed_outright(ctx, you, "S5-5", blow.left_over))


def hit_with(ctx: Ctx, you: State, amount: int, kind: str) -> State:
    """A hit that a rule deals."""
    return damage(ctx, you, Damage((Part(Amount.of(amount), kind),)))


def fall(ctx: Ctx, you: State, command: Fall) -> State:
    """S5-9."""
    count = min(MOST_FALLING_DICE, command.height // TEN_FEET)
    if not count:
        ctx.note("S5-9", "A fall of under 10 ft does no damage.")
        return you
    return hit_with(ctx, you, ctx.roll("S5-9", "Falling damage", Dice.of(count, 6)), "bludgeoning")
