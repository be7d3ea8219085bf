"""Spending and regaining Hit Dice, and gaining one with a level (S5-8, S5-18)."""

from collections import Counter
from collections.abc import Iterable

from bloodied.kit import Dice, Refused, replace
from bloodied.systems.srd5.commands import LevelUp, Spend
from bloodied.systems.srd5.consequences import with_new_maximum
from bloodied.systems.srd5.creature import State
from bloodied.systems.srd5.healing import regain_hp
from bloodied.systems.srd5.kinds import as_dice
from bloodied.systems.srd5.sheet import Ctx

Sizes = tuple[int, ...]


def largest_first(sizes: Iterable[int]) -> Sizes:
    return tuple(sorted(sizes, reverse=True))


def without_dice(sizes: Sizes, taken: Sizes) -> Sizes:
    return largest_first((Counter(sizes) - Counter(taken)).elements())


def with_count(you: State, count: int) -> Sizes:
    """Its unspent dice once it has that many, or all of them. The largest are spent first, and regained first."""
    spent = without_dice(you.sheet.all_dice, you.dice_left)
    left = without_dice(you.sheet.all_dice, spent)  # Without any that are no longer on its sheet.
    if count <= len(left):
        return left[len(left) - count :]
    return largest_first(left + spent[: count - len(left)])


def after_long_rest(you: State) -> Sizes:
    """S5-8."""
    total = len(you.sheet.all_dice)
    return with_count(you, you.hit_dice + (total if you.revised else max(1, total // 2)))


def spend_dice(ctx: Ctx, you: State, sizes: Sizes) -> State:
    """S5-8."""
    con, least = you.sheet.con_mod, 1 if you.revised else 0
    if 1 + con >= least:  # No die can then fall short, so roll them together: the solver has fewer outcomes.
        amount = ctx.roll("S5-8", "Hit Dice", as_dice(sizes)) + len(sizes) * con
    else:
        amount = sum(max(least, ctx.roll("S5-8", "Hit Dice", Dice.of(1, sides)) + con) for sides in sizes)
        ctx.note("S5-8", "Each restores at least {}.", least)
    ctx.note("S5-8", "Hit Dice {} → {}, each with {:+} Con.", you.hit_dice, you.hit_dice - len(sizes), con)
    you = replace(you, dice_left=without_dice(you.dice_left, sizes))
    return regain_hp(ctx, you, amount, "S5-8")


def can_spend(you: State) -> bool:
    return you.may_spend and bool(you.dice_left)


def spend(ctx: Ctx, you: State, command: Spend) -> State:
    if not you.may_spend:
        raise Refused("Hit Dice are spent just after a short rest, before the next turn or hit taken.")
    sizes = tuple(sides for sides in you.dice_left if command.die in (None, sides))[: command.count]
    if len(sizes) < command.count:
        wanted = f"{command.count}d{command.die}" if command.die else str(command.count)
        raise Refused(f"Cannot spend {wanted}: the Hit Dice left are {as_dice(you.dice_left)}.")
    return spend_dice(ctx, you, sizes)


def level_up(ctx: Ctx, you: State, command: LevelUp) -> State:
    """S5-18."""
    sheet = you.sheet
    if not (sides := command.die or max(sheet.all_dice, default=0)):
        raise Refused("There are no Hit Dice to go by, so choose the new Hit Die.", advice="Give die=, as in die=d8.")
    hit_dice = as_dice((*sheet.all_dice, sides))
    rolled = 1 + sides // 2 if command.average else ctx.roll("S5-18", "HP for the new level", Dice.of(1, sides))
    gain = max(1, rolled + sheet.con_mod)
    ctx.note("S5-18", "Level {} → {}, with a d{} more: {}.", you.level, you.level + 1, sides, hit_dice)
    ctx.note("S5-18", "Gains {} HP: {} from the die, {:+} Con, and at least 1.", gain, rolled, sheet.con_mod)
    sheet = replace(
        sheet, hp=sheet.hp + gain, hit_dice=hit_dice, level=None if sheet.level is None else sheet.level + 1
    )
    after = with_new_maximum(ctx, you, replace(you, sheet=sheet, dice_left=largest_first((*you.dice_left, sides))))
    if not you.hp:
        return after
    hp = min(after.max_hp, you.hp + gain)
    ctx.note("S5-18", "{} → {} HP.", you.hp, hp)
    return replace(after, hp=hp)
