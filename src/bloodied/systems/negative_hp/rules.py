"""Damage, healing and the wisdom check."""

from collections.abc import Iterator, Mapping
from typing import Any

from bloodied.kit import (
    DAY,
    Heal,
    Invalid,
    Refused,
    Revive,
    Timer,
    at_most,
    counted,
    note_regained,
    overwritten,
    replace,
)
from bloodied.systems.negative_hp.commands import Act, Damage
from bloodied.systems.negative_hp.creature import Ctx, Sheet, State


def check_sheet(sheet: Sheet) -> None:
    if sheet.score("wis") is None and not sheet.minion:
        raise Invalid("Missing: Wisdom or Intelligence, for the checks under 0 HP.", advice="Give wis= or int=.")
    if sheet.levelled and sheet.int_ is not None and sheet.int_ < 3:
        raise Invalid("A creature with Intelligence under 3 must have level 0.", advice="Give level=0.")


def create(ctx: Ctx, sheet: Sheet) -> State:
    check_sheet(sheet)
    return State(sheet, sheet.hp)


def wisdom_check(ctx: Ctx, you: State, rule: str, why: str) -> bool:
    """NH-4: a d20 at or under present wisdom, rounded down."""
    wisdom = you.sheet.score("wis") or 0
    tenths = you.tenths
    ctx.note("NH-4", "Present wisdom is {} × {}/10 = {:g}.", wisdom, tenths, wisdom * tenths / 10)
    return ctx.check(rule, why, at_most(wisdom * tenths // 10))


def damage(ctx: Ctx, you: State, hit: Damage) -> State:
    """NH-1, NH-5."""
    hp = you.hp
    for part in hit.amount:
        ctx.row("NH-1", part.amount.total, "{}", part.type)
        hp -= part.amount.total
    ctx.note("NH-1", "{} → {} HP.", you.hp, hp)
    if hp == you.hp:
        return you
    if hp <= you.sheet.death_line:
        ctx.note("NH-1", "Dead, at {} or lower.", you.sheet.death_line)
        return replace(you, hp=hp, dead=True)
    you = replace(you, hp=hp)
    must_check = you.awake and hp <= you.sheet.check_line
    if must_check and not wisdom_check(ctx, you, "NH-5", "Wisdom check to stay conscious"):
        ctx.note("NH-5", "Falls unconscious.")
        return replace(you, awake=False)
    return you


def regain(ctx: Ctx, you: State, amount: int, rule: str) -> State:
    """NH-6."""
    hp = min(you.sheet.hp, you.hp + amount)
    note_regained(ctx, rule, amount, you.hp, hp, you.sheet.hp)
    if hp == you.hp:
        return you
    you = replace(you, hp=hp)
    if not you.awake and (hp >= 0 or wisdom_check(ctx, you, "NH-6", "Wisdom check to wake")):
        ctx.note("NH-6", "Wakes.")
        return replace(you, awake=True)
    return you


def heal(ctx: Ctx, you: State, healing: Heal) -> State:
    return regain(ctx, you, healing.amount.total, "NH-6")


def act(ctx: Ctx, you: State, action: Act) -> State:
    """NH-8."""
    if not you.conscious:
        raise Refused("The unconscious cannot act.")
    tenths = you.sheet.ap * you.tenths if action.partial else 10 * you.whole_ap
    if not tenths:
        raise Refused("No action points to use." + (" The GM may let the partial point count." if you.ap else ""))
    rounds = counted(-(-10 * action.cost // tenths), "round")
    ctx.note("NH-8", "An action of {} at {:g} action points a round takes {}.", action.cost, tenths / 10, rounds)
    return you


def heal_for_a_day(ctx: Ctx, you: State) -> State:
    """NH-9."""
    return regain(ctx, you, ctx.options.daily_healing, "NH-9") if ctx.options.daily_healing else you


def timers(you: State) -> Iterator[Timer]:
    if not you.dead and you.hp < you.sheet.hp:
        yield Timer("a day's healing", DAY, heal_for_a_day, id="healing")


def revive(ctx: Ctx, you: State, revival: Revive) -> State:
    """NH-10."""
    hp = min(revival.hp, you.sheet.hp)
    ctx.note("NH-10", "Alive and conscious, at {} HP.", hp)
    return State(you.sheet, hp)


def override(ctx: Ctx, you: State, sheet: Sheet, facts: Mapping[str, Any]) -> State:
    check_sheet(sheet)
    named = {"awake" if name == "conscious" else name: value for name, value in facts.items()}
    you = overwritten(replace(you, sheet=sheet), named, hp=sheet.hp)
    return replace(you, awake=you.awake or you.hp >= 0, dead=you.dead or you.hp <= sheet.death_line)
