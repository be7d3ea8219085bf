"""Healing, temporary hit points and reviving (S5-2, S5-7)."""

from bloodied.kit import Heal, Revive, replace
from bloodied.systems.srd5.commands import Temp
from bloodied.systems.srd5.creature import Ctx, State


def awake(you: State, hp: int) -> State:
    """S5-4: a creature with any HP is neither dying nor stable, and its successes and failures are cleared."""
    return replace(you, hp=hp, dead=False, stable=False, hours_to_wake=0, successes=0, failures=0)


def regain_hp(ctx: Ctx, you: State, amount: int, rule: str) -> State:
    hp = min(you.max_hp, you.hp + amount)
    ctx.note(rule, "Regains {}: {} → {} HP, of at most {}.", amount, you.hp, hp, you.max_hp)
    if not hp:
        return you
    if not you.hp:
        ctx.note(rule, "Conscious again.")
    return awake(you, hp)


def heal(ctx: Ctx, you: State, healing: Heal) -> State:
    """S5-7."""
    return regain_hp(ctx, you, healing.amount.total, "S5-7")


def revive(ctx: Ctx, you: State, revival: Revive) -> State:
    """S5-7."""
    hp = min(revival.hp, you.max_hp)
    ctx.note("S5-7", "Alive, at {} HP.", hp)
    return awake(you, hp)


def temp(ctx: Ctx, you: State, grant: Temp) -> State:
    """S5-2."""
    if grant.amount.total <= you.temp:
        ctx.note("S5-2", "Keeps its {} temporary HP: {} is no higher.", you.temp, grant.amount.total)
        return you
    ctx.note("S5-2", "Temporary HP {} → {}.", you.temp, grant.amount.total)
    return replace(you, temp=grant.amount.total)
