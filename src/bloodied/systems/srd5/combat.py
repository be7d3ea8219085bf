"""What these rules add to attacks and to saves against actions (S5-10, S5-12, S5-17)."""

from bloodied.kit import Exposure, Modifier, RollKind, doubled, replace
from bloodied.systems.srd5.commands import Damage
from bloodied.systems.srd5.creature import INCAPACITATING, State
from bloodied.systems.srd5.saves import exhaustion_penalty, has_disadvantage

CANNOT_DODGE = ("Paralyzed", "Petrified", "Stunned")


def incapacity(you: State) -> str:
    return next(filter(you.bears, INCAPACITATING), "") if you.effects else ""


def modifier(you: State, roll: RollKind) -> Modifier:
    if not you.exhaustion or roll == "initiative":
        return Modifier()
    return Modifier((("exhaustion", exhaustion_penalty(you)),), disadvantage=has_disadvantage(you))


def exposure(you: State) -> Exposure:
    sheet, helpless = you.sheet, not you.conscious
    return Exposure(
        helpless=helpless,
        save_bonus=(*sheet.save_bonus, ("con", sheet.con_save)),
        fails=("str", "dex") if helpless or (you.effects and any(map(you.bears, CANNOT_DODGE))) else (),
        evades=("dex",) if sheet.evasion else (),
    )


def critical(hit: Damage) -> Damage:
    return replace(hit.with_amounts(doubled), critical=True)
