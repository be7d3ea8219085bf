"""Concentration (S5-16). The table ends whatever was given `by=` a creature once it is no longer concentrating."""

from bloodied.kit import Refused, quoted, replace
from bloodied.systems.srd5.commands import Concentrate
from bloodied.systems.srd5.consequences import bar_to_concentration, end_concentration
from bloodied.systems.srd5.creature import State
from bloodied.systems.srd5.saves import passes_con_save
from bloodied.systems.srd5.sheet import Ctx

LEAST_DC = 10
MOST_DC_IN_2024 = 30


def stop(ctx: Ctx, you: State, label: str | None) -> State:
    if not you.concentration:
        raise Refused("Not concentrating on anything.")
    if label and label.casefold() != you.concentration.casefold():
        raise Refused(f"Concentrating on {you.concentration}, not on {quoted(label)}.")
    return end_concentration(ctx, you)


def concentrate(ctx: Ctx, you: State, command: Concentrate) -> State:
    if command.off or not command.label:
        return stop(ctx, you, command.label)
    if bar := bar_to_concentration(you):
        raise Refused(f"Cannot concentrate while {bar}.")
    if you.concentration:
        end_concentration(ctx, you)
    ctx.note("S5-16", "Concentrates on {}.", command.label)
    return replace(you, concentration=command.label)


def save_after_damage(ctx: Ctx, you: State, taken: int) -> State:
    dc = max(LEAST_DC, taken // 2)
    dc = min(dc, MOST_DC_IN_2024) if you.revised else dc
    if dc > LEAST_DC:
        ctx.note("S5-16", "Half of the {} taken{} sets the save at {}.", taken, ", up to 30," * (dc < taken // 2), dc)
    if passes_con_save(ctx, you, "S5-16", "Concentration save", dc, you.sheet.concentration_advantage):
        return you
    return end_concentration(ctx, you)
