"""Death Saving Throws, first aid and the points spent on them (DS-6 to DS-10, DS-14)."""

from functools import lru_cache

from bloodied.kit import Aid, Check, Refused, Revive, Turn, counted, replace
from bloodied.systems.death_saves.commands import Regain, Spend
from bloodied.systems.death_saves.creature import POINTS, Ctx, State
from bloodied.systems.death_saves.hit_points import regain_hp

MOST_FATE_DICE = 100


@lru_cache
def death_saving_throw(bonus: int, fate_dice: int) -> Check[str]:
    """DS-6, DS-10."""
    grades = ("failure", "success", "1 HP")
    return Check((10, 20), grades, (("point", bonus),), verdicts=("failure", "success"), dice=1 + fate_dice)


def point_to_spend(ctx: Ctx, you: State) -> str:
    """DS-7."""
    pools = tuple(pool for pool in POINTS if getattr(you, pool))
    if not pools or you.sheet.spend_points == "never":
        return "none"
    if you.sheet.spend_points == "always":
        return pools[0]
    why = "Spend a point for +2 on the Death Saving Throw?"
    return ctx.choose("DS-7", why, (*pools, "none"), "none", "Spend a point?")


def turn(ctx: Ctx, you: State, _: Turn) -> State:
    """DS-6 to DS-8."""
    if not you.dying:
        return you
    pool = point_to_spend(ctx, you)
    if pool != "none":
        you = change_points(ctx, you, pool, getattr(you, pool) - 1)
    if you.fate_dice:
        ctx.note("DS-10", "Fate Dice: {} more d20, and the lowest counts.", you.fate_dice)
    grade = ctx.check("DS-6", "Death Saving Throw", death_saving_throw(0 if pool == "none" else 2, you.fate_dice))
    if grade == "1 HP":
        return regain_hp(ctx, you, 1, "DS-6")
    if grade == "failure":
        failures = you.failures + 1
        dead = failures >= you.sheet.death_saves
        ctx.note("DS-8", "Failure {} of {}.{}", failures, you.sheet.death_saves, " Dead." if dead else "")
        return replace(you, failures=failures, fate_dice=0, dead=dead)
    if you.successes < 2:
        ctx.note("DS-8", "Success {} of 3.", you.successes + 1)
        return replace(you, successes=you.successes + 1, fate_dice=0)
    ctx.note("DS-8", "Success 3 of 3: stable, and unconscious.")
    return replace(you, stable=True, successes=0, failures=0, fate_dice=0)


def first_aid_target(you: State) -> int:
    return 12 + 2 * len(you.wounds)


def aid(ctx: Ctx, you: State, command: Aid) -> State:
    """DS-9."""
    if not you.dying:
        raise Refused("First aid is only for the dying.")
    target = first_aid_target(you)
    wounds = counted(len(you.wounds), "Wound")
    ctx.note("DS-9", "With {}, the Medicine roll needs {} (12, and 2 more for each Wound).", wounds, target)
    check = Check((target - 4, target), ("a Fate Die", "failure", "success"), verdicts=("failure", "success"))
    grade = command.attempt(ctx, "DS-9", check)
    if grade == "success":
        return regain_hp(ctx, you, 1, "DS-9")
    if grade == "a Fate Die":
        ctx.note("DS-9", "Missed by 5 or more: a Fate Die on the next Death Saving Throw.")
        return replace(you, fate_dice=min(MOST_FATE_DICE, you.fate_dice + 1))
    return you


def change_points(ctx: Ctx, you: State, pool: str, left: int) -> State:
    ctx.note("DS-7", "{} {} → {}.", pool.title(), getattr(you, pool), left)
    return replace(you, **{pool: left})


def has_points(you: State) -> bool:
    return any(getattr(you, pool) for pool in POINTS)


def has_spent_points(you: State) -> bool:
    return any(getattr(you, pool) < getattr(you.sheet, pool) for pool in POINTS)


def spend(ctx: Ctx, you: State, command: Spend) -> State:
    has = getattr(you, command.pool)
    if command.amount.total > has:
        raise Refused(f"Has only {has} {command.pool.title()} left.")
    return change_points(ctx, you, command.pool, has - command.amount.total)


def regain(ctx: Ctx, you: State, command: Regain) -> State:
    refilled = getattr(you, command.pool) + command.amount.total
    return change_points(ctx, you, command.pool, min(getattr(you.sheet, command.pool), refilled))


def revive(ctx: Ctx, you: State, revival: Revive) -> State:
    """DS-14."""
    hp = min(revival.hp, you.max_hp)
    ctx.note("DS-14", "Alive, at {} HP. Any Wounds remain.", hp)
    return replace(you, hp=hp, dead=False, stable=False, successes=0, failures=0, fate_dice=0)
