"""The sentences on a creature's card: its defences, what would stop them, and what it may do."""

from collections.abc import Iterator

from bloodied.kit import counted, listed, signed
from bloodied.systems.srd5.consequences import maximum_in_words
from bloodied.systems.srd5.creature import State
from bloodied.systems.srd5.defences import against_damage
from bloodied.systems.srd5.effects import effect_in_words
from bloodied.systems.srd5.hit_dice import can_spend
from bloodied.systems.srd5.kinds import as_dice
from bloodied.systems.srd5.saves import exhaustion_penalty
from bloodied.systems.srd5.staying_up import hp_after_relentless_rage, rage_dc
from bloodied.systems.srd5.turns import stoppers_in_words, will_regenerate

EXHAUSTION_IN_2014 = (
    "disadvantage on ability checks",
    "half speed",
    "disadvantage on attack rolls and saves",
    "half of maximum HP",
    "no speed",
)


def while_down(you: State) -> Iterator[str]:
    if you.dying:
        yield "A death save each turn. Damage is a failure, or two if critical. First aid needs 10."
    elif you.status == "stable":
        when = (
            f"within {counted(you.hours_to_wake, 'hour')}" if you.hours_to_wake else "after 1d4 hours of being stable"
        )
        bar = you.healing_barred_by
        yield f"Unconscious. Cannot wake, because of {bar}." if bar else f"Unconscious. Regains 1 HP {when}."
    elif you.status == "down":
        dies = f"dies, because of {bar}" if (bar := you.healing_barred_by) else "dies, unless healed"
        yield f"Down. As the next turn starts, {'gets up' if will_regenerate(you) else dies}."
    elif you.knocked_out:
        yield "Knocked out. Wakes after an hour, any healing, or first aid at 10."


def regeneration(you: State) -> Iterator[str]:
    sheet = you.sheet
    if you.regeneration:
        bars = ["at 0 HP"] * (not sheet.regenerates_at_zero)
        bars += [f"just hurt by {stoppers_in_words(you)}"] if sheet.regeneration_stopped_by else []
        unless = f", unless {' or '.join(bars)}" * bool(bars)
        yield f"Regains {you.regeneration} HP as each turn starts{unless}."
    if sheet.regenerates_at_zero:
        yield "Dies only on starting a turn at 0 HP, unable to regenerate."


def staying_up(you: State) -> Iterator[str]:
    sheet, bonus = you.sheet, you.sheet.con_save + exhaustion_penalty(you)
    with_bonus = f" ({signed(bonus)})" if bonus else ""
    unless_massive = f"unless {you.max_hp} damage or more is left over"
    if sheet.relentless_rage:
        save = f"a Con save{with_bonus} against {rage_dc(you)} leaves {hp_after_relentless_rage(you)} HP"
        only = "" if you.bears("Rage") else "only in a Rage, "
        yield f"Relentless Rage: {only}{save} in place of 0, {unless_massive}. Each try adds 5 until a rest."
    if relentless := sheet.relentless:
        rest = "a long rest" if relentless.most is None else "a rest"
        hit = "a hit" if relentless.most is None else f"a hit of {relentless.most} or less"
        works = f"once, {hit} leaves 1 HP in place of 0, {unless_massive}"
        yield f"Relentless: {f'used, until after {rest}' if you.relentless_used else works}."
    if sheet.undead_fortitude:
        yield (
            f"Undead Fortitude: a Con save{with_bonus} against 5 + the damage leaves 1 HP in place of 0. "
            "Radiant damage or a critical hit allows no save."
        )


def defences(you: State) -> Iterator[str]:
    yield from against_damage(you)
    if you.sheet.evasion:
        yield "Evasion: where a Dex save would halve damage, takes none on a success and half on a failure."
    if not you.sheet.minion:
        yield from (*regeneration(you), *staying_up(you))


def weariness(you: State) -> Iterator[str]:
    if working := maximum_in_words(you):
        yield f"Maximum HP are {working}.{' A long rest ends the drain.' * bool(you.drained)}"
    if you.exhaustion:
        revised = f"{signed(exhaustion_penalty(you))} on d20 rolls, and {5 * you.exhaustion} ft less speed"
        yield f"Exhaustion gives {revised if you.revised else listed(EXHAUSTION_IN_2014[: you.exhaustion])}."


def hit_dice_in_words(you: State) -> str:
    if not you.dice_left:
        return "A long rest brings some back." if not you.revised else "A long rest brings them back."
    con = you.sheet.con_mod
    dice = " or ".join(f"d{sides}" for sides in dict.fromkeys(you.dice_left))
    heals = f"Each heals {dice}" + f" {'+' if con > 0 else '−'} {abs(con)}" * bool(con)
    if can_spend(you):
        return f"{heals}. They can be spent now."
    return f"{heals}, after a short rest" + (", which needs 1 HP." if you.revised and not you.hp else ".")


def reminders(you: State) -> Iterator[str]:
    yield from while_down(you)
    yield from (f"{each.label}: {words}." for each in you.effects if (words := effect_in_words(you, each)))
    if you.regeneration and not you.sheet.minion:
        if you.healing_barred_by:
            yield f"Does not regenerate for now, because of {you.healing_barred_by}."
        elif you.regeneration_stopped:
            yield f"Has taken {stoppers_in_words(you)}, and so will not regenerate on the next turn."
    if you.concentration:
        dc = "from 10 to 30" if you.revised else "at least 10"
        yield f"Concentrating: damage calls for a Con save against half the damage, {dc}. Incapacity ends the spell."
    yield from weariness(you)
    if you.failures and not you.dying:
        yield "Failed death saves stay until a rest clears them."
    if can_spend(you):
        yield f"May spend Hit Dice until the next turn or hit taken: {as_dice(you.dice_left)} left."
    if you.sheet.swarm:
        yield "A swarm regains no HP, and gains no temporary HP."
