"""The traits that keep a creature above 0 HP when a hit would take it there (S5-14)."""

from typing import NamedTuple

from bloodied.kit import counted, replace
from bloodied.systems.srd5.consequences import end_effect
from bloodied.systems.srd5.creature import State
from bloodied.systems.srd5.saves import passes_con_save
from bloodied.systems.srd5.sheet import Ctx


class Blow(NamedTuple):
    """A hit that has reached a creature's own HP. `taken` is S5-11's damage taken, and `left_over` is past 0 HP."""

    taken: int
    left_over: int
    critical: bool
    knock_out: bool
    radiant: bool


def rage_dc(you: State) -> int:
    return 10 + 5 * you.rage_attempts


def hp_after_relentless_rage(you: State) -> int:
    return max(1, min(you.max_hp, 2 * you.level)) if you.revised else 1


def left_at(ctx: Ctx, you: State, hp: int, rule: str, cause: str) -> State:
    """The hit's rows have already taken all of its HP."""
    ctx.row(rule, -hp, "{}", cause)
    ctx.note(rule, "{} → {} HP.", you.hp, hp)
    return replace(you, hp=hp)


def relentless_rage(ctx: Ctx, you: State) -> tuple[State, bool]:
    if you.rage_attempts:
        ctx.note(
            "S5-14",
            "10 + 5 × {} since the last rest sets the save at {}.",
            counted(you.rage_attempts, "attempt"),
            rage_dc(you),
        )
    passed = passes_con_save(ctx, you, "S5-14", "Relentless Rage save", rage_dc(you))
    you = replace(you, rage_attempts=you.rage_attempts + 1)
    if passed:
        you = left_at(ctx, you, hp_after_relentless_rage(you), "S5-14", "kept by Relentless Rage")
    return you, passed


def is_relentless(ctx: Ctx, you: State, blow: Blow) -> bool:
    relentless = you.sheet.relentless
    if relentless and you.relentless_used:
        ctx.note("S5-14", "Relentless is already used.")
    elif relentless and relentless.most is not None and blow.taken > relentless.most:
        ctx.note("S5-14", "Relentless fails: the {} taken is over {}.", blow.taken, relentless.most)
    elif relentless:
        return True
    return False


def has_undead_fortitude(ctx: Ctx, you: State, blow: Blow) -> bool:
    if blow.critical or blow.radiant:
        ctx.note(
            "S5-14", "Undead Fortitude gives no save against {}.", "a critical hit" if blow.critical else "radiant"
        )
        return False
    ctx.note("S5-14", "5 + the {} taken sets the save at {}.", blow.taken, 5 + blow.taken)
    return passes_con_save(ctx, you, "S5-14", "Undead Fortitude save", 5 + blow.taken)


def stay_up(ctx: Ctx, you: State, blow: Blow) -> tuple[State, bool]:
    """Tries each trait in turn, and says whether one worked. If none did, its HP are as they were."""
    sheet = you.sheet
    if sheet.minion or (blow.knock_out and you.revised):
        return you, False
    if ward := you.death_ward:
        return end_effect(ctx, left_at(ctx, you, 1, "S5-14", f"kept by {ward.label}"), ward), True
    if blow.left_over < you.max_hp:
        if sheet.relentless_rage and you.bears("Rage"):
            you, passed = relentless_rage(ctx, you)
            if passed:
                return you, True
        if is_relentless(ctx, you, blow):
            return left_at(ctx, replace(you, relentless_used=True), 1, "S5-14", "kept by Relentless"), True
    elif sheet.relentless or (sheet.relentless_rage and you.bears("Rage")):
        ctx.note("S5-14", "Being relentless is no help when the whole maximum is left over.")
    if sheet.undead_fortitude and has_undead_fortitude(ctx, you, blow):
        return left_at(ctx, you, 1, "S5-14", "kept by Undead Fortitude"), True
    return you, False
