"""Short and long rests (S5-8)."""

from collections.abc import Iterator

from bloodied.kit import DAY, REST, Refused, Timer, replace, rest_timer
from bloodied.systems.srd5.commands import NEXT_LONG_REST, Rest
from bloodied.systems.srd5.creature import Resting, State
from bloodied.systems.srd5.healing import is_barred_from_healing, regain_form_hp, regain_own_hp
from bloodied.systems.srd5.hit_dice import after_long_rest, can_spend, spend_dice
from bloodied.systems.srd5.kinds import as_dice
from bloodied.systems.srd5.maximum import with_drained, with_exhaustion
from bloodied.systems.srd5.sheet import Ctx


def allows_hit_dice(ctx: Ctx, long: bool) -> bool:
    return not long or ctx.options.long_rest_hp == "none"


def rest(ctx: Ctx, you: State, command: Rest) -> State:
    long = command.length == "long"
    if not you.hp and (long or you.revised):
        raise Refused(f"A {command.length} rest needs at least 1 HP.")
    if command.spend and not allows_hit_dice(ctx, long):
        raise Refused("Hit Dice are spent only on a short rest.")
    if command.spend > len(dice := after_long_rest(you) if long else you.dice_left):
        raise Refused(f"Cannot spend {command.spend}: the Hit Dice left are {as_dice(dice)}.")
    resting = Resting(long, command.takes_under(ctx.options).total(ctx.round_seconds), command.spend)
    if resting != you.resting:  # A routine asks again each day for a rest of several days.
        ctx.note("S5-8", "Takes a {} rest.", command.length)
        ctx.restart(REST)
    return replace(you, resting=resting)


def regain_all_hp(ctx: Ctx, you: State) -> State:
    form = you.form_effect
    missing, missing_in_form = you.max_hp - you.hp, (form.form or 0) - you.form if form else 0
    if not (missing or missing_in_form) or is_barred_from_healing(ctx, you):
        return you
    you = regain_own_hp(ctx, you, missing, "S5-8") if missing else you
    return regain_form_hp(ctx, you, missing_in_form, "S5-8") if missing_in_form else you


def end_long_rest(ctx: Ctx, you: State) -> State:
    if you.drained:
        ctx.note("S5-8", "The rest ends the drain.")
    you = with_drained(ctx, you, 0)
    if you.temp:
        ctx.note("S5-2", "The {} temporary HP end.", you.temp)
    if you.exhaustion:
        ctx.note("S5-8", "The rest takes off a level of exhaustion.")
    you = with_exhaustion(ctx, replace(you, temp=0, temp_from=""), you.exhaustion - 1)
    if ctx.options.long_rest_hp == "all":
        you = regain_all_hp(ctx, you)
    dice_left = after_long_rest(you)
    if dice_left != you.dice_left:
        ctx.note("S5-8", "Hit Dice {} → {}, out of {}.", you.hit_dice, len(dice_left), len(you.sheet.all_dice))
    ctx.restart(NEXT_LONG_REST)
    return replace(you, dice_left=dice_left, rested=True)


def refresh(ctx: Ctx, you: State, long: bool) -> State:
    """S5-14, S5-4: what any rest, or only a long one, starts afresh."""
    relentless = you.sheet.relentless
    if you.relentless_used and (long or (relentless and relentless.most is not None)):
        ctx.note("S5-14", "Can use Relentless again.")
        you = replace(you, relentless_used=False)
    if you.rage_attempts:
        ctx.note("S5-14", "Relentless Rage is back to a save against 10.")
        you = replace(you, rage_attempts=0)
    if you.failures and ctx.options.failures_clear in (("short", "long") if long else ("short",)):
        ctx.note("S5-4", "Failed death saves {} → 0.", you.failures)
        you = replace(you, failures=0)
    return you


def end_rest(ctx: Ctx, you: State, resting: Resting) -> State:
    you = refresh(ctx, end_long_rest(ctx, you) if resting.long else you, resting.long)
    if not allows_hit_dice(ctx, resting.long):
        return you
    if sizes := you.dice_left[: resting.spend]:
        you = spend_dice(ctx, you, sizes)
    you = replace(you, may_spend=True)
    if can_spend(you) and you.hp < you.max_hp:
        ctx.note("S5-8", "May now spend Hit Dice, one at a time, from {}.", as_dice(you.dice_left))
    return you


def forget_long_rest(ctx: Ctx, you: State) -> State:
    return replace(you, rested=False)


def timers(you: State) -> Iterator[Timer]:
    if you.rested:
        yield Timer("the daily long rest can be taken again", DAY, forget_long_rest, id=NEXT_LONG_REST)
    if you.resting:
        yield rest_timer(you.resting.seconds, end_rest)
