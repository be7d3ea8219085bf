"""Short and long rests (S5-8)."""

from collections.abc import Iterator

from bloodied.kit import DAY, Dice, Refused, Timer, replace, rest_timer
from bloodied.systems.srd5.commands import LONG_REST, SHORT_REST, Rest
from bloodied.systems.srd5.creature import Ctx, Resting, State
from bloodied.systems.srd5.healing import regain_hp

NEXT_LONG_REST = "next-long-rest"


def rest(ctx: Ctx, you: State, command: Rest) -> State:
    long = command.length == "long"
    if long and not you.hp:
        raise Refused("A long rest needs at least 1 HP.")
    if command.spend > you.hit_dice:
        raise Refused(f"It cannot spend {command.spend}: its Hit Dice left are {you.hit_dice}.")
    ctx.note("S5-8", "Takes a {} rest.", command.length)
    if long and you.rested:
        ctx.note("S5-8", "Its last long rest began under 24 hours ago. By the book, only one in 24 hours counts.")
    return replace(you, resting=Resting(long, command.spend))


def end_short_rest(ctx: Ctx, you: State, spend: int) -> State:
    if not spend or not you.sheet.hit_dice:
        return you
    sides = you.sheet.hit_dice.sides[0]
    con = you.sheet.con_mod
    if con >= -1:  # No die can then heal less than 0, so roll them together: the solver has fewer outcomes.
        amount = ctx.roll("S5-8", "Hit Dice", Dice.of(spend, sides)) + spend * con
    else:
        amount = sum(max(0, ctx.roll("S5-8", "Hit Dice", Dice.of(1, sides)) + con) for _ in range(spend))
    ctx.note("S5-8", "Hit Dice {} → {}, each with {:+} Con.", you.hit_dice, you.hit_dice - spend, con)
    return regain_hp(ctx, replace(you, hit_dice=you.hit_dice - spend), amount, "S5-8")


def end_long_rest(ctx: Ctx, you: State) -> State:
    most = you.sheet.most_hit_dice
    hit_dice = min(most, you.hit_dice + max(1, most // 2))
    if you.hp < you.max_hp:
        you = regain_hp(ctx, you, you.max_hp - you.hp, "S5-8")
    if hit_dice > you.hit_dice:
        ctx.note("S5-8", "Hit Dice {} → {}, of at most {}.", you.hit_dice, hit_dice, most)
    if you.temp:
        ctx.note("S5-2", "Its {} temporary HP end.", you.temp)
    ctx.restart(NEXT_LONG_REST)
    return replace(you, hit_dice=hit_dice, temp=0, rested=True)


def end_rest(ctx: Ctx, you: State, resting: Resting) -> State:
    return end_long_rest(ctx, you) if resting.long else end_short_rest(ctx, you, min(resting.spend, you.hit_dice))


def forget_long_rest(ctx: Ctx, you: State) -> State:
    return replace(you, rested=False)


def timers(you: State) -> Iterator[Timer]:
    if you.rested:
        yield Timer("another long rest is allowed", DAY - LONG_REST, forget_long_rest, id=NEXT_LONG_REST)
    if you.resting:
        yield rest_timer(LONG_REST if you.resting.long else SHORT_REST, end_rest)
