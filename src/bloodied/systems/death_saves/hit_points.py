"""Total HP, damage, Wounds and healing (DS-1 to DS-5, DS-11)."""

from collections.abc import Mapping
from typing import Any

from bloodied.kit import Heal, Invalid, added, note_regained, overwritten, replace
from bloodied.systems.death_saves.commands import Damage, LevelUp, Repair
from bloodied.systems.death_saves.creature import POINTS, Ctx, Sheet, State, Wound


def with_total_hp(ctx: Ctx, sheet: Sheet) -> Sheet:
    """DS-1."""
    if sheet.hp is not None:
        return sheet
    by_size = dict(ctx.options.size_hp).get(sheet.size or "")
    if by_size is None:
        advice = "Give hp=, or a size= that the option size-hp lists (as in: option size-hp=medium:10)."
        raise Invalid("Missing: Max HP, or a Size that the house rules give HP for.", advice=advice)
    hp = max(1, by_size + sheet.con_mod + sheet.hp_bonus)
    terms = added(sheet.con_mod, "Con"), added(sheet.hp_bonus, "bonus")
    ctx.note("DS-1", "{} for Size{}{}: {} HP.", by_size, *terms, hp)
    return replace(sheet, hp=hp)


def create(ctx: Ctx, sheet: Sheet) -> State:
    sheet = with_total_hp(ctx, sheet)
    return State(sheet, sheet.hp or 1, sheet.armor, sheet.might, sheet.stamina, sheet.willpower)


def level_up(ctx: Ctx, you: State, command: LevelUp) -> State:
    """DS-2."""
    sheet = you.sheet
    die = command.die or dict(ctx.options.size_die).get(sheet.size or "")
    if die is None:
        advice = "Give die=, or list the Size in the option size-die (as in: option size-die=medium:1d8)."
        raise Invalid("Missing: the die to roll, since the house rules give none for this Size.", advice=advice)
    rolled = ctx.roll("DS-2", "HP for a level", die)
    con = max(0, sheet.con_mod)
    total = you.max_hp + rolled + con
    ctx.note("DS-2", "Level {}: {} + {} Con. Total HP {} → {}.", sheet.level + 1, rolled, con, you.max_hp, total)
    sheet = replace(sheet, hp=total, level=sheet.level + 1)
    return replace(you, sheet=sheet, hp=you.hp + rolled + con if you.hp else 0)


def damage(ctx: Ctx, you: State, hit: Damage) -> State:
    """DS-3 to DS-5."""
    armor = you.armor
    by_type: dict[str, int] = {}
    for part in hit.amount:
        ctx.row("DS-3", part.amount.total, "{}", "damage" if part.type == "untyped" else part.type)
        stopped = 0 if hit.ignore_armor else min(armor, part.amount.total)
        if stopped:
            ctx.row("DS-3", -stopped, "Armor Pool, {} → {}", armor, armor - stopped, defence="armor")
        armor -= stopped
        by_type[part.type] = by_type.get(part.type, 0) + part.amount.total - stopped
    total = sum(by_type.values())
    if total > you.hp:
        ctx.row("DS-3", you.hp - total, "left over" if you.hp else "as there are no HP to lose")
    hp = max(0, you.hp - total)
    ctx.note("DS-3", "{} → {} HP.", you.hp, hp)
    if not hp and you.sheet.dies_at_zero:
        ctx.note("DS-8", "Dead, with no Death Saving Throws.")
        return replace(you, hp=0, armor=armor, dead=True)
    if total and not hp and not you.dying:
        ctx.note("DS-5", "Dying.")
    wounds = tuple(wound(ctx, you, kind, amount) for kind, amount in by_type.items() if amount >= you.wound_threshold)
    return replace(you, hp=hp, armor=armor, stable=you.stable and not total, wounds=you.wounds + wounds)


def wound(ctx: Ctx, you: State, kind: str, amount: int) -> Wound:
    """DS-4."""
    ctx.note("DS-4", "{} {} reaches the Wound Threshold of {}: a Wound.", amount, kind, you.wound_threshold)
    face = ctx.record("DS-4", f"Wound Table ({kind})", 10)
    table = dict(ctx.options.wound_table).get(kind)
    if table:
        ctx.note("DS-4", "{}", table[face - 1])
    return Wound(kind, face, table[face - 1] if table else "")


def repair(ctx: Ctx, you: State, command: Repair) -> State:
    """DS-3."""
    armor = min(you.sheet.armor, you.armor + command.amount.total)
    ctx.note("DS-3", "Armor Pool {} → {}, out of {}.", you.armor, armor, you.sheet.armor)
    return replace(you, armor=armor)


def regain_hp(ctx: Ctx, you: State, amount: int, rule: str) -> State:
    """DS-11: a creature with any HP is neither dying nor stable, and its successes and failures clear (DS-8)."""
    hp = min(you.max_hp, you.hp + amount)
    note_regained(ctx, rule, amount, you.hp, hp, you.max_hp)
    if not hp:
        return you
    if not you.hp:
        ctx.note("DS-11", "Conscious again.")
    return replace(you, hp=hp, stable=False, successes=0, failures=0, fate_dice=0)


def heal(ctx: Ctx, you: State, healing: Heal) -> State:
    return regain_hp(ctx, you, healing.amount.total, "DS-11")


def override(ctx: Ctx, you: State, sheet: Sheet, facts: Mapping[str, Any]) -> State:
    given = dict(facts)
    if "wounds" in given:
        kept = you.wounds[: given["wounds"]]
        added = [Wound("by the GM's word", 0) for _ in range(len(kept), given["wounds"])]
        given["wounds"] = (*kept, *added)
    pools = {pool: getattr(sheet, pool) for pool in ("armor", *POINTS)}
    you = replace(you, sheet=with_total_hp(ctx, sheet))  # If hp was cleared, this works it out from the Size.
    you = overwritten(you, given, hp=you.max_hp, **pools)
    dead = you.dead or (not you.hp and (sheet.dies_at_zero or you.failures >= sheet.death_saves))
    stable = not you.hp and (you.stable or you.successes >= 3)
    if not dead and (you.hp or stable):
        you = replace(you, successes=0, failures=0, fate_dice=0)
    return replace(you, dead=dead, stable=stable, hours_slept=you.hours_slept if you.wounds else 0)
