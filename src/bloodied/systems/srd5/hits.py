"""Damage, defences, dropping to 0 and falling (S5-1 to S5-3, S5-5, S5-9)."""

from bloodied.kit import Amount, Dice, Part, replace
from bloodied.systems.srd5.commands import Damage, Fall
from bloodied.systems.srd5.creature import Ctx, Defence, Sheet, State
from bloodied.systems.srd5.dying import fail

TEN_FEET = 3048
"""In millimetres, as heights are."""
MOST_FALLING_DICE = 20


def defence_holds(ctx: Ctx, name: str, defences: tuple[Defence, ...], kind: str, tags: tuple[str, ...]) -> bool:
    """Whether the creature has a defence against this damage type that the hit's tags do not bypass."""
    bypasses = [[tag for tag in tags if tag in each.unless] for each in defences if each.type == kind]
    if bypasses and all(bypasses):
        ctx.note("S5-1", "Its {} to {} is bypassed: the hit is {}.", name, kind, bypasses[0][0])
    return not all(bypasses)


def after_defences(ctx: Ctx, sheet: Sheet, kind: str, amount: int, tags: tuple[str, ...]) -> int:
    """S5-1."""
    ctx.row("S5-1", amount, "{}", kind)
    if defence_holds(ctx, "immunity", sheet.immune, kind, tags):
        ctx.row("S5-1", -amount, "immune to {}", kind, defence="immunity")
        return 0
    if defence_holds(ctx, "resistance", sheet.resist, kind, tags):
        ctx.row("S5-1", amount // 2 - amount, "resists {}: halved", kind, defence="resistance")
        amount //= 2
    if defence_holds(ctx, "vulnerability", sheet.vulnerable, kind, tags):
        ctx.row("S5-1", amount, "vulnerable to {}: doubled", kind)
        amount *= 2
    return amount


def damage(ctx: Ctx, you: State, hit: Damage) -> State:
    """S5-1 to S5-3."""
    by_type: dict[str, int] = {}
    for part in hit.amount:
        by_type[part.type] = by_type.get(part.type, 0) + part.amount.total
    total = sum(after_defences(ctx, you.sheet, kind, amount, hit.tags) for kind, amount in by_type.items())
    absorbed = min(you.temp, total)
    if absorbed:
        ctx.row("S5-2", -absorbed, "temporary HP, {} → {}", you.temp, you.temp - absorbed, defence="temporary HP")
    lost = min(you.hp, total - absorbed)
    left_over = total - absorbed - lost
    if left_over:
        ctx.row("S5-3", -left_over, "past 0 HP")
    ctx.note("S5-3", "{} → {} HP.", you.hp, you.hp - lost)
    you = replace(you, hp=you.hp - lost, temp=you.temp - absorbed)
    if lost and not you.hp:
        return drop(ctx, you, left_over, hit.knock_out)
    return hit_while_down(ctx, you, left_over, hit.critical) if left_over else you


def killed_outright(ctx: Ctx, you: State, rule: str, left_over: int) -> bool:
    if left_over >= you.max_hp:
        ctx.note(rule, "Dead: the {} left over is at least its maximum of {} HP.", left_over, you.max_hp)
        return True
    if you.sheet.dies_at_zero:
        ctx.note(rule, "Dead: it makes no death saves.")
    return you.sheet.dies_at_zero


def drop(ctx: Ctx, you: State, left_over: int, knock_out: bool) -> State:
    """S5-3."""
    if knock_out and not you.sheet.minion:
        ctx.note("S5-3", "Knocked out: stable, and unconscious.")
        return replace(you, stable=True)
    if killed_outright(ctx, you, "S5-3", left_over):
        return replace(you, dead=True)
    ctx.note("S5-3", "Dying.")
    return you


def hit_while_down(ctx: Ctx, you: State, amount: int, critical: bool) -> State:
    """S5-5."""
    if you.stable:
        ctx.note("S5-5", "No longer stable.")
    you = fail(ctx, replace(you, stable=False, hours_to_wake=0), 2 if critical else 1, "S5-5")
    return replace(you, dead=you.dead or killed_outright(ctx, you, "S5-5", amount))


def fall(ctx: Ctx, you: State, command: Fall) -> State:
    """S5-9."""
    count = min(MOST_FALLING_DICE, command.height // TEN_FEET)
    if not count:
        ctx.note("S5-9", "A fall of under 10 ft does no damage.")
        return you
    rolled = ctx.roll("S5-9", "Falling damage", Dice.of(count, 6))
    return damage(ctx, you, Damage((Part(Amount.of(rolled), "bludgeoning"),)))
