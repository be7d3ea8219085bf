"""Healing, temporary hit points, and the GM's word on life and death (S5-2, S5-7)."""

from bloodied import kit
from bloodied.kit import Heal, Kill, Refused, Revive, note_regained, replace
from bloodied.systems.srd5.commands import Temp
from bloodied.systems.srd5.consequences import with_consequences, with_new_maximum
from bloodied.systems.srd5.creature import State
from bloodied.systems.srd5.sheet import Ctx


def failures_kept(ctx: Ctx, you: State) -> int:
    """S5-4: the failures that outlast healing and becoming stable."""
    return 0 if ctx.options.failures_clear == "healing" else you.failures


def awake(ctx: Ctx, you: State, hp: int) -> State:
    """S5-4: a creature with any HP is neither dying nor stable."""
    failures = failures_kept(ctx, you)
    return replace(you, hp=hp, stable=False, hours_to_wake=0, knocked_out=False, successes=0, failures=failures)


def is_barred_from_healing(ctx: Ctx, you: State) -> bool:
    """S5-7."""
    if bar := you.healing_barred_by:
        ctx.note("S5-7", "Regains no HP, because of {}.", bar)
    return bool(bar)


def regain_own_hp(ctx: Ctx, you: State, amount: int, rule: str) -> State:
    hp = min(you.max_hp, you.hp + amount)
    note_regained(ctx, rule, amount, you.hp, hp, you.max_hp)
    if hp == you.hp:
        return you
    after = awake(ctx, you, hp)
    if not you.conscious and after.conscious:
        ctx.note(rule, "Conscious again.")
    return after


def regain_form_hp(ctx: Ctx, you: State, amount: int, rule: str) -> State:
    """S5-12."""
    effect = you.form_effect
    assert effect and effect.form
    form = min(effect.form, you.form + amount)
    ctx.note(rule, "The healing goes to the form of {}.", effect.label)
    note_regained(ctx, rule, amount, you.form, form, effect.form)
    return you if form == you.form else replace(you, form=form, knocked_out=False)


def regain_hp(ctx: Ctx, you: State, amount: int, rule: str) -> State:
    """S5-7: how every rule restores HP."""
    if is_barred_from_healing(ctx, you):
        return you
    return (regain_form_hp if you.form else regain_own_hp)(ctx, you, amount, rule)


def heal(ctx: Ctx, you: State, healing: Heal) -> State:
    """S5-7."""
    return regain_hp(ctx, you, healing.amount.total, "S5-7")


def gain_temp(ctx: Ctx, you: State, amount: int, label: str = "") -> State:
    """S5-2. `label` is the effect that they would end with."""
    if you.sheet.swarm:
        ctx.note("S5-7", "A swarm gains no temporary HP.")
        return you
    if amount <= you.temp:
        ctx.note("S5-2", "Keeps {} temporary HP: {} is no higher.", you.temp, amount)
        return you
    ctx.note("S5-2", "Temporary HP {} → {}.", you.temp, amount)
    return replace(you, temp=amount, temp_from=label)


def temp(ctx: Ctx, you: State, grant: Temp) -> State:
    return gain_temp(ctx, you, grant.amount.total)


def kill(ctx: Ctx, you: State, command: Kill) -> State:
    return with_consequences(ctx, kit.kill(ctx, you, command))


def revive(ctx: Ctx, you: State, revival: Revive) -> State:
    """S5-7, S5-13, S5-17."""
    if you.exhaustion:
        ctx.note("S5-17", "Exhaustion {} → {}.", you.exhaustion, you.exhaustion - 1)
    body = with_new_maximum(ctx, you, replace(you, drained=0, exhaustion=max(0, you.exhaustion - 1)))
    if not body.max_hp:
        raise Refused(
            "Maximum HP would still be 0. Raise them, or end the effect that lowers them.",
            advice="Use set with max-hp=, or condition with off.",
        )
    hp = min(revival.hp, body.max_hp)
    ctx.note("S5-7", "Alive, at {} HP.", hp)
    return replace(awake(ctx, body, hp), dead=False, failures=0, regeneration_stopped=False, may_spend=False)
